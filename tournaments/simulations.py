"""A Ring's luck, kept across restarts. Working it out slows this process's runs."""

from __future__ import annotations

import threading
from collections.abc import Callable
from functools import lru_cache
from hashlib import sha256

from django.core.cache import cache

from tournaments.protocol import Spec
from tournaments.protocol.rules3 import luck

_KEPT_SECONDS = 30 * 24 * 3600


def luck_of_coins(spec: Spec) -> luck.Luck:
    return _kept(luck.luck, spec)


def luck_of_taste(spec: Spec) -> luck.Luck:
    return _kept(luck.luck_of_taste, spec)


def _kept(simulate: Callable[[Spec], luck.Luck], spec: Spec) -> luck.Luck:
    shape = luck.for_luck(spec).model_dump_json()
    key = f"{simulate.__name__}-{sha256(shape.encode()).hexdigest()}"
    with _lock_of(key):
        found: luck.Luck | None = cache.get(key)
        if found is None:
            cache.set(key, found := simulate(spec), _KEPT_SECONDS)
        return found


@lru_cache(maxsize=256)
def _lock_of(key: str) -> threading.Lock:
    """After a reload, the second request waits for the first one's figure."""
    return threading.Lock()
