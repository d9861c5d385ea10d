"""The list of models' prices and windows: the one in `genai-prices`, or a newer one, once stored.

That package takes most of a second to import, which runs on local models need never pay.
"""

from __future__ import annotations

import json
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from importlib.metadata import version
from typing import TYPE_CHECKING

from django.db.models import QuerySet

from rings.db import locks
from rings.db.transactions import DATABASE_AWAY, writing
from rings.errors import BadInput
from rings.models import PriceList

if TYPE_CHECKING:
    from genai_prices.data_snapshot import DataSnapshot

LOOK_SECONDS = 30  # Every process takes up a newly stored list within this time.


@dataclass
class _InUse:
    looked_at: float = float("-inf")
    stored_at: datetime | None = None
    windows: dict[tuple[str, str], int | None] = field(default_factory=dict)


_in_use, _lock = _InUse(), threading.Lock()


def load() -> DataSnapshot:
    from genai_prices.data_snapshot import get_snapshot

    if time.monotonic() - _in_use.looked_at >= LOOK_SECONDS:
        with suppress(*DATABASE_AWAY):  # A reply that is paid for must not be lost over this.
            _catch_up()
    return get_snapshot()


def store(content: str) -> int:
    """Replaces the list for every process, and returns the number of models in it."""
    try:
        models = sum(len(provider.models) for provider in _parse(content).providers)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        models = 0
    if not models:
        raise BadInput("What came is not a price list that this version can read.")
    with writing(locks.leaf("price list")):
        PriceList.objects.all().delete()
        PriceList.objects.create(content=content, reader=version("genai-prices"))
    _catch_up()
    return models


def find_stored_at() -> datetime | None:
    return _usable().values_list("stored_at", flat=True).first()


def find_window(model: str, address: str) -> int | None:
    snapshot, windows = load(), _in_use.windows
    if (model, address) not in windows:
        windows[model, address] = _look_up_window(snapshot, model, address)
    return windows[model, address]


def _look_up_window(snapshot: DataSnapshot, model: str, address: str) -> int | None:
    # Unlike its price, a model's window is much the same behind any gateway.
    for host, name in (address, model), (None, model.rpartition("/")[2]):
        with suppress(LookupError):
            _, found = snapshot.find_provider_model(name.lower(), None, None, host)
            if found.context_window:
                return found.context_window
    return None


def _usable() -> QuerySet[PriceList]:
    """An upgrade of the package brings a list of its own, which may be the newer one."""
    return PriceList.objects.filter(reader=version("genai-prices"))


def _catch_up() -> None:
    from genai_prices.data_snapshot import set_custom_snapshot

    if find_stored_at() != _in_use.stored_at:
        stored = _usable().first()
        with _lock:
            set_custom_snapshot(_parse(stored.content) if stored else None)
            _in_use.stored_at, _in_use.windows = stored.stored_at if stored else None, {}
    _in_use.looked_at = time.monotonic()


def _parse(content: str) -> DataSnapshot:
    """The package's public reader only downloads, and what it gives cannot be stored as text."""
    from genai_prices.data_snapshot import DataSnapshot
    from genai_prices.types import _providers_from_raw
    from genai_prices.units import UnitRegistry, _get_registry

    given = json.loads(content)
    if isinstance(given, list):
        units, providers = _get_registry(), given
    else:
        units, providers = UnitRegistry(given["units"]), given["providers"]
    return DataSnapshot(_providers_from_raw(providers, units), True, _registry=units)
