"""An answer in the format of Chat Completions: whole, or as a stream's events."""

from __future__ import annotations

import json
from collections.abc import Iterator

from tournaments.protocol.replies import Json
from verdion_site.api.chat.answers import Answer, Fault, Pending


class Completion:
    def __init__(self, pending: Pending) -> None:
        self.pending = pending

    def whole(self, answer: Answer) -> Json:
        message = {"role": "assistant", **_parts(answer)}
        return self._head("chat.completion") | {
            "choices": [_choice("stop", message=message)],
            "usage": self._usage(answer),
            "verdion": answer.about,
        }

    def open(self, thought: str) -> Iterator[str]:
        yield self._delta(role="assistant", reasoning_content=thought)

    def think(self, thought: str) -> Iterator[str]:
        yield self._delta(reasoning_content=thought)

    def keep_alive(self) -> Iterator[str]:
        yield ": The Ring is at work."

    def close(self, end: Answer | Fault) -> Iterator[str]:
        if isinstance(end, Fault):
            yield f"data: {json.dumps(end.body)}"
        else:
            yield from (self._delta(**{name: part}) for name, part in _parts(end).items() if part)
            yield self._chunk(choices=[_choice("stop", delta={})], verdion=end.about)
            if self.pending.include_usage:
                yield self._chunk(choices=[], usage=self._usage(end))
        yield "data: [DONE]"

    def _head(self, kind: str) -> Json:
        pending = self.pending
        name = f"chatcmpl-{pending.code}"
        return {"id": name, "object": kind, "created": pending.created, "model": pending.model}

    def _chunk(self, **fields: object) -> str:
        return f"data: {json.dumps(self._head('chat.completion.chunk') | fields)}"

    def _delta(self, **delta: str) -> str:
        return self._chunk(choices=[_choice(None, delta=delta)])

    def _usage(self, answer: Answer) -> Json:
        return {
            "prompt_tokens": self.pending.prompt_tokens,
            "completion_tokens": answer.tokens,
            "total_tokens": self.pending.prompt_tokens + answer.tokens,
            "prompt_tokens_details": {"cached_tokens": 0},
        }


def _parts(answer: Answer) -> dict[str, str | None]:
    return {
        "reasoning_content": answer.reasoning,
        "content": answer.content,
        "refusal": answer.refusal,
    }


def _choice(finish_reason: str | None, **said: object) -> Json:
    return {"index": 0, **said, "logprobs": None, "finish_reason": finish_reason}
