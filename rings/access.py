"""Who is asking, and the one check of their access to a team."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, wraps
from typing import Any

from django.conf import settings
from django.contrib import auth
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import redirect_to_login
from django.contrib.sessions.backends.base import SessionBase
from django.contrib.sessions.backends.db import SessionStore
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.utils import timezone

from rings.db import rows, sql
from rings.models import Expert, Link, Membership, Team, User

_MOST_LINKS = 50


@dataclass
class Visitor:
    """A browser: perhaps signed in, perhaps holding experts' links, perhaps both."""

    user: User | None
    session: SessionBase

    @classmethod
    def afresh(cls, cookies: Mapping[str, str]) -> Visitor:
        """As the session is stored now. A socket outlives sign-outs and changed passwords."""
        request = HttpRequest()
        request.session = SessionStore(cookies.get(settings.SESSION_COOKIE_NAME))
        user = auth.get_user(request)
        return cls(user if isinstance(user, User) else None, request.session)

    @cached_property
    def memberships(self) -> dict[int, Membership]:
        found = self.user.membership_set.select_related("team") if self.user else []
        return {each.team_id: each for each in sorted(found, key=lambda each: each.team_id)}

    @cached_property
    def links(self) -> list[Link]:
        """Those spent in this browser and not revoked since, the latest first."""
        spent = Link.objects.filter(pk__in=self.session.get("links", []))
        return list(spent.select_related("expert__team").order_by("-spent_at"))

    @cached_property
    def experts(self) -> list[Expert]:
        """Whose whole inbox this is. An address counts only in teams that let its owner in."""
        held = [link.expert for link in self.links if link.expert and not link.only_run]
        if self.user:
            own = Expert.objects.filter(team__in=self.memberships, email=self.user.email.lower())
            held += own.select_related("team")
        return list(dict.fromkeys(held))

    def turn_to(self, team_id: int) -> None:
        """The team whose page was opened last is the one that Runs and Ask are for."""
        if len(self.memberships) > 1 and self.session.get("team") != team_id:
            self.session["team"] = team_id

    def hold(self, link: Link) -> None:
        self.session.cycle_key()
        self.session["links"] = [*self.session.get("links", []), link.pk][-_MOST_LINKS:]


class Revisits:
    """A socket's visitor, as they stand at each push. Mostly one small query shows no change."""

    def __init__(self, cookies: Mapping[str, str]) -> None:
        self.cookies = cookies
        self._known: Visitor | None = None
        self._standing: object = None

    def visitor(self) -> Visitor:
        known, standing = self._known, None
        if known and known.user and not known.session.get("links"):
            key = self.cookies[settings.SESSION_COOKIE_NAME]
            standing = rows.select(
                sql.VISITOR_STANDING, key, rows.stored(timezone.now()), known.user.pk
            )
            if standing and standing == self._standing:
                again = Visitor(known.user, known.session)
                again.memberships = known.memberships
                return again
        self._known, self._standing = Visitor.afresh(self.cookies), standing
        return self._known


def visitor_of(request: HttpRequest) -> Visitor:
    if "visitor" not in vars(request):
        user = request.user if isinstance(request.user, User) else None
        vars(request)["visitor"] = Visitor(user, request.session)
    visitor: Visitor = vars(request)["visitor"]
    return visitor


def act_as(request: HttpRequest, membership: Membership) -> None:
    """For a token: that member, in that team alone, whatever cookies came with it."""
    visitor = vars(request)["visitor"] = Visitor(membership.user, SessionStore())
    visitor.memberships = {membership.team_id: membership}


def user_of(request: HttpRequest) -> User:
    if not isinstance(request.user, User):
        raise PermissionDenied("Sign in first.")
    return request.user


def experts_too(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """For pages that a spent link opens as well as a sign-in."""

    @login_not_required
    @wraps(view)
    def checked(request: HttpRequest, **address: Any) -> HttpResponse:
        visitor = visitor_of(request)
        if not (visitor.user or visitor.links):
            return redirect_to_login(request.get_full_path())
        return view(request, **address)

    return checked


def open_team(visitor: Visitor, team_id: int, *, as_admin: bool = False) -> Membership:
    if not (membership := visitor.memberships.get(team_id)):
        raise Http404
    if as_admin and not membership.is_admin:
        raise PermissionDenied("Only an admin or owner of the team can do this.")
    visitor.turn_to(team_id)
    return membership


def current_membership(visitor: Visitor) -> Membership | None:
    teams = visitor.memberships
    return teams.get(visitor.session.get("team", 0)) or next(iter(teams.values()), None)


def membership_of(request: HttpRequest) -> Membership:
    """A form names its own team, since another tab may have switched teams meanwhile."""
    visitor = visitor_of(request)
    if named := request.POST.get("team") or request.GET.get("team"):
        return open_team(visitor, {str(pk): pk for pk in visitor.memberships}.get(named, 0))
    if membership := current_membership(visitor):
        return membership
    raise PermissionDenied("You are not in a team. Ask one of its admins to invite you.")


def team_of(request: HttpRequest) -> Team:
    return membership_of(request).team


def navigation(request: HttpRequest) -> dict[str, Any]:
    """For every template. Error pages can come before the request has a user."""
    if not hasattr(request, "user"):
        return {}
    visitor = visitor_of(request)
    return {"visitor": visitor, "here": lambda: current_membership(visitor)}


def ways_in(request: HttpRequest) -> dict[str, Any]:
    """For every template."""
    return {"sso_name": settings.SSO and settings.SSO.name, "passwords": settings.PASSWORDS}
