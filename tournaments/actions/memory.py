"""The team's memory: convergent findings that a member has approved."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from rings.db import locks
from rings.db.transactions import writing
from rings.errors import BadInput
from rings.models import Team, User
from rings.text import storable
from tournaments.models import Event, Memory, Run, Task
from tournaments.protocol.replies import Json, clip
from tournaments.protocol.rules3.convergence.claims import overlap, words_of
from tournaments.reports.report import read_report
from tournaments.reports.shape import Compared
from tournaments.scheduler.family import acting_on

MAX_ENTRIES = 5_000
RECALLED = 20


def approve(run: Run, user: User | None, finding: int) -> Memory:
    reported = read_report(run)
    if not (row := next((row for row in reported.convergent if row.id == finding), None)):
        raise BadInput("Only a convergent finding of a finished convergence test can be kept.")
    sound = [claim for claim in row.runs if not claim.flawed]
    if len({claim.run for claim in sound}) < row.held_by:
        raise BadInput("In a run, the evidence for this finding failed its check.")
    with acting_on(run):
        if kept := find_kept(run, [row]).get(finding):
            return kept
        if run.team.memory_set.count() >= MAX_ENTRIES:
            raise BadInput(f"The memory holds up to {MAX_ENTRIES:,} entries. Remove one first.")
        Event.objects.create(run=run, user=user, action="approved finding", detail=str(finding))
        provenance: Json = {"run": run.code, "title": run.task.title, "ring": run.ring_name}
        citations = drop_repeats([cited.as_json() for claim in sound for cited in claim.citations])
        made_by = [each["seat"] or each["panel"] for each in run.frozen_spec["runs"]]
        provenance["made_by"] = [*dict.fromkeys(made_by[claim.run - 1] for claim in sound)]
        provenance |= {"runs": row.held_by, "finding": finding, "citations": citations}
        return run.memories.create(
            team=run.team,
            user=user,
            statement=sound[0].statement,
            certainty=row.certainty,
            provenance=provenance,
        )


def find_kept(run: Run, rows: Sequence[Compared]) -> dict[int, Memory]:
    """Finds the entries for these findings, be they from this test or another of its task."""
    alike = run.team.memory_set.filter(provenance__title=run.task.title, contradiction="")
    known = {_fold(entry.statement): entry for entry in alike}
    said = ((row.id, _fold(claim.statement)) for row in rows for claim in row.runs)
    found = {finding: known[statement] for finding, statement in said if statement in known}
    return found | {entry.provenance["finding"]: entry for entry in run.memories.all()}


def drop_repeats(citations: Sequence[Json]) -> list[Json]:
    """Several runs often cite the same place, each by a step of its own."""
    names = ("file", "line", "quote", "query", "result")
    return [*{repr([cited.get(name) for name in names]): cited for cited in citations}.values()]


def _fold(statement: str) -> str:
    return " ".join(statement.casefold().split()).removesuffix(".")


def search(team: Team, query: str = "") -> list[Memory]:
    """Those with every word in their statement or their task."""
    words = storable(query).casefold().split()
    entries = team.memory_set.select_related("user", "contradicted_in").defer(
        "contradicted_in__answer"
    )
    return [entry for entry in entries if all(word in _text(entry).casefold() for word in words)]


def recall(team: Team, task: str) -> list[Memory]:
    """The entries that share most words with a task. One that is contradicted is not relied on."""
    words = words_of(task)
    sound = team.memory_set.filter(contradiction="")
    # An earlier release stored a finding again each time that it was approved.
    entries = {(_fold(each.statement), each.provenance["title"]): each for each in sound}.values()
    return sorted(entries, key=lambda entry: -overlap(words, words_of(_text(entry))))[:RECALLED]


def brief(team: Team, task: Task, afresh: bool) -> None:
    """Put entries in a task's context. Of those that it inherits, only the sound ones stay."""
    if afresh:
        entries = [_for_neurons(entry) for entry in recall(team, task.text)]
    elif entries := task.context.get("memory", []):
        sound = [_for_neurons(entry) for entry in team.memory_set.filter(contradiction="")]
        entries = [entry for entry in entries if entry in sound]
    rest = {name: given for name, given in task.context.items() if name != "memory"}
    task.context = rest | ({"memory": entries} if entries else {})


def for_gate(team: Team, task: str) -> list[Json]:
    """To look for contradictions once the runs have ended. "Yes" means nothing without its task."""
    words = words_of(task)
    return [
        {
            "id": entry.pk,
            "statement": entry.statement,
            "setting": f"(Found on {entry.at.date()}, about “{entry.provenance['title']}”) ",
        }
        for entry in recall(team, task)
        if words & words_of(_text(entry))
    ]


def _for_neurons(entry: Memory) -> Json:
    return {
        "statement": clip(entry.statement, 1000),
        "certainty": entry.certainty,
        "task": entry.provenance["title"],
        "date": entry.at.date().isoformat(),
    }


def as_data(entry: Memory) -> Json:
    return {
        "id": entry.pk,
        "statement": entry.statement,
        "certainty": entry.certainty,
        "provenance": entry.provenance,
        "approved_by": entry.user and str(entry.user),
        "approved_at": entry.at.isoformat(),
        "contradiction": entry.contradiction or None,
        "contradicted_in": entry.contradicted_in and entry.contradicted_in.code,
    }


def flag(run: Run, contradicted: Mapping[str, str]) -> None:
    for pk, statement in contradicted.items():
        entry = Memory.objects.filter(pk=pk, team=run.team_id)
        entry.update(contradiction=statement, contradicted_in=run.pk)


def clear_flag(team: Team, pk: int) -> None:
    with writing(locks.team(team.pk)):
        entry = _entry(team, pk)
        entry.contradiction, entry.contradicted_in = "", None
        entry.save()


def remove(team: Team, pk: int) -> None:
    with writing(locks.team(team.pk)):
        _entry(team, pk).delete()


def _entry(team: Team, pk: int) -> Memory:
    if entry := team.memory_set.filter(pk=pk).first():
        return entry
    raise BadInput(f"The team's memory has no entry {pk}.")


def _text(entry: Memory) -> str:
    return f"{entry.statement} {entry.provenance['title']}"
