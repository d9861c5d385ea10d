"""The words of an RTF file."""

from __future__ import annotations

from striprtf.striprtf import rtf_to_text

from judging.readers.decoding import decode
from judging.readers.extras import Extras
from judging.readers.guards import refuse_if_damaged


def read_lines(content: bytes, extras: Extras) -> list[str]:
    extras.note("RTF is read without its notes, pictures and superscripts. DOCX keeps them.")
    with refuse_if_damaged("RTF"):
        text: str = rtf_to_text("".join(decode(content, "windows-1252", [])), errors="replace")
    return text.splitlines()
