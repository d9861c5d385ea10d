"""The words of an RTF file, as it reads with its tracked changes accepted.

The library knows no character formatting, so that is applied to the source first.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from striprtf.striprtf import PATTERN, rtf_to_text, specialchars

from judging.readers.decoding import decode
from judging.readers.documents import notation
from judging.readers.documents.symbol_fonts import DRAWN
from judging.readers.extras import Extras
from judging.readers.guards import refuse_if_damaged

_FONT = re.compile(
    rf"\\f(\d+)(?:[^;{{}}]|\{{[^{{}}]*\}}){{0,200}}?"
    rf"(?<![A-Za-z] )({'|'.join(DRAWN)})(?:\{{[^{{}}]*\}})?;"
)
_SYMBOL_FIELD = re.compile(
    r"\{\\field[^{}]{0,40}\{\\\*\\fldinst[^{}]{0,40}?\{?"
    r'[^{}]{0,80}?SYMBOL (\d{2,3}) \\\\f "([\w ]{1,20})"'
)
_TRACKED = "It has tracked changes, and is read as if all were accepted."
_BREAKS = ("par", "line", "cell", "nestcell", "row", "sect", "page")
_LOOKS = {"super": "superscript", "sub": "subscript", "strike": "struck", "striked": "struck"}
# These are no characters of any text, so they can carry a look through the library.
_OPENS = {"superscript": "\ufdd0", "subscript": "\ufdd1", "struck": "\ufdd2"}
_CLOSES = "\ufdd3"
_MARKED = re.compile(f"([{''.join(_OPENS.values())}])([^{_CLOSES}]*){_CLOSES}")


@dataclass(frozen=True)
class _Format:
    font: str = ""  # if it is one of symbols
    look: str = ""
    shift: str = ""  # in half points
    deleted: bool = False
    hidden: bool = False
    fallback: int = 1  # characters that follow a \u for older readers


@dataclass
class _Field:
    depth: int
    signs: list[str]  # its code, and then its result
    states: dict[str, str]

    def describe(self) -> str:
        """Give what the library drops with a field's code: a link's address, or a box's tick."""
        text = "".join(self.signs)
        if link := re.match(r'\s*HYPERLINK\s+"([^"]+)"', text):
            return "" if notation.shows_address(text[link.end() :], link[1]) else f" <{link[1]}>"
        if not (text.lstrip().startswith("FORMCHECKBOX") and self.states):
            return ""
        # Word writes 25 for a box that is still as it was made.
        state = self.states.get("ffres", "25")
        ticked = (self.states.get("ffdefres") if state == "25" else state) == "1"
        return notation.TICKED if ticked else notation.UNTICKED


def read_lines(content: bytes, extras: Extras) -> list[str]:
    extras.note("RTF is read without its headers, notes and pictures. DOCX keeps them.")
    with refuse_if_damaged("RTF"):
        source = _SYMBOL_FIELD.sub(_draw_field, "".join(decode(content, "windows-1252", [])))
        runs = groupby(_apply_formats(source, extras), key=lambda piece: piece[1])
        marked = (_mark("".join(text for text, _ in run), look) for look, run in runs)
        text: str = rtf_to_text("".join(marked), errors="replace")
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return notation.join_styled(_split_looks(text)).splitlines()


def _draw_field(field: re.Match[str]) -> str:
    return _escape(notation.translate_symbol(field[2], chr(int(field[1])))) + field[0]


def _apply_formats(source: str, extras: Extras) -> Iterator[notation.Styled]:
    """Give the source's tokens with their looks, less the text that Word does not show."""
    fonts, stack, skipping = dict(_FONT.findall(source)), [_Format()], 0
    fields: list[_Field] = []
    for token in PATTERN.finditer(source):
        word, number, code, escaped, brace, plain = token.groups()
        # A control word is closed, since what followed it may be left out.
        now, written = stack[-1], f"{token[0].rstrip()} " if word else token[0]
        is_text = code or plain or word == "u" or (word or escaped) in specialchars
        if not is_text or word in _BREAKS:
            if brace:
                stack[-1:] = [now, now] if brace == "{" else [] if stack[1:] else [now]
            stack[-1] = _follow(stack[-1], word, number, fonts)
            skipping = 0 if word or brace else skipping
            yield written, ""
            if word == "field":
                fields.append(_Field(len(stack), [], {}))
            elif fields and word in ("ffres", "ffdefres"):
                fields[-1].states[word] = number
            elif fields and len(stack) < fields[-1].depth:
                yield "".join(map(_escape, fields.pop().describe())), ""
        elif skipping:
            skipping -= 1
        else:
            skipping = now.fallback if word == "u" else 0
            sign = chr(int(code, 16)) if code else plain
            sign = chr(int(number or 32) % 0x10000) if word == "u" else sign
            if now.deleted or now.hidden:
                extras.note(_TRACKED if now.deleted else "Hidden text is left out.")
                continue
            if fields:
                fields[-1].signs.append(sign or escaped or "")
            if sign and (now.font or word == "u"):
                yield _escape(notation.translate_symbol(now.font, sign)), now.look
            else:
                shifted = now.shift and notation.find_shifted_look(sign or "", now.shift)
                yield written, now.look or shifted


def _follow(now: _Format, word: str | None, number: str | None, fonts: dict[str, str]) -> _Format:
    on = number != "0"
    match word:
        case "f":
            return replace(now, font=fonts.get(number or "", ""))
        case "plain":
            return _Format(fallback=now.fallback)
        case "deleted":
            return replace(now, deleted=on)
        case "v":
            return replace(now, hidden=on)
        case "up" | "dn":
            return replace(now, shift=f"{'-' * (word == 'dn')}{number or 6}")
        case "uc":
            return replace(now, fallback=int(number or 1))
        case "nosupersub" if now.look != "struck":
            return replace(now, look="")
        case str() if word in _LOOKS and (on or now.look == _LOOKS[word]):
            return replace(now, look=_LOOKS[word] * on)
    return now


def _escape(sign: str) -> str:
    return f"\\{sign}" if sign in "\\{}" else sign


def _mark(text: str, look: str) -> str:
    return f"{_OPENS[look]}{text}{_CLOSES}" if look else text


def _split_looks(text: str) -> Iterator[notation.Styled]:
    looks = {mark: look for look, mark in _OPENS.items()}
    first, *rest = _MARKED.split(text)
    yield first, ""
    for mark, inner, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        yield from ((inner, looks[mark]), (after, ""))
