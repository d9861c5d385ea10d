"""Keys and other secrets at rest."""

from base64 import urlsafe_b64encode

from cryptography.fernet import Fernet, InvalidToken, MultiFernet
from django.conf import settings
from django.core.validators import RegexValidator
from django.utils.crypto import salted_hmac

from rings.errors import BadInput

validate_key = RegexValidator(
    r"\A[!-~]*\Z", "A key has no spaces or special characters. Copy it again, with nothing else."
)


def seal(key: str) -> str:
    return _cipher().encrypt(key.encode()).decode()


def unseal(sealed: str, if_lost: str = "A secret was stored under another SECRET_KEY.") -> str:
    try:
        return _cipher().decrypt(sealed).decode()
    except InvalidToken:
        raise BadInput(if_lost) from None


def _cipher() -> MultiFernet:
    secrets = [settings.SECRET_KEY, *settings.SECRET_KEY_FALLBACKS]
    derived = (salted_hmac("provider keys", "", s, algorithm="sha256").digest() for s in secrets)
    return MultiFernet([Fernet(urlsafe_b64encode(key)) for key in derived])
