"""Whom single sign-on lets in, once the identity provider's signature has been checked."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import validate_email

from rings import teams
from rings.db import locks
from rings.db.transactions import writing
from rings.errors import BadInput
from rings.models import Expert, Identity, Invitation, Team, User
from rings.text import storable

Claims = Mapping[str, Any]
# Microsoft Entra sends only the second: "the owner of this address's domain is verified".
VERIFYING_CLAIMS = ("email_verified", "xms_edov")
_FOR_ENTRA = " Its admin has to add the optional claims email and xms_edov to the ID token."
_FOR_OTHERS = (
    " Its admin has to have it send email_verified as true for addresses that are checked. In "
    "authentik, which says false of everyone by default, that takes a scope mapping for email."
)


def admit(claims: Claims, invitation: Invitation | None = None) -> tuple[User, Team | None]:
    """Returns their account, and the team that they have just joined, if any.

    `invitation` is the one whose link brought them here.
    """
    email = _verified_address(claims)
    check_domain(email)
    # The installation's lock stops every other write, so an everyday sign-in does without.
    known = _tied_to(claims)
    if known and known.is_active and known.membership_set.exists():
        return known, None
    with writing(locks.INSTALLATION):
        user = _tied_to(claims) or User.objects.filter(email__iexact=email).first()
        if user and not user.is_active:
            raise BadInput(f"The account {user.email} is deactivated. A site admin can restore it.")
        offers = Invitation.objects.filter(email=email).order_by("pk")
        offer = offers.filter(pk=invitation.pk if invitation else 0).first() or offers.last()
        # Someone who has a team chooses on the invitation's own page whether to join another.
        if user and user.membership_set.exists():
            offer = None
        joined = None
        if not user:
            user, joined = _new_account(email, claims, invited=bool(offer))
        _tie(user, claims)
        if offer:
            teams.accept_invitation(offer, user)
        return user, offer.team if offer else joined


def check_domain(email: str) -> None:
    assert settings.SSO
    if not settings.SSO.allows(email):
        domains = " or ".join(settings.SSO.domains)
        raise BadInput(f"Single sign-on takes only addresses at {domains}, and not {email}.")


def untie(user: User) -> None:
    """The next account that signs in with their address takes its place."""
    with writing(locks.INSTALLATION):
        Identity.objects.filter(user=user).delete()


def _verified_address(claims: Claims) -> str:
    assert settings.SSO
    vendor, given = settings.SSO.vendor, str(claims.get("email") or "")
    advice = _FOR_ENTRA if vendor == "Microsoft" else ""
    try:
        validate_email(given)
    except ValidationError:
        raise BadInput(f"The identity provider gave no e-mail address for you.{advice}") from None
    # Changing the case of some other letters gives ASCII ones, and so someone else's address.
    if not given.isascii() or len(given) > 254:
        raise BadInput("Single sign-on takes only addresses of up to 254 ASCII characters.")
    email = given.lower()
    said = [str(claims[name]).lower() for name in VERIFYING_CLAIMS if name in claims]
    if not said or not all(word in ("true", "1") for word in said):
        advice = advice if vendor else _FOR_OTHERS
        raise BadInput(f"The identity provider has not verified the address {email}.{advice}")
    # Anyone can open a private Google account with a work address, and keep it after leaving.
    is_gmail = email.endswith(("@gmail.com", "@googlemail.com"))
    if vendor == "Google" and not (claims.get("hd") or is_gmail):
        raise BadInput(
            f"{email} is a private Google account, so Google cannot say that the address is still "
            "yours. Use the Google Workspace account that your organisation gave you."
        )
    return email


def _tied_to(claims: Claims) -> User | None:
    tied = User.objects.filter(identity__issuer=claims["iss"], identity__subject=claims["sub"])
    return tied.first()


def _tie(user: User, claims: Claims) -> None:
    at_issuer = Identity.objects.filter(user=user, issuer=claims["iss"])
    if at_issuer.exclude(subject=claims["sub"]).exists():
        raise BadInput(
            f"Another account at the identity provider has signed in as {user.email} before. "
            "If that was you too, ask a site admin to reset your single sign-on."
        )
    tie = {"issuer": claims["iss"], "subject": claims["sub"]}
    Identity.objects.update_or_create(user=user, defaults=tie)


def _new_account(email: str, claims: Claims, invited: bool) -> tuple[User, Team | None]:
    """Only a new account joins the open team, so whoever was removed from it stays out."""
    assert settings.SSO
    # With any account there, the link of the first start would no longer work.
    if not User.objects.exists():
        raise BadInput("Verdion has no owner yet. Open the link that it printed when it started.")
    team = Team.objects.filter(name=settings.SSO.team).first() if settings.SSO.team else None
    if not (team or invited):
        raise BadInput(_uninvited(email, settings.SSO.team))
    name = storable(" ".join(str(claims.get("name") or "").split()))[:100]
    user = User.objects.create_user(email, name=name)
    if not team or invited:
        return user, None
    team.membership_set.create(user=user)
    return user, team


def _uninvited(email: str, open_team: str) -> str:
    if open_team:
        return f"VERDION_SSO_TEAM names “{open_team}”, which is no team. A site admin can mend it."
    if Expert.objects.filter(email=email).exists():
        return f"{email} takes part as an expert, with no account. Open the link in your e-mail."
    return f"{email} has no account or invitation here. Ask an admin of your team to invite you."
