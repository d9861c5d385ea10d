"""A PDF, page by page. A page that is a picture of text goes to text recognition."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from judging.readers.documents import pictures, recognition
from judging.readers.documents.printed import layout, pdf_annotations, pdf_text
from judging.readers.documents.printed.pdf_text import SLANTED, UNKNOWN, Box, turn_upright
from judging.readers.documents.printed.spans import Span
from judging.readers.extras import NOT_READ, Extras
from judging.readers.guards import HAS_PASSWORD, refuse_if_damaged
from rings.errors import BadInput

MAX_PAGES = 3_000


@dataclass
class _Drawn:
    """This is what a page holds beside its characters."""

    covered: float = 0  # the share of it under pictures that no earlier page had
    paths: int = 0
    rules: list[Box] = field(default_factory=list)
    invisible_text: bool = False
    has_squares: bool = False  # of the size of a tick box


def read_lines(content: bytes, extras: Extras) -> Iterator[str]:
    any_text, known = False, set[bytes]()
    with refuse_if_damaged("PDF"), closing(_open(content)) as document:
        if len(document) > MAX_PAGES:
            raise BadInput(f"It has over {MAX_PAGES:,} pages.")
        if document.get_formtype() == pdfium.FORMTYPE_XFA_FULL:
            extras.note("It is an XFA form, whose fields are not read. Print it to a new PDF.")
        elif document.get_formtype() == pdfium.FORMTYPE_ACRO_FORM:
            document.init_forms()
        if document.count_attachments():
            extras.note("The files embedded in it are not read.")
        for number in range(1, len(document) + 1):
            with closing(document[number - 1]) as page:
                found = _read_page(page, number, known, extras)
            if found:
                any_text = True
                yield from [f"[Page {number}]", *found]
    if not any_text and (obstacle := recognition.find_obstacle(extras)):
        if not extras.pictures:
            raise BadInput(f"It has no readable text. It may be a scan. {obstacle}")
        yield NOT_READ


def _open(content: bytes) -> Any:
    try:
        return pypdfium2.PdfDocument(content)
    except pypdfium2.PdfiumError as error:
        if error.err_code == pdfium.FPDF_ERR_PASSWORD:
            raise BadInput(HAS_PASSWORD) from None
        raise


def _read_page(page: Any, number: int, known: set[bytes], extras: Extras) -> list[str]:
    drawn, added = _Drawn(), pdf_annotations.read_annotations(page)
    _survey(page, None, pypdfium2.PdfMatrix(), drawn, known)
    spans = pdf_text.read_spans(page, drawn.rules + added.strokes)
    turns = page.get_rotation() // 90
    for value, box in added.placed:
        spans.setdefault(turns, []).append(Span(value, *turn_upright(box, turns)))
    text = "".join(span.text for each in spans.values() for span in each)
    garbled = text.count(UNKNOWN) > 10 + len(text) / 10
    found: list[str] = []
    if drawn.invisible_text and drawn.covered > 0.5 and len(text) > 100:
        extras.note("a scan with text that another program recognised, perhaps wrongly.", number)
        _keep(page, number, extras)
    elif garbled or _is_scan(drawn, len(text)):
        if obstacle := recognition.find_obstacle(extras):
            extras.note(f"a scan or picture whose text is not read. {obstacle}", number)
            _keep(page, number, extras)
        else:
            spans = {} if garbled else spans
            found = _recognise(page, number, spans.pop(turns, []), extras)
    else:
        if drawn.covered > 0.02:
            extras.note("pictures are not read.", number)
        if drawn.has_squares:
            extras.note("any tick boxes that are drawn, and their marks, are not read.", number)
        if drawn.invisible_text:
            extras.note("invisible text is read too.", number)
    for direction in sorted(spans, key=lambda each: -sum(len(s.text) for s in spans[each])):
        if direction == SLANTED:
            found += [span.text for span in spans[direction]]
        else:
            found += layout.arrange_lines(spans[direction])
    if re.search("[\u0590-\u06ff]", text):
        extras.note("words that run from right to left may be out of order.", number)
    if added.unread:
        extras.note("stamps, handwriting or attached files are not read.", number)
    if any(UNKNOWN in line for line in found):
        extras.note(f"signs that their font does not name are shown as {UNKNOWN}.", number)
    if not found and not _is_scan(drawn, 0):
        extras.note("no readable text.", number)
    return found + added.comments + pdf_annotations.read_links(page, text)


def _is_scan(drawn: _Drawn, characters: int) -> bool:
    """A scan can have text stamped on it, and letters can be drawn as shapes."""
    return (
        (drawn.covered > 0.5 and characters < 1_000)
        or (drawn.covered > 0.08 and characters < 200)
        or (drawn.covered > 0 and not characters)
        or (drawn.paths > 20 + 10 * characters and characters < 100)
    )


def _survey(page: Any, form: Any, placing: Any, drawn: _Drawn, known: set[bytes]) -> None:
    width, height = page.get_size()
    for each in page.get_objects(max_depth=1, form=form):
        if each.type == pdfium.FPDF_PAGEOBJ_TEXT:
            mode = pdfium.FPDFTextObj_GetTextRenderMode(each)
            drawn.invisible_text |= mode == pdfium.FPDF_TEXTRENDERMODE_INVISIBLE
        elif each.type == pdfium.FPDF_PAGEOBJ_FORM:
            _survey(page, each, each.get_matrix().multiply(placing), drawn, known)
        elif each.type == pdfium.FPDF_PAGEOBJ_PATH:
            left, bottom, right, top = box = placing.on_rect(*each.get_bounds())
            drawn.paths += 1
            if top - bottom < 2.5 < right - left:
                drawn.rules.append(box)
            drawn.has_squares |= 7 < right - left < 20 and abs(right - left - top + bottom) < 1.5
        elif each.type == pdfium.FPDF_PAGEOBJ_IMAGE:
            left, bottom, right, top = placing.on_rect(*each.get_bounds())
            # A logo or a background comes again on every page.
            if (key := sha256(each.get_data()).digest()) not in known:
                drawn.covered += (right - left) * (top - bottom) / max(width * height, 1)
            known.add(key)


def _render(page: Any) -> tuple[Any, float]:
    scale = pictures.LONGEST_READ / max(*page.get_size(), 1)
    return page.render(scale).to_pil().convert("RGB"), scale


def _keep(page: Any, number: int, extras: Extras) -> None:
    if extras.allowance.pictures >= 0:
        pictures.keep(_render(page)[0], extras, number)


def _recognise(page: Any, number: int, exact: list[Span], extras: Extras) -> list[str]:
    """Recognise a page's text, but keep its true text wherever it has any."""
    picture, scale = _render(page)
    pictures.keep(picture, extras, number)
    seen, turned = recognition.recognise(picture, extras)
    x, y, _, _ = turn_upright(page.get_bbox(), page.get_rotation() // 90)
    placed = [
        Span(
            s.text, x + s.left / scale, y + s.top / scale, x + s.right / scale, y + s.bottom / scale
        )
        for s in seen
    ]
    if not (new := [span for span in placed if turned or not _is_covered(span, exact)]):
        extras.note("a picture in which no text was found.", number)
        return layout.arrange_lines(exact)
    extras.note(f"a scan or picture, {recognition.CAUTION}.", number)
    found = layout.arrange_lines(new if turned else new + exact, drawn=False)
    return ["[Read by OCR]", *found, *(layout.arrange_lines(exact) if turned else [])]


def _is_covered(span: Span, exact: list[Span]) -> bool:
    middle = (span.top + span.bottom) / 2
    level = [each for each in exact if each.top <= middle <= each.bottom]
    shared = sum(max(0, min(e.right, span.right) - max(e.left, span.left)) for e in level)
    return shared > 0.7 * (span.right - span.left)
