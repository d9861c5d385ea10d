"""The settings of single sign-on and of passwords."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from urllib.parse import urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

_ISSUER = re.compile(
    r"(https://[\w.-]+|http://(localhost|127\.0\.0\.1))(:\d{1,5})?(/[^\s?#]*)?", re.ASCII
)
_DOMAIN = re.compile(r"[a-z0-9-]+(\.[a-z0-9-]+)+")
_VENDORS = {
    "accounts.google.com": "Google",
    "login.microsoftonline.com": "Microsoft",
    "login.microsoftonline.us": "Microsoft",
}
_PASSWORDS = ("on", "off", "with-second-factor")


@dataclass(frozen=True)
class SingleSignOn:
    issuer: str
    client_id: str
    client_secret: str = field(repr=False)
    label: str = ""
    domains: tuple[str, ...] = ()
    team: str = ""  # that anyone new from those domains joins

    @property
    def vendor(self) -> str:
        """Google and Microsoft each have their own way to say that an address is verified."""
        return _VENDORS.get(urlsplit(self.issuer).hostname or "", "")

    @property
    def name(self) -> str:
        return self.label or self.vendor or "single sign-on"

    def lists(self, email: str) -> bool:
        return email.rpartition("@")[2].lower() in self.domains

    def allows(self, email: str) -> bool:
        return not self.domains or self.lists(email)


def single_sign_on(env: environ.Env) -> SingleSignOn | None:
    def read(name: str) -> str:
        # Not `env.str`, which takes a value that starts with $ for another variable's name.
        return str(env.ENVIRON.get(f"VERDION_SSO_{name}", "")).strip()

    needed = ("ISSUER", "CLIENT_ID", "CLIENT_SECRET")
    if not any(map(read, needed)):
        return None
    for name in needed:
        if not read(name):
            raise ImproperlyConfigured(f"Single sign-on needs VERDION_SSO_{name} too.")
    listed = read("DOMAINS").lower().replace(",", " ").split()
    sso = SingleSignOn(
        issuer=read("ISSUER").removesuffix("/.well-known/openid-configuration").rstrip("/"),
        client_id=read("CLIENT_ID"),
        client_secret=read("CLIENT_SECRET"),
        label=read("NAME"),
        domains=tuple(domain.removeprefix("@") for domain in listed),
        team=read("TEAM"),
    )
    _check(sso)
    return sso


def _check(sso: SingleSignOn) -> None:
    if not _ISSUER.fullmatch(sso.issuer):
        raise ImproperlyConfigured(
            "VERDION_SSO_ISSUER is an https address such as https://accounts.google.com."
        )
    if sso.vendor == "Microsoft" and not re.search(r"/[0-9a-f-]{36}/v2\.0$", sso.issuer):
        raise ImproperlyConfigured(
            "For Microsoft, VERDION_SSO_ISSUER names one tenant by its ID: "
            "https://login.microsoftonline.com/TENANT-ID/v2.0."
        )
    for domain in sso.domains:
        if not _DOMAIN.fullmatch(domain):
            raise ImproperlyConfigured(
                f"VERDION_SSO_DOMAINS lists whole domains such as example.com, and not “{domain}”."
            )
    if sso.team and not sso.domains:
        raise ImproperlyConfigured(
            "VERDION_SSO_TEAM needs VERDION_SSO_DOMAINS, or strangers could join that team."
        )


def passwords(env: environ.Env, sso: SingleSignOn | None) -> str:
    chosen: str = env.str("VERDION_PASSWORDS", default="").strip().lower() or "on"
    if chosen not in _PASSWORDS:
        raise ImproperlyConfigured(f"VERDION_PASSWORDS is one of: {', '.join(_PASSWORDS)}.")
    if chosen == "off" and not sso:
        raise ImproperlyConfigured(
            "VERDION_PASSWORDS=off needs single sign-on, or nobody could sign in. "
            "Set VERDION_SSO_ISSUER, VERDION_SSO_CLIENT_ID and VERDION_SSO_CLIENT_SECRET."
        )
    return chosen
