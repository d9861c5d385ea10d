"""What one request asks of a server, given the prompt and the model's profile."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from judging.failures import CutOff, Failure
from judging.providers.calls import Prompt
from judging.providers.errors import PicturesRefused
from judging.providers.token_guesses import guess_input
from rings.config.profiles import Profile

# Tokens that are added to a neuron's own cap, and that are the budget where a model takes one.
THINKING_ROOM = {"none": 0, "low": 4096, "medium": 12288, "high": 24576}
# With no cap of its own, a reply gets half of the window, within these bounds. Today's models
# think by default, and Anthropic advises the larger figure for them.
LEAST_ROOM, MOST_ROOM = 8192, 64_000
_LEAST_FITTED = 1024


@dataclass(frozen=True)
class Terms:
    profile: Profile
    cap: int
    at_limit: bool  # The model or its window allows no larger cap.
    schema: dict[str, Any] | None
    effort: str
    stream: bool
    asks: frozenset[str]  # all in it that a server might refuse

    @property
    def thinking_budget(self) -> int:
        """Some of the cap must be left for the answer, and Anthropic takes no less than 1,024."""
        return max(1024, min(THINKING_ROOM[self.effort], self.cap * 7 // 8))

    def cut_off(self) -> CutOff:
        advice = "Raise the neuron's max_tokens."
        if self.at_limit:
            advice = "The provider allows no more, so the reply or the effort must be smaller."
        return CutOff(
            f"The reply was cut off at the limit of {self.cap} output tokens, which reasoning "
            f"also spends. {advice}"
        )


def make_terms(profile: Profile, prompt: Prompt, ceiling: int | None = None) -> Terms:
    """`ceiling` is the most that the server has said it allows for this very prompt."""
    effort = "" if profile.thinking == "none" else prompt.effort
    _check(profile, prompt, effort)
    schema = prompt.schema if profile.schemas else None
    if schema and profile.api != "ollama":
        schema = _unbounded(schema)
    stream = profile.streaming and (schema is None or profile.streamed_schemas)
    wanted = _choose_cap(profile, prompt)
    allowed = min(wanted, profile.cap or wanted)
    cap = min(allowed, ceiling or allowed, _fit(profile, prompt) or allowed)
    asked = {
        f"cap {allowed}": True,
        f"effort {effort}": effort,
        "schemas": schema,
        "streaming": stream,
        "streamed schemas": stream and schema,
        "caching": profile.caching and prompt.has_prefix,
        "pictures": prompt.pictures,
    }
    asks = frozenset(name for name, is_asked in asked.items() if is_asked)
    at_limit = cap < wanted or cap == profile.cap
    return Terms(profile, cap, at_limit, schema, effort, stream, asks)


def advise_on_effort(effort: str) -> str:
    return f"If this model has no effort “{effort}”, change or remove that setting."


def _check(profile: Profile, prompt: Prompt, effort: str) -> None:
    if prompt.effort and prompt.effort not in THINKING_ROOM:
        known = ", ".join(THINKING_ROOM)
        raise Failure(f"Unknown effort {prompt.effort!r}. Choose from {known}.", permanent=True)
    again = "To try again, reset its profile in Admin."
    if f"effort {effort}" in profile.refused:
        message = f"The provider has refused this effort. {advise_on_effort(effort)} {again}"
        raise Failure(message, permanent=True)
    if prompt.pictures and "pictures" in profile.refused:
        message = f"The provider has refused pictures for this model. {again}"
        raise PicturesRefused(message, permanent=True)


def _choose_cap(profile: Profile, prompt: Prompt) -> int:
    times, thinking = 2 if prompt.more_room else 1, THINKING_ROOM.get(prompt.effort, 0)
    if prompt.max_tokens:
        return times * prompt.max_tokens + thinking
    window = prompt.context_tokens if profile.cuts_prompts else profile.window
    return times * max(min(window // 2, MOST_ROOM), LEAST_ROOM + thinking)


def _fit(profile: Profile, prompt: Prompt) -> int | None:
    """Gives what the prompt leaves of the window, since many servers refuse a cap beyond that."""
    if not profile.strict_window and (prompt.max_tokens or profile.cuts_prompts):
        return None
    read, window = guess_input(prompt), profile.window
    # The guess at the prompt may be short by a third, and a window that nobody has tested, wrong.
    least = _LEAST_FITTED if profile.strict_window else window // 4
    return max(window - read * 3 // 2, (window - read) // 2, least)


def _unbounded(schema: dict[str, Any]) -> dict[str, Any]:
    """Anthropic refuses a limit on a list's length, also when it is reached in another format."""
    return {
        key: _unbounded(value) if isinstance(value, dict) else value
        for key, value in schema.items()
        if key != "maxItems"
    }
