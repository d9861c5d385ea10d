"""Lines, in compressed pieces of about a megabyte."""

from __future__ import annotations

import zlib
from collections.abc import Iterable
from typing import NamedTuple

PIECE = 1_000_000


class Packed(NamedTuple):
    first: int  # the number of its first line
    data: bytes


def pack(lines: Iterable[str]) -> list[Packed]:
    pieces: list[Packed] = []
    gathered: list[str] = []
    first, size = 1, 0
    for line in lines:
        gathered.append(line)
        if (size := size + len(line) + 1) >= PIECE:
            pieces.append(_piece(first, gathered))
            first, size, gathered = first + len(gathered), 0, []
    return [*pieces, _piece(first, gathered)] if gathered else pieces


def unpack(data: bytes | memoryview) -> list[str]:
    return zlib.decompress(data).decode().split("\n")


def _piece(first: int, lines: list[str]) -> Packed:
    return Packed(first, zlib.compress("\n".join(lines).encode(), 1))
