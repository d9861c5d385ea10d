"""Calibration: a Ring's judges vote on pairs whose better text is known."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from rings.errors import BadInput
from rings.models import Ring
from tournaments.actions.outcomes import pair_key
from tournaments.files.task_rows import TaskRow
from tournaments.intake.panels import Frozen, freeze_ring
from tournaments.kinds import rowwise
from tournaments.kinds.polled import Polled
from tournaments.models import Outcome, Row, Run, Weighing
from tournaments.protocol.children import all_gaps
from tournaments.protocol.replies import MAX_SOLUTION, Json
from tournaments.reports import sentences
from tournaments.reports.shape import Report
from tournaments.text import markup
from tournaments.track_record.odds import Share
from tournaments.track_record.weights import explanation, weighing_after

# These cost about as many calls as one run, so each such lot gets the Ring's budget.
_PAIRS_A_BUDGET = 5


def check_pairs(rows: Sequence[TaskRow]) -> list[TaskRow]:
    """Refuse pairs that are unfit or that contradict each other, and keep one of each."""
    labels: dict[str, TaskRow] = {}
    for row in map(_checked, rows):
        first = labels.setdefault(_key(row)[:-1], row)
        if _key(first) != _key(row):
            raise BadInput(f"Lines {first.line} and {row.line} disagree about the same pair.")
    return list(labels.values())


def _key(row: TaskRow) -> str:
    return pair_key(row.task, *((row.a, row.b) if row.better == "a" else (row.b, row.a)))


def _checked(row: TaskRow) -> TaskRow:
    row = replace(row, a=row.a.strip(), b=row.b.strip(), better=row.better.strip().lower())
    if row.better not in ("a", "b"):
        raise BadInput(
            f"Line {row.line}: “better” is “{row.better[:40]}”, and must be a or b. "
            "Leave out pairs that are tied or have no label."
        )
    for side, text in ("a", row.a), ("b", row.b):
        if not 0 < len(text) <= MAX_SOLUTION:
            raise BadInput(f"Line {row.line}: “{side}” must have 1 to {MAX_SOLUTION:,} characters.")
    if row.a == row.b:
        raise BadInput(f"Line {row.line}: “a” and “b” are the same text, so neither is better.")
    return row


def freeze_judges(ring: Ring, pairs: Sequence[TaskRow]) -> Frozen:
    """Every model and program that judges, even at a weight of zero. People are spared."""
    frozen = freeze_ring(ring)
    seats = [seat for seat in frozen.seats if seat.judges and seat.neuron.kind != "human"]
    if not seats:
        raise BadInput(f"Only people judge in “{ring}”. Their weights learn from marked runs.")
    spec = {"seats": [{"name": seat.neuron.name, "submits": False} for seat in seats]}
    if "tools" in frozen.panel.spec:  # Judges are measured with what they have in a run.
        spec |= {name: frozen.panel.spec[name] for name in ("tools", "steps")}
    lots = math.ceil(len(pairs) / _PAIRS_A_BUDGET)
    panel = frozen.panel.model_copy(update={"kind": Pair.name, "spec": spec, "cautions": []})
    frozen = Frozen(panel, ring.budget_usd * lots, ring.budget_calls * lots, seats)
    rowwise.check_rows(pairs, frozen)
    return frozen


def start_calibration(ring: Ring, pairs: Sequence[TaskRow], name: str, **options: Any) -> Run:
    frozen, title = freeze_judges(ring, pairs), f"Calibration on {name}"
    return rowwise.start_rows(Calibration.name, ring.team, frozen, pairs, title, **options)


class Pair(Polled):
    name, stage = "pair", "Judging"


class Calibration(rowwise.Rowwise):
    name, noun = "calibration", "pair"
    unchecked = ("weights",)  # They rest on all that the Ring has learned.

    def subject(self, cells: Json) -> Json:
        return {"a": cells["a"], "b": cells["b"]}

    def score(self, row: Row, child: Run) -> Json:
        assert child.reply
        score = _score(row.cells, child.reply)
        # A neuron that is mended half-way has another identity from there on.
        known = {child.lineup[seat]["identity"]: vote for seat, vote in score["votes"].items()}
        return score | {"known": known, "key": _key(TaskRow(**row.cells))}

    def finished(self, run: Run) -> None:
        pairs = {score["key"]: score["known"] for score in rowwise.scores(run)}
        Outcome.objects.create(
            ring_id=run.ring_id,
            run_id=run.pk,
            source=Outcome.Source.CALIBRATION,
            user_id=run.owner_id,
            size=len(pairs),
            pairs=pairs,
        )

    def tally(self, run: Run, scores: list[Json]) -> Json:
        return _tally(scores)

    def report(self, run: Run, blind: bool) -> Json:
        reported = dict(self.facts(run))
        if weighing := weighing_left_by(run):
            weights = {name: weight / 1000 for name, weight in weighing.weights.items()}
            reported |= {"summary": explanation(weighing), "weights": weights}
        return reported

    def paragraphs(self, run: Run, reported: Report) -> Iterator[str]:
        if said := [*self.in_words(run, reported)]:
            yield from ("## Weights", *said)

    def in_words(self, run: Run, reported: Report) -> Iterator[str]:
        if weighing := weighing_left_by(run):
            header = [
                "Judge",
                "Weight",
                "Before",
                "Right",
                "Wrong",
                "No vote",
                "Right, of its votes",
            ]
            yield markup.table([header, *map(_line, weighing.judges)])

    def replayed(self, record: Json, children: Mapping[str, Json]) -> Json:
        return _tally([_score(cells, said) for cells, said in rowwise.in_order(record, children)])


def weighing_left_by(run: Run) -> Weighing | None:
    if run.status == Run.Status.FINISHED and run.ring and run.ended_at:
        return weighing_after(run.ring, run.ended_at)
    return None


def _score(cells: Json, said: Json) -> Json:
    heard = {seat: c for seat, c in said["votes"].items() if c not in ("absent", "declined")}
    points = {side: 1 if side == cells["better"] else -1 for side in ("a", "b")}
    votes = {seat: points.get(choice, 0) for seat, choice in heard.items()}
    return {"votes": votes, "gaps": said["gaps"]}


def _tally(scores: list[Json]) -> Json:
    cast = Counter(vote for score in scores for vote in score["votes"].items())
    judges = {
        seat: {"right": cast[seat, 1], "wrong": cast[seat, -1], "abstained": cast[seat, 0]}
        for seat in sorted({seat for seat, _ in cast})
    }
    return {"judges": judges, "gaps": all_gaps(scores)}


def _line(judge: Json) -> list[str]:
    return [
        judge["name"],
        sentences.weight(judge["weight"]) + (", fixed" if judge["fixed"] else ""),
        sentences.weight(judge["before"]),
        *(f"{judge[name]:,}" for name in ("right", "wrong", "abstained")),
        str(Share(judge["right"], judge["right"] + judge["wrong"])),
    ]
