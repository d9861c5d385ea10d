"""Put a streamed reply together, so that it is read just as a plain one is."""

from __future__ import annotations

import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

from judging.providers.calls import Exchange
from judging.providers.errors import error_member
from judging.providers.frames import Frames
from judging.providers.loose_json import parse
from judging.providers.token_guesses import size_of
from judging.transport import check_size

_TELL_SECONDS = 0.2
# After the last frame, for the response to end so that its connection can be used again.
_CLOSING_SECONDS = 1.0


class Assembly(ABC):
    """One reply in one wire format."""

    # The member that says why the reply ended. Until it has come, any count is only a running one.
    ending: str

    def __init__(self) -> None:
        self.texts: list[str] = []
        self.thoughts: list[str] = []
        self.members: dict[str, Any] = {}
        self.size = 0
        self.writing = False  # The answer has begun, so any hidden reasoning is over.
        self.ended = False  # The format's last frame has come.

    @abstractmethod
    def add(self, frame: Any) -> None: ...

    @abstractmethod
    def whole(self) -> dict[str, Any]:
        """What has come so far, in the shape of a plain reply."""

    @abstractmethod
    def count(self, reply: Any, exchange: Exchange) -> None:
        """Add the reply's usage, since a call that is sent again is billed again."""

    def write(self, text: str = "", thought: str = "") -> None:
        if text:
            self.texts.append(text)
        if thought:
            self.thoughts.append(thought)
        self.writing = self.writing or bool(text.strip())
        self.size += size_of(text) + size_of(thought)
        check_size(self.size, "the provider")

    def keep(self, **members: Any) -> None:
        """A later frame overwrites an earlier one, but not with nothing."""
        self.members |= {name: value for name, value in members.items() if value}


class Stream:
    def __init__(
        self, assembly: Assembly, idle_seconds: float, tell: Callable[[str], None] | None
    ) -> None:
        self.assembly, self.frames = assembly, Frames()
        self.error: Any = None
        self._idle_seconds, self._tell = idle_seconds, tell
        self._tell_at = 0.0

    @property
    def over(self) -> bool:
        return bool(self.assembly.ended or self.error)

    def hear(self, chunk: bytes) -> float | None:
        """The seconds that the server has for its next words, if this chunk renews them.

        Before the answer begins, silence is no fault: a model may be reading or thinking. After
        that, keep-alives do not count, because a stream that has stalled goes on sending them.
        """
        if self.over:
            return None
        before = self.assembly.size
        for frame in self.frames.read(chunk):
            self._add(frame)
        if self.over:
            return _CLOSING_SECONDS
        if self._tell and self.frames.streamed and time.monotonic() >= self._tell_at:
            self._tell("".join(self.assembly.texts))
            if self.assembly.size:  # The first words are told at once.
                self._tell_at = time.monotonic() + _TELL_SECONDS
        if self.assembly.writing and self.assembly.size > before:
            return self._idle_seconds
        return None

    def finish(self) -> dict[str, Any] | None:
        """The reply as far as it came, or None if it was no stream."""
        for frame in self.frames.finish():
            self._add(frame)
        if not self.frames.streamed:
            return None
        if not self.over and self.frames.rest:
            self.error = error_member(parse(self.frames.rest))
            self.frames.damaged = True
        return self.assembly.whole() | ({"error": self.error} if self.error else {})

    def _add(self, frame: Any) -> None:
        if not self.over:
            self.assembly.add(frame)
            self.error = error_member(frame)
