"""The options of the Ask page, each typed or read from an uploaded file."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from django.http import QueryDict

from rings.errors import BadInput
from rings.models import Team
from rings.text import storable
from tournaments.files import attachments
from tournaments.models import Attachment
from tournaments.protocol.replies import MAX_SOLUTION
from tournaments.protocol.spec import MAX_OPTIONS

# The reader of PDFs puts these in for citations, and nobody cites an option.
_PAGE = re.compile(r"\[Page \d+\]")


@dataclass
class OptionRow:
    typed: str = ""
    file: Attachment | None = None
    expired: bool = False  # Its file has been cleared away.

    @property
    def is_filled(self) -> bool:
        return bool(self.typed.strip() or self.file or self.expired)

    @property
    def name(self) -> str:
        return str(self.file) if self.file else ""

    @property
    def length(self) -> int:
        return int(self.file.about["size"]) if self.file else len(self.typed)

    def text(self) -> str:
        if self.expired:
            raise BadInput("An option's file was uploaded over a day ago. Choose it again.")
        if not self.file:
            return self.typed
        check_length(self.file)
        lines = (line for _, line in attachments.lines({"id": self.file.code}))
        if self.name.lower().endswith(".pdf"):
            lines = ("" if _PAGE.fullmatch(line) else line for line in lines)
        notes = (f"[Note on reading its file] {note}" for note in self.file.about["notes"])
        return "\n".join([*lines, *notes])


def read_option_rows(team: Team, data: QueryDict) -> list[OptionRow]:
    """Reads the rows that are filled in, in order."""
    typed = [text.replace("\r\n", "\n") for text in storable(data.getlist("option"))]
    return [row for row in _attach_files(team, typed, data) if row.is_filled]


def reopen_rows(team: Team, typed: Sequence[str], query: QueryDict) -> list[OptionRow]:
    """Each file keeps its row, since the browser puts what was typed back into the others."""
    rows = _attach_files(team, [*typed, *[""] * (MAX_OPTIONS - len(typed))], query)
    while rows and not rows[-1].is_filled:
        rows.pop()
    return rows


def _attach_files(team: Team, typed: Sequence[str], data: QueryDict) -> list[OptionRow]:
    codes = [storable(data.get(f"option_file{n}", "")) for n in range(1, len(typed) + 1)]
    files = {each.code: each for each in team.attachment_set.filter(code__in=filter(None, codes))}
    return [
        OptionRow(text, files.get(code), expired=bool(code) and code not in files)
        for text, code in zip(typed, codes, strict=True)
    ]


def add_blanks(rows: list[OptionRow]) -> list[OptionRow]:
    return [*rows, *(OptionRow() for _ in range(len(rows), MAX_OPTIONS))]


def check_length(file: Attachment) -> None:
    if (length := file.about["size"] - 1) > MAX_SOLUTION:
        raise BadInput(
            f"{file}: An option may have up to {MAX_SOLUTION:,} characters, not {length:,}."
        )
