"""Attachments in the database: put in, given to a task, read back, and cleared away."""

from __future__ import annotations

import zlib
from collections.abc import Iterator, Sequence
from datetime import timedelta
from hashlib import sha256
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from rings.config.lineup import Member
from rings.db import locks
from rings.db.transactions import writing
from rings.errors import BadInput
from rings.models import Neuron, Team, User
from tournaments.files import contents
from tournaments.files.chunks import PIECE, unpack
from tournaments.files.contents import NO_RECOGNITION, sql_name
from tournaments.models import Attachment, Piece, Task

MAX_FILES = 50
# A task stores the text of its small files, so there is a limit on all of them together.
SMALL_TOGETHER = 3 * contents.SMALL
File = dict[str, Any]


def keep(team: Team, user: User | None, found: contents.Contents) -> Attachment:
    content = found.upload
    parts = {"text": found.text} | {str(n): table.pieces for n, table in enumerate(found.tables)}
    pieces = [Piece(part=part, first=p.first, data=p.data) for part in parts for p in parts[part]]
    for n, start in enumerate(range(0, len(content), PIECE)):
        pieces.append(
            Piece(part="upload", first=n, data=zlib.compress(content[start : start + PIECE], 1))
        )
    pieces += [Piece(part="picture", first=n, data=p.data) for n, p in enumerate(found.pictures)]
    attachment = Attachment(team=team, user=user, about=found.about())
    with writing(locks.leaf(f"files/{team.pk}")):
        attachment.save()
        for piece in pieces:
            piece.attachment = attachment
        Piece.objects.bulk_create(pieces, batch_size=20)
    return attachment


def stored_lately(team: Team, user: User, name: str, content: bytes) -> Attachment | None:
    lately = team.attachment_set.filter(user=user, at__gt=timezone.now() - timedelta(hours=12))
    return lately.filter(about__name=name, about__sha256=sha256(content).hexdigest()).last()


def uploaded(team: Team, codes: Sequence[str]) -> list[Attachment]:
    found = {
        each.code: each for each in team.attachment_set.filter(code__in=codes[: MAX_FILES + 1])
    }
    if len(codes) > MAX_FILES:
        raise BadInput(f"A task may have up to {MAX_FILES} files.")
    if found.keys() < set(codes):
        raise BadInput("A file is unknown, or was uploaded over a day ago. Attach it again.")
    return [found[code] for code in dict.fromkeys(codes)]


def manifest(attachments: Sequence[Attachment]) -> list[File]:
    """For `Task.files`."""
    if len(attachments) > MAX_FILES:
        raise BadInput(f"A task may have up to {MAX_FILES} files.")
    if sum(each.about["size"] - 1 for each in attachments) > contents.MAX_BYTES:
        raise BadInput(f"Unpacked, the files are over {contents.MAX_BYTES // 10**6} MB together.")
    files: list[File] = []
    room = SMALL_TOGETHER
    for each in attachments:
        file = beside(files, each)
        if file["name"].lower() in (other["name"].lower() for other in files):
            raise BadInput(f"Two files are called {each}. Rename one, since citations go by name.")
        if file["text"] and len(file["text"]) > room:
            file["text"] = None
        room -= len(file["text"] or "")
        files.append(file)
    return files


def check_seen(files: Sequence[File], neurons: Sequence[Neuron]) -> None:
    """A picture whose text was not read is of use only to a person, or a model that can see."""
    unread = [file["name"] for file in files if file.get("needs_sight")]
    if unread and not any(n.kind == "human" or Member.of(n).sees_pictures for n in neurons):
        raise BadInput(
            f"{unread[0]} is a picture or a scan, and no neuron here can see pictures. "
            f"Seat one that can, or attach the file again once it can be read. {NO_RECOGNITION}"
        )


def beside(files: Sequence[File], attachment: Attachment) -> File:
    """As one more of these files, with names for its tables that none of theirs has."""
    taken = ["lines", *(table["name"] for file in files for table in file["tables"])]
    tables = []
    for table in attachment.about["tables"]:
        taken.append(sql_name(table["name"], taken))
        tables.append(table | {"name": taken[-1]})
    return {**attachment.about, "id": attachment.code, "tables": tables}


def keep_for(task: Task) -> None:
    if codes := [file["id"] for file in task.files]:
        kept = Attachment.objects.filter(team=task.team_id, code__in=codes)
        if len(kept) < len(codes):
            raise BadInput("One of the task's files has been deleted.")
        task.attachments.set(kept)


def clear_unused() -> None:
    stale = Attachment.objects.filter(tasks=None, at__lt=timezone.now() - timedelta(days=1))
    for team_id in set(stale.values_list("team", flat=True)):
        with writing(locks.team(team_id)):
            stale.filter(team=team_id).delete()


def pieces(file: File, part: str = "text", line: int = 1) -> Iterator[tuple[int, list[str]]]:
    """From the piece that holds this line, one at a time."""
    listed = list(_pieces(file, part).values_list("pk", "first"))
    start = max((n for n, (_, first) in enumerate(listed) if first <= line), default=0)
    for pk, first in listed[start:]:
        yield first, unpack(Piece.objects.values_list("data", flat=True).get(pk=pk))


def lines(file: File, start: int = 1, part: str = "text") -> Iterator[tuple[int, str]]:
    for first, piece in pieces(file, part, start):
        skipped = max(0, start - first)
        yield from enumerate(piece[skipped:], first + skipped)


def original(file: File) -> bytes:
    return b"".join(map(zlib.decompress, _pieces(file, "upload").values_list("data", flat=True)))


def picture(file: File, n: int) -> bytes:
    """The one that `file["pictures"][n]` describes."""
    return bytes(_pieces(file, "picture").values_list("data", flat=True).get(first=n))


def find(files: Sequence[File], name: str) -> File | None:
    return next((file for file in files if file["name"].lower() == name.strip().lower()), None)


def _pieces(file: File, part: str) -> QuerySet[Piece]:
    return Piece.objects.filter(attachment__code=file["id"], part=part).order_by("first")
