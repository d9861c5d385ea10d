"""Ollama's own format, the only one of those it speaks that can set the context window."""

from __future__ import annotations

import re
from typing import Any

from judging.failures import Failure
from judging.providers.calls import Exchange, Message, Prompt
from judging.providers.errors import CapReached, out_of_context, unfinished
from judging.providers.line import Line
from judging.providers.loose_json import count, dig, string, total
from judging.providers.streams import Assembly
from judging.providers.terms import Terms
from rings.config.endpoints import Endpoint

_OVERFLOW = re.compile(r"exceed.{0,40}context|longer than the context", re.I)
_NOT_PULLED = re.compile(r"answered 404: model .* not found")


def complete(line: Line, prompt: Prompt, terms: Terms) -> str:
    url, body = f"{base(line.endpoint)}/chat", _body(prompt, terms)
    try:
        reply = line.post(url, line.endpoint.bearer(), body, prompt, _Lines())
    except Failure as failure:
        if _OVERFLOW.search(str(failure)) and "context deadline" not in str(failure):
            raise _no_room(prompt) from None
        if _NOT_PULLED.search(str(failure)):
            message = f"Ollama does not have the model. Run: ollama pull {prompt.model}"
            raise Failure(message, permanent=True) from None
        raise
    if "done" not in reply:
        raise line.strange("is not a chat reply")
    if reply["done"] is not True:
        raise unfinished("Ollama broke off, as it does when a model keeps repeating itself")
    match reason := string(reply, "done_reason"):
        case "stop":
            return string(reply, "message", "content")
        case "length" if _filled_window(reply, prompt, terms):
            raise _no_room(prompt)
        case "length":
            raise CapReached
    raise unfinished(reason)


def base(endpoint: Endpoint) -> str:
    return re.sub(r"(?<!/)/api$", "", endpoint.root) + "/api"


def _body(prompt: Prompt, terms: Terms) -> dict[str, Any]:
    body: dict[str, Any] = {
        "model": prompt.model,
        "messages": [_message(each) for each in prompt.conversation],
        "stream": terms.stream,
        # The window is never fitted to the prompt, because each change reloads the model.
        "options": {"num_ctx": prompt.context_tokens, "num_predict": terms.cap},
        # Left alone, Ollama drops the start of a long prompt and still answers 200.
        "truncate": False,
        "shift": False,
    }
    if terms.schema is not None:
        body["format"] = terms.schema
    if terms.effort:
        body["think"] = False if terms.effort == "none" else terms.effort
    return body


def _message(message: Message) -> dict[str, Any]:
    sent: dict[str, Any] = {"role": message.role, "content": message.text}
    if message.pictures:
        sent["images"] = [picture.base64 for picture in message.pictures]
    return sent


def _counts(reply: Any) -> tuple[int, int]:
    """A finished reply leaves out the counts that are zero."""
    return count(reply, "prompt_eval_count") or 0, count(reply, "eval_count") or 0


def _filled_window(reply: Any, prompt: Prompt, terms: Terms) -> bool:
    """Ollama says "length" both at the output cap and at about the end of the window."""
    read, written = _counts(reply)
    return written < terms.cap and read + written >= 0.95 * prompt.context_tokens


def _no_room(prompt: Prompt) -> Failure:
    advice = f"Raise the neuron's context_tokens, now {prompt.context_tokens}"
    return out_of_context(f"{advice}, or if the model thinks, give it the effort “none”.")


class _Lines(Assembly):
    ending = "done_reason"

    def add(self, frame: Any) -> None:
        self.write(string(frame, "message", "content"), string(frame, "message", "thinking"))
        self.ended = dig(frame, "done") is True
        if isinstance(frame, dict):
            self.members = frame

    def whole(self) -> dict[str, Any]:
        message = {"content": "".join(self.texts), "thinking": "".join(self.thoughts)}
        return self.members | {"message": message}

    def count(self, reply: Any, exchange: Exchange) -> None:
        if string(reply, "done_reason"):
            read, written = _counts(reply)
            exchange.input_tokens = total(exchange.input_tokens, read)
            exchange.output_tokens = total(exchange.output_tokens, written)
            exchange.cache_read_tokens += count(reply, "prompt_eval_cached_count") or 0
