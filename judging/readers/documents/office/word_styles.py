"""What Word works out as it draws: the formats that styles pass down, and the numbers of lists."""

from __future__ import annotations

import re
from functools import cache

from judging.readers.documents.notation import write_counter
from judging.readers.documents.office.parts import (
    Element,
    Part,
    find_value,
    get_attribute,
    is_on,
    read_count,
)
from judging.readers.extras import Extras

_LEVELS = 9
_STYLES = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}
_ENDINGS = {1: "st", 2: "nd", 3: "rd"}


class Styles:
    def __init__(self, document: Part) -> None:
        part = document.related("styles")
        styles = part.root.iterfind("style") if part else ()
        self._styles = {get_attribute(style, "styleId"): style for style in styles}
        self.find = cache(self._find)

    def _find(self, style: str, path: str) -> Element | None:
        """Find a property in this style, or in the nearest that it is based on."""
        for _ in range(20):  # A damaged file's styles can be based on each other.
            if style not in self._styles:
                break
            if (found := self._styles[style].find(path)) is not None:
                return found
            style = find_value(self._styles[style], "basedOn")
        return None

    def stated(self, properties: Element | None, tag: str, *styles: str) -> Element | None:
        """Find a run's own format, or else that of its styles."""
        if properties is not None and (own := properties.find(tag)) is not None:
            return own
        found = (self.find(style, f"rPr/{tag}") for style in styles if style)
        return next((each for each in found if each is not None), None)


class Numbering:
    """Lists with one definition count on together, unless one of them says to start again."""

    def __init__(self, document: Part, styles: Styles, extras: Extras) -> None:
        part = document.related("numbering")
        parts = list(part.root) if part else []
        self._styles, self._reading = styles, extras
        self._lists = {get_attribute(e, "numId"): e for e in parts if e.tag == "num"}
        self._definitions = {
            get_attribute(e, "abstractNumId"): e for e in parts if e.tag == "abstractNum"
        }
        self._counts: dict[str, dict[int, int]] = {}
        self._begun: set[tuple[str, int]] = set()
        self._levels = cache(self._read_levels)

    def label(self, paragraph: Element) -> str:
        """Count a paragraph and give its label. Ask once for each, in order."""
        style = find_value(paragraph, "pPr/pStyle")
        listed, stated = (
            find_value(paragraph, path) or get_attribute(self._styles.find(style, path))
            for path in ("pPr/numPr/numId", "pPr/numPr/ilvl")
        )
        if listed not in self._lists:
            return ""
        definition, levels, restarts = self._levels(listed)
        by_style = (
            n for n, level in levels.items() if style and find_value(level, "pStyle") == style
        )
        depth = read_count(stated) if stated else next(by_style, 0)
        if depth not in levels:
            return ""
        counts = self._counts.setdefault(definition, {})

        def start(n: int) -> int:
            return restarts.get(n, read_count(find_value(levels.get(n), "start")))

        if depth in restarts and (listed, depth) not in self._begun:
            counts.pop(depth, None)
        self._begun.add((listed, depth))
        counts[depth] = counts.get(depth, start(depth) - 1) + 1
        for above in range(depth):
            counts.setdefault(above, start(above))
        for below in range(depth + 1, _LEVELS):
            if depth < read_count(find_value(levels.get(below), "lvlRestart"), below):
                counts.pop(below, None)
        if find_value(levels[depth], "numFmt") == "bullet":
            return "  " * depth + "• "

        def written(place: re.Match[str]) -> str:
            n = int(place[1]) - 1
            legal = is_on(levels[depth].find("isLgl"))
            form = find_value(levels.get(n), ".//numFmt")
            form = "decimal" if legal and form != "decimalZero" else form
            return self.written(counts.get(n, start(n)), form)

        text = re.sub(r"%([1-9])", written, find_value(levels[depth], "lvlText")[:200])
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
        return write_counter(count, _STYLES.get(form, "1"))

    def _read_levels(self, listed: str) -> tuple[str, dict[int, Element], dict[int, int]]:
        definition = find_value(self._lists[listed], "abstractNumId")
        if link := find_value(self._definitions.get(definition), "numStyleLink"):
            linked = get_attribute(self._styles.find(link, "pPr/numPr/numId"))
            definition = find_value(self._lists.get(linked), "abstractNumId")
        shared = self._definitions.get(definition, ())
        levels = {read_count(get_attribute(e, "ilvl")): e for e in shared if e.tag == "lvl"}
        restarts = {}
        for override in self._lists[listed].iterfind("lvlOverride"):
            depth = read_count(get_attribute(override, "ilvl"))
            if (level := override.find("lvl")) is not None:
                levels[depth] = level
            if start := find_value(override, "startOverride"):
                restarts[depth] = read_count(start)
        return definition, {n: level for n, level in levels.items() if n < _LEVELS}, restarts
