"""What a request asks of a server, and what it gives up when the server refuses.

Servers differ by model, plan and version, so no table could say beforehand what each one takes.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from typing import Any

from judging.failures import CutOff, Failure, TooLong
from judging.providers.calls import Prompt
from judging.providers.endpoints import Endpoint
from judging.providers.errors import PicturesRefused, Rejected

# Tokens that are added to the cap, and that are the budget where a model takes one.
THINKING_ROOM = {"low": 4096, "medium": 12288, "high": 24576}
_SMALLEST_CAP = 256
_MOST_LOWERINGS = 4


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.I)


_RESPONSES_MODELS = _words(r"^(gpt-|o\d).*-pro\b|codex")
_NEEDS_RESPONSES = _words(
    r"only supported in v1/responses|use the responses api|chatCompletion operation does not work"
    r"|requested operation is unsupported"
)
_NEEDS_NEW_CAP = _words(r"(unsupported|not supported).*max_completion_tokens")
_NAMES_CAP = _words(r"max_?(completion_?|output_?|new_)?tokens|maximum tokens|context length")
_TOO_HIGH = _words(r"too (large|high|big)|at most|less than|<=|maximum|range|exceed|limit")
# A limit, and what was asked of it by the prompt and the cap together.
_LIMIT_AND_TOTAL = _words(
    r"per min.*?Limit (\d+), Requested (\d+)"
    r"|context length is (\d+) tokens.{1,20}requested (?:about )?(\d+) tokens"
)
_WINDOW_AND_PROMPT = _words(
    r"context length is (\d+) tokens and your request has (\d+)|<= (\d+)\. Given: (\d+)"
)
_PROMPT_AND_WINDOW = _words(r"(\d+) \+ \d+ > (\d+)")
_TOO_LONG = _words(
    r"context.(length|window|size|limit)|available context|maximum (model|prompt) length"
    r"|(prompt|input|request|messages?)\b.{0,40}too (long|large)|too many (\w+ )?tokens"
    r"|input token count|reduce the length|token limit|`inputs` tokens"
)
_NAMES_PICTURES = _words(
    r"(?<![a-z-])(images?|vision|multi-?modal|mmproj|inline_?data)(?![a-z-])"
    r"|content.{0,20} must be a string"
)
_NAMES_MARKS = _words(r"cache_?control|prompt_cache|prompt caching|(content|system).{0,40}string")
_NAMES_STREAM = _words(r"\bstream(ing)?\b")
_NAMES_EFFORT = _words(r"effort|thinking|\bthink\b|budget_tokens|\breasoning['\".]")
_NO_UPSTREAM = _words(r"handle the requested parameters")  # OpenRouter does not say which.
_NAMES_SCHEMA = _words(
    r"schema|response_?format|response_?mime_?type|output_config|\bformat\b"
    r"|structured.output|json.mode|grammar|guided.(json|decoding)"
)


@dataclass(frozen=True)
class Terms:
    api: str
    cap: int
    schema: dict[str, Any] | None
    effort: str
    stream: bool
    marks: bool = True
    stream_options: bool = True
    new_cap_name: bool = False
    lowerings: int = 0

    @property
    def thinking_budget(self) -> int:
        """Some of the cap must be left for the answer, and Anthropic takes no less than 1,024."""
        return max(1024, min(THINKING_ROOM[self.effort], self.cap * 7 // 8))

    def cut_off(self) -> CutOff:
        advice = "Raise the neuron's max_tokens."
        if self.lowerings:
            advice = "The provider allows no more, so the reply or the effort must be smaller."
        return CutOff(
            f"The reply was cut off at the limit of {self.cap} output tokens, which reasoning "
            f"also spends. {advice}"
        )


def first_terms(endpoint: Endpoint, prompt: Prompt) -> Terms:
    if prompt.effort and prompt.effort not in THINKING_ROOM:
        known = ", ".join(THINKING_ROOM)
        raise Failure(f"Unknown effort {prompt.effort!r}. Choose from {known}.", permanent=True)
    api, schema = endpoint.api, prompt.schema
    if (api, endpoint.vendor) == ("openai", "openai") and _RESPONSES_MODELS.search(prompt.model):
        api = "responses"
    if (api, endpoint.vendor) == ("gemini", "vertex") and prompt.model.startswith("claude"):
        api = "anthropic"
    if schema and api != "ollama":
        schema = _unbounded(schema)
    cap = prompt.max_tokens + THINKING_ROOM.get(prompt.effort, 0)
    return Terms(api, cap, schema, prompt.effort, endpoint.stream)


def next_terms(terms: Terms, prompt: Prompt, refusal: Rejected) -> Terms:
    """Raises if nothing is left to give up. No step is taken twice, but for lowering the cap."""
    words = refusal.words
    if terms.api == "openai" and _NEEDS_RESPONSES.search(words):
        return replace(terms, api="responses")
    if terms.api == "openai" and not terms.new_cap_name and _NEEDS_NEW_CAP.search(words):
        return replace(terms, new_cap_name=True)
    if terms.lowerings < _MOST_LOWERINGS and _SMALLEST_CAP <= _cap(terms.cap, words) < terms.cap:
        return replace(terms, cap=_cap(terms.cap, words), lowerings=terms.lowerings + 1)
    if prompt.pictures and (refusal.status == 413 or _NAMES_PICTURES.search(words)):
        raise PicturesRefused(str(refusal), permanent=True)
    if terms.marks and prompt.has_prefix and _NAMES_MARKS.search(words):
        return replace(terms, marks=False)
    if terms.stream and terms.stream_options and "stream_options" in words:
        return replace(terms, stream_options=False)
    if terms.stream and refusal.status in (400, 422, 501) and _NAMES_STREAM.search(words):
        return replace(terms, stream=False)
    if terms.schema is not None and _NO_UPSTREAM.search(words):
        if terms.effort:  # Without the schema, OpenRouter would drop the effort in any case.
            return replace(terms, effort="")
        return replace(terms, schema=None, effort=prompt.effort)
    if terms.schema is not None and _NAMES_SCHEMA.search(words.replace("output_config.effort", "")):
        return replace(terms, schema=None)
    if terms.effort and refusal.permanent and _NAMES_EFFORT.search(words):
        advice = f"If this model has no effort “{terms.effort}”, change or remove that setting."
        raise Failure(f"{refusal} {advice}", permanent=True)
    if refusal.status == 413 or _TOO_LONG.search(words):
        raise TooLong(str(refusal))
    raise refusal


def _cap(cap: int, words: str) -> int:
    """The cap that a refusal allows. A server's count of a prompt may be an estimate."""
    if numbers := _numbers(_LIMIT_AND_TOTAL, words):
        limit, total = numbers
        # A total below the cap does not include it, so a lower cap would not help.
        return (limit - (total - cap)) * 9 // 10 if total >= cap else cap
    if numbers := _numbers(_WINDOW_AND_PROMPT, words) or _numbers(_PROMPT_AND_WINDOW, words)[::-1]:
        window, read = numbers
        return (window - read) * 9 // 10
    if not (_NAMES_CAP.search(words) and _TOO_HIGH.search(words)):
        return cap
    named = [int(n) for n in re.findall(r"(?<![\w.-])\d{3,7}(?![\w-])", words.replace(",", ""))]
    if "context length" in words.lower():
        return cap // 2 if cap in named else cap  # The prompt alone may be too long.
    if "(exclusive)" in words:
        named = [n - 1 for n in named if n != cap] or [cap - 1]
    return max((n for n in named if _SMALLEST_CAP <= n < cap), default=cap // 2)


def _numbers(pattern: re.Pattern[str], words: str) -> list[int]:
    found = pattern.search(words)
    return [int(each) for each in found.groups() if each] if found else []


def _unbounded(schema: dict[str, Any]) -> dict[str, Any]:
    """Anthropic refuses a limit on a list's length, also when it is reached in another format."""
    return {
        key: _unbounded(value) if isinstance(value, dict) else value
        for key, value in schema.items()
        if key != "maxItems"
    }
