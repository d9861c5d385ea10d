"""Tokens for the API: making, finding and revoking them."""

from __future__ import annotations

from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from rings.db import locks
from rings.db.transactions import writing
from rings.errors import BadInput
from rings.models import Membership, Token
from rings.security.tokens import digest, new_token
from rings.text import storable

MAX_TOKENS = 50
MAX_NAME = 100
# So that a scanner for leaked secrets can know one.
PREFIX = "vrd_"
_USE_NOTED = timedelta(minutes=1)


def make_token(membership: Membership, name: str) -> str:
    """Returns the token itself, which cannot be had again."""
    secret, name = PREFIX + new_token(), storable(" ".join(name.split()))
    if not 0 < len(name) <= MAX_NAME:
        raise BadInput(f"Give the token a name of up to {MAX_NAME} characters.")
    with writing(locks.team(membership.team_id)):
        if membership.token_set.count() >= MAX_TOKENS:
            raise BadInput(f"A member may have up to {MAX_TOKENS} tokens. Revoke one first.")
        membership.token_set.create(name=name, digest=digest(secret), ending=secret[-4:])
    return secret


def use_token(secret: str) -> Token | None:
    live = Token.objects.filter(digest=digest(secret), membership__user__is_active=True)
    token, now = live.select_related("membership__user", "membership__team").first(), timezone.now()
    if token and not (token.used_at and token.used_at > now - _USE_NOTED):
        with writing(locks.leaf(f"token/{token.pk}")):
            Token.objects.filter(pk=token.pk).update(used_at=now)
    return token


def tokens_for(me: Membership) -> QuerySet[Token]:
    """Those that this member may see and revoke."""
    teams = Token.objects.filter(membership__team=me.team_id).select_related("membership__user")
    return teams if me.is_admin else teams.filter(membership=me)


def revoke_token(token: Token) -> None:
    with writing(locks.team(token.membership.team_id)):
        token.delete()
