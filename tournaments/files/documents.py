"""The text of PDF and DOCX files. Their libraries are slow to load, so wait until needed."""

from __future__ import annotations

import io
import logging
import time
import zipfile
from collections.abc import Iterator
from typing import Any

from rings.errors import BadInput
from rings.text import storable
from tournaments.files.guards import check_unpacked, readable

MAX_PAGES, MAX_SECONDS = 3_000, 120
_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_MARKS = {f"{_WORD}tab": "\t", f"{_WORD}br": "\n", f"{_WORD}noBreakHyphen": "-"}


def pdf_lines(content: bytes, notes: list[str]) -> Iterator[str]:
    from pypdf import PdfReader

    logging.getLogger("pypdf").setLevel(logging.ERROR)
    blank, deadline = [], time.monotonic() + MAX_SECONDS
    with readable("PDF"):
        reader = PdfReader(io.BytesIO(content))
        if reader.is_encrypted and not reader.decrypt(""):
            raise BadInput("It has a password. Save a copy without one.")
        if len(reader.pages) > MAX_PAGES:
            raise BadInput(f"It has over {MAX_PAGES:,} pages.")
        for number, page in enumerate(reader.pages, 1):
            if time.monotonic() > deadline:
                raise BadInput(f"Reading it takes over {MAX_SECONDS} seconds. Split it.")
            if (text := storable(page.extract_text())).strip():
                yield from (f"[Page {number}]", *text.splitlines())
            else:
                blank.append(str(number))
    if len(blank) == len(reader.pages):
        raise BadInput(
            "It has no readable text. If it is a scan, run text recognition on it first."
        )
    if blank:
        more = "…" if len(blank) > 20 else ""
        notes.append(f"Pages with no readable text: {', '.join(blank[:20])}{more}.")


def is_docx(content: bytes, most: int) -> bool:
    """Or else it is xlsx."""
    with readable("Office"):
        check_unpacked(content, most)
        names = zipfile.ZipFile(io.BytesIO(content)).namelist()
    if not any(name.startswith(("word/", "xl/")) for name in names):
        raise BadInput("This is an archive, and neither DOCX nor xlsx. Attach the files in it.")
    return any(name.startswith("word/") for name in names)


def docx_lines(content: bytes, notes: list[str]) -> Iterator[str]:
    """As it reads with its tracked changes accepted. A table's row is one line."""
    import docx

    with readable("DOCX"):
        yield from _blocks(docx.Document(io.BytesIO(content)).element.body)
    notes.append("Headers, footnotes, comments and pictures are not read.")


def _blocks(element: Any) -> Iterator[str]:
    for child in element:
        if child.tag == f"{_WORD}p":
            runs = (part for run in child.iter(f"{_WORD}r") for part in run)
            text = "".join(
                p.text or "" if p.tag == f"{_WORD}t" else _MARKS.get(p.tag, "") for p in runs
            )
            yield from text.split("\n")
        elif child.tag == f"{_WORD}tr":
            yield " | ".join(" ".join(_blocks(cell)) for cell in child.findall(f"{_WORD}tc"))
        else:
            yield from _blocks(child)
