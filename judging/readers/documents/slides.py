"""A PowerPoint file, slide by slide, each in the reading order that its author gave it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from judging.readers.documents import notation
from judging.readers.documents.notation import Styled
from judging.readers.documents.office import drawings, equations
from judging.readers.documents.office.parts import Element, Part, find_within, read_count
from judging.readers.extras import Extras
from judging.readers.guards import refuse_if_damaged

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
    trees = slide.root.iterfind("cSld/spTree")
    shapes = (each for tree in trees for each in find_within(tree, "sp", "tbl", *drawings.TAGS))
    for shape in sorted(shapes, key=lambda each: _get_role(each) not in ("title", "ctrTitle")):
        if shape.tag == "sp":
            yield from _read_paragraphs(shape)
        elif shape.tag == "tbl":
            yield from _read_table(shape, grid)
        else:
            yield from drawings.read_lines(shape, slide, extras)
    if notes := slide.related("notesSlide"):
        for shape in notes.root.iter("sp"):
            if _get_role(shape) == "body":
                yield from (f"[Speaker's note] {line}" for line in _read_paragraphs(shape))
    if comments := slide.related("comments"):
        for comment in comments.root.iter("text", "txBody"):
            yield f"[Comment] {comment.text or ' / '.join(_read_paragraphs(comment))}"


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
