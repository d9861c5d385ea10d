"""A Word file as it reads with its tracked changes accepted.

It walks the XML itself, since the libraries for this drop clause numbers and equations.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from judging.readers.documents import notation
from judging.readers.documents.notation import Styled
from judging.readers.documents.office import drawings, equations
from judging.readers.documents.office.parts import (
    Element,
    Part,
    find_value,
    find_within,
    get_attribute,
    is_on,
    read_count,
)
from judging.readers.documents.office.word_styles import Numbering, Styles
from judging.readers.extras import Extras
from judging.readers.guards import refuse_if_damaged
from tournaments.protocol.replies import clip

_MARKS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_ASIDES = {f"{kind}Reference": kind for kind in ("footnote", "endnote", "comment")}
_SYMBOL_FONTS = ("Symbol", "Webdings", "Wingdings", "Wingdings 2", "Wingdings 3")
_DRAWN = ("drawing", "pict", "object")
_RUN_PARTS = ("t", "sym", "ruby", "fldChar", "instrText", *_MARKS, *_ASIDES, *_DRAWN)
_NOTE_FORMS = {"footnote": "decimal", "endnote": "lowerRoman"}
_WIDEST = 63  # Word's own limit on a table's columns


def read_lines(content: bytes, extras: Extras) -> Iterator[str]:
    with refuse_if_damaged("DOCX"):
        yield from _Document(Part.main(content, extras), extras).read_lines()


def _find_address(field_code: str) -> str:
    found = re.match(r'\s*HYPERLINK\s+"([^"]+)"', field_code)
    return found[1] if found else ""


class _Document:
    def __init__(self, main: Part, extras: Extras) -> None:
        self.main, self.part, self.extras = main, main, extras
        self.styles = Styles(main)
        self.numbering = Numbering(main, self.styles, extras)
        self.grid = notation.Grid()
        self.asides = {
            (kind, get_attribute(each, "id")): (part, each)
            for kind in _ASIDES.values()
            if (part := main.related(f"{kind}s"))
            for each in part.root
        }
        settings = main.related("settings")
        self.settings = settings.root if settings else None
        self.counts: Counter[str] = Counter()
        self.after: list[str] = []  # what follows the present paragraph or row
        self.fields: list[bool] = []  # for each open field, whether its result has begun
        self.field_code = ""
        self.commented: dict[str, str] = {}  # the start of the text that each comment is on
        self.open_comments: set[str] = set()

    def read_lines(self) -> Iterator[str]:
        if next(self.main.root.iter("ins", "del", "moveFrom", "moveTo"), None) is not None:
            self.extras.note("It has tracked changes, and is read as if all were accepted.")
        yield from self._read_margins("header")
        for line in self._read_flow(self.main.root):
            yield line
            yield from self._flush()
        yield from self._flush()
        yield from self._read_margins("footer")

    def _flush(self) -> list[str]:
        after, self.after = self.after, []
        return after

    def _read_margins(self, kind: str) -> list[str]:
        """Word keeps the headers of first and even pages even where it does not show them."""
        even = self.settings is not None and is_on(self.settings.find("evenAndOddHeaders"))
        first = any(map(is_on, self.main.root.iter("titlePg")))
        parts = {
            part.path: part
            for each in self.main.root.iter(f"{kind}Reference")
            if {"even": even, "first": first}.get(get_attribute(each, "type"), True)
            and (part := self.main.linked(each))
        }
        found = (
            line for part in parts.values() for line in self._read_outside_flow(part, part.root)
        )
        return [f"[{kind.title()}] {line}" for line in dict.fromkeys(found)]

    def _read_outside_flow(self, part: Part, element: Element) -> list[str]:
        """Read a header, a note or a text box, and leave the state of the main text as it was."""
        kept = self.part, self.after, self.fields, self.open_comments
        self.part, self.after, self.fields, self.open_comments = part, [], [], set()
        found = [*self._read_flow(element), *self.after]
        self.part, self.after, self.fields, self.open_comments = kept
        return [line.strip() for line in found if line.strip()]

    def _read_flow(self, element: Element) -> Iterator[str]:
        carried = ""
        for block in find_within(element, "p", "tbl", "altChunk", "m_oMathPara"):
            if block.tag == "p":
                pieces = self._read_inline(block, find_value(block, "pPr/pStyle"))
                carried += notation.join_styled(self._watch(pieces))
                # A paragraph whose end was deleted runs on into the next, and has no number.
                if any(block.find(f"pPr/rPr/{tag}") is not None for tag in ("del", "moveFrom")):
                    continue
                yield from (self.numbering.label(block) + carried).split("\n")
                carried = ""
            elif block.tag == "tbl":
                yield from self._read_table(block)
            elif block.tag == "m_oMathPara":
                yield equations.write_inline(block)
            else:
                yield from drawings.read_lines(block, self.part, self.extras)
        if carried:
            yield carried

    def _read_table(self, table: Element) -> Iterator[str]:
        above: list[list[str]] = []
        for row in find_within(table, "tr"):
            if row.find("trPr/del") is not None:
                continue
            cells: list[list[str]] = [[]] * min(
                read_count(find_value(row, "trPr/gridBefore")), _WIDEST
            )
            own = list(find_within(row, "tc"))
            for cell in own:
                merge, found = cell.find("tcPr/vMerge"), list(self._read_flow(cell))
                if (
                    merge is not None
                    and get_attribute(merge) != "restart"
                    and len(cells) < len(above)
                ):
                    found = above[len(cells)]
                span = (
                    min(read_count(find_value(cell, "tcPr/gridSpan"), 1), _WIDEST) if own[1:] else 1
                )
                cells += [found, *[[]] * (span - 1)]
            yield from self.grid.row(above := cells)

    def _watch(self, pieces: Iterator[Styled]) -> Iterator[Styled]:
        for piece in pieces:
            for comment in list(self.open_comments):
                self.commented[comment] = self.commented.get(comment, "") + piece[0]
                if len(self.commented[comment]) > 80:
                    self.open_comments.remove(comment)
            yield piece

    def _read_inline(self, element: Element, style: str) -> Iterator[Styled]:
        for child in element:
            match child.tag:
                case "r":
                    yield from self._read_run(child, style)
                case "m_oMath" | "m_oMathPara":
                    yield equations.write_inline(child).strip(), ""
                case "commentRangeStart":
                    self.open_comments.add(get_attribute(child, "id"))
                case "commentRangeEnd":
                    self.open_comments.discard(get_attribute(child, "id"))
                case "hyperlink" | "fldSimple":
                    pieces = list(self._read_inline(child, style))
                    address = self.part.find_address(child) or _find_address(
                        get_attribute(child, "instr")
                    )
                    self.after += notation.write_link("".join(text for text, _ in pieces), address)
                    yield from pieces
                case "del" | "moveFrom" | "pPr" | "sdtPr":
                    pass
                case _:
                    yield from self._read_inline(child, style)

    def _read_run(self, run: Element, style: str) -> Iterator[Styled]:
        properties = run.find("rPr")
        styles = find_value(properties, "rStyle"), style

        def stated(tag: str) -> Element | None:
            return self.styles.stated(properties, tag, *styles)

        look = get_attribute(stated("vertAlign"))
        look = look if look in ("superscript", "subscript") else ""
        look = "struck" if is_on(stated("strike")) or is_on(stated("dstrike")) else look
        shift = get_attribute(stated("position"))
        font, hidden = get_attribute(stated("rFonts"), "ascii"), is_on(stated("vanish"))
        for child in find_within(run, *_RUN_PARTS):
            if child.tag == "fldChar":
                yield self._read_field(child), ""
            elif child.tag == "instrText":
                self.field_code += child.text or ""
            elif child.tag in _ASIDES:
                yield self._add_aside(_ASIDES[child.tag], child), ""
            elif not all(self.fields):
                continue
            elif hidden:
                if child.tag == "t" and (child.text or "").strip():
                    self.extras.note("Hidden text is left out.")
            elif child.tag == "t":
                text = child.text or ""
                if font in _SYMBOL_FONTS:
                    text = "".join(notation.translate_symbol(font, each) for each in text)
                yield text, look or notation.find_shifted_look(text, shift)
            elif child.tag == "sym":
                code = chr(int(get_attribute(child, "char") or "FFFD", 16))
                yield notation.translate_symbol(get_attribute(child, "font"), code), look
            elif child.tag == "ruby":
                yield from self._read_inline(child.find("rubyBase"), style)
            elif child.tag in _MARKS:
                yield _MARKS[child.tag], ""
            else:
                self._read_drawing(child)

    def _read_drawing(self, drawing: Element) -> None:
        for each in find_within(drawing, "txbxContent", "textpath", *drawings.TAGS):
            if each.tag == "txbxContent":
                found = [f"[Text box] {line}" for line in self._read_outside_flow(self.part, each)]
            elif each.tag == "textpath":  # a watermark
                found = [text] if (text := get_attribute(each, "string")) else []
            else:
                found = list(drawings.read_lines(each, self.part, self.extras))
            self.after += found

    def _read_field(self, mark: Element) -> str:
        """A field's code is not shown, only its result. Old forms keep theirs in the mark."""
        kind = get_attribute(mark, "fldCharType")
        self.after += notation.write_link("", _find_address(self.field_code))
        self.field_code = ""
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
            chosen = read_count(find_value(menu, "result") or find_value(menu, "default"))
            return "".join(map(get_attribute, menu.findall("listEntry")[chosen : chosen + 1]))
        return ""

    def _add_aside(self, kind: str, reference: Element) -> str:
        """Give the mark that stands in the text, and keep the aside to follow the paragraph."""
        key = get_attribute(reference, "id")
        if not (found := self.asides.pop((kind, key), None)):
            return ""
        text = " / ".join(self._read_outside_flow(*found))
        if kind == "comment":
            by, on = get_attribute(found[1], "author"), self.commented.get(key, "").strip()
            label = ["Comment", by and f"by {by}", on and f"on “{clip(on, 80)}”"]
            self.after.append(f"[{' '.join(filter(None, label))}] {text}")
            return ""
        if get_attribute(reference, "customMarkFollows") in ("1", "true"):
            self.after.append(f"[{kind.title()}] {text}")
            return ""
        self.counts[kind] += 1
        form = find_value(self.settings, f"{kind}Pr/numFmt") or _NOTE_FORMS[kind]
        start = read_count(find_value(self.settings, f"{kind}Pr/numStart"), 1)
        mark = f"[{kind.title()} {self.numbering.written(start - 1 + self.counts[kind], form)}]"
        self.after.append(f"{mark} {text}")
        return mark
