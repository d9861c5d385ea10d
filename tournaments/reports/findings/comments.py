"""A copy of the user's own Word file, with each finding as a comment at its clause."""

from __future__ import annotations

from copy import deepcopy
from io import BytesIO
from typing import Any
from zipfile import BadZipFile, ZipFile

from docx import Document
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from lxml.etree import XMLSyntaxError

from rings.errors import Conflict
from tournaments.files import attachments
from tournaments.files.attachments import File
from tournaments.files.contents import MAX_BYTES
from tournaments.reports.findings.clauses import Clauses, Edge, find_paragraph_child
from tournaments.reports.findings.table import (
    describe_support,
    list_quoted,
    list_spots,
    list_to_act_on,
    word_standing,
)
from tournaments.reports.shape import Citation, Pooled, Report
from tournaments.reports.word import strip_controls

_LARGEST = 3 * MAX_BYTES  # unpacked, with the pictures that the reader never opened


def list_word_files(files: list[File]) -> list[File]:
    return [file for file in files if file["name"].lower().endswith(".docx")]


def write_comments(reported: Report, file: File) -> bytes:
    document = _open(file)
    body = document.element.body
    clauses = Clauses(body, [text for _, text in attachments.lines(file)])
    marks: list[tuple[Edge, list[Any]]] = []
    at_top: list[Any] = []
    for finding in list_to_act_on(reported):
        ends, note = _place(clauses, finding, file["name"])
        text = strip_controls(_word_comment(reported, finding, note))
        comment = document.comments.add_comment(text, author="Verdion", initials="V")
        start, *end = _make_marks(str(comment.comment_id))
        if ends:
            marks += [(ends[0], [start]), (ends[1], end)]
        else:
            at_top += [start, *end]
    # From the last to the first, so that cutting a run moves no place that is still to be marked.
    for edge, elements in sorted(marks, key=lambda mark: mark[0][:2], reverse=True):
        _insert(edge, elements)
    if at_top:
        first = next(body.iter(qn("w:p")), None)
        first = body.add_p() if first is None else first
        start = int(first.pPr is not None)
        first[start:start] = at_top
    document.save(written := BytesIO())
    return written.getvalue()


def _open(file: File) -> Any:
    content = BytesIO(attachments.original(file))
    cannot = f"{file['name']} cannot take comments"
    try:
        if sum(part.file_size for part in ZipFile(content).infolist()) > _LARGEST:
            raise Conflict(f"{cannot}: unpacked, it is over {_LARGEST // 10**6} MB.")
        return Document(content)
    except (BadZipFile, KeyError, ValueError, AttributeError, XMLSyntaxError):
        raise Conflict(
            f"{cannot}, since it is not in Word's usual format. Save it as a “Word Document” "
            "and ask again, or export the findings as CSV or Markdown."
        ) from None


def _place(clauses: Clauses, finding: Pooled, file: str) -> tuple[tuple[Edge, Edge] | None, str]:
    """Gives the ends of a finding's comment, and what is uncertain about that place."""
    own = (cited for cited in list_quoted(finding) if cited.file == file)
    for cited in sorted(own, key=_is_unplaced):
        if ends := clauses.find(cited.quote, cited.line or 0):
            repeats = _is_unplaced(cited) and clauses.repeats(cited.quote)
            return ends, "These words stand in several places, so it may mean another." * repeats
    quoted = "".join(f" It quotes {spot}: “{spot.quote}”" for spot in list_spots(finding)[:1])
    return None, f"No place for it was found in the text of this file.{quoted}"


def _is_unplaced(cited: Citation) -> bool:
    return bool(cited.found and cited.found["mark"] == "several")


def _word_comment(reported: Report, finding: Pooled, note: str) -> str:
    lines = [f"{finding.severity.capitalize()}, {word_standing(reported, finding)}."]
    lines += [finding.statement, finding.fix and f"Fix: {finding.fix}", note]
    return "\n".join(filter(None, [*lines, f"{describe_support(finding)} ({finding.id})"]))


def _make_marks(comment: str) -> list[Any]:
    names = "w:commentRangeStart", "w:commentRangeEnd", "w:commentReference"
    start, end, reference = (OxmlElement(name, {qn("w:id"): comment}) for name in names)
    (run := OxmlElement("w:r")).append(reference)
    return [start, end, run]


def _insert(edge: Edge, elements: list[Any]) -> None:
    """Puts a comment's marks outside any tracked change, so that rejecting it keeps the comment."""
    holder, opens = find_paragraph_child(edge.node), len(elements) == 1
    is_plain = holder is edge.node.getparent() and not holder.xpath("w:rPr/w:rPrChange")
    if is_plain and opens and (edge.offset or holder.index(edge.node) > (holder.rPr is not None)):
        _cut(holder, edge)
        opens = False  # It goes between the two halves.
    elif is_plain and not opens:
        _cut(holder, edge)
    paragraph = holder.getparent()
    at = paragraph.index(holder) + (not opens)
    paragraph[at:at] = elements


def _cut(run: Any, edge: Edge) -> None:
    """Moves all that follows the edge into a run of its own, with the same look."""
    node, moved = edge.node, [*edge.node.itersiblings()]
    if rest := node.text[edge.offset :]:
        node.text, following = node.text[: edge.offset], OxmlElement("w:t")
        following.text = rest
        for each in node, following:
            each.set(qn("xml:space"), "preserve")
        moved.insert(0, following)
    if moved:
        run.addnext(second := OxmlElement("w:r"))
        second.extend([*map(deepcopy, run.findall(qn("w:rPr"))), *moved])
