"""What people add to a PDF's page: the values in its form, comments, and strokes."""

from __future__ import annotations

import ctypes
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import pypdfium2.raw as pdfium

from judging.readers.documents.notation import TICKED, UNTICKED
from judging.readers.documents.printed.pdf_text import Box

_UNSEEN = pdfium.FPDF_ANNOT_FLAG_HIDDEN | pdfium.FPDF_ANNOT_FLAG_NOVIEW
_BOXES = pdfium.FPDF_FORMFIELD_CHECKBOX, pdfium.FPDF_FORMFIELD_RADIOBUTTON
_DRAWN = pdfium.FPDF_ANNOT_STAMP, pdfium.FPDF_ANNOT_INK, pdfium.FPDF_ANNOT_FILEATTACHMENT


@dataclass
class Annotations:
    placed: list[tuple[str, Box]] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)
    strokes: list[Box] = field(default_factory=list)
    unread: bool = False


def read_annotations(page: Any) -> Annotations:
    found = Annotations()
    for n in range(pdfium.FPDFPage_GetAnnotCount(page)):
        annotation = pdfium.FPDFPage_GetAnnot(page, n)
        if annotation and not pdfium.FPDFAnnot_GetFlags(annotation) & _UNSEEN:
            _add(found, annotation, page.formenv)
        pdfium.FPDFPage_CloseAnnot(annotation)
    return found


def _add(found: Annotations, annotation: Any, form: Any) -> None:
    kind, rect = pdfium.FPDFAnnot_GetSubtype(annotation), pdfium.FS_RECTF()
    pdfium.FPDFAnnot_GetRect(annotation, rect)
    (left, right), (bottom, top) = sorted((rect.left, rect.right)), sorted((rect.bottom, rect.top))
    said = _read_entry(annotation, b"Contents")
    if kind == pdfium.FPDF_ANNOT_WIDGET:
        said = _read_value(form, annotation) if form else _read_entry(annotation, b"V")
    if kind in (pdfium.FPDF_ANNOT_WIDGET, pdfium.FPDF_ANNOT_FREETEXT):
        if said:  # A tall box is read at its first line, beside its label.
            found.placed.append((said, (left, max(bottom, top - 24), right, top)))
    elif said and kind not in (pdfium.FPDF_ANNOT_LINK, pdfium.FPDF_ANNOT_POPUP):
        by = _read_entry(annotation, b"T")
        found.comments.append(f"[Comment by {by}] {said}" if by else f"[Comment] {said}")
    found.unread = found.unread or kind in _DRAWN
    if kind == pdfium.FPDF_ANNOT_STRIKEOUT:
        quad = pdfium.FS_QUADPOINTSF()
        for n in range(pdfium.FPDFAnnot_CountAttachmentPoints(annotation)):
            pdfium.FPDFAnnot_GetAttachmentPoints(annotation, n, quad)
            xs, middle = (quad.x1, quad.x2, quad.x3), (quad.y1 + quad.y3) / 2
            found.strokes.append((min(xs), middle, max(xs), middle))


def _read_value(form: Any, widget: Any) -> str:
    kind = pdfium.FPDFAnnot_GetFormFieldType(form, widget)
    if kind in _BOXES:
        return TICKED if pdfium.FPDFAnnot_IsChecked(form, widget) else UNTICKED
    if kind == pdfium.FPDF_FORMFIELD_SIGNATURE:
        return "[Signature field, not checked]"
    chosen = [
        _read_string(pdfium.FPDFAnnot_GetOptionLabel, form, widget, n)
        for n in range(pdfium.FPDFAnnot_GetOptionCount(form, widget))
        if pdfium.FPDFAnnot_IsOptionSelected(form, widget, n)
    ]
    return ", ".join(chosen) or _read_string(pdfium.FPDFAnnot_GetFormFieldValue, form, widget)


def _read_entry(annotation: Any, key: bytes) -> str:
    return _read_string(pdfium.FPDFAnnot_GetStringValue, annotation, key)


def _read_string(get: Callable[..., int], *arguments: Any) -> str:
    buffer = ctypes.create_string_buffer(max(get(*arguments, None, 0), 2))
    get(*arguments, ctypes.cast(buffer, ctypes.POINTER(pdfium.FPDF_WCHAR)), len(buffer))
    return " ".join(buffer.raw[:-2].decode("utf-16-le", "replace").split())


def read_links(page: Any, shown: str) -> list[str]:
    """Give a line for each address that a page links to, and does not show."""
    place, link, addresses = ctypes.c_int(0), pdfium.FPDF_LINK(), []
    while pdfium.FPDFLink_Enumerate(page, place, link):
        action = pdfium.FPDFLink_GetAction(link)
        if action and (size := pdfium.FPDFAction_GetURIPath(page.pdf, action, None, 0)):
            written = ctypes.create_string_buffer(size)
            pdfium.FPDFAction_GetURIPath(page.pdf, action, written, size)
            addresses.append(written.value.decode(errors="replace"))
    return [f"[Link] {each}" for each in dict.fromkeys(addresses) if each.rstrip("/") not in shown]
