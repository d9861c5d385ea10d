"""Read-only links to finished runs."""

from __future__ import annotations

from typing import Any

from django.urls import reverse

from rings.errors import BadInput
from rings.models import Membership, User
from rings.security.tokens import digest, new_token
from tournaments.models import Event, Run, Share
from tournaments.scheduler.family import acting_on

MAX_SHARES = 50


def share_run(run: Run, user: User) -> str:
    """Returns the link's path, which cannot be had again."""
    if not run.team.allow_shares:
        raise BadInput("This team does not allow share links.")
    # A link has no reader to keep blind.
    if run.parent_id or not run.result:
        raise BadInput("Only a whole run can be shared, and once it has a result.")
    token = new_token()
    with acting_on(run):
        if run.shares.count() >= MAX_SHARES:
            raise BadInput(f"A run may have up to {MAX_SHARES} links. Revoke one first.")
        run.shares.create(digest=digest(token), user=user)
        Event.objects.create(run=run, user=user, action="made a share link")
    return reverse("shared", args=[token])


def revoke_share(run: Run, user: User, share_id: int) -> None:
    with acting_on(run):
        if run.shares.filter(pk=share_id).delete()[0]:
            Event.objects.create(run=run, user=user, action="revoked a share link")


def member_removed(instance: Membership, **_: Any) -> None:
    Share.objects.filter(run__team=instance.team_id, user=instance.user_id).delete()
