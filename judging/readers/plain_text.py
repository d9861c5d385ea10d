"""The lines of a text file, in whatever encoding it was saved."""

from __future__ import annotations

import codecs
import io
import json
import re
import unicodedata
from collections.abc import Iterator

from rings.errors import BadInput
from rings.text import storable
from tournaments.text import colour_codes

_BLOCK, _START, _SAMPLE = 65_536, 8192, 300_000
_BINARY = "It has no readable text. If it is text, save it as UTF-8."
_CONTROL = re.compile(rb"[\x01-\x08\x0e-\x19\x1c]")
_WIDE = re.compile(rb"(?:[\t\n\r -~]\0){4}|(?:\0[\t\n\r -~]){4}|(?:[ -~]\0\0\0){4}")
_NOT_ASCII = re.compile(rb"[\x80-\xff]")
# The library weighs letters, and takes £ for the Polish Ł and °C for Chinese unless it has a hint.
_POUND = re.compile(rb"(?<![A-Za-z\x80-\xff])\xa3(?![A-Za-z\x80-\xff])")
_SIGNS = "€…‘’“”•–—™\xa0§©®°±²³µ·¼½¾".encode("cp1252")
# A browser's name for an encoding stands for the larger one that Windows writes.
_WINDOWS = {"Shift_JIS": "cp932", "EUC-KR": "cp949", "GBK": "gb18030", "Big5": "cp950"}
_WINDOWS |= {"windows-874": "cp874", "EUC-JP": "euc_jis_2004"}


def lines(content: bytes, notes: list[str]) -> Iterator[str]:
    stream = io.TextIOWrapper(io.BytesIO(content), encoding(content, notes), "replace")
    damaged = coloured = unbreaking = 0
    block = stream.read(_BLOCK) + stream.readline()
    while block:
        following = stream.read(_BLOCK) + stream.readline()
        block = storable(block)
        if not block.isascii():
            damaged += block.count("\ufffd")
            unbreaking += block.count("\xa0")
            block = unicodedata.normalize("NFC", block.replace("\xa0", " "))
        if "\x1b" in block:
            block, count = colour_codes.CERTAIN.subn("", block)
            coloured += count
        yield from (block.removesuffix("\n") if following else block.rstrip("\n")).split("\n")
        block = following
    if damaged:
        notes.append(f"Characters that are damaged or NUL, shown as \ufffd: {damaged:,}.")
    if unbreaking:
        notes.append(f"No-break spaces, given as plain spaces: {unbreaking:,}.")
    if coloured:
        notes.append("Its terminal colour codes are left out.")


def encoding(content: bytes, notes: list[str]) -> str:
    """Python's name for it. Refuses what is not text."""
    found: str = json.detect_encoding(content[:3].replace(b"\0", b" "))  # by its byte-order mark
    # With no mark it must start with plain letters, since NULs alone would make UTF-16 of a film.
    if content.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)) or _WIDE.match(content):
        found = json.detect_encoding(content)
    if found == "utf-8" and not _is_utf8(content):
        if 50 * len(_CONTROL.findall(content, 0, _START)) > min(len(content), _START):
            raise BadInput(_BINARY)
        name = _guess(content)
        found = _WINDOWS.get(name, name)
        notes.append(
            f"It is not UTF-8, and is read as {name}, which is a guess. "
            "If its letters look wrong, save it as UTF-8."
        )
    start = content[:_START].decode(found, "replace")
    if 5 * len(re.findall("[\0-\x08\ufffd]", start)) > len(start):
        raise BadInput(_BINARY)
    return found


def _is_utf8(content: bytes) -> bool:
    """It may be damaged, since other encodings seldom form a UTF-8 character by chance."""
    if content.isascii():
        return True
    decoder, whole, damaged = codecs.getincrementaldecoder("utf-8")("replace"), 0, 0
    for at in range(0, len(content), _BLOCK):
        text = decoder.decode(content[at : at + _BLOCK], at + _BLOCK >= len(content))
        whole += len(text) - len(text.encode("ascii", "ignore"))
        damaged += text.count("\ufffd")
    damaged -= content.count("\ufffd".encode())
    return 2 * damaged <= whole


def _guess(content: bytes) -> str:
    from chardetng_py import EncodingDetector

    first = _NOT_ASCII.search(content)
    start = max(0, first.start() - 100) if first else 0
    sample = content[start : start + _SAMPLE]
    western = _POUND.search(sample) or sample.translate(None, _SIGNS).isascii()
    detector = EncodingDetector()
    detector.feed(sample, last=start + _SAMPLE >= len(content))
    return str(detector.guess(tld=b"uk" if western else None, allow_utf8=False))
