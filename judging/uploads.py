"""Users' files on their way in: the readers read each one, and the centre is handed the result."""

from __future__ import annotations

from collections.abc import Sequence

from judging import readers
from rings.errors import BadInput
from rings.models import Team, User
from rings.security import rates
from tournaments.files import attachments, task_rows
from tournaments.files.task_rows import TaskRow
from tournaments.kinds import calibration, rowwise
from tournaments.models import Attachment


def store(team: Team, user: User | None, name: str, content: bytes) -> Attachment:
    if user:
        rates.UPLOADS.spend(user.pk)
    return attachments.keep(team, user, readers.read_file(name, content))


def read_rows(
    content: bytes, needed: Sequence[str], most: int, noun: str, notes: list[str] | None = None
) -> list[TaskRow]:
    """Read a file with a task on each row. `notes` gets what whoever gave it should be told."""
    notes = [] if notes is None else notes
    records = readers.read_records(content, needed, most + 1, notes)
    return task_rows.make_rows(records, needed, most, noun, notes)


def read_tasks(content: bytes, notes: list[str] | None = None) -> list[TaskRow]:
    return read_rows(content, ("task",), rowwise.MAX_ROWS, "task", notes)


def read_pairs(content: bytes, notes: list[str] | None = None) -> list[TaskRow]:
    rows = read_rows(content, ("task", "a", "b", "better"), rowwise.MAX_ROWS, "pair", notes)
    return calibration.check_pairs(rows)


def read_check(content: bytes) -> str:
    return read_text("The check", content, [])


def read_text(what: str, content: bytes, notes: list[str]) -> str:
    try:
        return readers.read_text(content, notes)
    except BadInput as fault:
        raise BadInput(f"{what}: {fault}") from None
