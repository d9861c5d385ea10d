"""The words of an RTF file."""

from __future__ import annotations

from striprtf.striprtf import rtf_to_text

from judging.readers.decoding import decode
from judging.readers.guards import readable
from judging.readers.reading import Reading


def lines(content: bytes, reading: Reading) -> list[str]:
    reading.note("RTF is read without its notes, pictures and superscripts. DOCX keeps them.")
    with readable("RTF"):
        text: str = rtf_to_text("".join(decode(content, "windows-1252", [])), errors="replace")
    return text.splitlines()
