"""A Ring's luck and calls, kept across restarts. Working them out slows this process's runs."""

from __future__ import annotations

import threading
from collections.abc import Callable
from functools import lru_cache
from hashlib import sha256
from typing import TypeVar

from django.core.cache import cache

from tournaments.protocol import Spec, luck

Figure = TypeVar("Figure")
_KEPT_SECONDS = 30 * 24 * 3600


def luck_of_coins(spec: Spec) -> luck.Luck:
    return _kept(luck.luck, luck.for_luck(spec))


def luck_of_taste(spec: Spec) -> luck.Luck:
    return _kept(luck.luck_of_taste, luck.for_luck(spec))


def calls(spec: Spec) -> luck.Estimate:
    return _kept(luck.estimate, spec)


def _kept(simulate: Callable[[Spec], Figure], spec: Spec) -> Figure:
    key = f"{simulate.__name__}-{sha256(spec.model_dump_json().encode()).hexdigest()}"
    with _lock_of(key):
        found: Figure | None = cache.get(key)
        if found is None:
            cache.set(key, found := simulate(spec), _KEPT_SECONDS)
        return found


@lru_cache(maxsize=256)
def _lock_of(key: str) -> threading.Lock:
    """After a reload, the second request waits for the first one's figure."""
    return threading.Lock()
