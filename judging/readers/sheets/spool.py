"""Rows, kept compressed, to be read again in batches."""

from __future__ import annotations

import marshal
import zlib
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from judging.readers.sheets.cells import Row

_BATCH = 500


class Spool:
    def __init__(self, rows: Iterable[Row] = ()) -> None:
        self._packed: list[bytes] = []
        self.latest: list[Row] = []  # at least a batch, once there are so many
        self.extend(rows)

    def extend(self, rows: Iterable[Row]) -> None:
        rows = iter(rows)
        while batch := list(islice(rows, _BATCH)):
            self.latest += batch
            if len(self.latest) >= 2 * _BATCH:
                self._packed.append(zlib.compress(marshal.dumps(self.latest[:-_BATCH], 2), 1))
                del self.latest[:-_BATCH]

    def batches(self) -> Iterator[list[Row]]:
        for packed in self._packed:
            yield marshal.loads(zlib.decompress(packed))
        yield self.latest

    def __iter__(self) -> Iterator[Row]:
        return chain.from_iterable(self.batches())
