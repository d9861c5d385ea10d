"""Keeping an export that has been read, and removing it."""

from __future__ import annotations

import zlib
from hashlib import sha256
from typing import TYPE_CHECKING

from rings.db import locks
from rings.db.transactions import writing
from rings.errors import BadInput
from rings.models import Team, User
from tournaments.models import ImportedRun
from tournaments.reports.briefs.writing import write_brief
from tournaments.reports.sentences import gist

if TYPE_CHECKING:
    from tournaments.reports.export_reading import Reading

MAX_IMPORTS = 100


def keep_import(
    team: Team, user: User | None, content: bytes, reading: Reading, is_example: bool = False
) -> ImportedRun:
    """Gives the one that the team has already, if it has opened this very file before."""
    reported, digest = reading.replayed, sha256(content).hexdigest()
    point = write_brief(reported).point
    imported = ImportedRun(
        team=team,
        user=user,
        is_example=is_example,
        title=reading.title,
        standing=reported.verdict or reported.result or "finished",
        grade=reported.grade or "",
        line=point.line or (gist(point.solution) if point.solution else ""),
        reading=reading.model_dump(mode="json"),
        sha256=digest,
        export=zlib.compress(content),
    )
    with writing(locks.team(team.pk)):
        if earlier := team.importedrun_set.filter(sha256=digest).first():
            return earlier
        if team.importedrun_set.count() >= MAX_IMPORTS:
            raise BadInput(f"A team may keep up to {MAX_IMPORTS} imported runs. Remove one first.")
        imported.save()
    return imported


def read_original(imported: ImportedRun) -> bytes:
    return zlib.decompress(imported.export)


def remove_import(imported: ImportedRun) -> None:
    with writing(locks.team(imported.team_id)):
        ImportedRun.objects.filter(pk=imported.pk).delete()
