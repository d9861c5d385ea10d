"""What stands around the cells in an xlsx file: strings, styles, comments and drawings."""

from __future__ import annotations

import re
from typing import NamedTuple
from xml.etree.ElementTree import Element

from judging.readers.documents.notation import mark_power
from judging.readers.package import Package
from judging.readers.workbooks import number_formats, sheet
from judging.readers.workbooks.sheet import Sheet

_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
_PLACE = re.compile(r"\$?([A-Za-z]{1,3})\$?(\d{1,7})")


class Style(NamedTuple):
    code: str = "General"
    struck: bool = False


def parse_cell_name(name: str) -> tuple[int, int]:
    """Give the row and the column of a cell such as B7."""
    if not (found := _PLACE.fullmatch(name)):
        raise ValueError(f"“{name[:20]}” is no cell")
    column = 0
    for letter in found[1].upper():
        column = 26 * column + ord(letter) - ord("A") + 1
    return int(found[2]), column - 1


def is_on(flag: str | None) -> bool:
    return flag in ("1", "true")


def unescape(written: str) -> str:
    if "_x" in written:
        written = _ESCAPE.sub(lambda found: chr(int(found[1], 16)), written)
    return sheet.clean_text(written)


def read_string(element: Element) -> str:
    """Read a string without the reading aids that Japanese text carries."""
    pieces = []
    for child in element:
        if child.tag.endswith("}t"):
            pieces.append(child.text or "")
        elif child.tag.endswith("}r"):
            piece, height = child.findtext("{*}t", ""), child.find("{*}rPr/{*}vertAlign")
            if height is not None and height.get("val") == "superscript":
                piece = mark_power(piece)
            if _is_struck(child.find("{*}rPr")) and piece.strip():
                piece = f"[struck through: {piece}]"
            pieces.append(piece)
    return unescape("".join(pieces))


def read_strings(package: Package, path: str) -> list[str]:
    found = []
    for name, element in package.stream(path):
        if name == "si":
            found.append(read_string(element))
            element.clear()
    return found


def read_styles(package: Package, path: str) -> list[Style]:
    root = package.parse(path)
    codes = number_formats.BUILT_IN | {
        int(each.get("numFmtId", 0)): sheet.clean_text(each.get("formatCode", ""))
        for each in root.iterfind("{*}numFmts/{*}numFmt")
    }
    struck = {n for n, font in enumerate(root.iterfind("{*}fonts/{*}font")) if _is_struck(font)}
    return [
        Style(codes.get(int(xf.get("numFmtId", 0)), "General"), int(xf.get("fontId", 0)) in struck)
        for xf in root.iterfind("{*}cellXfs/{*}xf")
    ]


def add_surroundings(package: Package, path: str, found: Sheet) -> None:
    threads: dict[tuple[int, int], list[str]] = {}
    for kind, target in package.find_links(path).values():
        if kind in ("oleObject", "package"):
            found.unread["embedded files"] += 1
        elif target not in package:
            continue
        elif kind == "comments":
            for comment in package.parse(target).iterfind(".//{*}comment"):
                said = "".join(map(read_string, comment.iterfind("{*}text")))
                found.comments[parse_cell_name(comment.get("ref", "").partition(":")[0])] = said
        elif kind == "threadedComment":
            for comment in package.parse(target).iterfind("{*}threadedComment"):
                said = unescape(comment.findtext("{*}text", ""))
                threads.setdefault(parse_cell_name(comment.get("ref", "")), []).append(said)
        elif kind == "drawing":
            _add_drawing(package.parse(target), found)
    # A thread is also stored as a plain comment, below an apology for older programs.
    found.comments |= {at: " Reply: ".join(said) for at, said in threads.items()}


def _add_drawing(root: Element, found: Sheet) -> None:
    for fallback in root.findall(".//{*}Fallback"):
        fallback.clear()
    found.unread["pictures"] += len(root.findall(".//{*}pic"))
    for graphic in root.iterfind(".//{*}graphicData"):
        found.unread["charts" if "chart" in graphic.get("uri", "") else "diagrams"] += 1
    for shape in root.iterfind(".//{*}sp"):
        paragraphs = shape.iterfind("{*}txBody/{*}p")
        said = " ".join("".join(t.text or "" for t in p.iterfind("*/{*}t")) for p in paragraphs)
        if said.strip():
            found.boxes.append(sheet.clean_text(said))


def _is_struck(font: Element | None) -> bool:
    strike = None if font is None else font.find("{*}strike")
    return strike is not None and is_on(strike.get("val", "1"))
