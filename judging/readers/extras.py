"""What readers gather beside a file's lines, and the limits that all of one upload shares."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from judging.readers.guards import describe_limit
from rings.errors import BadInput
from tournaments.files.contents import MAX_BYTES, Picture
from tournaments.text.lists import from_to, stretches

MAX_MEMBERS, MAX_DEPTH = 2_000, 5
MAX_RECOGNISED, MAX_PICTURES = 40, 20
NOT_READ = "[Picture, not read]"
_LISTED = 20


class OverLimit(BadInput):
    """This refuses the whole upload, where another fault only leaves one packed file out."""


class Member(NamedTuple):
    """This is a file in an archive, or one attached to an e-mail."""

    name: str
    content: bytes = b""
    fault: str = ""  # why it could not be unpacked


@dataclass
class Allowance:
    """This is what is left of each limit, so that archives within archives gain nothing."""

    size: int = MAX_BYTES
    members: int = MAX_MEMBERS
    recognised: int = MAX_RECOGNISED
    pictures: int = MAX_PICTURES

    def take_member(self, size: int) -> None:
        self.members -= 1
        if self.members < 0:
            raise OverLimit(f"It holds over {MAX_MEMBERS:,} files.")
        self.take(size)

    def take(self, size: int) -> None:
        self.size -= size
        if self.size < 0:
            raise OverLimit(describe_limit())


@dataclass
class Extras:
    allowance: Allowance = field(default_factory=Allowance)
    notes: list[str] = field(default_factory=list)
    pictures: list[Picture] = field(default_factory=list)
    attached: list[Member] = field(default_factory=list)
    pages: dict[str, list[int]] = field(default_factory=dict)  # of each note
    known: dict[bytes, list[str]] = field(default_factory=dict)  # the lines of each picture

    def note(self, text: str, page: int | None = None) -> None:
        """Add a note once, however often it applies, and gather the pages that it applies to."""
        pages = self.pages.setdefault(text, [])
        if page and page not in pages[-1:]:
            pages.append(page)

    def all_notes(self) -> list[str]:
        gathered = (f"{_list_pages(at)}: {text}" if at else text for text, at in self.pages.items())
        return [*self.notes, *gathered]


def _list_pages(pages: list[int]) -> str:
    runs = stretches(pages)
    named = ", ".join(map(from_to, runs[:_LISTED]))
    more = f" and {left:,} more" if (left := sum(map(len, runs[_LISTED:]))) else ""
    return f"{'Pages' if len(pages) > 1 else 'Page'} {named}{more}"
