"""The readable report as a Word document. It is made from the Markdown, so it says the same."""

from __future__ import annotations

import re
from collections.abc import Iterator
from io import BytesIO
from typing import Any

from docx import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.shared import Cm, Pt, RGBColor
from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from tournaments.models import Run
from tournaments.reports.report import markdown
from tournaments.text import bounds, dialect

CONTENT_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
_READER = (
    MarkdownIt("commonmark", {"html": False})
    .enable(["table", "strikethrough"])
    .use(dialect.plugin)
    .use(bounds.plugin)
)
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_ACCENT, _INK = RGBColor(0x0B, 0x6B, 0x5F), RGBColor(0x1B, 0x24, 0x22)
_MARKS = {"strong": "bold", "em": "italic", "s": "strike"}
_HEADING_SIZES = 20, 13, 11, 11, 10.5, 10.5


def as_word(run: Run) -> bytes:
    document = _start_document()
    about = document.core_properties
    about.title, about.author, about.comments = strip_controls(run.short_title), "Verdion", ""
    about.created = about.modified = run.ended_at or run.started_at
    for node in SyntaxTreeNode(_READER.parse(markdown(run))).children:
        _add_block(document, node, depth=0)
    document.save(written := BytesIO())
    return written.getvalue()


def _start_document() -> Any:
    document: Any = Document()
    for side in "left", "right", "top", "bottom":
        setattr(document.sections[0], f"{side}_margin", Cm(2.2))
    normal = document.styles["Normal"]
    normal.font.name, normal.font.size = "Calibri", Pt(10.5)
    normal.paragraph_format.space_after, normal.paragraph_format.line_spacing = Pt(6), 1.05
    for level, size in enumerate(_HEADING_SIZES, 1):
        style = document.styles[f"Heading {level}"]
        style.font.size, style.font.color.rgb = Pt(size), _ACCENT if level == 2 else _INK
        style.paragraph_format.space_after = Pt(4)
    code = document.styles.add_style("Code", WD_STYLE_TYPE.PARAGRAPH)
    code.base_style, code.font.name, code.font.size = normal, "Consolas", Pt(9)
    return document


def _add_block(document: Any, node: SyntaxTreeNode, depth: int, marker: str = "") -> None:
    if node.type == "heading":
        is_later_part = node.tag == "h1" and bool(document.paragraphs)
        added = document.add_heading(level=int(node.tag[1]))
        added.paragraph_format.page_break_before = is_later_part
        _add_words(added, node)
    elif node.type in ("paragraph", "fence", "code_block"):
        added = document.add_paragraph(marker, None if node.children else "Code")
        added.paragraph_format.left_indent = Cm(0.6 * depth)
        if marker:
            added.paragraph_format.first_line_indent = Cm(-0.6)
            added.paragraph_format.space_after = Pt(3)
        _add_words(added, node)
    elif node.type == "table":
        _add_table(document, node)
    elif node.type in ("bullet_list", "ordered_list"):
        # Word's own numbering would run on from one list into the next.
        for number, item in enumerate(node.children, int(node.attrs.get("start", 1))):
            sign = "•\t" if node.type == "bullet_list" else f"{number}.\t"
            for place, child in enumerate(item.children):
                _add_block(document, child, depth + 1, "" if place else sign)
    else:
        for child in node.children:
            _add_block(document, child, depth + 1)


def _add_table(document: Any, node: SyntaxTreeNode) -> None:
    rows = [row for group in node.children for row in group.children]
    table = document.add_table(0, len(rows[0].children), "Table Grid")
    # Between equal widths and widths in proportion, so that no label is squeezed.
    needs = [
        max(10, *(len(cell.children[0].content) for cell in column)) ** 0.5
        for column in zip(*(row.children for row in rows), strict=True)
    ]
    width = sum(column.width for column in table.columns)
    for column, need in zip(table.columns, needs, strict=True):
        column.width = int(width * need / sum(needs))
    for row in rows:
        for cell, written in zip(table.add_row().cells, row.children, strict=False):
            _add_words(cell.paragraphs[0], written, ("bold",) if written.type == "th" else ())
    document.add_paragraph()


def _add_words(paragraph: Any, node: SyntaxTreeNode, marks: tuple[str, ...] = ()) -> None:
    for text, marked in _list_words(node, marks):
        font = paragraph.add_run(strip_controls(text)).font
        for mark in marked:
            setattr(font, *(("name", "Consolas") if mark == "code" else (mark, True)))


def _list_words(
    node: SyntaxTreeNode, marks: tuple[str, ...]
) -> Iterator[tuple[str, tuple[str, ...]]]:
    if node.type in ("softbreak", "hardbreak"):
        yield "\n", marks
    elif node.token and not node.children:
        yield node.content.rstrip("\n"), marks + ("code",) * (node.type == "code_inline")
    within = (*marks, _MARKS[node.type]) if node.type in _MARKS else marks
    for child in node.children:
        yield from _list_words(child, within)
    if node.type == "link" and node.markup != "autolink":
        yield f" ({node.attrs['href']})", marks


def strip_controls(text: str) -> str:
    return _NOT_IN_XML.sub("", text)
