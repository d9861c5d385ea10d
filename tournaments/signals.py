"""How the centre speaks to the edges, which it may not import."""

from collections.abc import Sequence
from datetime import datetime

from django.db import transaction
from django.dispatch import Signal

# `task`, `members`. A receiver raises BadInput to turn the task away before a run starts.
task_proposed = Signal()
# `task`, which has a check. The receiver runs it, and fills in `option_checks`.
options_offered = Signal()
# `lanes`, one entry for each call that could start. Only a nudge: the sweep repeats it.
work_owed = Signal()
# `run_id`, `team_id`, `at`. Only a nudge: watchers read the database.
run_changed = Signal()


def announce_work(lanes: Sequence[str]) -> None:
    if lanes:
        transaction.on_commit(lambda: work_owed.send_robust(None, lanes=lanes))


def announce_change(run_id: int, team_id: int, at: datetime) -> None:
    transaction.on_commit(
        lambda: run_changed.send_robust(None, run_id=run_id, team_id=team_id, at=at)
    )
