"""The way back in for a site admin who is locked out. Only a command on the server makes one."""

from __future__ import annotations

from datetime import timedelta

from django.core import signing
from django.urls import reverse

from rings.models import User

MINUTES = 15
_SALT = "rescue link"


def make_rescue_link(admin: User) -> str:
    """Returns its path. It names their latest sign-in, so the next one spends it."""
    return reverse("rescue", args=[signing.dumps([admin.pk, str(admin.last_login)], salt=_SALT)])


def rescued_by(token: str) -> User | None:
    try:
        pk, last_login = signing.loads(token, salt=_SALT, max_age=timedelta(minutes=MINUTES))
    except signing.BadSignature:
        return None
    admin = User.objects.filter(pk=pk, is_superuser=True, is_active=True).first()
    return admin if admin and str(admin.last_login) == last_login else None
