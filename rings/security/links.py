"""One-time links for experts and invited members."""

from __future__ import annotations

from datetime import timedelta
from typing import Any

from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from rings.db import locks
from rings.db.transactions import writing
from rings.models import Expert, Link
from rings.security.tokens import digest, new_token
from rings.signals import announce_access

LIFE = timedelta(days=14)
_DOUBLE_CLICK = timedelta(minutes=1)


def make_link(**fields: Any) -> str:
    """Returns its path, which cannot be had again."""
    token = new_token()
    link = Link(digest=digest(token), expires_at=timezone.now() + LIFE, **fields)
    with writing(locks.team(link.team_id)):
        link.save()
    return reverse("join" if link.invitation_id else "enter", args=[token])


def find_link(token: str) -> Link | None:
    found = Link.objects.select_related("expert__team", "invitation__team")
    return found.filter(digest=digest(token)).first()


def spend_link(link: Link, browser: str) -> bool:
    """A double click drops the first answer and its cookie, so that browser may spend it again."""
    now, spender = timezone.now(), digest(browser)
    usable = Q(spent_at=None) | Q(spent_in=spender, spent_at__gt=now - _DOUBLE_CLICK)
    with writing(locks.team(link.team_id)):
        fresh = Link.objects.filter(usable, pk=link.pk, expires_at__gt=now)
        return bool(fresh.update(spent_at=now, spent_in=spender))


def revoke_links(expert: Expert) -> None:
    with writing(locks.team(expert.team_id)):
        expert.link_set.all().delete()
        announce_access(expert.team_id)
