"""Keys and other secrets at rest."""

from base64 import urlsafe_b64encode

from cryptography.fernet import Fernet, MultiFernet
from django.conf import settings
from django.core.validators import RegexValidator
from django.utils.crypto import salted_hmac

validate_key = RegexValidator(
    r"\A[!-~]*\Z", "A key has no spaces or special characters. Copy it again, with nothing else."
)


def seal(key: str) -> str:
    return _cipher().encrypt(key.encode()).decode()


def unseal(sealed: str) -> str:
    return _cipher().decrypt(sealed).decode()


def _cipher() -> MultiFernet:
    secrets = [settings.SECRET_KEY, *settings.SECRET_KEY_FALLBACKS]
    derived = (salted_hmac("provider keys", "", s, algorithm="sha256").digest() for s in secrets)
    return MultiFernet([Fernet(urlsafe_b64encode(key)) for key in derived])
