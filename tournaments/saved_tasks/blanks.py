r"""A blank is any words in double braces, such as {{customer}}. \{{this}} is left as text."""

from __future__ import annotations

import re
from collections.abc import Mapping

from rings.errors import BadInput
from tournaments.models import MAX_TASK

MAX_BLANKS = 20
_BLANK = re.compile(r"(?P<escape>\\)?(?P<whole>\{\{(?P<name>[^\w{}]*+\w[^{}]*+)\}\})")


def blanks_in(*texts: str) -> list[str]:
    """Each once, as it is first spelt."""
    found: dict[str, str] = {}
    for blank in (each for text in texts for each in _BLANK.finditer(text) if not each["escape"]):
        found.setdefault(key(blank["name"]), " ".join(blank["name"].split()))
    return [*found.values()]


def key(name: str) -> str:
    return " ".join(name.split()).casefold()


def filled(text: str, values: Mapping[str, str]) -> str:
    """In one pass, so that braces in a value stay text. A blank that is not in `values` stays."""
    by_key, added = {key(name): value for name, value in values.items()}, 0

    def fill(blank: re.Match[str]) -> str:
        nonlocal added
        value = None if blank["escape"] else by_key.get(key(blank["name"]))
        if value is None:
            return blank["whole"]
        if not value.strip():
            raise BadInput(f"Fill in “{blank['name'].strip()}”.")
        if (added := added + len(value)) > MAX_TASK:
            raise BadInput(
                f"With its blanks filled in, the task is over {MAX_TASK:,} characters. "
                "Attach a long text as a file."
            )
        return value

    return _BLANK.sub(fill, text)
