"""The extra headers of a provider. A value may be a secret, so no message repeats a line."""

from __future__ import annotations

import re
from collections.abc import Iterable

from django import forms

from rings.errors import BadInput

MOST_HEADERS, MOST_CHARS = 20, 8000
_NAME = re.compile(r"[a-z0-9][a-z0-9_.-]{0,99}")
# These say where a request goes and how it is framed.
_RESERVED = {
    "accept-encoding",
    "connection",
    "content-encoding",
    "content-length",
    "content-type",
    "expect",
    "host",
    "transfer-encoding",
    "upgrade",
}


def checked_headers(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    headers: dict[str, str] = {}
    for number, (given, value) in enumerate(pairs, 1):
        name, value = given.strip().lower(), value.strip()
        if number > MOST_HEADERS:
            raise BadInput(f"A provider may have up to {MOST_HEADERS} headers.")
        if not _NAME.fullmatch(name) or not value:
            raise BadInput(f"Header {number} must look like “name: value”.")
        if name in _RESERVED:
            raise BadInput(f"Verdion sets the header “{name}” itself.")
        if name in headers:
            raise BadInput(f"The header “{name}” comes twice.")
        if not (value.isascii() and value.isprintable()) or len(value) > MOST_CHARS:
            raise BadInput(
                f"The value of header {number} must be one line of up to {MOST_CHARS:,} ASCII "
                "characters. Copy it again, with nothing else."
            )
        headers[name] = value
    return headers


class _Unshown(forms.Textarea):
    """Like a password box, it comes back empty when its form has a fault."""

    def format_value(self, value: object) -> None:
        return None


class HeadersField(forms.Field):
    """One “name: value” to a line."""

    widget = _Unshown({"rows": 2, "spellcheck": "false", "autocomplete": "off"})

    def to_python(self, value: str | None) -> dict[str, str]:
        lines = (line.partition(":") for line in (value or "").splitlines() if line.strip())
        try:
            return checked_headers((name, text) for name, _, text in lines)
        except BadInput as error:
            raise forms.ValidationError(str(error)) from None
