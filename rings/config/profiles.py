"""What one model supports at one provider.

Each source overrules those before it: a guess from the names, the provider's list of models, the
server's own refusals, and a Ring file. Only what differs from the guess is stored.
"""

from __future__ import annotations

import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from rings.config import price_list
from rings.config.first_guesses import guess_facts
from rings.db import locks
from rings.db.transactions import writing
from rings.errors import BadInput
from rings.models import Provider

Facts = dict[str, Any]  # some of a profile's fields
# What a Ring file may set.
SETTINGS = ("window", "cap", "thinking", "schemas", "pictures", "caching", "streaming", "api")
UNDATED = "soon"
_Tokens = Annotated[int, Field(ge=16, le=100_000_000, strict=True)]
_unsaved = threading.Lock()


class Profile(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    window: _Tokens = 128_000  # for prompt and reply together
    cap: _Tokens | None = None  # the longest reply that it allows, if that is known
    # How it is told an effort. With "none" it is told nothing.
    thinking: Literal["effort", "adaptive", "budget", "none"] = "effort"
    schemas: bool = True
    pictures: bool = False
    caching: bool = True
    streaming: bool = True
    api: Literal["openai", "responses", "anthropic", "gemini", "ollama"] = "openai"

    serves: str = Field("", max_length=200)  # the model behind a deployment's own name
    shutdown: str = Field("", pattern=rf"^(\d{{4}}-\d\d-\d\d|{UNDATED}|)$")
    refused: tuple[str, ...] = ()  # what no request can do without: pictures, or an effort
    cuts_prompts: bool = False  # in silence, where other servers refuse them
    strict_window: bool = False  # It has refused a prompt and a cap that together were too much.

    # The finer points of OpenAI's formats.
    cap_name: Literal["max_tokens", "max_completion_tokens"] = "max_tokens"
    json_mode: bool = False  # It takes that in place of a schema.
    streamed_schemas: bool = True
    stream_options: bool = True  # The servers that do not take them end each stream with its usage.
    store_option: bool = False
    cache_key: bool = False
    cache_mark: Literal["", "prompt_cache_breakpoint", "cache_control"] = ""


class Record(BaseModel):
    """All that is stored of one model, in `Provider.profiles`."""

    server: str  # A provider that is pointed elsewhere starts afresh.
    listed: Facts = {}
    listed_at: float | None = None
    learned: Facts = {}
    accepted: list[str] = []  # what requests have asked for and got
    # One call at a time asks for what has never been accepted.
    trial: list[str] = []
    trial_until: float = 0


def profile_of(provider: Provider, model: str) -> Profile:
    return build_profile(provider, model, look_up_window(provider, model))


def preview(provider: Provider, model: str, listed: Facts) -> Profile:
    """Gives the profile of a model that has only been seen in a list."""
    return Profile.model_validate({**_guess(provider, model, listed), **listed})


def look_up_window(provider: Provider, model: str) -> int | None:
    """Only an https address is looked up, so that local models never load the price list."""
    if not provider.base_url.startswith("https://"):
        return None
    name = record_of(provider, model).listed.get("serves") or model
    return price_list.find_window(name, provider.base_url)


def build_profile(provider: Provider, model: str, usual_window: int | None) -> Profile:
    record, fixed = record_of(provider, model), overrides_of(provider, model)
    listed = {"window": usual_window} | record.listed if usual_window else record.listed
    guessed = _guess(provider, model, listed)
    if guessed.get("cuts_prompts"):  # The model's own window is not the one that it is loaded with.
        listed = {name: fact for name, fact in listed.items() if name != "window"}
    facts = {**guessed, **listed, **record.learned, **fixed}
    if "pictures" in fixed:
        facts["refused"] = [each for each in facts.get("refused", ()) if each != "pictures"]
    return Profile.model_validate(facts)


def _guess(provider: Provider, model: str, listed: Facts) -> Mapping[str, Any]:
    serves = listed.get("serves", "")
    return guess_facts(provider.api, provider.base_url, provider.preset, model, serves)


def overrides_of(provider: Provider, model: str) -> Facts:
    fixed: Facts = provider.overrides.get(model, {})
    return fixed if provider.stream else {"streaming": False} | fixed


def record_of(provider: Provider, model: str) -> Record:
    server, stored = f"{provider.api} {provider.base_url}", provider.profiles.get(model, {})
    return Record.model_validate(stored if stored.get("server") == server else {"server": server})


def reload(provider: Provider) -> None:
    if provider.pk:
        stored = Provider.objects.filter(pk=provider.pk).values_list("profiles", flat=True)
        provider.profiles = stored.first() or {}


@contextmanager
def changing(provider: Provider, model: str) -> Iterator[Record]:
    """Gives the latest record, and stores what is done to it. The provider may be unsaved."""
    with writing(locks.leaf(f"profiles/{provider.pk}")) if provider.pk else _unsaved:
        reload(provider)
        record = record_of(provider, model)
        yield record
        changed = record.model_dump(mode="json", exclude_defaults=True)
        if changed != provider.profiles.get(model):
            provider.profiles = provider.profiles | {model: changed}
            if provider.pk:
                Provider.objects.filter(pk=provider.pk).update(profiles=provider.profiles)


def reset(provider: Provider, model: str) -> None:
    """Forgets what calls have shown. If the model came from a list, that is read again."""
    with changing(provider, model) as record:
        record.learned, record.accepted, record.trial, record.trial_until = {}, [], [], 0
        if record.listed_at:
            record.listed_at = 0


def check_facts(given: Mapping[str, object]) -> Facts:
    try:
        return Profile.model_validate(given).model_dump(mode="json", exclude_unset=True)
    except ValidationError as error:
        fault = error.errors()[0]
        raise BadInput(f"{fault['loc'][0]}: {fault['msg']}.") from None


def describe_shutdown(profile: Profile) -> str:
    when = profile.shutdown
    return when and f"shuts down {when if when == UNDATED else f'on {when}'}"
