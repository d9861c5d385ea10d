"""HTML as a browser shows it with scripts off. Nothing that it refers to is fetched."""

from __future__ import annotations

import re
from collections.abc import Iterator

from lxml import etree

from judging.readers import plain_text
from judging.readers.decoding import is_utf8
from judging.readers.documents import notation
from judging.readers.documents.notation import Styled
from judging.readers.documents.office.parts import Element, find_within, read_count
from judging.readers.documents.style_sheets import apply_styles
from judging.readers.extras import Extras
from rings.errors import BadInput
from tournaments.protocol.replies import clip

_UNSEEN = ("script", "style", "template", "datalist", "annotation")
_BLOCKS = re.compile(
    r"p|div|h[1-6]|[oud]l|li|d[td]|br|hr|title|section|article|aside|header|footer|main|nav|form|"
    r"address|figure|figcaption|caption|details|summary|fieldset|legend|center|text"
)
LOOKS = {"sup": "superscript", "sub": "subscript"} | dict.fromkeys(("s", "del", "strike"), "struck")
_MATHS = {"msup": "^", "msub": "_", "mfrac": "/"}
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_LABEL = re.compile(
    rb"""<(?:meta\s[^<>]*?charset|\?xml\s[^<>]*?encoding)\s*=\s*["']?(?!utf)([\w-]+)""",
    re.IGNORECASE,
)
_ADDRESS, _LONGEST_ADDRESS = re.compile(r"https?://|mailto:", re.IGNORECASE), 300
_BREAK: Styled = "\n", ""


def read_lines(content: bytes, extras: Extras) -> list[str]:
    source = list(plain_text.read_lines(content, extras.notes, find_label(content)))
    if not (found := list(read_shown("\n".join(source), extras))):
        extras.note("It shows no text unless its scripts run, so its source is given.")
        return source
    extras.note("Its markup and scripts are left out. To ask about those, attach it as .txt.")
    return found


def find_label(content: bytes) -> str | None:
    """Find the older encoding that a page names. Saving as UTF-8 often leaves that name stale."""
    named = _LABEL.search(content, 0, 65_536)
    # ISO-2022-JP has only the bytes of ASCII, so those do not show that a name is stale.
    return named[1].decode() if named and (content.isascii() or not is_utf8(content)) else None


def read_shown(source: str, extras: Extras) -> Iterator[str]:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, huge_tree=True)
    root = etree.fromstring(source.encode(errors="replace") or b" ", parser)
    if root is None:
        return
    # It is kept, since it is mostly in tabs and folds that a reader can open.
    if any(_HIDDEN.search(each.text or "") for each in root.iter("style")):
        extras.note("Any text that its style sheets hide is read like the rest.")
    try:
        yield from _Page(extras, apply_styles(root)).read_lines(root)
    except RecursionError:
        raise BadInput("Its markup is nested too deeply.") from None


