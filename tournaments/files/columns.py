"""One way of reading for a whole column: the one that fits every cell, or else as text."""

from __future__ import annotations

import re
from collections.abc import Callable
from datetime import datetime
from functools import lru_cache, partial

Reader = Callable[[str], object]  # None: the cell does not fit
_EMPTY = frozenset(("", "-", "–", "na", "n/a", "#n/a", "null", "none", "nan", "?"))
_ERROR = re.compile(r"#[A-Z/0]+[!?]")  # a spreadsheet's
_FLOAT = re.compile(r"-?(?:[1-9]\d*|0)?\.?\d+(?:[eE][-+]?\d\d?)?", re.ASCII)
_CODE = re.compile(r"\+[\d ]{8,}|\d{1,3}(?:\.\d{3}){3}")  # a telephone, or an IP address
_VERSION = re.compile(r"(?:.*[\W_])?(?:version|release|firmware|build)", re.IGNORECASE)
_YEAR = re.compile(r"(?:19|20)\d\d")
_SAMPLE = 100
_ENGLISH = re.compile(
    r"(?:0|[1-9]\d{0,14}|[1-9]\d{0,2}(?:[, '\xa0\u202f]\d{3}){1,4})(?:\.\d+)?", re.ASCII
)
_SWAPPED = str.maketrans(",.", ".,")
_SIGNED = re.compile(r"([-+−(]?)[$€£¥]? ?([-−]?)(\d.*?)(?:[ \xa0]?[$€£¥%])?(\)?)")
_ISO = re.compile(r"(\d{4}-\d\d-\d\d)[ T](\d\d:\d\d:\d\d(?:\.\d+)?)", re.ASCII)
_MOMENT = re.compile(r"(.{6,20}?)(?:,?[ T](\d\d?):(\d\d)(:\d\d(?:\.\d+)?)?(?: ?([AaPp])[Mm])?)?")


def _number(cell: str, comma: bool = False) -> object:
    if cell.isascii() and cell.isdigit():  # A leading zero makes it a code, and not a number.
        return int(cell) if len(cell) < 16 and (cell[0] != "0" or cell == "0") else None
    if len(cell) > 40 or _CODE.fullmatch(cell):
        return None
    plain = cell.translate(_SWAPPED) if comma else cell
    if (plain.lstrip("-")[:1] == "." or "e" in plain.lower()) and _FLOAT.fullmatch(plain):
        return float(plain)
    if not (found := _SIGNED.fullmatch(cell)):
        return None
    digits = found[3].translate(_SWAPPED) if comma else found[3]
    if not _ENGLISH.fullmatch(digits) or (found[1] == "(") != bool(found[4]):
        return None
    digits = re.sub(r"[^\d.]", "", digits)
    value = float(digits) if "." in digits else int(digits)
    return -value if found[1] not in ("", "+") or found[2] else value


@lru_cache(maxsize=4096)
def _day(text: str, formats: tuple[str, ...]) -> str | None:
    for each in formats:
        try:
            return (
                datetime.strptime(" ".join(re.findall(r"[^\W_]+", text)), each).date().isoformat()
            )
        except ValueError:
            continue
    return None


def _moment(cell: str, *formats: str) -> str | None:
    if iso := _ISO.fullmatch(cell):  # The usual case, and several times as quick.
        return _day(iso[1], _PLAIN) and f"{iso[1]} {iso[2]}"
    found = _MOMENT.fullmatch(cell) if len(cell) < 50 else None
    if not found or ":" in found[1] or not (day := _day(found[1], formats)):
        return None
    if not found[2]:
        return day
    hour = int(found[2])
    if found[5]:
        hour = hour % 12 + (12 if found[5] in "Pp" else 0)
    return f"{day} {hour:02}:{found[3]}{found[4] or ':00'}"


_PLAIN = ("%Y %m %d", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%d %b %y")


def _day_first(cell: str) -> str | None:
    if "." in cell[:6]:  # With a short year, 1.2.10 is more likely a version.
        return _moment(cell, *_PLAIN, "%d %m %Y")
    return _moment(cell, *_PLAIN, "%d %m %Y", "%d %m %y")


def _month_first(cell: str) -> str | None:
    if "." in cell[:6]:  # Those who write dates with dots put the day first.
        return _moment(cell, *_PLAIN)
    return _moment(cell, *_PLAIN, "%m %d %Y", "%m %d %y")


_READERS: dict[str, Reader] = {
    "with a decimal point": _number,
    "with a decimal comma": partial(_number, comma=True),
    "day first": _day_first,
    "month first": _month_first,
}


class Column:
    def __init__(self, english: bool) -> None:
        """`english`: "1,234" and "1.234" are read as in English, unless other cells object."""
        self.readers, self.english = dict(_READERS), english
        self.filled = False
        self.open = True  # to being anything but text
        self.doubt = ""  # a cell that the readers left in the running read differently
        self.reader: Reader = str
        self._last, self._odd = "", ""
        self._sample: list[str] = []
        self._percent: set[bool] = set()
        self._dotted = False

    def see(self, cell: str) -> None:
        self.filled = self.filled or bool(cell)
        self.open = bool(self.readers) or len(self._sample) < _SAMPLE
        if cell == self._last:
            return
        if cell.lower() in _EMPTY or (cell[0] == "#" and _ERROR.fullmatch(cell)):
            return
        if len(self._sample) < _SAMPLE:
            self._sample.append(cell)
        self._percent.add(cell[-1] == "%")
        self._dotted = self._dotted or "." in cell
        self._last, values = cell, {name: read(cell) for name, read in self.readers.items()}
        if None in values.values():
            self.readers = {n: read for n, read in self.readers.items() if values[n] is not None}
            self._odd = cell
        if not self.doubt and len({values[name] for name in self.readers}) > 1:
            self.doubt = cell

    def settle(self, title: str, notes: list[str]) -> str:
        """Returns its type."""
        ways, why = list(self.readers) if self._last else [], ""
        numeric = bool(ways) and "decimal" in ways[0]
        fitting = max(sum(read(c) is not None for c in self._sample) for read in _READERS.values())
        if self._dotted and _VERSION.fullmatch(title) and (numeric or not ways):
            return "text"  # 1.10 is not 1.1.
        if numeric and len(self._percent) > 1:
            why = "only some of its numbers are percentages"
        elif ways[1:] and self.doubt and not (numeric and self.english):
            why = f"“{self.doubt}” can be read {' or '.join(ways)}"
        elif ways:
            self.reader = self.readers[ways[0]]
            return "number" if numeric else "date"
        elif 2 * fitting > len(self._sample) and not self._odd.isdigit():
            why = f"“{self._odd[:40]}” is unlike its other cells"
        if why:
            notes.append(f"“{title}” stays text: {why}.")
        return "text"

    def could_hold(self, title: str) -> bool:
        """Once settled. Years are the usual titles of numbers, and so do not count."""
        return (
            self.reader is not str and not _YEAR.fullmatch(title) and self.reader(title) is not None
        )
