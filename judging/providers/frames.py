"""From the bytes of a streamed reply to its JSON frames.

What came decides whether it is a stream, since a server may answer with plain JSON all the same.
"""

from __future__ import annotations

from codecs import BOM_UTF8
from collections.abc import Iterator
from typing import Any

from judging.providers.loose_json import dig, parse
from judging.transport import check_size

DONE = {"type": "[DONE]"}


class Frames:
    """Reads server-sent events, and Ollama's one object a line."""

    def __init__(self) -> None:
        self.streamed = False
        self.damaged = False  # A frame could not be read, so some of the text may be missing.
        self._line = bytearray()
        self._data = bytearray()  # of an event that takes several lines
        self._rest = bytearray()

    @property
    def rest(self) -> str:
        """All that was no frame: a plain reply, or an error that Gemini sends bare."""
        return self._rest.decode("utf-8", "replace")

    def read(self, chunk: bytes) -> Iterator[Any]:
        # As bytes, because text would also be split at U+2028, which JSON strings may hold.
        for piece in chunk.splitlines(keepends=True):
            self._line += piece
            if piece.endswith(b"\n"):
                yield from self._end_line()
        check_size(len(self._line) + len(self._data) + len(self._rest), "the provider")

    def finish(self) -> Iterator[Any]:
        yield from self._end_line()
        yield from self._end_event()

    def _end_line(self) -> Iterator[Any]:
        line = bytes(self._line).removeprefix(BOM_UTF8)
        self._line.clear()
        name, colon, value = line.partition(b":")
        if not line.strip():
            yield from self._end_event()
        elif colon and name == b"data":
            yield from self._data_line(value)
        elif colon and name == b"error":  # Older builds of llama.cpp.
            self.streamed = True
            yield {"error": _json(value) or value.decode("utf-8", "replace")}
        elif colon and name in (b"", b"event", b"id", b"retry"):
            pass
        elif not self._rest and dig(frame := _json(line), "done") is not None:
            self.streamed = True
            yield frame
        else:
            self._rest += line

    def _data_line(self, value: bytes) -> Iterator[Any]:
        self.streamed = True
        if value.strip() == b"[DONE]":
            yield from self._end_event()
            yield DONE
        elif not self._data and (frame := _json(value)) is not None:
            yield frame  # At once, because some servers put no empty line between events.
        else:
            self._data += value

    def _end_event(self) -> Iterator[Any]:
        data = bytes(self._data)
        self._data.clear()
        if (frame := _json(data)) is not None:
            yield frame
        elif b"{" in data:  # Anything else is a word such as "ping".
            self.damaged = True


def _json(data: bytes) -> Any:
    return parse(data.decode("utf-8", "replace"))
