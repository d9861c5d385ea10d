from __future__ import annotations

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import admin, messages
from django.contrib.auth.admin import UserAdmin as DjangoUserAdmin
from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html

from judging.failures import Failure
from judging.outbox import mail
from rings import accounts, identities, second_factor, teams
from rings.access import user_of
from rings.models import Identity, Membership, Team, User
from tournaments.models import Run
from verdion_site.admin.refusals import Refusable
from verdion_site.admin.scoped import Returning, Rows, Scoped
from verdion_site.pages.accounts.sign_in import need_passwords


class MembershipInline(admin.TabularInline):  # type: ignore[type-arg]
    """For site admins, by Django's permissions. A team's admins use the Members page."""

    model = Membership
    formset = Rows
    extra = 0


class WithMemberships(Refusable):
    inlines: Any = [MembershipInline]

    def save_formset(self, request: HttpRequest, form: Any, formset: Any, change: bool) -> None:
        kept = formset.save(commit=False)
        if kept or formset.deleted_objects:
            teams.store_memberships(kept, formset.deleted_objects)


@admin.register(User)
class UserAdmin(WithMemberships, DjangoUserAdmin):  # type: ignore[type-arg]
    list_display = ["email", "name", "is_superuser", "is_active"]
    list_filter = ["is_superuser", "is_active"]
    search_fields = ["email", "name"]
    ordering = ["email"]
    filter_horizontal = []
    readonly_fields = ["single_sign_on", "has_second_factor"]
    actions = ["remove_second_factor", "reset_single_sign_on"]

    def get_fieldsets(self, request: HttpRequest, obj: User | None = None) -> Any:
        password = ["password"] if obj else ["password1", "password2"]
        if settings.SSO and not obj:
            password.insert(0, "usable_password")
        rest = [*self.readonly_fields, "is_active", "is_superuser"] if obj else []
        fields = ["email", "name", *(password if settings.PASSWORDS else []), *rest]
        return [(None, {"fields": fields})]

    def get_form(self, request: HttpRequest, obj: Any = None, *more: Any, **options: Any) -> Any:
        if not settings.PASSWORDS:
            options["form"] = forms.ModelForm
        return super().get_form(request, obj, *more, **options)

    def user_change_password(self, request: HttpRequest, *given: Any, **named: Any) -> Any:
        need_passwords()
        return super().user_change_password(request, *given, **named)

    @admin.display(description="Single sign-on")
    def single_sign_on(self, user: User) -> str:
        identity = Identity.objects.filter(user=user).first()
        return f"Tied to an account at {identity.issuer}" if identity else "Not used yet"

    @admin.display(description="Second factor")
    def has_second_factor(self, user: User) -> str:
        return "On" if second_factor.factor_of(user) else "Off"

    @admin.action(description="Remove the second factor", permissions=["change"])
    def remove_second_factor(self, request: HttpRequest, chosen: QuerySet[User]) -> None:
        for user in chosen:
            if user == request.user:
                messages.error(request, "Your own takes a code. Turn it off in Your account.")
            else:
                second_factor.turn_off(user)
                self.log_change(request, user, "Removed the second factor.")
                messages.success(request, f"{user.email} has no second factor now.")

    @admin.action(description="Reset single sign-on", permissions=["change"])
    def reset_single_sign_on(self, request: HttpRequest, chosen: QuerySet[User]) -> None:
        for user in chosen:
            identities.untie(user)
            self.log_change(request, user, "Reset single sign-on.")
            messages.success(request, f"Whoever next signs in as {user.email} gets this account.")

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        """With nobody left, the link of the first start would work again."""
        return obj != request.user and super().has_delete_permission(request, obj)

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        if not obj.password:
            obj.set_unusable_password()
        accounts.save_account(obj)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        *listed, protected = super().get_deleted_objects(objs, request)
        owned = Team.objects.filter(membership__user__in=objs, membership__role="owner").distinct()
        protected += [
            f"The team “{team}”, which would have no owner"
            for team in owned
            if not teams.owners_of(team).exclude(user__in=objs).exists()
        ]
        return *listed, protected


@admin.register(Team)
class TeamAdmin(Returning, WithMemberships, Scoped, admin.ModelAdmin):  # type: ignore[type-arg]
    team_path = "pk"
    list_display = ["name", "cap_usd", "allow_guests", "allow_shares", "keep_days"]
    readonly_fields = ["pages"]
    actions = ["test_mail"]
    fieldsets = [
        (None, {"fields": ["name", "pages"]}),
        ("Spending", {"fields": ["cap_usd", "cap_unpriced_calls"]}),
        ("Privacy", {"fields": ["allow_guests", "allow_shares", "keep_days"]}),
    ]

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return user_of(request).is_superuser

    has_delete_permission = has_add_permission

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        if not form.instance.members.exists():
            form.instance.membership_set.create(user=request.user, role=Membership.Role.OWNER)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        own = Membership.objects.filter(team=OuterRef("pk"), user=user_of(request))
        listed: QuerySet[Any] = super().get_queryset(request).annotate(joined=Exists(own))
        return listed

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Django would list every call, and ask for a right to delete runs that nobody has."""
        runs = Run.objects.filter(team__in=objs, parent=None)
        counts = {"teams": len(objs), "runs": runs.count()}
        listed = [f"{team}, with its Rings, keys, files and runs" for team in objs]
        going = runs.filter(ended_at=None)[:10]
        return listed, counts, set(), [f"The run {run}, until it is cancelled" for run in going]

    def pages(self, team: Any) -> str:
        if not team.pk:
            return "Unless you add members below, you become its owner."
        if not team.joined:
            return "Members and Usage are open to its members. Add yourself below to see them."
        members, usage = (reverse(name, args=[team.pk]) for name in ("members", "usage"))
        return format_html(
            'Its members can open <a href="{}">Members</a> and <a href="{}">Usage</a>.',
            members,
            usage,
        )

    @admin.action(description="Send me a test e-mail")
    def test_mail(self, request: HttpRequest, chosen: QuerySet[Team]) -> None:
        address = user_of(request).email
        content = {
            "subject": "A test from Verdion",
            "body": [
                "Mail works. If the button opens Verdion, so will the links that experts get."
            ],
            "button": "Open Verdion",
        }
        try:
            mail.send(address, content, reverse("home"))
            messages.success(request, f"The mail server accepted a message to {address}.")
        except Failure as failure:
            messages.error(request, str(failure))
