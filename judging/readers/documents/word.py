"""A Word file as it reads with its tracked changes accepted.

It walks the XML itself, since the libraries for this drop clause numbers and equations.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from judging.readers.documents import notation
from judging.readers.documents.notation import Styled
from judging.readers.documents.office import drawings, equations
from judging.readers.documents.office.parts import (
    Element,
    Part,
    attribute,
    is_on,
    number,
    value,
    within,
)
from judging.readers.documents.office.word_styles import Numbering, Styles
from judging.readers.guards import readable
from judging.readers.reading import Reading
from tournaments.protocol.replies import clip

_MARKS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_ASIDES = {f"{kind}Reference": kind for kind in ("footnote", "endnote", "comment")}
_SYMBOL_FONTS = ("Symbol", "Webdings", "Wingdings", "Wingdings 2", "Wingdings 3")
_DRAWN = ("drawing", "pict", "object")
_RUN_PARTS = ("t", "sym", "ruby", "fldChar", *_MARKS, *_ASIDES, *_DRAWN)
_NOTE_FORMS = {"footnote": "decimal", "endnote": "lowerRoman"}
_WIDEST = 63  # Word's own limit on a table's columns


def lines(content: bytes, reading: Reading) -> Iterator[str]:
    with readable("DOCX"):
        yield from _Document(Part.main(content, reading), reading).lines()


class _Document:
    def __init__(self, main: Part, reading: Reading) -> None:
        self.main, self.part, self.reading = main, main, reading
        self.styles = Styles(main)
        self.numbering = Numbering(main, self.styles, reading)
        self.grid = notation.Grid()
        self.asides = {
            (kind, attribute(each, "id")): (part, each)
            for kind in _ASIDES.values()
            if (part := main.related(f"{kind}s"))
            for each in part.root
        }
        settings = main.related("settings")
        self.settings = settings.root if settings else None
        self.counts: Counter[str] = Counter()
        self.after: list[str] = []  # what follows the present paragraph or row
        self.fields: list[bool] = []  # for each open field, whether its result has begun
        self.commented: dict[str, str] = {}  # the start of the text that each comment is on
        self.open_comments: set[str] = set()

    def lines(self) -> Iterator[str]:
        if next(self.main.root.iter("ins", "del", "moveFrom", "moveTo"), None) is not None:
            self.reading.note("It has tracked changes, and is read as if all were accepted.")
        yield from self._margins("header")
        for line in self._blocks(self.main.root):
            yield line
            yield from self._flushed()
        yield from self._flushed()
        yield from self._margins("footer")

    def _flushed(self) -> list[str]:
        after, self.after = self.after, []
        return after

    def _margins(self, kind: str) -> list[str]:
        """Word keeps the headers of first and even pages even where it does not show them."""
        even = self.settings is not None and is_on(self.settings.find("evenAndOddHeaders"))
        first = any(map(is_on, self.main.root.iter("titlePg")))
        parts = {
            part.path: part
            for each in self.main.root.iter(f"{kind}Reference")
            if {"even": even, "first": first}.get(attribute(each, "type"), True)
            and (part := self.main.linked(each))
        }
        found = (line for part in parts.values() for line in self._apart(part, part.root))
        return [f"[{kind.title()}] {line}" for line in dict.fromkeys(found)]

    def _apart(self, part: Part, element: Element) -> list[str]:
        """The lines of a header, a note or a text box, which stand outside the flow."""
        kept = self.part, self.after, self.fields, self.open_comments
        self.part, self.after, self.fields, self.open_comments = part, [], [], set()
        found = [*self._blocks(element), *self.after]
        self.part, self.after, self.fields, self.open_comments = kept
        return [line.strip() for line in found if line.strip()]

    def _blocks(self, element: Element) -> Iterator[str]:
        carried = ""
        for block in within(element, "p", "tbl", "altChunk", "m_oMathPara"):
            if block.tag == "p":
                pieces = self._inline(block, value(block, "pPr/pStyle"))
                carried += notation.joined(self._watched(pieces))
                # A paragraph whose end was deleted runs on into the next, and has no number.
                if any(block.find(f"pPr/rPr/{tag}") is not None for tag in ("del", "moveFrom")):
                    continue
                yield from (self.numbering.label(block) + carried).split("\n")
                carried = ""
            elif block.tag == "tbl":
                yield from self._table(block)
            elif block.tag == "m_oMathPara":
                yield equations.linear(block)
            else:
                yield from drawings.lines(block, self.part, self.reading)
        if carried:
            yield carried

    def _table(self, table: Element) -> Iterator[str]:
        above: list[list[str]] = []
        for row in within(table, "tr"):
            if row.find("trPr/del") is not None:
                continue
            cells: list[list[str]] = [[]] * min(number(value(row, "trPr/gridBefore")), _WIDEST)
            own = list(within(row, "tc"))
            for cell in own:
                merge, found = cell.find("tcPr/vMerge"), list(self._blocks(cell))
                if merge is not None and attribute(merge) != "restart" and len(cells) < len(above):
                    found = above[len(cells)]
                span = min(number(value(cell, "tcPr/gridSpan"), 1), _WIDEST) if own[1:] else 1
                cells += [found, *[[]] * (span - 1)]
            yield from self.grid.row(above := cells)

    def _watched(self, pieces: Iterator[Styled]) -> Iterator[Styled]:
        for piece in pieces:
            for comment in list(self.open_comments):
                self.commented[comment] = self.commented.get(comment, "") + piece[0]
                if len(self.commented[comment]) > 80:
                    self.open_comments.remove(comment)
            yield piece

    def _inline(self, element: Element, style: str) -> Iterator[Styled]:
        for child in element:
            match child.tag:
                case "r":
                    yield from self._run(child, style)
                case "m_oMath" | "m_oMathPara":
                    yield equations.linear(child).strip(), ""
                case "commentRangeStart":
                    self.open_comments.add(attribute(child, "id"))
                case "commentRangeEnd":
                    self.open_comments.discard(attribute(child, "id"))
                case "del" | "moveFrom" | "pPr" | "sdtPr":
                    pass
                case _:
                    yield from self._inline(child, style)

    def _run(self, run: Element, style: str) -> Iterator[Styled]:
        properties = run.find("rPr")
        styles = value(properties, "rStyle"), style

        def stated(tag: str) -> Element | None:
            return self.styles.stated(properties, tag, *styles)

        look = attribute(stated("vertAlign"))
        look = look if look in ("superscript", "subscript") else ""
        look = "struck" if is_on(stated("strike")) or is_on(stated("dstrike")) else look
        font, hidden = attribute(stated("rFonts"), "ascii"), is_on(stated("vanish"))
        for child in within(run, *_RUN_PARTS):
            if child.tag == "fldChar":
                yield self._field(child), ""
            elif child.tag in _ASIDES:
                yield self._aside(_ASIDES[child.tag], child), ""
            elif not all(self.fields):
                continue
            elif hidden:
                if child.tag == "t" and (child.text or "").strip():
                    self.reading.note("Hidden text is left out.")
            elif child.tag == "t":
                text = child.text or ""
                if font in _SYMBOL_FONTS:
                    text = "".join(notation.symbol(font, each) for each in text)
                yield text, look
            elif child.tag == "sym":
                code = chr(int(attribute(child, "char") or "FFFD", 16))
                yield notation.symbol(attribute(child, "font"), code), look
            elif child.tag == "ruby":
                yield from self._inline(child.find("rubyBase"), style)
            elif child.tag in _MARKS:
                yield _MARKS[child.tag], ""
            else:
                self._drawn(child)

    def _drawn(self, drawing: Element) -> None:
        for each in within(drawing, "txbxContent", "textpath", *drawings.TAGS):
            if each.tag == "txbxContent":
                found = [f"[Text box] {line}" for line in self._apart(self.part, each)]
            elif each.tag == "textpath":  # a watermark
                found = [text] if (text := attribute(each, "string")) else []
            else:
                found = list(drawings.lines(each, self.part, self.reading))
            self.after += found

    def _field(self, mark: Element) -> str:
        """A field's code is not shown, only its result. Old forms keep theirs in the mark."""
        kind = attribute(mark, "fldCharType")
        if kind == "begin":
            self.fields.append(False)
        elif self.fields and kind == "separate":
            self.fields[-1] = True
        elif self.fields:
            self.fields.pop()
        if (box := mark.find("ffData/checkBox")) is not None:
            state = box.find("default") if box.find("checked") is None else box.find("checked")
            return notation.TICKED if is_on(state) else notation.UNTICKED
        if (menu := mark.find("ffData/ddList")) is not None:
            chosen = number(value(menu, "result") or value(menu, "default"))
            return "".join(map(attribute, menu.findall("listEntry")[chosen : chosen + 1]))
        return ""

    def _aside(self, kind: str, reference: Element) -> str:
        """Returns the mark that stands in the text. The aside itself follows the paragraph."""
        key = attribute(reference, "id")
        if not (found := self.asides.pop((kind, key), None)):
            return ""
        text = " / ".join(self._apart(*found))
        if kind == "comment":
            by, on = attribute(found[1], "author"), self.commented.get(key, "").strip()
            label = ["Comment", by and f"by {by}", on and f"on “{clip(on, 80)}”"]
            self.after.append(f"[{' '.join(filter(None, label))}] {text}")
            return ""
        if attribute(reference, "customMarkFollows") in ("1", "true"):
            self.after.append(f"[{kind.title()}] {text}")
            return ""
        self.counts[kind] += 1
        form = value(self.settings, f"{kind}Pr/numFmt") or _NOTE_FORMS[kind]
        start = number(value(self.settings, f"{kind}Pr/numStart"), 1)
        mark = f"[{kind.title()} {self.numbering.written(start - 1 + self.counts[kind], form)}]"
        self.after.append(f"{mark} {text}")
        return mark
