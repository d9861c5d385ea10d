"""A PowerPoint file, slide by slide, each from its title on, and then as its boxes stand."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import chain

from judging.readers.documents import notation
from judging.readers.documents.notation import Styled
from judging.readers.documents.office import drawings, equations
from judging.readers.documents.office.parts import Element, Part, find_within, read_count
from judging.readers.documents.office.placing import arrange, find_place
from judging.readers.extras import Extras
from judging.readers.guards import refuse_if_damaged

_BOXES, _TITLES = ("sp", "grpSp", "graphicFrame", "pic"), ("title", "ctrTitle")
_STYLES = {"alphaLc": "a", "alphaUc": "A", "romanLc": "i", "romanUc": "I"}
_FRAMES = {"ParenBoth": "({})", "ParenR": "{})", "Plain": "{}"}


def read_lines(content: bytes, extras: Extras) -> Iterator[str]:
    with refuse_if_damaged("pptx"):
        main, grid = Part.main(content, extras), notation.Grid()
        slides = filter(None, map(main.linked, main.root.iterfind("sldIdLst/sldId")))
        for place, slide in enumerate(slides, 1):
            hidden = slide.root.get("show") in ("0", "false")
            if hidden:
                extras.note("It has hidden slides, which are read too and marked as hidden.")
            yield f"[Slide {place}, hidden]" if hidden else f"[Slide {place}]"
            yield from _read_slide(slide, extras, grid)


def _read_slide(slide: Part, extras: Extras, grid: notation.Grid) -> Iterator[str]:
    for tree in slide.root.iterfind("cSld/spTree"):
        yield from _read_group(tree, slide, extras, grid)
    for link in slide.root.iter("hlinkClick"):
        words = link.getparent().getparent().findtext("t") or ""
        yield from notation.write_link(words, slide.find_address(link))
    if notes := slide.related("notesSlide"):
        for shape in notes.root.iter("sp"):
            if _get_role(shape) == "body":
                yield from (f"[Speaker's note] {line}" for line in _read_paragraphs(shape))
    if comments := slide.related("comments"):
        for comment in comments.root.iter("text", "txBody"):
            yield f"[Comment] {comment.text or ' / '.join(_read_paragraphs(comment))}"


def _read_group(group: Element, slide: Part, extras: Extras, grid: notation.Grid) -> Iterator[str]:
    def read(box: Element) -> list[str]:
        if box.tag == "grpSp":
            return [*_read_group(box, slide, extras, grid)]
        if box.tag == "sp":
            return [*_read_paragraphs(box)]
        return [
            line
            for each in find_within(box, "tbl", *drawings.TAGS)
            for line in (
                _read_table(each, grid)
                if each.tag == "tbl"
                else drawings.read_lines(each, slide, extras)
            )
        ]

    boxes = [(box, lines) for box in find_within(group, *_BOXES) if (lines := read(box))]
    titles = [lines for box, lines in boxes if _get_role(box) in _TITLES]
    yield from chain.from_iterable(titles)
    placed = [
        (find_place(box, slide), lines) for box, lines in boxes if _get_role(box) not in _TITLES
    ]
    for level in arrange(placed):
        # Single lines side by side are a row, so that a price stays under its plan.
        is_row = len(level) > 1 and all(len(lines) == 1 for lines in level)
        yield from grid.row(level) if is_row else chain.from_iterable(level)


def _get_role(shape: Element) -> str:
    placeholder = shape.find("nvSpPr/nvPr/ph")
    return "" if placeholder is None else str(placeholder.get("type", ""))


def _read_table(table: Element, grid: notation.Grid) -> Iterator[str]:
    above: list[list[str]] = []
    for row in table.iterfind("tr"):
        above = [
            above[n]
            if cell.get("vMerge") in ("1", "true") and above[n:]
            else [*_read_paragraphs(cell)]
            for n, cell in enumerate(row.iterfind("tc"))
        ]
        yield from grid.row(above)


def _read_paragraphs(shape: Element) -> Iterator[str]:
    counts: dict[int, int] = {}
    for paragraph in shape.iter("p"):
        if (text := notation.join_styled(_read_pieces(paragraph))).strip():
            yield _make_label(paragraph, counts) + text


def _make_label(paragraph: Element, counts: dict[int, int]) -> str:
    properties, listed = paragraph.find("pPr"), paragraph.find("pPr/buAutoNum")
    depth = 0 if properties is None else min(read_count(properties.get("lvl", "")), 8)
    count = counts.get(depth)
    for ended in range(depth, 9):
        counts.pop(ended, None)
    if listed is None:
        return "  " * depth
    counts[depth] = read_count(listed.get("startAt", ""), 1) if count is None else count + 1
    form = listed.get("type", "")
    frame = next((each for name, each in _FRAMES.items() if form.endswith(name)), "{}.")
    written = notation.write_counter(counts[depth], _STYLES.get(form[:7], "1"))
    return f"{'  ' * depth}{frame.format(written)} "


def _read_pieces(paragraph: Element) -> Iterator[Styled]:
    for piece in find_within(paragraph, "r", "fld", "br", "m_oMath"):
        if piece.tag == "br":
            yield "\n", ""
        elif piece.tag == "m_oMath":
            yield equations.write_inline(piece), ""
        else:
            yield _read_text(piece), _get_look(piece.find("rPr"))


def _read_text(run: Element) -> str:
    latin, special = run.find("rPr/latin"), run.find("rPr/sym")
    text = run.findtext("t") or ""
    if latin is not None and latin.get("typeface") == "Symbol":
        return "".join(notation.translate_symbol("Symbol", each) for each in text)
    font = "" if special is None else special.get("typeface", "")
    return re.sub("[\uf000-\uf0ff]", lambda found: notation.translate_symbol(font, found[0]), text)


def _get_look(properties: Element | None) -> str:
    if properties is None:
        return ""
    if properties.get("strike", "noStrike") != "noStrike":
        return "struck"
    if (raised := properties.get("baseline", "0").rstrip("%")) == "0":
        return ""
    return "subscript" if raised.startswith("-") else "superscript"
