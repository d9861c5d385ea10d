"""Reads one line of a list of stops, however it was typed or pasted."""

from __future__ import annotations

import csv
import re
import unicodedata
from typing import NamedTuple

from tournaments.text.colour_codes import without_colour

MAX_LINE = 400

_INVISIBLE = "\ufeff\u200b\u200e\u200f\u2060\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
_PLAIN = str.maketrans("−–，、،；؛：（）．－＋｜“”٫", '--,,,;;:().-+|"".', _INVISIBLE)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f]")

_POINT = r"[+-]?(?:(?:\d+\.\d+|\.?\d+)(?:e[+-]?\d+)?|(?a:nan|inf(?:inity)?)|∞)"
_COMMA = r"[+-]?(?:\d+,\d+(?:e[+-]?\d+)?|\d{1,3}(?:,\d{3})+\.\d+|\d{1,3}(?:\.\d{3})+,\d+)"
NUMBER = rf"(?:{_COMMA}|{_POINT})"

_MARK = r"[\s,;:|=@\"(\[{]"
_GAP = rf"(?<!{_MARK})(?P<gap>{_MARK}+)"
_END = r"[\s\")\]},;.]*"
_MID = r"(?P<mid>\"?\s*[,;|/]\s*(?:\" ?)?|\"?\s+\"?)"
# A bare comma between two numbers is a separator only where neither has a decimal comma.
_PAIRS = (
    rf"(?P<x>{NUMBER})(?!,[^\s\"]){_MID}(?P<y>{NUMBER})",
    rf"(?P<x>{_POINT})(?P<mid>,)(?P<y>{_POINT})",
)
_NAME_FIRST = [re.compile(rf"(?P<name>.*?){_GAP}{pair}{_END}", re.I) for pair in _PAIRS]
_NAME_LAST = [
    re.compile(rf"[(\[\"]?{pair}(?P<gap>[\s,;:|\")\]]+)(?P<name>[^\W\d].*)", re.I)
    for pair in _PAIRS
]
_NO_NAME = re.compile(rf"[(\[]?{NUMBER}{_MID}{NUMBER}{_END}", re.I)
_NUMBER_CELL = re.compile(rf"[,;|\t][\s\"]*{NUMBER}[\s\")\]]*(?:[,;|\t]|$)", re.I)
_LONE_SIGN = re.compile(r"[,;:|\t(\[]\s*[+-]$")
_LABEL = re.compile(r"(?<=[\s,;|(\[{])[xy]\s*[=:]\s*(?=[+-]?\.?\d)", re.I)
_BULLET = re.compile(r"(?:>\s*)*(?:[-*+—]\s+|[•·◦▪‣●]\s*|\(?\d{1,3}[.)](?:\s+|(?=[^\W\d])))")
_ROW_NUMBER = re.compile(r"\d{1,3}\"?\s*[,;|\t][\s\"]*(?=[^\W\d])")

_AXES = {
    "x": re.compile(r"(?:.*[\W_])?(?:x|east(?:ing)?|lon(?:g|gitude)?|lng)(?:[\W_].*)?", re.I),
    "y": re.compile(r"(?:.*[\W_])?(?:y|north(?:ing)?|lat(?:itude)?)(?:[\W_].*)?", re.I),
}
_NAME_COLUMN = re.compile(r"name|stop|place|location|label|city|customer", re.I)


class BadLine(Exception):
    """The message says why a line is no stop, and reads on from "Line 3 (…) "."""


class Row(NamedTuple):
    """A stop as written. What its numbers mean can depend on the rest of the list."""

    name: str
    x: str
    y: str
    # The marks after the name and between the numbers. Plain spaces leave these empty.
    gap: str
    mid: str


class Header(NamedTuple):
    separator: str
    width: int
    name: int
    x: int
    y: int


def tidy(line: str) -> str:
    line = unicodedata.normalize("NFC", line).translate(_PLAIN)
    line = re.sub(r"\s+", lambda run: "\t" * run[0].count("\t") or " ", line)
    line = _CONTROL.sub("", without_colour(line))
    # A leading tab is an empty cell, which a header's columns count on.
    return line.strip(" ")


def has_bullet(line: str) -> bool:
    return bool(_BULLET.match(line.lstrip()))


