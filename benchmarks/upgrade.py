"""Time the upgrade of 10,000 stored runs: `python -m benchmarks.upgrade [RUNS]`. Exits 1 on a miss.

The runs are copies of those in the database of the release bf086bc, which has every kind. To time
it on PostgreSQL, set DATABASE_URL to an empty database.
"""

from __future__ import annotations

import os
import secrets
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from benchmarks.scripted import conclude

DUMP = Path(__file__).parents[1] / "tests/verdion_site/releases/bf086bc.sql"
SECONDS_A_RUN = 300 / 10_000
# The old key is the one that the dump's stored secrets were sealed with.
KEYS = {"VERDION_SECRET_KEY": secrets.token_hex(32), "VERDION_OLD_SECRET_KEYS": "for tests only"}
# Each table that a run is played from, with the columns that hold an id of one of these tables.
_IDS = {
    "run": ("id", "parent_id", "root_id", "breaks_id", "follows_up_id"),
    "assignment": ("id", "run_id", "family"),
    "round": ("id", "run_id"),
    "row": ("id", "run_id", "child_id"),
    "ruling": ("id", "run_id", "tiebreak_id"),
    "passage": ("id", "family_id"),
}
_APART = 100_000  # The dump's ids are all lower.
_COUNT = (
    "ended = Run.objects.exclude(ended_at=None);"
    "print(ended.exclude(facts=None).count() - ended.filter(facts__has_key='damage').count())"
)


def make_database(path: Path, runs: int) -> int:
    """Returns how many ended runs it holds."""
    with closing(sqlite3.connect(path)) as database, database:
        database.executescript(DUMP.read_text("utf-8"))
        ended = "SELECT COUNT(*) FROM tournaments_run WHERE ended_at IS NOT NULL"
        for copy in range(1, -(-runs // database.execute(ended).fetchone()[0])):
            for table, ids in _IDS.items():
                described = database.execute(f"PRAGMA table_info(tournaments_{table})")
                changed = {name: f"{name} + {copy * _APART}" for name in ids}
                changed["code"] = f"code || '{copy}x'"
                values = ", ".join(changed.get(name, f'"{name}"') for _, name, *_ in described)
                database.execute(
                    f"INSERT INTO tournaments_{table} "
                    f"SELECT {values} FROM tournaments_{table} WHERE id < {_APART}"
                )
        return int(database.execute(ended).fetchone()[0])


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:

        def verdion(*arguments: str) -> str:
            command = [str(Path(sys.executable).with_name("verdion")), *arguments]
            env = os.environ | KEYS | {"VERDION_HOME": folder}
            return subprocess.check_output(command, cwd=folder, env=env, text=True)

        path = Path(folder, "verdion.sqlite3")
        runs = make_database(path, int(sys.argv[1]) if sys.argv[1:] else 10_000)
        if os.environ.get("DATABASE_URL"):
            verdion("move-in", folder)
        began = time.monotonic()
        verdion("migrate")
        seconds, most = time.monotonic() - began, runs * SECONDS_A_RUN
        stored = int(verdion("shell", "-v0", "-c", _COUNT))
    conclude(
        {
            f"{seconds:.0f} s for {runs:,} runs (under {most:.0f})": seconds < most,
            f"{stored:,} of them are stored (all)": stored == runs,
        }
    )


if __name__ == "__main__":
    main()
