"""Secrets that travel in addresses. The database keeps only their hashes."""

import secrets
from hashlib import sha256


def new_token() -> str:
    # Hex, since mail programs drop a link's final dash or underscore.
    return secrets.token_hex(20)


def digest(token: str) -> str:
    return sha256(token.encode()).hexdigest()
