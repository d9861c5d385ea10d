"""The one way from bytes to text: by their declared label, or else by chardetng's guess."""

from __future__ import annotations

import codecs
import json
import re
from collections.abc import Iterator
from contextlib import suppress

import webencodings

from rings.errors import BadInput

_CHUNK, _START, _SAMPLE = 65_536, 8192, 300_000
_BINARY = "It has no readable text. If it is text, save it as UTF-8."
_CONTROL = re.compile(rb"[\x01-\x08\x0e-\x19\x1c]")
_MARKS = codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE
# The web knows neither UTF-32 nor UTF-16 without a byte-order mark. Without one, the text must
# start with plain letters, since NULs alone would make UTF-16 of a film.
_WIDE = re.compile(
    rb"\xff\xfe\0\0|\0\0\xfe\xff|(?:[\t\n\r -~]\0){4}|(?:\0[\t\n\r -~]){4}|(?:[ -~]\0\0\0){4}"
)
_NOT_ASCII = re.compile(rb"[\x80-\xff]")
# The library weighs letters, and takes £ for the Polish Ł and °C for Chinese unless it has a hint.
_POUND = re.compile(rb"(?<![A-Za-z\x80-\xff])\xa3(?![A-Za-z\x80-\xff])")
_SIGNS = "€…‘’“”•–—™\xa0§©®°±²³µ·¼½¾".encode("cp1252")
# No sound text decodes to a lone surrogate, though it may hold U+FFFD.
_DAMAGE = "\udfff"
codecs.register_error(__name__, lambda error: (_DAMAGE, getattr(error, "end", 0)))


def decode(
    content: bytes, label: str | None, notes: list[str], errors: str = "replace"
) -> Iterator[str]:
    """Decode a chunk at a time. A guess is named in `notes`, and what is no text is refused."""
    chunks = (content[at : at + _CHUNK] for at in range(0, len(content), _CHUNK))
    declared = _look_up(label or "")
    if not declared and _WIDE.match(content):
        texts = codecs.iterdecode(chunks, json.detect_encoding(content), errors)
    else:
        texts, _ = webencodings.iter_decode(chunks, declared or _guess(content, notes), errors)
    first = next(texts, "")
    start = first[:_START]
    if not declared and 5 * len(re.findall(f"[\0-\x08\ufffd{_DAMAGE}]", start)) > len(start):
        raise BadInput(_BINARY)
    yield first
    yield from texts


def read_text(content: bytes, notes: list[str]) -> str:
    """Decode a file in which every character counts, and refuse it if one is damaged."""
    text = "".join(decode(content, None, notes, errors=__name__))
    if (at := text.find(_DAMAGE)) >= 0:
        line = text.count("\n", 0, at) + 1
        raise BadInput(f"Line {line} has a damaged character. Mend it, and save the file as UTF-8.")
    return text


def is_utf8(content: bytes) -> bool:
    """Damaged UTF-8 still counts, as other encodings seldom form its characters by chance."""
    if content.isascii():
        return True
    decoder, whole, damaged = codecs.getincrementaldecoder("utf-8")("replace"), 0, 0
    for at in range(0, len(content), _CHUNK):
        text = decoder.decode(content[at : at + _CHUNK], at + _CHUNK >= len(content))
        whole += len(text) - len(text.encode("ascii", "ignore"))
        damaged += text.count("\ufffd")
    damaged -= content.count("\ufffd".encode())
    return 2 * damaged <= whole


def _look_up(label: str) -> webencodings.Encoding | None:
    with suppress(LookupError, ValueError):
        if (known := webencodings.lookup(label)) and known.name != "replacement":
            return known
        # Mail also comes in encodings that browsers have dropped, such as UTF-7.
        "a".encode(label, "replace")  # This raises for a codec that is not for text.
        return webencodings.Encoding(label, codecs.lookup(label))
    return None


def _guess(content: bytes, notes: list[str]) -> webencodings.Encoding:
    if content.startswith(_MARKS) or is_utf8(content):
        return webencodings.UTF8  # A byte-order mark overrules it.
    if 50 * len(_CONTROL.findall(content, 0, _START)) > min(len(content), _START):
        raise BadInput(_BINARY)
    from chardetng_py import EncodingDetector

    first = _NOT_ASCII.search(content)
    start = max(0, first.start() - 100) if first else 0
    sample = content[start : start + _SAMPLE]
    western = _POUND.search(sample) or sample.translate(None, _SIGNS).isascii()
    detector = EncodingDetector()
    detector.feed(sample, last=start + _SAMPLE >= len(content))
    name = detector.guess(tld=b"uk" if western else None, allow_utf8=False)
    notes.append(
        f"It is not UTF-8, and is read as {name}, which is a guess. "
        "If its letters look wrong, save it as UTF-8."
    )
    return _look_up(name) or webencodings.UTF8
