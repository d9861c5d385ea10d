"""Who is in a team: inviting, joining, roles and removal."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from django.conf import settings
from django.db.models import Q, QuerySet

from rings.config import seat_checks
from rings.db import locks
from rings.db.transactions import writing
from rings.errors import BadInput
from rings.letters import post
from rings.models import Expert, Invitation, Link, Membership, Team, User
from rings.security import rates
from rings.signals import announce_access

Role = Membership.Role


def invite_member(by: Membership, email: str, role: str) -> Invitation:
    """Inviting an address again revokes its earlier links."""
    _check_rank(by, role)
    if by.team.member_with(email):
        raise BadInput(f"{email} is already in this team.")
    if settings.SSO and not settings.PASSWORDS and not settings.SSO.allows(email):
        domains = " or ".join(settings.SSO.domains)
        raise BadInput(f"Only addresses at {domains} can sign in. Invite others as experts.")
    rates.INVITATIONS.spend(by.user_id)
    with writing(locks.team(by.team_id)):
        for earlier in by.team.invitation_set.filter(email=email.lower()):
            revoke_invitation(by, earlier)
        invitation = by.team.invitation_set.create(
            email=email.lower(), role=role, invited_by=by.user
        )
        send_invitation(invitation)
    return invitation


def send_invitation(invitation: Invitation) -> None:
    inviter, team = invitation.invited_by, invitation.team
    post(
        invitation.email,
        f"{inviter} invites you to the team “{team}” on Verdion",
        f"{inviter.signature} invites you to join the team “{team}” as "
        f"{'a' if invitation.role == Role.MEMBER else 'an'} {invitation.role}.",
        "In Verdion, models, programs and people answer the same question and judge each other. "
        "You get the answer that kept winning, or the disagreement laid out.",
        button="Join the team",
        invitation=invitation,
    )


def revoke_invitation(by: Membership, invitation: Invitation) -> None:
    _check_rank(by, invitation.role)
    with writing(locks.team(by.team_id)):
        invitation.delete()


def accept_invitation(invitation: Invitation, user: User) -> None:
    with writing(locks.team(invitation.team_id)):
        if not Invitation.objects.filter(pk=invitation.pk).delete()[0]:
            raise BadInput("This invitation has just been used or withdrawn.")
        role = {"role": invitation.role}
        Membership.objects.get_or_create(team_id=invitation.team_id, user=user, defaults=role)


def set_role(by: Membership, membership: Membership, role: str) -> None:
    _check_rank(by, membership.role, role)
    with writing(locks.team(by.team_id)):
        if role != Role.OWNER:
            _keep_an_owner(membership)
        membership.role = role
        membership.save()
        withdraw_offers(membership)


def store_memberships(kept: Sequence[Membership], removed: Sequence[Membership]) -> None:
    """A site admin's edits. They may grant any role, and the other rules hold for them too."""
    with writing(locks.INSTALLATION):  # A person's rows are of any number of teams.
        stored = Membership.objects.in_bulk([each.pk for each in (*kept, *removed) if each.pk])
        touched = {each.team for each in (*kept, *stored.values())}
        for each in removed:
            stored[each.pk].delete()
        for each in kept:
            before = stored.get(each.pk)
            # A row that is given to someone else must not take its tokens along.
            if before and (before.team_id, before.user_id) != (each.team_id, each.user_id):
                before.delete()
                each = Membership(team=each.team, user=each.user, role=each.role)
            each.save()
            withdraw_offers(each)
        for team in touched:
            check_owned(team)


def remove_member(by: Membership, membership: Membership) -> list[str]:
    """Returns a warning for each Ring that cannot run without them.

    Anyone may leave. The rest follows from `member_removed`, whoever deletes the row.
    """
    if by != membership:
        _check_rank(by, membership.role)
    with writing(locks.team(by.team_id)):
        _keep_an_owner(membership)
        rings = seat_checks.rings_seating(membership.team_id, membership.user.email)
        membership.delete()
    return seat_checks.left_short(rings)


def member_removed(instance: Membership, origin: object, **_: Any) -> None:
    if not whole_team_goes(origin):
        end_holdings(instance)
    announce_access(instance.team_id)


def end_holdings(membership: Membership) -> None:
    """Their seats, and every link and invitation that they have handed out."""
    team, user = membership.team, membership.user
    Expert.objects.filter(team=team, email=user.email.lower()).delete()
    withdraw_offers(Membership(team=team, user=user, role=Role.MEMBER))
    Link.objects.filter(expert__team=team, copied_by=user).delete()


def withdraw_offers(membership: Membership) -> None:
    """Whatever they hold or have handed out must not give back a rank that they have lost."""
    team, user = membership.team, membership.user
    if membership.role != Role.OWNER:
        theirs = Q(invited_by=user) | Q(link__copied_by=user)
        above = [Role.OWNER] if membership.is_admin else Role.values
        team.invitation_set.filter(theirs, role__in=above).delete()
    if not membership.is_admin:
        Link.objects.filter(expert__team=team, copied_by=user, only_run="").delete()
    announce_access(team.pk)


def whole_team_goes(origin: object) -> bool:
    """`origin` is the row or query whose deletion cascaded."""
    return getattr(origin, "model", type(origin)) is Team


def may_grant(by: Membership, role: str) -> bool:
    return by.is_admin and (role != Role.OWNER or by.role == Role.OWNER)


def _check_rank(by: Membership, *roles: str) -> None:
    for role in roles:
        if role not in Role.values:
            raise BadInput(f"A role is one of: {', '.join(Role.values)}.")
        if not may_grant(by, role):
            raise BadInput(f"Only an {'owner' if by.is_admin else 'admin'} can do that.")


def owners_of(team: Team) -> QuerySet[Membership]:
    return team.membership_set.filter(role=Role.OWNER, user__is_active=True)


def check_owned(team: Team) -> None:
    if not owners_of(team).exists():
        raise BadInput(f"The team “{team}” needs an active owner. Make someone one first.")


def _keep_an_owner(leaving: Membership) -> None:
    if list(owners_of(leaving.team)) == [leaving]:
        raise BadInput("A team needs an owner. Make someone else an owner first.")
