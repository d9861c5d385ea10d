"""Text from outside, made fit to store, and a name for what needs one of its own."""

import re
from collections.abc import Collection, Iterator
from itertools import count
from typing import Any, TypeVar

Json = TypeVar("Json")

# Lone surrogates cannot be encoded, and PostgreSQL refuses NUL.
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
# Control characters can rewrite a screen, and overrides of direction can turn "gpj.exe" round.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Tabs, line breaks, and the marks and joiners that some scripts need all stay."""
    return _UNPRINTABLE.sub("", text)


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


def numbered(name: str, mark: str = " ", ending: str = "") -> Iterator[str]:
    """Names to try in turn: “notes.txt”, “notes-2.txt”, “notes-3.txt”."""
    yield name + ending
    for number in count(2):
        yield f"{name}{mark}{number}{ending}"


def free_name(wanted: str, taken: Collection[str], mark: str = " ") -> str:
    return next(name for name in numbered(wanted, mark) if name not in taken)
