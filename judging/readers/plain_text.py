"""The lines of a text file, in whatever encoding it was saved."""

from __future__ import annotations

import io
import unicodedata
from collections.abc import Iterable, Iterator

from judging.readers.decoding import decode
from rings.text import storable
from tournaments.text import colour_codes


def read_lines(content: bytes, notes: list[str], label: str | None = None) -> Iterator[str]:
    """Read the lines as a terminal shows them, and say in `notes` what was changed."""
    damaged = coloured = unbreaking = 0
    for text in _cut_at_line_ends(decode(content, label, notes)):
        text = storable(text)
        if not text.isascii():
            damaged += text.count("\ufffd")
            unbreaking += text.count("\xa0")
            text = unicodedata.normalize("NFC", text.replace("\xa0", " "))
        if "\x1b" in text:
            text, count = colour_codes.CERTAIN.subn("", text)
            coloured += count
        yield from text.split("\n")
    if damaged:
        notes.append(f"Characters that are damaged or NUL, shown as \ufffd: {damaged:,}.")
    if unbreaking:
        notes.append(f"No-break spaces, given as plain spaces: {unbreaking:,}.")
    if coloured:
        notes.append("Its terminal colour codes are left out.")


def _cut_at_line_ends(chunks: Iterable[str]) -> Iterator[str]:
    """Regroup text into whole lines, parted by \\n. Empty lines at the very end are dropped."""
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    held: list[str] = []
    for chunk in map(newlines.decode, chunks):
        if (end := chunk.rstrip("\n").rfind("\n")) >= 0:
            yield "".join([*held, chunk[:end]])
            held.clear()
        held.append(chunk[end + 1 :])
    if rest := "".join(held):
        yield rest.rstrip("\n")
