"""The shapes in which a neuron copies rows and lines: as shown, in Markdown, in JSON or as CSV.

Nothing here decides whether a copy is true. It only offers the ways in which one can be read.
"""

from __future__ import annotations

import ast
import csv
import json
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from judging.evidence.outputs import NOTICE
from tournaments.protocol.replies import MAX_NOTE
from tournaments.text.colour_codes import WITHOUT_ESCAPE, without_colour

Entry = str | list[Any] | dict[Any, Any]

_BULLET = re.compile(
    # In "404: 17" the number is a cell, so one before a colon counts only where bars follow.
    r"(?:[-*•>]|(?:row|line) #?\d{1,9}\s?[:.)]?|#?\d{1,9}(?:[.)]|:(?=.*\|)))\s+",
    re.IGNORECASE,
)
_RULE = re.compile(r"[\s|:+=-]*[-=]{2}[\s|:+=-]*")
_FENCE_OR_GAP = re.compile(r"(?:`{3,}|~{3,})\w*|[\[(]?(?:\.{3}|…)[\])]?")
_WRAPPERS = (("**", "**"), ("`", "`"), ('"', '"'), ("“", "”"), ("'", "'"))
_BETWEEN_ROWS = re.compile(r";\s*|\s/\s|\\n|<br ?/?>")


class Heading(str):
    """A line that stands above the rule of a Markdown table."""


def lines_of(copy: str) -> list[str]:
    """Give the lines that claim something, without rules, fences and a tool's own notices."""
    written = without_colour(copy).split("\n")
    if len(copy) >= MAX_NOTE and len(written) > 1:
        written.pop()  # The limit on a note has cut it short.
    lines: list[str] = []
    for line in filter(None, map(str.strip, written)):
        if _RULE.fullmatch(line):
            if len(lines) == 1 and "|" in line:
                lines[0] = Heading(lines[0])
        elif not (_FENCE_OR_GAP.fullmatch(line) or NOTICE.fullmatch(line)):
            lines.append(line)
    return lines


def spellings(line: str) -> list[str]:
    """Give a line as it is, and then with less and less of what a neuron may have put round it."""
    unlisted = line[bullet.end() :] if (bullet := _BULLET.match(line)) else line
    bare = unwrapped(unlisted)
    barest = WITHOUT_ESCAPE.sub("", bare).replace(r"\|", "|")
    return [*dict.fromkeys([line, *filter(None, [unwrapped(line), unlisted, bare, barest])])]


def unwrapped(text: str) -> str:
    text = text.strip()
    for opening, closing in _WRAPPERS:
        inner = text.removeprefix(opening).removesuffix(closing)
        if text == f"{opening}{inner}{closing}" and closing not in inner:
            text = inner
    return text


def literal(text: str) -> list[Any] | dict[Any, Any] | None:
    """Read a list or an object, as JSON or Python writes it."""
    if not (text := text.strip().removesuffix(",")).startswith(("[", "(", "{")):
        return None
    with suppress(ValueError, RecursionError):
        return _read_json(text)
    with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        with warnings.catch_warnings(action="ignore"):
            value = ast.literal_eval(text)
        if isinstance(value, list | tuple | dict):
            return _read_json(json.dumps(value, default=str))
    return None


def _read_json(text: str) -> list[Any] | dict[Any, Any]:
    """Numbers stay as they were written."""
    read: list[Any] | dict[Any, Any] = json.loads(text, parse_float=str, parse_int=str)
    return read


def splits(line: str) -> Iterator[list[str]]:
    """Yield each way in which a line can be cut into cells."""
    for text in spellings(line):
        yield [text]
        if "|" in text:
            for bar in (r"(?<!\\)\|", r"\s\|\s"):
                yield re.split(bar, text)
                yield re.split(bar, text.removeprefix("|").removesuffix("|"))
            continue
        for mark in (r"\t|\s{2,}", r",\s", r":\s", r";", r"\s"):
            yield re.split(mark, text)
        yield text.split(": ", 1)
        with suppress(csv.Error):
            yield next(csv.reader([text], skipinitialspace=True))


def parts(entry: Entry) -> list[Entry]:
    """Give the rows of an entry that holds several, or else nothing."""
    if isinstance(entry, dict):
        return [[name, value] for name, value in entry.items()]
    if isinstance(entry, list):
        return [each if isinstance(each, list | dict) else as_cell(each) for each in entry]
    pieces = [piece.strip() for piece in _BETWEEN_ROWS.split(entry) if piece.strip()]
    return [*pieces] if len(pieces) > 1 else []


def as_cell(value: object) -> str:
    return "NULL" if value is None else str(value)
