"""Ollama's own format, the only one of its three that can set the context window."""

from __future__ import annotations

import re
from typing import Any

from judging.failures import Failure
from judging.providers.calls import Endpoint, Prompt
from judging.providers.errors import cut_off, out_of_context, unfinished
from judging.providers.line import Line
from judging.providers.loose_json import count, items, parse, string, total

_OVERFLOW = re.compile(r"exceed.{0,40}context|longer than the context", re.I)


def complete(line: Line, prompt: Prompt) -> str:
    body: dict[str, Any] = {
        "model": prompt.model,
        "messages": prompt.messages(),
        "stream": False,
        # The window is never fitted to the prompt, because each change reloads the model.
        "options": {"num_ctx": prompt.context_tokens, "num_predict": prompt.max_tokens},
        # Left alone, Ollama drops the start of a long prompt and still answers 200.
        "truncate": False,
        "shift": False,
    }
    if prompt.schema is not None:
        body["format"] = prompt.schema
    response = line.post(f"{_base(line.endpoint)}/chat", line.endpoint.bearer(), body)
    data = parse(response.text)
    read, written = count(data, "prompt_eval_count") or 0, count(data, "eval_count") or 0
    if string(data, "done_reason"):  # A finished reply leaves out the counts that are zero.
        line.exchange.input_tokens = total(line.exchange.input_tokens, read)
        line.exchange.output_tokens = total(line.exchange.output_tokens, written)
        line.exchange.cache_read_tokens += count(data, "prompt_eval_cached_count") or 0
    error = string(data, "error")
    if _OVERFLOW.search(error):
        raise _no_room(prompt)
    if response.status == 404 and "not found" in error:
        message = f"Ollama does not have the model. Run: ollama pull {prompt.model}"
        raise Failure(message, permanent=True)
    reply = line.checked(response)
    if "done" not in reply:
        raise line.strange("is not a chat reply")
    if reply["done"] is not True:
        raise unfinished("Ollama gave up, as it does when a model keeps repeating itself")
    match reason := string(reply, "done_reason"):
        case "stop":
            return string(reply, "message", "content")
        case "length" if _filled_window(read, written, prompt):
            raise _no_room(prompt)
        case "length":
            raise cut_off(prompt.max_tokens)
    raise unfinished(reason)


def list_models(line: Line) -> list[str]:
    page = line.get(f"{_base(line.endpoint)}/tags", line.endpoint.bearer())
    return [
        string(model, "name")
        for model in line.listed(page, "models")
        if "completion" in (items(model, "capabilities") or ["completion"])
    ]


def _base(endpoint: Endpoint) -> str:
    return re.sub(r"(?<!/)/api$", "", endpoint.root) + "/api"


def _filled_window(read: int, written: int, prompt: Prompt) -> bool:
    """Ollama says "length" both at the output cap and at about the end of the window."""
    return written < prompt.max_tokens and read + written >= 0.95 * prompt.context_tokens


def _no_room(prompt: Prompt) -> Failure:
    return out_of_context(f"Raise the neuron's context_tokens, now {prompt.context_tokens}.")
