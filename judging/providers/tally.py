"""Count one request's tokens: by the provider's word, or else by a guess from the text."""

from __future__ import annotations

from typing import Any

from judging.providers.calls import Exchange, Prompt
from judging.providers.errors import error_member
from judging.providers.streams import Stream
from judging.providers.token_guesses import guess_input, guess_tokens, size_of, size_written


class Tally:
    """While the request lasts, the exchange holds a guess at it, which a crash can be billed by."""

    def __init__(self, exchange: Exchange, prompt: Prompt, stream: Stream) -> None:
        self._exchange, self._stream, self._prompt_tokens = exchange, stream, guess_input(prompt)
        self._earlier = exchange.guessed_input_tokens, exchange.guessed_output_tokens
        self._accepted = False  # The provider has begun a reply that is no error status.
        self._guess(self._prompt_tokens, 0)

    def hear(self, chunk: bytes) -> float | None:
        self._accepted = True
        seconds = self._stream.hear(chunk)
        self._guess(self._prompt_tokens, guess_tokens(self._stream.assembly.size))
        return seconds

    def close(self, reply: Any, cut_off: bool = False) -> None:
        """Counts the reply. `cut_off` means that the provider may have gone on working at it."""
        exchange, assembly, frames = self._exchange, self._stream.assembly, self._stream.frames
        own = Exchange()
        assembly.count(reply, own)
        assembly.count(reply, exchange)
        if frames.streamed:
            size, whole = assembly.size, assembly.ending in assembly.members
        elif reply is None:
            size, whole = size_of(frames.rest) if frames.rest.startswith("{") else 0, False
        else:
            size, whole = size_written(reply), True
        answered = isinstance(reply, dict) and not error_member(reply)
        billed = cut_off or (self._accepted and (size or answered))
        # Some gateways put zeros where they have no count.
        counted = whole and own.input_tokens and own.output_tokens is not None
        if counted or not billed:
            return self._guess(0, 0)
        # At least one token is guessed, so that a running count never passes for an exact one.
        written = max(1, guess_tokens(size) - (own.output_tokens or 0))
        return self._guess(0 if own.input_tokens else self._prompt_tokens, written)

    def _guess(self, read: int, written: int) -> None:
        self._exchange.guessed_input_tokens = self._earlier[0] + read
        self._exchange.guessed_output_tokens = self._earlier[1] + written
