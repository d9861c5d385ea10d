"""Text from outside, made fit to store."""

import re
from typing import Any, TypeVar

Json = TypeVar("Json")

# Lone surrogates cannot be encoded, and PostgreSQL refuses NUL.
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def storable(value: Json) -> Json:
    """The same JSON value, with U+FFFD for each character that a database would refuse."""
    cleaned: Json = _clean(value)
    return cleaned


def _clean(value: Any) -> Any:
    if isinstance(value, str):
        return value if value.isascii() and "\0" not in value else _UNSTORABLE.sub("\ufffd", value)
    if isinstance(value, dict):
        return {_clean(key): _clean(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_clean(item) for item in value]
    return value


def id_in(text: str) -> int:
    """Or 0, which no row has."""
    return int(text) if text.isdecimal() and len(text) < 18 else 0