def cells(line: str) -> tuple[str, list[str]]:
    """The line's separator, and its cells."""
    separator = next((mark for mark in "|\t;," if mark in line), " ")
    return separator, _split(line, separator)


def read_header(line: str) -> Header | None:
    if len(line) > MAX_LINE or line.endswith((":", "?", "!", ".")):
        return None
    separator, titles = cells(line)
    # Among more words than three, spaces could as well be those of a sentence.
    if separator == " " and len(titles) != 3:
        return None
    if any(len(title.split()) > 3 or re.match(r"[+-]?\.?\d", title) for title in titles):
        return None
    x, y = ([n for n, title in enumerate(titles) if _AXES[axis].fullmatch(title)] for axis in "xy")
    if not x and not y and len(titles) == 3 and _NAME_COLUMN.fullmatch(titles[0]):
        x, y = [1], [2]
    if len(x) != 1 or len(y) != 1 or x == y:
        return None
    others = [n for n in range(len(titles)) if n not in (*x, *y)]
    if not others:
        return None
    name = min(
        others,
        key=lambda n: (
            "name" not in titles[n].lower(),
            not _NAME_COLUMN.search(titles[n]),
            titles[n].lower() in ("", "#", "id", "no", "no.", "nr", "nr."),
        ),
    )
    return Header(separator, len(titles), name, x[0], y[0])


def read_row(line: str, header: Header | None = None) -> Row:
    if len(line) > MAX_LINE:
        raise BadLine(f"is longer than {MAX_LINE} characters")
    # Only a header can say which of several columns are the coordinates.
    if header and (header.width > 3 or header.x > header.y) and header.separator in line:
        return _by_columns(line, header)
    line = _LABEL.sub("", line.strip("|\t `").replace("**", ""))
    if bullet := _BULLET.match(line):
        line = line[bullet.end() :]
    if _NO_NAME.fullmatch(line) and len(re.findall(_POINT, line)) == 2:
        raise BadLine("needs a name and two numbers")
    for pattern in (*_NAME_FIRST, *_NAME_LAST):
        if found := pattern.fullmatch(line):
            return _row(found)
    count = len(re.findall(_POINT, re.sub(r"[^\W\d]", " ", line)))
    if count < 2:
        raise BadLine("has only one number" if count else "has no coordinates")
    raise BadLine("has something other than two plain numbers after the name")


def _row(found: re.Match[str]) -> Row:
    name, gap, x = found["name"], found["gap"], found["x"]
    if numbered := _ROW_NUMBER.match(name):
        name = name[numbered.end() :]
    if _NUMBER_CELL.search(name) or (gap == "," and "," in x):
        raise BadLine(
            "has more than two numbers. Give each stop its own line, put a header row above "
            "further columns, and write decimals with a point"
        )
    if _LONE_SIGN.search(name):
        raise BadLine("has a space between a sign and its number")
    if joined := re.search(r" (?:-|—|->|→|at)$", name):
        name, gap = name[: joined.start()], ":"
    return Row(_name(name), x, found["y"], gap.strip(' "'), found["mid"].strip(' "'))


def _by_columns(line: str, header: Header) -> Row:
    row = _split(line, header.separator)
    if any(row[header.width :]):
        raise BadLine(f"has {len(row)} columns, and the header has {header.width}")
    row += [""] * header.width
    for axis, value in (("x", row[header.x]), ("y", row[header.y])):
        if not re.fullmatch(NUMBER, value, re.I):
            raise BadLine(f"has no plain number for {axis}")
    mark = header.separator
    return Row(_name(row[header.name]), row[header.x], row[header.y], mark, mark)


def _split(line: str, separator: str) -> list[str]:
    if separator == "|":
        line = line.strip().removeprefix("|").removesuffix("|")
    row = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    return [cell.strip(" \t*`") for cell in row]


def _name(written: str) -> str:
    name = " ".join(written.split()).strip(",;| ")
    # The closing quote of a quoted name has gone with the separator.
    if name.count('"') % 2:
        name = name[1:].replace('""', '"') if name.startswith('"') else name + '"'
    if name.count('"') % 2:
        name += '"'
    for opening, closing in ("()", "[]"):
        if name.startswith(opening) and closing not in name:
            name = name[1:].strip('" ')
    if not name:
        raise BadLine("has no name")
    return name