class _Page:
    def __init__(self, extras: Extras, styled: dict[Element, str]) -> None:
        self.extras, self.styled, self.grid = extras, styled, notation.Grid()
        # A line runs through all that an element holds, such as the cells of a row.
        self.struck = {
            inner for each, look in styled.items() if look == "struck" for inner in each.iter()
        }

    def read_lines(self, element: Element) -> list[str]:
        text = notation.join_styled(self._read_inside(element, ""))
        found = (re.sub(" +", " ", line).strip(" ") for line in text.split("\n"))
        return [line.replace("\xa0", " ") for line in found if line.strip()]

    def _read_inside(self, element: Element, look: str) -> Iterator[Styled]:
        own = self._find_look(element, look)
        yield _collapse_spaces(element.text), own
        backwards = element.get("reversed") is not None
        count = read_count(element.get("start", ""), len(element.findall("li")) if backwards else 1)
        for child in element:
            label = ""
            if child.tag == "li" and element.tag == "ol":
                count, style = read_count(child.get("value", ""), count), element.get("type", "1")
                label = f"{notation.write_counter(count, style if style in [*'aAiI'] else '1')}. "
                count += -1 if backwards else 1
            if label and not self._is_hidden(child):
                yield "\n" + label + "\n".join(self.read_lines(child)) + "\n", look
            elif not self._is_hidden(child):
                yield from self._read_element(child, LOOKS.get(child.tag, look))
            yield _collapse_spaces(child.tail), own

    def _find_look(self, element: Element, look: str) -> str:
        """Raised text stays raised under a line, or a struck 5³ would read as 53."""
        if (styled := self.styled.get(element, "struck")) != "struck":
            return styled
        return look or "struck" * (element in self.struck)

    def _read_verbatim(self, element: Element, look: str) -> Iterator[Styled]:
        look = LOOKS.get(element.tag, look)
        own = self._find_look(element, look)
        yield "\n" if element.tag == "br" else (element.text or "").replace(" ", "\xa0"), own
        for child in element:
            yield from self._read_verbatim(child, look)
            yield (child.tail or "").replace(" ", "\xa0"), own

    def _is_hidden(self, element: Element) -> bool:
        if element.tag in _UNSEEN or not isinstance(element.tag, str):
            return True
        hidden = element.get("hidden") is not None or _HIDDEN.search(element.get("style", ""))
        if hidden and "".join(element.itertext()).strip():
            self.extras.note("Hidden text is left out.")
        return bool(hidden)

    def _read_element(self, element: Element, look: str) -> Iterator[Styled]:
        tag = element.tag
        if tag == "table":
            yield "\n" + "\n".join(self._read_table(element)) + "\n", look
        elif tag in ("pre", "textarea"):
            yield from (_BREAK, *self._read_verbatim(element, look), _BREAK)
        elif tag in ("img", "iframe", "canvas", "video", "audio", "object", "embed"):
            self.extras.note("The pictures and other media that it links to are not read.")
            yield (
                f" [Picture: {_collapse_spaces(alt)}] " if (alt := element.get("alt")) else " ",
                "",
            )
        elif tag in ("input", "select"):
            yield f" {_collapse_spaces(_read_control(element))} ", look
        elif tag in _MATHS and len(element) == 2:
            yield _MATHS[tag].join(f"({' '.join(self.read_lines(each))})" for each in element), look
        elif tag == "msqrt":
            yield f"√({' '.join(self.read_lines(element))})", look
        elif tag == "blockquote":
            yield "".join(f"\n> {line}" for line in self.read_lines(element)) + "\n", look
        elif tag == "a" and _ADDRESS.match(address := element.get("href", "").strip()):
            yield from self._read_inside(element, look)
            if not notation.shows_address("".join(element.itertext()), address):
                yield f" <{clip(address, _LONGEST_ADDRESS)}>", ""
        elif tag == "li":
            yield "\n• " + "\n".join(self.read_lines(element)) + "\n", look
        elif _BLOCKS.fullmatch(tag):
            yield _BREAK
            yield from self._read_inside(element, look)
            yield _BREAK
        else:
            yield from self._read_inside(element, look)

    def _read_table(self, table: Element) -> Iterator[str]:
        covered: dict[int, tuple[int, list[str]]] = {}  # a column's rows to come, and their cell
        for row in _find_rows(table):
            if self._is_hidden(row):
                continue
            if row.tag != "tr":
                yield from self.read_lines(row)
                continue
            placed = {column: cell for column, (_, cell) in covered.items()}
            covered = {n: (left - 1, cell) for n, (left, cell) in covered.items() if left > 1}
            own, column = [c for c in find_within(row, "td", "th") if not self._is_hidden(c)], 0
            for cell in own:
                while column in placed:
                    column += 1
                across = (
                    min(read_count(cell.get("colspan", ""), 1), 100) if own[1:] or placed else 1
                )
                for offset in range(max(across, 1)):
                    placed[column + offset] = [] if offset else self.read_lines(cell)
                    if (down := read_count(cell.get("rowspan", ""), 1)) > 1:
                        covered[column + offset] = down - 1, placed[column + offset]
            yield from self.grid.row([placed.get(n, []) for n in range(max(placed, default=0) + 1)])


def _find_rows(table: Element) -> Iterator[Element]:
    """Find a table's rows, and what stands in it outside any row, which a browser shows too."""
    for child in table:
        if next(child.iterfind("tr"), None) is not None and child.tag != "tr":
            yield from _find_rows(child)
        else:
            yield child


def _read_control(control: Element) -> str:
    kind = control.get("type", "").lower()
    if control.tag == "select":
        chosen = control.findall(".//option[@selected]") or control.findall(".//option")[:1]
        return ", ".join(option.text or "" for option in chosen)
    if kind in ("checkbox", "radio"):
        return notation.UNTICKED if control.get("checked") is None else notation.TICKED
    return "" if kind in ("hidden", "password") else str(control.get("value", ""))


def _collapse_spaces(text: str | None) -> str:
    return re.sub(r"[ \t\r\n\f]+", " ", text or "")
