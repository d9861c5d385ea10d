"""What a server's refusal says about its model.

Servers share no codes for this, so a refusal is read by the part of the request that it names. Only
a part that was really sent can be meant.
"""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import dataclass, field, replace

from judging.failures import Failure, TooLong
from judging.providers.calls import Prompt
from judging.providers.errors import PicturesRefused, Rejected
from judging.providers.terms import Terms, advise_on_effort
from rings.config.profiles import Facts

_SMALLEST_CAP = 256
# Whole words, however they are joined: "max_tokens" and "maxTokens" are both "max tokens".
# A plus joins words that may stand apart.
_NAMES = {
    "responses": "v1 responses, responses api, chat completion operation, "
    "requested operation is unsupported",
    "new cap": "max completion tokens",
    "cap": "max tokens, max completion tokens, max output tokens, max new tokens, maximum tokens, "
    "context length",
    "pictures": "image, images, vision, multimodal, multi-modal, mmproj, inline data, "
    "content + must be a string",
    "caching": "cache control, prompt cache, prompt caching",
    "blocks": "content + string, system + string",
    "store": "store",
    "stream options": "stream options",
    "streaming": "stream, streaming",
    "schemas": "schema, schemas, response mime type, output config, format, structured output, "
    "structured outputs, json mode, grammar, guided json, guided decoding",
    "effort": "effort, thinking, think, budget tokens, reasoning",
    "some parameter": "handle the requested parameters",  # OpenRouter does not say which.
    "prompt": "prompt, input tokens, input length, messages, remaining",
    # What is wrong with it.
    "unknown": "unsupported, not supported, not permitted, forbidden, unrecognized, unknown",
    "too much": "too large, too high, too big, too many, at most, less than, <=, maximum, range, "
    "exceed, exceeds, exceeded, limit",
    "a bad picture": "format, size, dimensions, decode, process, parse, corrupt",
    "too long": "context length, context window, context size, context limit, available context, "
    "maximum model length, maximum prompt length, too long, prompt + too large, input + too large, "
    "request + too large, too many + tokens, input token count, reduce the length, token limit, "
    "inputs tokens",
}
# How servers count: a `window`, and either the prompt that was `read` or its `total` with the cap.
_COUNTS = [
    re.compile(pattern, re.I)
    for pattern in (
        r"per min.*?Limit (?P<window>\d+), Requested (?P<total>\d+)",
        r"context length is (?P<window>\d+) tokens(.{1,20}requested (about )?(?P<total>\d+) tokens"
        r"| and your request has (?P<read>\d+))?",
        r"<= (?P<window>\d+)\. Given: (?P<read>\d+)",
        r"(?P<read>\d+) (\+ \d+|tokens) > (?P<window>\d+)",
        r"can only afford (?P<room>\d+)",
    )
]


@dataclass(frozen=True)
class Lesson:
    facts: Facts = field(default_factory=dict)  # for the profile
    ceiling: int | None = None  # on the cap, for this prompt alone
    failure: Failure | None = None  # No other request would do.


def read_refusal(
    refusal: Rejected, terms: Terms, prompt: Prompt, changed: Collection[str], may_lower: bool
) -> Lesson:
    """`changed` names the facts that this call's earlier refusals have changed."""
    named, profile = _find_names(refusal.words), terms.profile
    if profile.api == "openai" and "responses" in named:
        return Lesson({"api": "responses"})
    if profile.api == "openai" and {"new cap", "unknown"} <= named and "cap_name" not in changed:
        other = "max_completion_tokens" if profile.cap_name == "max_tokens" else "max_tokens"
        return Lesson({"cap_name": other})
    limits = _read_limits(refusal.words, named, terms.cap)
    if may_lower and _SMALLEST_CAP <= (limits.ceiling or 0) < terms.cap:
        return limits
    if prompt.pictures and (refusal.status == 413 or "pictures" in named):
        failure = PicturesRefused(str(refusal), permanent=True)
        if refusal.status == 413 or named & {"too much", "a bad picture"}:
            return Lesson(failure=failure)
        facts = {"pictures": False, "refused": [*profile.refused, "pictures"]}
        return Lesson(facts, failure=failure)
    if given_up := _give_up(refusal, named, terms, prompt):
        return Lesson(given_up)
    if refusal.status == 413 or "too long" in named:
        window = {name: fact for name, fact in limits.facts.items() if name != "cap"}
        return Lesson(window, failure=TooLong(str(refusal)))
    if terms.effort and refusal.permanent and "effort" in named:
        final = Failure(f"{refusal} {advise_on_effort(terms.effort)}", permanent=True)
        refused = {"refused": [*profile.refused, f"effort {terms.effort}"]}
        return Lesson(refused if refusal.status in (400, 422) else {}, failure=final)
    return Lesson(failure=refusal)


