"""A PowerPoint file, slide by slide, each in the reading order that its author gave it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from judging.readers.documents import notation
from judging.readers.documents.notation import Styled
from judging.readers.documents.office import drawings, equations
from judging.readers.documents.office.parts import Element, Part, number, within
from judging.readers.guards import readable
from judging.readers.reading import Reading

_STYLES = {"alphaLc": "a", "alphaUc": "A", "romanLc": "i", "romanUc": "I"}
_FRAMES = {"ParenBoth": "({})", "ParenR": "{})", "Plain": "{}"}


def lines(content: bytes, reading: Reading) -> Iterator[str]:
    with readable("pptx"):
        main, grid = Part.main(content, reading), notation.Grid()
        slides = filter(None, map(main.linked, main.root.iterfind("sldIdLst/sldId")))
        for place, slide in enumerate(slides, 1):
            hidden = slide.root.get("show") in ("0", "false")
            if hidden:
                reading.note("It has hidden slides, which are read too and marked as hidden.")
            yield f"[Slide {place}, hidden]" if hidden else f"[Slide {place}]"
            yield from _slide(slide, reading, grid)


def _slide(slide: Part, reading: Reading, grid: notation.Grid) -> Iterator[str]:
    trees = slide.root.iterfind("cSld/spTree")
    shapes = (each for tree in trees for each in within(tree, "sp", "tbl", *drawings.TAGS))
    for shape in sorted(shapes, key=lambda each: _role(each) not in ("title", "ctrTitle")):
        if shape.tag == "sp":
            yield from _paragraphs(shape)
        elif shape.tag == "tbl":
            yield from _table(shape, grid)
        else:
            yield from drawings.lines(shape, slide, reading)
    if notes := slide.related("notesSlide"):
        for shape in notes.root.iter("sp"):
            if _role(shape) == "body":
                yield from (f"[Speaker's note] {line}" for line in _paragraphs(shape))
    if comments := slide.related("comments"):
        for comment in comments.root.iter("text", "txBody"):
            yield f"[Comment] {comment.text or ' / '.join(_paragraphs(comment))}"


def _role(shape: Element) -> str:
    placeholder = shape.find("nvSpPr/nvPr/ph")
    return "" if placeholder is None else str(placeholder.get("type", ""))


def _table(table: Element, grid: notation.Grid) -> Iterator[str]:
    above: list[list[str]] = []
    for row in table.iterfind("tr"):
        above = [
            above[n] if cell.get("vMerge") in ("1", "true") and above[n:] else [*_paragraphs(cell)]
            for n, cell in enumerate(row.iterfind("tc"))
        ]
        yield from grid.row(above)


def _paragraphs(shape: Element) -> Iterator[str]:
    counts: dict[int, int] = {}
    for paragraph in shape.iter("p"):
        if (text := notation.joined(_pieces(paragraph))).strip():
            yield _label(paragraph, counts) + text


def _label(paragraph: Element, counts: dict[int, int]) -> str:
    properties, listed = paragraph.find("pPr"), paragraph.find("pPr/buAutoNum")
    depth = 0 if properties is None else min(number(properties.get("lvl", "")), 8)
    count = counts.get(depth)
    for ended in range(depth, 9):
        counts.pop(ended, None)
    if listed is None:
        return "  " * depth
    counts[depth] = number(listed.get("startAt", ""), 1) if count is None else count + 1
    form = listed.get("type", "")
    frame = next((each for name, each in _FRAMES.items() if form.endswith(name)), "{}.")
    written = notation.counted(counts[depth], _STYLES.get(form[:7], "1"))
    return f"{'  ' * depth}{frame.format(written)} "


def _pieces(paragraph: Element) -> Iterator[Styled]:
    for piece in within(paragraph, "r", "fld", "br", "m_oMath"):
        if piece.tag == "br":
            yield "\n", ""
        elif piece.tag == "m_oMath":
            yield equations.linear(piece), ""
        else:
            yield _text(piece), _look(piece.find("rPr"))


def _text(run: Element) -> str:
    latin, special = run.find("rPr/latin"), run.find("rPr/sym")
    text = run.findtext("t") or ""
    if latin is not None and latin.get("typeface") == "Symbol":
        return "".join(notation.symbol("Symbol", each) for each in text)
    font = "" if special is None else special.get("typeface", "")
    return re.sub("[\uf000-\uf0ff]", lambda found: notation.symbol(font, found[0]), text)


def _look(properties: Element | None) -> str:
    if properties is None:
        return ""
    if properties.get("strike", "noStrike") != "noStrike":
        return "struck"
    if (raised := properties.get("baseline", "0").rstrip("%")) == "0":
        return ""
    return "subscript" if raised.startswith("-") else "superscript"
