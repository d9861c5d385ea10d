"""Read a provider's list again now and then, since a shutdown is announced long after a launch."""

from __future__ import annotations

import time

from django.db import close_old_connections

from judging import providers
from judging.failures import Failure
from judging.watchdog import CalledOff
from rings.config import profiles
from rings.config.presets import HOSTED
from rings.models import Provider

_WEEK = 7 * 24 * 3600
_SECONDS = 5


def read_list_if_due(provider: Provider, endpoint: providers.Endpoint, model: str) -> None:
    if not _is_due(provider, profiles.record_of(provider, model)):
        return
    with profiles.changing(provider, model) as record:
        if not _is_due(provider, record):
            return
        record.listed_at = time.time()
    close_old_connections()  # A call holds no connection of the pool.
    try:
        listed = providers.describe_models(endpoint, _SECONDS)
    except CalledOff:
        raise
    except Failure:
        return  # A key may be allowed to call a model, and not to list any.
    if model in listed:
        with profiles.changing(provider, model) as record:
            record.listed = listed[model]


def _is_due(provider: Provider, record: profiles.Record) -> bool:
    """A server that is not known to have a list is never asked for one."""
    if record.listed_at is None:
        return any(provider.base_url == preset.base_url for preset in HOSTED.values())
    return time.time() - record.listed_at > _WEEK
