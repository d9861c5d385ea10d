"""Models' profiles, as the pages of providers and neurons show them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from django.template.loader import render_to_string

from rings.config import profiles
from rings.models import Provider

_ALWAYS = (*profiles.SETTINGS, "shutdown")


def draw_profiles(provider: Provider, models: Iterable[str]) -> str:
    shown = {model: _list_facts(provider, model) for model in sorted(set(models))}
    return render_to_string("admin/_profiles.html", {"profiles": shown})


def _list_facts(provider: Provider, model: str) -> list[tuple[str, str, str]]:
    """Gives each fact's name, value and source. A finer point is left out while it is a guess."""
    record, facts = profiles.record_of(provider, model), []
    sources = {
        "your settings": profiles.overrides_of(provider, model),
        "a refusal": record.learned,
        "the provider's list": record.listed,
    }
    for name, fact in profiles.profile_of(provider, model).model_dump(mode="json").items():
        source = next((s for s, said in sources.items() if name in said and said[name] == fact), "")
        if not source and fact is True and name in record.accepted:
            source = "a call that worked"
        if source or (name in _ALWAYS and fact != ""):
            facts.append((name.replace("_", " "), _word(fact), source or "a guess"))
    return facts


def _word(fact: Any) -> str:
    match fact:
        case bool():
            return "yes" if fact else "no"
        case int():
            return f"{fact:,} tokens"
        case list():
            return ", ".join(fact)
    return str(fact or "not known")
