"""Web pages as they were when a neuron read them.

The Rings of a flow share theirs. The runs of a convergence test, or of a file's rows, do not.
"""

from __future__ import annotations

from collections.abc import Sequence

from django.db.models import Q, QuerySet
from django.utils import timezone

from rings.db import locks
from rings.db.transactions import writing
from rings.errors import BadInput
from rings.text import numbered
from tournaments.files import attachments, contents
from tournaments.files.attachments import File
from tournaments.models import Run, Snapshot

MAX_SNAPSHOTS = 50


def sharer_of(run: Run) -> int:
    """The id of the run within which this one's snapshots and steps are shared."""
    in_flow = run.parent_id and Run.objects.filter(pk=run.parent_id, kind="flow").exists()
    return run.parent_id if run.parent_id and in_flow else run.pk


def shared_with(run: Run) -> list[File]:
    return [each.file for each in Snapshot.objects.filter(run=sharer_of(run))]


def within(run: Run) -> QuerySet[Snapshot]:
    """Those that its page may cite: its own, its flow's, and those of the runs that it leads."""
    theirs = Q(pk=sharer_of(run.breaks or run)) | Q(root=run.pk)
    if first := run.subject.get("first"):
        theirs |= Q(code=first["run"])
    return Snapshot.objects.filter(run__in=Run.objects.filter(theirs))


def find(run: Run, link: str) -> File | None:
    return next((file for file in shared_with(run) if file["url"] == link), None)


def after(files: Sequence[File], pages: Sequence[File]) -> list[File]:
    """The files, and then those of the pages that are not among them."""
    known = {file["id"] for file in files}
    return [*files, *(page for page in pages if page["id"] not in known)]


def handed_on(flow: Run, files: Sequence[File]) -> list[File]:
    """For a Ring of this flow. Every request carries a whole text, so few pages keep theirs."""
    pages, room = [], contents.SMALL
    for page in shared_with(flow):
        room -= len(page["text"] or "")
        pages.append(page if room >= 0 else page | {"text": None})
    return after(files, pages)


def check_room(run: Run, size: int = 0) -> None:
    kept = shared_with(run)
    if len(kept) >= MAX_SNAPSHOTS:
        raise BadInput(f"A run may read up to {MAX_SNAPSHOTS} pages, and this one has.")
    if size + sum(file["size"] for file in kept) > contents.MAX_BYTES:
        raise BadInput(f"A run's pages may have {contents.MAX_BYTES // 10**6} MB of text in all.")


def keep(run: Run, link: str, read: contents.Contents) -> File:
    """If another worker has kept this link meanwhile, its snapshot stands."""
    with writing(locks.family(run.family)):
        if known := find(run, link):
            return known
        check_room(run, read.size)
        sharer = Run.objects.get(pk=sharer_of(run))
        # A convergence test's page cites the snapshots of all its runs by name.
        test = Run.objects.filter(pk=run.family, kind="convergence").first()
        others = [*run.task.files, *(each.file for each in within(test or sharer))]
        read.name = _free_name(read.name, others)
        attachment = attachments.keep(run.team, None, read)
        attachment.tasks.add(sharer.task_id)
        dated = {"url": link, "read_at": timezone.now().isoformat(timespec="seconds")}
        file = attachments.beside(others, attachment) | dated
        Snapshot.objects.create(run=sharer, file=file)
    return file


def _free_name(name: str, others: Sequence[File]) -> str:
    stem, _, ending = name.rpartition(".")
    names = numbered(stem, "-", f".{ending}")
    return next(each for each in names if not attachments.find(others, each))
