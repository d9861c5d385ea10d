"""A task's files as an SQL database that can be read and can reach nothing else.

It is a nameless temporary file, which the system removes however this process ends.
"""

from __future__ import annotations

import json
import math
import sqlite3
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import count, repeat
from typing import Any

import regex

from judging.readers import expand_ligatures
from tournaments.files import attachments
from tournaments.files.attachments import File

SECONDS, MAX_ROWS = 5, 50
_SIZE_FOR_SECONDS = 35_000_000
_LONGEST_VALUE = 1_000_000
_HARMLESS = {sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_RECURSIVE}
# The same query has to give the same result when it is checked.
_BARRED = {"random", "randomblob", "load_extension", "fts3_tokenizer"}
_QUOTED = regex.compile(r"""'[^']*'|--[^\n]*|/\*.*?\*/|"([^"`]*)\"""", regex.DOTALL)


class BadQuery(Exception):
    """For the neuron to read, and to put right."""


@dataclass
class Rows:
    columns: list[str]
    rows: list[tuple[Any, ...]]
    more: bool
    read_files: bool


class Index:
    def __init__(self, files: Sequence[File]) -> None:
        self._turn, self._deadline, self._read = threading.Lock(), 0.0, False
        self._seconds = SECONDS * math.ceil(sum(file["size"] for file in files) / _SIZE_FOR_SECONDS)
        # With no cached statements, each query passes the authorizer afresh.
        database = self._database = sqlite3.connect(
            "", check_same_thread=False, cached_statements=0
        )
        database.execute("PRAGMA journal_mode = OFF")
        database.execute("CREATE TABLE lines (file TEXT, line INTEGER, text TEXT)")
        for file in files:
            self._load(file)
        database.commit()
        database.execute("PRAGMA query_only = ON")
        database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, _LONGEST_VALUE)
        database.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
        database.create_function("regexp", 2, lambda *given: bool(self._find(*given)))
        for size in 2, 3:
            database.create_function("regexp_extract", size, self._extract)
        database.set_progress_handler(lambda: time.monotonic() > self._deadline, 1000)
        database.set_authorizer(self._authorize)

    def query(self, sql: str, *values: object) -> Rows:
        with self._turn:
            self._deadline, self._read = time.monotonic() + self._seconds, False
            cursor = self._database.cursor()
            try:
                rows = cursor.execute(_QUOTED.sub(_as_name, sql), values).fetchmany(MAX_ROWS + 1)
                columns = [column[0] for column in cursor.description or ()]
            except (sqlite3.Error, MemoryError, OverflowError) as error:
                raise BadQuery(self._cause(error)) from None
            finally:
                cursor.close()
            return Rows(columns, rows[:MAX_ROWS], len(rows) > MAX_ROWS, self._read)

    def _load(self, file: File) -> None:
        for first, lines in attachments.pieces(file):
            # A file may be stored with its ligatures, which a search has to see through.
            numbered = zip(repeat(file["name"]), count(first), map(expand_ligatures, lines))
            self._database.executemany("INSERT INTO lines VALUES (?, ?, ?)", numbered)
        for number, table in enumerate(file["tables"]):
            name, columns = table["name"], [f'"{column}"' for column, _ in table["columns"]]
            self._database.execute(f'CREATE TABLE "{name}" ({", ".join(columns)})')
            insert = f'INSERT INTO "{name}" VALUES ({", ".join("?" * len(columns))})'
            for _, rows in attachments.pieces(file, str(number)):
                self._database.executemany(insert, json.loads(f"[{','.join(rows)}]"))

    def _authorize(self, action: int, one: str | None, two: str | None, *_: object) -> int:
        self._read = self._read or action == sqlite3.SQLITE_READ
        allowed = action in _HARMLESS or (action == sqlite3.SQLITE_FUNCTION and two not in _BARRED)
        return sqlite3.SQLITE_OK if allowed else sqlite3.SQLITE_DENY

    def _cause(self, error: Exception) -> str:
        if time.monotonic() > self._deadline:
            return f"The query was stopped after {self._seconds:g} seconds."
        if "user-defined function" in str(error):
            return "A regular expression is not valid, or has no such group."
        return (
            "Only SELECT is allowed." if str(error) == "not authorized" else f"SQL error: {error}."
        )

    def _find(self, pattern: str, text: object) -> regex.Match[str] | None:
        left = max(0.001, self._deadline - time.monotonic())
        return None if text is None else compile_pattern(pattern).search(str(text), timeout=left)

    def _extract(self, text: object, pattern: str, group: int | None = None) -> str | None:
        found = self._find(pattern, text)
        return found[min(1, len(found.groups())) if group is None else group] if found else None


def _as_name(quoted: regex.Match[str]) -> str:
    """SQLite takes a misspelt "name" for a string, and counts nothing without a word."""
    return quoted[0] if quoted[1] is None else f"`{quoted[1]}`"


@lru_cache(maxsize=64)
def compile_pattern(pattern: str) -> regex.Pattern[str]:
    # Counted repeats are written out in memory, and nested ones multiply.
    size = 1
    for times in regex.findall(r"\)\{(\d+)", pattern):
        size *= max(1, int(times))
    if size > 1000 or regex.search(r"\{\d{5}", pattern):
        raise ValueError("It repeats too often.")
    return regex.compile(pattern)
