"""Codes from an authenticator app (TOTP), and recovery codes for when it is lost."""

from __future__ import annotations

import secrets
import time
import unicodedata
from base64 import b32decode, b32encode

from cryptography.hazmat.primitives.hashes import SHA1
from cryptography.hazmat.primitives.twofactor.totp import TOTP
from django.urls import reverse
from django.utils.crypto import constant_time_compare, get_random_string

from rings.db import locks
from rings.db.transactions import writing
from rings.errors import BadInput
from rings.letters import post
from rings.models import SecondFactor, User
from rings.security import keys, rates
from rings.security.tokens import digest

RECOVERY_CODES = 10
_DIGITS, _STEP_SECONDS = 6, 30
_UNMISTAKABLE = "abcdefghjkmnpqrstuvwxyz23456789"
_WRONG = "That code is not right. If it is the one that your app shows, check your phone's clock."
_LOST = "Your app's key was stored under another SECRET_KEY. Use a recovery code."


def new_key() -> str:
    return b32encode(secrets.token_bytes(20)).decode()


def address_for_app(key: str, user: User) -> str:
    return _totp(key).get_provisioning_uri(user.email, "Verdion")


def factor_of(user: User) -> SecondFactor | None:
    return SecondFactor.objects.filter(user=user).first()


def turn_on(user: User, key: str, code: str) -> list[str]:
    """The code shows that their app has the key. Returns the recovery codes."""
    step = _step_of(key, _bare(code))
    with writing(_lock(user)):
        if factor_of(user):
            raise BadInput("This account already has a second factor.")
        SecondFactor.objects.create(user=user, sealed_key=keys.seal(key), last_step=step)
        _tell(user, "A second factor was added to your Verdion account")
        return renew_recovery_codes(user)


def turn_off(user: User) -> None:
    with writing(_lock(user)):
        if SecondFactor.objects.filter(user=user).delete()[0]:
            _tell(user, "The second factor was removed from your Verdion account")
    _forget_attempts(user)


def renew_recovery_codes(user: User) -> list[str]:
    """They cannot be had again. Each has 79 bits, so its plain hash is safe to store."""
    codes = [
        "-".join(get_random_string(4, _UNMISTAKABLE) for _ in range(4))
        for _ in range(RECOVERY_CODES)
    ]
    with writing(_lock(user)):
        digests = [digest(_bare(code)) for code in codes]
        SecondFactor.objects.filter(user=user).update(recovery_digests=digests)
    return codes


def spend_code(user: User, given: str) -> int | None:
    """Takes either kind, once. After a recovery code, returns how many are left."""
    for rate in rates.CODES:
        rate.spend(user.pk)
    code, left = _bare(given), None
    with writing(_lock(user)):
        if not (factor := factor_of(user)):
            raise BadInput("This account no longer has a second factor.")
        if digest(code) in factor.recovery_digests:
            factor.recovery_digests.remove(digest(code))
            left = len(factor.recovery_digests)
        elif len(code) > 2 * _DIGITS:
            raise BadInput("That recovery code is not right, or has been used.")
        else:
            key = keys.unseal(factor.sealed_key, _LOST)
            if (step := _step_of(key, code)) <= factor.last_step:
                raise BadInput("That code has been used. Wait for your app to show the next one.")
            # Sealed afresh, so that an old SECRET_KEY can be retired.
            factor.last_step, factor.sealed_key = step, keys.seal(key)
        factor.save()
    _forget_attempts(user)
    return left


def _step_of(key: str, code: str) -> int:
    """One step either way allows for a slow typist, and for a clock that is a little off."""
    now = int(time.time()) // _STEP_SECONDS
    for step in now + 1, now, now - 1:
        if constant_time_compare(_totp(key).generate(step * _STEP_SECONDS), code):
            return step
    raise BadInput(_WRONG)


def _totp(key: str) -> TOTP:
    return TOTP(b32decode(key), _DIGITS, SHA1(), _STEP_SECONDS)


def _bare(code: str) -> str:
    """Without the spaces and dashes that apps and people put in."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", code))).lower()


def _forget_attempts(user: User) -> None:
    for rate in rates.CODES:
        rate.forget(user.pk)


def _lock(user: User) -> locks.Lock:
    return locks.leaf(f"account/{user.pk}")


def _tell(user: User, what: str) -> None:
    warning = "If you did not expect this, change your password and tell a site admin."
    post(user.email, what, f"{what}. {warning}", button="Your account", path=reverse("account"))
