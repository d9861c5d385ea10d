"""A request in the format of Responses, read as the chat request that says the same."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Annotated, Any

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from rings.access import visitor_of
from rings.text import storable
from tournaments.access import open_run
from tournaments.models import Run
from tournaments.protocol.replies import Json
from tournaments.text.json_text import is_schema
from verdion_site.api.chat.answers import word_result
from verdion_site.api.chat.completion_request import (
    MAX_MESSAGES,
    MAX_PARTS,
    CompletionRequest,
    reading,
)
from verdion_site.api.chat.messages import MAX_EARLIER
from verdion_site.faults import CHAT_BYTES, Refused
from verdion_site.pages.shown_link import make_full_address

_CANNOT = {
    "background": "To come back for a result, start the run with POST /api/v1/runs.",
    "conversation": "Verdion keeps no conversations. Send the turns, or `previous_response_id`.",
    "prompt": "Verdion keeps no prompts of OpenAI's. Send the text as `input`.",
}


class Item(BaseModel):
    model_config = ConfigDict(extra="allow")

    type: str | None = None
    id: str | None = None
    role: str | None = None
    content: str | Annotated[list[Json], Field(max_length=MAX_PARTS)] | None = None


class Text(BaseModel):
    format: Json | None = None


def _as_items(given: Any) -> Any:
    return [{"role": "user", "content": given}] if isinstance(given, str) else given


class ResponseRequest(BaseModel):
    model_config = ConfigDict(extra="allow")

    input: Annotated[
        list[Item], BeforeValidator(_as_items), Field(min_length=1, max_length=MAX_MESSAGES)
    ]
    instructions: str | None = None
    previous_response_id: str | None = None
    text: Text | None = None


def read_response_request(request: HttpRequest) -> CompletionRequest:
    with reading():
        asked = ResponseRequest.model_validate(storable(json.loads(request.read(CHAT_BYTES))))
    given = dict(asked.model_extra or {})
    for name, why in _CANNOT.items():
        if given.pop(name, None):
            raise Refused(why, name, "unsupported_parameter")
    if form := asked.text and asked.text.format:
        given["response_format"] = {"type": form.get("type"), "json_schema": form}
    given["messages"] = [*_list_messages(request, asked)]
    with reading():
        return CompletionRequest.model_validate(given)


def _list_messages(request: HttpRequest, asked: ResponseRequest) -> Iterator[Json]:
    if asked.instructions:
        yield {"role": "system", "content": asked.instructions}
    if earlier := asked.previous_response_id:
        run = _find_run(request, earlier, "previous_response_id")
        for turn in run.task.context.get("conversation", []):
            yield {"role": turn["role"], "content": turn["text"]}
        files = [{"type": "file", "file": {"file_id": each["id"]}} for each in run.task.files]
        yield {"role": "user", "content": [{"type": "text", "text": run.task.text}, *files]}
        yield _recall_reply(request, run)
    recalled = 0
    for number, item in enumerate(asked.input):
        kind = item.type or ("message" if item.role else "item_reference")
        if kind == "message":
            parts = item.content
            yield {
                "role": item.role,
                "content": [*map(_as_part, parts)] if isinstance(parts, list) else parts,
            }
        elif kind == "item_reference" and not (item.id or "").startswith("rs_"):
            reply = _recall_reply(request, _find_run(request, item.id or "", f"input.{number}"))
            if (recalled := recalled + len(reply["content"])) > MAX_EARLIER:
                why = f"The earlier turns may have up to {MAX_EARLIER:,} characters."
                raise Refused(why, "input", "context_length_exceeded")
            yield reply
        elif kind.endswith("_output"):
            output = (item.model_extra or {}).get("output", "")
            yield {"role": "tool", "content": json.dumps(output, ensure_ascii=False)}
        elif kind.endswith("_call"):
            yield {"role": "assistant", "tool_calls": [item.model_dump(exclude_none=True)]}
        elif kind not in ("reasoning", "item_reference", "additional_tools"):
            why = f"A Ring cannot read an item of the type “{kind[:40]}”. Send messages."
            raise Refused(why, f"input.{number}", "unsupported_value")


def _as_part(part: Json) -> Json:
    match part.get("type"):
        case "input_text" | "output_text":
            return part | {"type": "text"}
        case "input_image" if part.get("image_url"):
            return part | {"type": "image_url"}
        case "input_image" | "input_file":
            data = part.get("file_data") or part.get("file_url")
            return {"type": "file", "file": part | {"file_data": data}}
    return part


def _find_run(request: HttpRequest, name: str, param: str) -> Run:
    """Finds the run behind the id of a response, or of its message."""
    try:
        run = open_run(visitor_of(request), name.partition("_")[2], "reads_all").run
    except (Http404, PermissionDenied):
        run = None
    if not (run and run.result):
        why = f"No finished run of this team gave “{name[:100]}”. Send the earlier turns as text."
        raise Refused(why, param, "previous_response_not_found")
    return run


def _recall_reply(request: HttpRequest, run: Run) -> Json:
    url = make_full_address(request, run.get_absolute_url())
    answer = word_result(run, url, is_schema(run.task.check_source), [])
    return {"role": "assistant", "content": answer.content or answer.refusal}
