"""An answer in the format of Responses: whole, or as a stream's events.

Its output is always two items: the reasoning, whose summary is the brief, and then the message.
"""

from __future__ import annotations

import json
from collections.abc import Iterator
from itertools import count

from tournaments.protocol.replies import Json
from verdion_site.api.chat.answers import Answer, Fault, Pending


class Response:
    def __init__(self, pending: Pending) -> None:
        self.pending, self.thoughts, self.numbers = pending, "", count()
        self.in_summary = {"item_id": f"rs_{pending.code}", "output_index": 0, "summary_index": 0}

    def whole(self, answer: Answer) -> Json:
        read = self.pending.prompt_tokens
        return self._head("completed") | {
            "output": [self._reasoning(self.thoughts + answer.reasoning), self._message(answer)],
            "usage": {
                "input_tokens": read,
                "input_tokens_details": {"cached_tokens": 0, "cache_write_tokens": 0},
                "output_tokens": answer.tokens,
                "output_tokens_details": {"reasoning_tokens": 0},
                "total_tokens": read + answer.tokens,
            },
            "verdion": answer.about,
        }

    def open(self, thought: str) -> Iterator[str]:
        yield self._event("created", response=self._head("in_progress"))
        yield from self.keep_alive()
        yield self._event("output_item.added", output_index=0, item=self._reasoning(""))
        part = {"type": "summary_text", "text": ""}
        yield self._event("reasoning_summary_part.added", **self.in_summary, part=part)
        yield from self.think(thought)

    def think(self, thought: str) -> Iterator[str]:
        self.thoughts += thought
        yield self._event("reasoning_summary_text.delta", **self.in_summary, delta=thought)

    def keep_alive(self) -> Iterator[str]:
        """Sends a real event, because a client's timer may take no notice of a comment."""
        yield self._event("in_progress", response=self._head("in_progress"))

    def close(self, end: Answer | Fault) -> Iterator[str]:
        if isinstance(end, Fault):
            # Some clients listen only for the first of these, and some only for the second.
            error = end.body["error"]
            flat = {name: error[name] for name in ("code", "message", "param")}
            yield self._event("", type="error", error=error, **flat)
            yield self._event("failed", response=self._head("failed") | {"error": error})
            return
        whole = self.whole(end)
        reasoning, message = whole["output"]
        yield from self.think(end.reasoning)
        yield self._event("reasoning_summary_text.done", **self.in_summary, text=self.thoughts)
        part = reasoning["summary"][0]
        yield self._event("reasoning_summary_part.done", **self.in_summary, part=part)
        yield self._event("output_item.done", output_index=0, item=reasoning)
        yield from self._stream_message(message)
        yield self._event("completed", response=whole)

    def _stream_message(self, message: Json) -> Iterator[str]:
        begun = message | {"status": "in_progress", "content": []}
        yield self._event("output_item.added", output_index=1, item=begun)
        (part,) = message["content"]
        kind, key = part["type"], "refusal" if "refusal" in part else "text"
        place = {"item_id": message["id"], "output_index": 1, "content_index": 0}
        yield self._event("content_part.added", **place, part=part | {key: ""})
        yield self._event(f"{kind}.delta", **place, logprobs=[], delta=part[key])
        yield self._event(f"{kind}.done", **place, logprobs=[], **{key: part[key]})
        yield self._event("content_part.done", **place, part=part)
        yield self._event("output_item.done", output_index=1, item=message)

    def _head(self, status: str) -> Json:
        return {
            "id": f"resp_{self.pending.code}",
            "object": "response",
            "created_at": self.pending.created,
            "model": self.pending.model,
            "status": status,
            "error": None,
            "incomplete_details": None,
            "output": [],
            "tools": [],
            "tool_choice": "none",
            "parallel_tool_calls": False,
        }

    def _reasoning(self, text: str) -> Json:
        summary = [{"type": "summary_text", "text": text}] if text else []
        return {"type": "reasoning", "id": f"rs_{self.pending.code}", "summary": summary}

    def _message(self, answer: Answer) -> Json:
        """Has a refusal only in place of a text, since some clients fail on a message with one."""
        part: Json = {"type": "output_text", "text": answer.content, "annotations": []}
        if answer.content is None:
            part = {"type": "refusal", "refusal": answer.refusal}
        return {
            "type": "message",
            "id": f"msg_{self.pending.code}",
            "role": "assistant",
            "status": "completed",
            "content": [part],
        }

    def _event(self, name: str, **fields: object) -> str:
        event = {"type": f"response.{name}", "sequence_number": next(self.numbers), **fields}
        return f"event: {event['type']}\ndata: {json.dumps(event)}"