def _give_up(refusal: Rejected, named: set[str], terms: Terms, prompt: Prompt) -> Facts:
    """Finds the part that is refused, of those that a call can do without."""
    profile, has_schema = terms.profile, terms.schema is not None
    if profile.caching and ("caching" in named or ("blocks" in named and prompt.has_prefix)):
        return {"caching": False}
    if profile.store_option and profile.api == "openai" and {"store", "unknown"} <= named:
        return {"store_option": False}
    if "stream options" in named:
        if terms.stream and profile.stream_options:
            return {"stream_options": False}
    elif terms.stream and "streaming" in named and refusal.status in (400, 422, 501):
        return {"streamed_schemas" if has_schema and "schemas" in named else "streaming": False}
    if has_schema and "some parameter" in named:
        if terms.effort:  # Without the schema, OpenRouter would drop the effort in any case.
            return {"thinking": "none"}
        return {"schemas": False, **({"thinking": "effort"} if prompt.effort else {})}
    return {"schemas": False} if has_schema and "schemas" in named else {}


def _find_names(words: str) -> set[str]:
    apart = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", words.replace("output_config.effort", "effort"))
    said = f" {' '.join(re.findall(r'[a-z0-9-]+|<=', apart.lower()))} "
    return {
        name
        for name, phrases in _NAMES.items()
        for phrase in phrases.split(", ")
        if all(f" {part} " in said for part in phrase.split(" + "))
    }


def _read_limits(words: str, named: set[str], cap: int) -> Lesson:
    """The ceiling leaves a margin, since a server's count of a prompt may be an estimate."""
    if found := next(filter(None, (pattern.search(words) for pattern in _COUNTS)), None):
        counts = {name: int(count[:9]) for name, count in found.groupdict().items() if count}
        return _read_counts(counts, cap, names_cap=str(cap) in words)
    if not {"cap", "too much"} <= named:
        return Lesson()
    numbers = [int(n) for n in re.findall(r"(?<![\w.-])\d{3,7}(?![\w-])", words.replace(",", ""))]
    if "context length" in words.lower():
        return Lesson(ceiling=cap // 2 if cap in numbers else None)
    if "(exclusive)" in words:
        numbers = [n - 1 for n in numbers if n != cap] or [cap - 1]
    most = max((n for n in numbers if _SMALLEST_CAP <= n < cap), default=cap // 2)
    return Lesson({} if "prompt" in named else {"cap": most}, most)


def _read_counts(counts: dict[str, int], cap: int, names_cap: bool) -> Lesson:
    if "room" in counts:
        return Lesson(ceiling=counts["room"] * 9 // 10)
    window = counts["window"]
    is_sound = _SMALLEST_CAP <= window <= 100_000_000
    lesson = Lesson({"window": window, "strict_window": True} if is_sound else {})
    # A total below the cap does not include it, so a lower cap would not help.
    if counts.get("total", 0) >= cap:
        return replace(lesson, ceiling=(window - (counts["total"] - cap)) * 9 // 10)
    if "read" in counts:
        return replace(lesson, ceiling=(window - counts["read"]) * 9 // 10)
    return replace(lesson, ceiling=cap // 2 if names_cap else None)
