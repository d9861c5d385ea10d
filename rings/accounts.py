"""A site admin's changes to an account. Whatever the person holds follows, or ends."""

from __future__ import annotations

from rings import teams
from rings.db import locks
from rings.db.transactions import writing
from rings.errors import BadInput
from rings.models import Expert, Identity, Letter, Membership, Team, User
from rings.signals import address_changed, announce_access


def save_account(user: User) -> None:
    with writing(locks.INSTALLATION):  # They may be in any number of teams.
        before = User.objects.filter(pk=user.pk).first()
        user.save()
        if not before:
            return
        if before.is_superuser and not User.objects.filter(is_superuser=True, is_active=True):
            raise BadInput("Verdion needs an active site admin. Make someone else one first.")
        owed = Letter.objects.filter(state=Letter.State.OWED, to__iexact=before.email)
        owed = owed.filter(expert=None, invitation=None)
        owed.update(to=user.email)
        if before.email.lower() != user.email.lower():
            Identity.objects.filter(user=user).delete()
        for membership in user.membership_set.select_related("team"):
            if before.email.lower() != user.email.lower():
                _readdress(membership.team, before.email.lower(), user.email.lower())
            if before.is_active and not user.is_active:
                _deactivate(membership)
            announce_access(membership.team_id)
        if not user.is_active:
            owed.delete()


def _readdress(team: Team, old: str, new: str) -> None:
    if expert := team.expert_set.filter(email=old).first():
        team.neuron_set.filter(kind="human", email=old).update(email=new)
        address_changed.send(None, old=expert, new=Expert.of(team.pk, new), neuron_id=None)


def _deactivate(membership: Membership) -> None:
    if membership.role == Membership.Role.OWNER:
        teams.check_owned(membership.team)
    membership.token_set.all().delete()
    teams.end_holdings(membership)
