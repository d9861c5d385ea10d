"""Plain SQL for the few statements that every reply costs.

Building a query takes the ORM ten times as long as running it, which held the whole app to 40
replies a second. Everything off that path uses the ORM.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from decimal import Decimal
from functools import cache
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections, models

M = TypeVar("M", bound=models.Model)

_READERS: dict[str, Callable[[Any], Any]] = {
    "JSONField": json.loads,
    "DecimalField": lambda value: Decimal(str(value)),
}


def select(sql: str, *values: Any) -> list[tuple[Any, ...]]:
    with _executed(sql, values) as cursor:
        return list(cursor.fetchall())


def execute(sql: str, *values: Any) -> None:
    with _executed(sql, values):
        pass


def stored(moment: datetime) -> object:
    return connections[DEFAULT_DB_ALIAS].ops.adapt_datetimefield_value(moment)


def moment(stored: datetime) -> datetime:
    """SQLite gives it back without its zone."""
    return stored if stored.tzinfo else stored.replace(tzinfo=UTC)


def first(model: type[M], where: str, *values: Any, only: tuple[str, ...] = ()) -> M | None:
    """Times are left to load on demand: parsing them is slow, and this path only writes them."""
    sql, names, readers = _reading(model, only)
    for row in select(f"{sql} WHERE {where}", *values):
        read = [v if v is None or not how else how(v) for how, v in zip(readers, row, strict=True)]
        return model.from_db(DEFAULT_DB_ALIAS, names, read)
    return None


def insert(model: type[models.Model], rows: Sequence[models.Model]) -> None:
    database = connections[DEFAULT_DB_ALIAS]
    fields = [field for field in _fields(model).values() if not field.primary_key]
    columns = ", ".join(f'"{field.column}"' for field in fields)
    marks = f"({', '.join(['%s'] * len(fields))})"
    values = [f.get_db_prep_save(vars(row)[f.attname], database) for row in rows for f in fields]
    if values:
        many = ", ".join([marks] * len(rows))
        execute(f"INSERT INTO {model._meta.db_table} ({columns}) VALUES {many}", *values)


def update(row: models.Model, only_if: str = "TRUE", /, **changes: Any) -> bool:
    """Whether the stored row met the condition. If so, `row` is changed to match."""
    database, fields = connections[DEFAULT_DB_ALIAS], _fields(type(row))
    values = [fields[name].get_db_prep_save(value, database) for name, value in changes.items()]
    columns = ", ".join(f'"{name}" = %s' for name in changes)
    sql = f"UPDATE {row._meta.db_table} SET {columns} WHERE id = %s AND {only_if}"
    with _executed(sql, [*values, row.pk]) as cursor:
        if changed := bool(cursor.rowcount):
            vars(row).update(changes)
    return changed


@contextmanager
def _executed(sql: str, values: Sequence[Any]) -> Iterator[Any]:
    database: Any = connections[DEFAULT_DB_ALIAS]
    with getattr(database, "preparing_cursor", database.cursor)() as cursor:
        cursor.execute(sql, values)
        yield cursor


@cache
def _fields(model: type[models.Model]) -> dict[str, models.Field[Any, Any]]:
    return {field.attname: field for field in model._meta.concrete_fields}


@cache
def _reading(
    model: type[models.Model], only: tuple[str, ...]
) -> tuple[str, list[str], Sequence[Any]]:
    kinds = {name: field.get_internal_type() for name, field in _fields(model).items()}
    names = [name for name, kind in kinds.items() if kind != "DateTimeField"]
    if only:
        names = [name for name in names if name in only]
    columns = ", ".join(f'"{name}"' for name in names)
    readers = [_READERS.get(kinds[name]) for name in names]
    return f"SELECT {columns} FROM {model._meta.db_table}", names, readers
