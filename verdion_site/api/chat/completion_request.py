"""What a client sends, and which of it a Ring can honour."""

from __future__ import annotations

import json
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StrictInt, ValidationError

from rings.text import storable
from tournaments.intake.new_runs import MAX_SEED
from verdion_site.api.shapes import Budget, Check, Question
from verdion_site.faults import Refused

MAX_MESSAGES = MAX_PARTS = 1000
_NO_TOOLS = "A Ring cannot call a client's tools, since it gives one answer after its vote."
_NO_ODDS = "A Ring's answer is chosen by a vote, so its tokens have no probabilities."
# Each with the values that ask for nothing, and the reason for refusing any other.
_CANNOT: dict[str, tuple[list[Any], str]] = {
    "tools": ([[]], f'{_NO_TOOLS} Turn tools off, or send `tool_choice: "none"`.'),
    "functions": ([[]], _NO_TOOLS),
    "n": ([1], "A Ring gives one answer. For independent ones, send the request again."),
    "logprobs": ([False], _NO_ODDS),
    "top_logprobs": ([0], _NO_ODDS),
    "logit_bias": ([{}], _NO_ODDS),
    "modalities": ([["text"]], "A Ring answers in text."),
    "audio": ([], "A Ring answers in text."),
    "web_search_options": ([], "A request cannot turn on a search of the web."),
    "response_format": (
        [{"type": "text"}],
        "A Ring cannot promise JSON, since it may end in a disagreement. Ask for the format in "
        "the message, or set `verdion.answer_form` to text or number.",
    ),
}
# The rest of a question comes from the messages, or makes it a test, which has no one answer.
_ELSEWHERE = {"ring", "task", "seed", *Check.model_fields} - {*Budget.model_fields}


def _as_parts(content: Any) -> Any:
    return [{"type": "text", "text": content}] if isinstance(content, str) else content or []


class Picture(BaseModel):
    url: str


class File(BaseModel):
    filename: str | None = None
    file_data: str | None = None
    file_id: str | None = None


class Part(BaseModel):
    type: str
    text: str = ""
    refusal: str = ""
    image_url: Annotated[
        Picture | None, BeforeValidator(lambda url: {"url": url} if isinstance(url, str) else url)
    ] = None
    file: File | None = None


class Message(BaseModel):
    role: str
    content: Annotated[list[Part], BeforeValidator(_as_parts), Field(max_length=MAX_PARTS)] = []
    refusal: str | None = None
    tool_calls: list[Any] | None = None


class StreamOptions(BaseModel):
    include_usage: bool | None = None


class CompletionRequest(BaseModel):
    model_config = ConfigDict(extra="allow")

    model: str
    messages: list[Message] = Field(min_length=1, max_length=MAX_MESSAGES)
    stream: bool | None = None
    stream_options: StreamOptions | None = None
    seed: StrictInt | None = None
    stop: Annotated[
        list[str],
        BeforeValidator(lambda stop: [stop] if isinstance(stop, str) else stop or []),
        Field(max_length=16),
    ] = []
    verdion: dict[str, Any] = {}

    @classmethod
    def read(cls, body: bytes) -> CompletionRequest:
        try:
            asked = cls.model_validate(storable(json.loads(body)))
        except ValidationError as error:
            raise _invalid(error) from None
        except (ValueError, RecursionError) as error:
            raise Refused(f"The body is not readable JSON: {error}", None, "invalid_json") from None
        asked._refuse_what_cannot_be_done()
        return asked

    @property
    def ignored(self) -> list[str]:
        """Such as `temperature`: each neuron has its own."""
        extra = self.model_extra or {}
        return [name for name in extra if extra[name] is not None and name not in _CANNOT][:50]

    def question(self, ring: str, depth: str, text: str) -> Question:
        if misplaced := sorted(_ELSEWHERE & self.verdion.keys()):
            raise Refused(
                f"`{misplaced[0]}` cannot be set under `verdion`. POST /api/v1/runs takes it.",
                f"verdion.{misplaced[0]}",
                "unsupported_parameter",
            )
        seed = self.seed and self.seed % (MAX_SEED + 1)
        given = {"ring": ring, "task": text, "seed": seed, "depth": depth}
        try:
            return Question.model_validate(given | self.verdion)
        except ValidationError as error:
            raise _invalid(error, "verdion") from None

    def gist(self) -> str:
        """All that decides the run. A retry may change how it is sent, or raise its budget."""
        given = {name: v for name, v in self.verdion.items() if name not in Budget.model_fields}
        asked = self.model_dump(include={"model", "messages", "seed"}, exclude_defaults=True)
        return json.dumps([asked, given], sort_keys=True)

    def _refuse_what_cannot_be_done(self) -> None:
        given = dict(self.model_extra or {})
        for tools, choice in ("tools", "tool_choice"), ("functions", "function_call"):
            if given.get(choice) == "none":
                given[tools] = None
        for name, (harmless, why) in _CANNOT.items():
            if given.get(name) not in (None, *harmless):
                raise Refused(why, name, "unsupported_parameter")
        for number, message in enumerate(self.messages):
            if message.role in ("tool", "function") or message.tool_calls:
                why = f"{_NO_TOOLS} Start a conversation that has no tool calls in it."
                raise Refused(why, f"messages.{number}", "unsupported_value")


def _invalid(error: ValidationError, *within: str) -> Refused:
    first = error.errors(include_input=False)[0]
    param = ".".join(map(str, (*within, *first["loc"])))[:200]
    return Refused(f"{param or 'The body'}: {first['msg']}.", param or None, "invalid_value")
