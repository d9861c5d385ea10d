"""Store what an ended run came to, so that opening it never plays it.

A run that finishes stores itself, from the state that its last step has at hand. This is for the
others: one that is cancelled or ruled on, and those that an earlier release ended.
"""

from __future__ import annotations

import logging
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models import QuerySet

from rings.db import locks, rows
from rings.db.transactions import DATABASE_AWAY, writing
from rings.text import storable
from tournaments.kinds.registry import kind_of
from tournaments.models import Run
from tournaments.protocol.replies import Json, clip
from tournaments.reports.shape import Report
from tournaments.scheduler import search_words
from tournaments.scheduler.stored_runs import unpack

logger = logging.getLogger(__name__)
_UNSTORED = Run.objects.filter(ended_at__isnull=False, facts__isnull=True)


def conclude(run: Run) -> Json:
    """Returns the fields that store a run as it stands, or that say why it cannot be played."""
    try:
        with transaction.atomic():
            fields = kind_of(run).conclude(run)
            Report.model_validate(unpack(run, fields["facts"]))
            return fields | search_words.gather_ended(run, fields)
    except DATABASE_AWAY:
        raise
    except Exception as error:
        fault = name_fault(error)
        logger.error("Run %s cannot be played: %s", run, fault, extra={"run": run.code})
        return {"facts": {"damage": fault}}


def name_fault(error: Exception) -> str:
    return storable(clip(" ".join(f"{type(error).__name__}: {error}".split()), 300))


def store_ended(runs: QuerySet[Run] = _UNSTORED) -> None:
    """Stores each run in a transaction of its own, so it can be stopped and run again."""
    for pk, root in list(runs.order_by("pk").values_list("pk", "root")):
        with writing(locks.family(root or pk)):
            # Another process may have stored, reopened or deleted it meanwhile.
            if run := runs.filter(pk=pk).select_related("task").first():
                run.facts = None
                rows.update(run, **conclude(run))


def store_after_migrating(using: str, plan: Any = None, **_: object) -> None:
    """Fills in the runs of earlier releases, and tries the damaged ones again.

    It is no step of a migration, because playing takes today's models, and those fit the tables
    only after the last migration of whichever release this is.
    """
    if plan is None or using != DEFAULT_DB_ALIAS:
        return
    executor = MigrationExecutor(connection)
    if not executor.migration_plan(executor.loader.graph.leaf_nodes()):
        store_ended(_UNSTORED | Run.objects.filter(facts__has_key="damage"))
