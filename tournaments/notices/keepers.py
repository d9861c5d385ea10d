"""A channel or webhook may lead to whoever set it up, so it is turned off when they go."""

from __future__ import annotations

from typing import Any

from rings.db import locks
from rings.db.transactions import writing
from rings.models import Membership, User, Webhook
from tournaments.models import Channel

_OUTLETS = Channel, Webhook


def name_outlets(team_id: int, keeper_id: int | None) -> str:
    """Names the channels and webhooks that are on. Those of an earlier release have no keeper."""
    return ", ".join(
        f"the {model.__name__.lower()} “{each}”"
        for model in _OUTLETS
        for each in model.objects.filter(team=team_id, keeper=keeper_id, active=True)
    )


def take_over(outlet: Channel | Webhook, user: User) -> None:
    with writing(locks.team(outlet.team_id)):
        type(outlet).objects.filter(pk=outlet.pk).update(keeper=user, active=True)


def member_removed(instance: Membership, **_: Any) -> None:
    _turn_off(team=instance.team_id, keeper=instance.user_id)


def account_saved(instance: User, **_: Any) -> None:
    if not instance.is_active:
        _turn_off(keeper=instance)


def account_removed(instance: User, **_: Any) -> None:
    """A site admin can keep one in a team that they are not in."""
    _turn_off(keeper=instance)


def _turn_off(**theirs: Any) -> None:
    for model in _OUTLETS:
        model.objects.filter(**theirs).update(active=False)
