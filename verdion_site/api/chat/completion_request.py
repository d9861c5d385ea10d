"""What a client sends, and which of it a Ring can honour."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StrictInt, ValidationError

from judging.checks import schemas
from rings.errors import BadInput
from rings.text import storable
from tournaments.intake.new_runs import MAX_SEED
from verdion_site.api.shapes import Budget, Check, Question
from verdion_site.faults import Refused

MAX_MESSAGES = MAX_PARTS = 1000
_NO_TOOLS = (
    "A Ring cannot call a client's tools, since it gives one answer after its vote. "
    "Require none, and name none."
)
_NO_ODDS = "A Ring's answer is chosen by a vote, so its tokens have no probabilities."
# Each with the values that ask for nothing, and the reason for refusing any other.
_CANNOT: dict[str, tuple[list[Any], str]] = {
    "tool_choice": (["auto", "none"], _NO_TOOLS),
    "function_call": (["auto", "none"], _NO_TOOLS),
    "n": ([1], "A Ring gives one answer. For independent ones, send the request again."),
    "logprobs": ([False], _NO_ODDS),
    "top_logprobs": ([0], _NO_ODDS),
    "logit_bias": ([{}], _NO_ODDS),
    "modalities": ([["text"]], "A Ring answers in text."),
    "audio": ([], "A Ring answers in text."),
    "web_search_options": ([], "A request cannot turn on a search of the web."),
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


class JsonSchema(BaseModel):
    description: str | None = None
    wanted: dict[str, Any] = Field(default={}, alias="schema")


class ResponseFormat(BaseModel):
    type: Literal["text", "json_object", "json_schema"]
    json_schema: JsonSchema | None = None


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
    response_format: ResponseFormat | None = None
    verdion: dict[str, Any] = {}

    @classmethod
    def read(cls, body: bytes) -> CompletionRequest:
        with reading():
            return cls.model_validate(storable(json.loads(body)))

    @property
    def offers_tools(self) -> bool:
        return any((self.model_extra or {}).get(name) for name in ("tools", "functions"))

    @property
    def ignored(self) -> list[str]:
        """Names the settings that have no effect, such as `temperature` and `tools`."""
        extra = self.model_extra or {}
        given = [name for name in extra if extra[name] not in (None, [])]
        given += ["stop"] if self.stop and self.json_check else []
        return [name for name in given if name not in _CANNOT][:50]

    @property
    def json_check(self) -> str:
        """Gives the schema that the answer has to fit, as a task's check. For text it is empty."""
        if not (form := self.response_format) or form.type == "text":
            return ""
        if form.type == "json_object" or not (given := form.json_schema):
            return json.dumps({"type": "object"})
        about = {"description": given.description} if given.description else {}
        return json.dumps(about | given.wanted, ensure_ascii=False)

    def question(self, ring: str, depth: str, text: str) -> Question:
        if misplaced := sorted(_ELSEWHERE & self.verdion.keys()):
            raise Refused(
                f"`{misplaced[0]}` cannot be set under `verdion`. POST /api/v1/runs takes it.",
                f"verdion.{misplaced[0]}",
                "unsupported_parameter",
            )
        seed = self.seed and self.seed % (MAX_SEED + 1)
        given = {"ring": ring, "task": text, "seed": seed, "depth": depth}
        if self.json_check:
            if self.verdion.get("check"):
                why = "With JSON output the schema is the check, so there can be no other."
                raise Refused(why, "verdion.check", "unsupported_parameter")
            given |= {"check": self.json_check, "answer_form": "open"}
        try:
            return Question.model_validate(given | self.verdion)
        except ValidationError as error:
            raise _invalid(error, "verdion") from None

    def gist(self) -> str:
        """All that decides the run. A retry may change how it is sent, or raise its budget."""
        given = {name: v for name, v in self.verdion.items() if name not in Budget.model_fields}
        asked = self.model_dump(include={"model", "messages", "seed"}, exclude_defaults=True)
        asked |= {"check": self.json_check} if self.json_check else {}
        return json.dumps([asked, given], sort_keys=True)

    def refuse_what_cannot_be_done(self) -> None:
        given = dict(self.model_extra or {})
        match given.get("tool_choice"):
            case {"mode": "auto"} | {"allowed_tools": {"mode": "auto"}}:
                del given["tool_choice"]
        for name, (harmless, why) in _CANNOT.items():
            if given.get(name) not in (None, *harmless):
                raise Refused(why, name, "unsupported_parameter")
        if self.json_check:
            try:
                schemas.vet(self.json_check)
            except BadInput as error:
                raise Refused(str(error), "response_format", "invalid_value") from None


@contextmanager
def reading() -> Iterator[None]:
    """Turns whatever is wrong with a request's body into a refusal."""
    try:
        yield
    except BadInput:
        raise
    except ValidationError as error:
        raise _invalid(error) from None
    except (ValueError, RecursionError) as error:
        raise Refused(f"The body is not readable JSON: {error}", None, "invalid_json") from None


def _invalid(error: ValidationError, *within: str) -> Refused:
    first = error.errors(include_input=False)[0]
    param = ".".join(map(str, (*within, *first["loc"])))[:200]
    return Refused(f"{param or 'The body'}: {first['msg']}.", param or None, "invalid_value")
