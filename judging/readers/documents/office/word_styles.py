"""What Word works out as it draws: the formats that styles pass down, and the numbers of lists."""

from __future__ import annotations

import re
from functools import cache

from judging.readers.documents.notation import counted
from judging.readers.documents.office.parts import (
    Element,
    Part,
    attribute,
    is_on,
    number,
    value,
)
from judging.readers.reading import Reading

_LEVELS = 9
_STYLES = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}
_ENDINGS = {1: "st", 2: "nd", 3: "rd"}


class Styles:
    def __init__(self, document: Part) -> None:
        part = document.related("styles")
        styles = part.root.iterfind("style") if part else ()
        self._styles = {attribute(style, "styleId"): style for style in styles}
        self.find = cache(self._find)

    def _find(self, style: str, path: str) -> Element | None:
        """In this style, or in the nearest that it is based on."""
        for _ in range(20):  # A damaged file's styles can be based on each other.
            if style not in self._styles:
                break
            if (found := self._styles[style].find(path)) is not None:
                return found
            style = value(self._styles[style], "basedOn")
        return None

    def stated(self, properties: Element | None, tag: str, *styles: str) -> Element | None:
        """A run's own format, or else its styles'."""
        if properties is not None and (own := properties.find(tag)) is not None:
            return own
        found = (self.find(style, f"rPr/{tag}") for style in styles if style)
        return next((each for each in found if each is not None), None)


class Numbering:
    """Lists with one definition count on together, unless one of them says to start again."""

    def __init__(self, document: Part, styles: Styles, reading: Reading) -> None:
        part = document.related("numbering")
        parts = list(part.root) if part else []
        self._styles, self._reading = styles, reading
        self._lists = {attribute(e, "numId"): e for e in parts if e.tag == "num"}
        self._definitions = {
            attribute(e, "abstractNumId"): e for e in parts if e.tag == "abstractNum"
        }
        self._counts: dict[str, dict[int, int]] = {}
        self._begun: set[tuple[str, int]] = set()
        self._levels = cache(self._read_levels)

    def label(self, paragraph: Element) -> str:
        """Counts the paragraph, so ask once for each, in order."""
        style = value(paragraph, "pPr/pStyle")
        listed, stated = (
            value(paragraph, path) or attribute(self._styles.find(style, path))
            for path in ("pPr/numPr/numId", "pPr/numPr/ilvl")
        )
        if listed not in self._lists:
            return ""
        definition, levels, restarts = self._levels(listed)
        by_style = (n for n, level in levels.items() if style and value(level, "pStyle") == style)
        depth = number(stated) if stated else next(by_style, 0)
        if depth not in levels:
            return ""
        counts = self._counts.setdefault(definition, {})

        def start(n: int) -> int:
            return restarts.get(n, number(value(levels.get(n), "start")))

        if depth in restarts and (listed, depth) not in self._begun:
            counts.pop(depth, None)
        self._begun.add((listed, depth))
        counts[depth] = counts.get(depth, start(depth) - 1) + 1
        for above in range(depth):
            counts.setdefault(above, start(above))
        for below in range(depth + 1, _LEVELS):
            if depth < number(value(levels.get(below), "lvlRestart"), below):
                counts.pop(below, None)
        if value(levels[depth], "numFmt") == "bullet":
            return "  " * depth + "• "

        def written(place: re.Match[str]) -> str:
            n = int(place[1]) - 1
            legal = is_on(levels[depth].find("isLgl"))
            form = value(levels.get(n), ".//numFmt")
            form = "decimal" if legal and form != "decimalZero" else form
            return self.written(counts.get(n, start(n)), form)

        text = re.sub(r"%([1-9])", written, value(levels[depth], "lvlText")[:200])
        return f"{text} " if text else ""

    def written(self, count: int, form: str) -> str:
        if form == "none":
            return ""
        if form == "decimalZero":
            return f"{count:02}"
        if form == "ordinal":
            return f"{count}{'th' if 10 < count % 100 < 14 else _ENDINGS.get(count % 10, 'th')}"
        if form not in (*_STYLES, "decimal", ""):
            self._reading.note("Some lists are numbered in words or signs, given here as digits.")
        return counted(count, _STYLES.get(form, "1"))

    def _read_levels(self, listed: str) -> tuple[str, dict[int, Element], dict[int, int]]:
        definition = value(self._lists[listed], "abstractNumId")
        if link := value(self._definitions.get(definition), "numStyleLink"):
            linked = attribute(self._styles.find(link, "pPr/numPr/numId"))
            definition = value(self._lists.get(linked), "abstractNumId")
        shared = self._definitions.get(definition, ())
        levels = {number(attribute(e, "ilvl")): e for e in shared if e.tag == "lvl"}
        restarts = {}
        for override in self._lists[listed].iterfind("lvlOverride"):
            depth = number(attribute(override, "ilvl"))
            if (level := override.find("lvl")) is not None:
                levels[depth] = level
            if start := value(override, "startOverride"):
                restarts[depth] = number(start)
        return definition, {n: level for n, level in levels.items() if n < _LEVELS}, restarts
