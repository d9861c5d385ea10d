"""A Ring beside each of its neurons alone, and beside a plain majority vote of their answers."""

from __future__ import annotations

from collections.abc import Callable
from decimal import Decimal

from tournaments.files.task_rows import TaskRow
from tournaments.protocol.engines import Engine
from tournaments.protocol.replies import Json
from tournaments.protocol.spec import AnswerForm
from tournaments.reports import sentences
from tournaments.reports.marks import is_unsure
from tournaments.reports.shape import Contender, Mean, Rate
from tournaments.track_record.odds import Share, mean, tail

HEADER = ["", "Right when it answers", "Answers", "Right, of all", "Calls a task", "Cost a task"]
_MARKS = {"passed": True, "failed": False}


def score(
    row: TaskRow, solution: Json | None, drafts: dict[str, Json], engine: Engine, replies: Json
) -> Json:
    """Each is True or False for an answer, and None for none."""
    if row.expected_check:
        return _by_check(solution, drafts)
    form: AnswerForm = "number" if row.as_task(engine).answer_form == "number" else "text"
    return engine.score(
        row.expected, form, row.tolerance, solution, drafts, row.expected_shown, replies
    )


def _by_check(solution: Json | None, drafts: dict[str, Json]) -> Json:
    """There is no majority, since texts that pass alike need not be alike."""
    ring = (solution or {}).get("expected_check", "")
    alone = {seat: draft.get("expected_check", "") for seat, draft in sorted(drafts.items())}
    return {
        "scored": True,
        "ring": _MARKS.get(ring),
        "alone": {seat: _MARKS.get(outcome) for seat, outcome in alone.items()},
        "not_run": [ring, *alone.values()].count("not_run"),
    }


def contenders(ring: str, scores: list[Json]) -> list[Json]:
    seats = sorted({seat for each in scores for seat in each["alone"]})
    found: list[Json] = [{"kind": "ring", "name": ring}] if scores else []
    if seats and all("majority" in each for each in scores):
        found.append({"kind": "majority", "name": "Majority vote"})
    found += [{"kind": "alone", "name": seat} for seat in seats]
    for each in found:
        marks = [_mark_of(each["kind"], each["name"], score) for score in scores]
        right, answered = marks.count(True), len(marks) - marks.count(None)
        each["right"] = Share(right, answered).as_json()
        unsure = sum(is_unsure(score, each["kind"], each["name"]) for score in scores)
        each["answers"] = Share(answered + unsure, len(marks)).as_json()
        each["right_of_all"] = Share(right, len(marks) - unsure).as_json()
    return found


def costs(contender: Json, scores: list[Json]) -> Json:
    def parts(spent: Json) -> list[list[float | None]]:
        if contender["kind"] == "ring":
            return [spent["ring"]]
        everyone = contender["kind"] == "majority"
        return [
            paid for seat, paid in spent["alone"].items() if everyone or seat == contender["name"]
        ]

    paid = [parts(score["spent"]) for score in scores]
    priced = all(usd is not None for task in paid for _, usd in task)
    calls, usd = (mean([sum(part[n] or 0 for part in task) for task in paid]) for n in (0, 1))
    return {"calls": calls, "cost_usd": usd if priced else None}


def conclusion(found: list[Contender], scores: list[Json]) -> str | None:
    if not found:
        return None
    said = _overall_loss(found, scores) + _where_it_answered(found, scores)
    if unsure := sum(is_unsure(score, "ring") for score in scores):
        those = "that one counts" if unsure == 1 else "those count"
        said += f" Nobody could mark {unsure:,} of its answers, and {those} neither way."
    if not_run := sum(score.get("not_run", 0) for score in scores):
        said += f" The sandbox could not run {sentences.count(not_run, 'solution')}, "
        said += "and each such counts as no answer."
    return said


def _overall_loss(found: list[Contender], scores: list[Json]) -> str:
    """A Ring that answers few tasks can be right in them all, and still be the worse choice."""
    ring, best = found[0], max(found, key=lambda each: each.right_of_all.hits)
    both = _pair_marks(best, scores)
    gained, lost = both.count((True, False)), both.count((False, True))
    if lost <= gained or 2 * tail(lost, gained + lost) > 0.05:
        return ""
    theirs, ours = (each.right_of_all.hits for each in (best, ring))
    return f"Over all tasks the Ring lost to {_name(best)}: {ours:,} right against {theirs:,}. "


def _pair_marks(rival: Contender, scores: list[Json]) -> list[tuple[bool, bool]]:
    """Say whether the Ring and the rival were right, on each task where neither is unsure."""
    return [
        (score["ring"] is True, _mark_of(rival.kind, rival.name, score) is True)
        for score in scores
        if not (is_unsure(score, "ring") or is_unsure(score, rival.kind, rival.name))
    ]


def _calls(contender: Contender) -> float:
    return contender.calls.mean if contender.calls else 0


def _name(rival: Contender) -> str:
    return "a plain majority vote" if rival.kind == "majority" else f"{rival.name} alone"


def _where_it_answered(found: list[Contender], scores: list[Json]) -> str:
    """On the same tasks, or a Ring would look good merely for leaving the hard ones out."""
    ring, *rivals = found
    answered = [score for score in scores if score["ring"] is not None]
    said = f"“{ring.name}” answered {ring.answers.hits:,} of {sentences.count(len(scores), 'task')}"
    if not answered:
        return f"{said}."
    said += f", and was right in {ring.right.hits:,}."
    if not rivals:
        return said

    def merit(rival: Contender) -> tuple[int, float]:
        return sum(_mark_of(rival.kind, rival.name, s) is True for s in answered), -_calls(rival)

    best = max(rivals, key=merit)
    both = _pair_marks(best, answered)
    gained, lost = both.count((True, False)), both.count((False, True))
    said += f" On those, its best rival was {_name(best)}, right in {sum(b for _, b in both):,}"
    said += f" with {_calls(best):.1f} calls a task against {_calls(ring):.1f}."
    if 2 * tail(max(gained, lost), gained + lost) > 0.05:
        return said if gained == lost else f"{said} That gap could be chance."
    return f"{said} The Ring is {'ahead' if gained > lost else 'behind'} by more than chance."


def line(contender: Contender, estimated: bool) -> list[str]:
    return [
        contender.name + (" alone" if contender.kind == "alone" else ""),
        *(str(share_of(r)) for r in (contender.right, contender.answers, contender.right_of_all)),
        *spend(contender, estimated),
    ]


def share_of(reported: Rate) -> Share:
    return Share(reported.hits, reported.of)


def spend(contender: Contender, estimated: bool) -> tuple[str, str]:
    def spread(figure: Mean | None, write: Callable[[float], str]) -> str:
        if not figure:
            return "unknown"
        middle, low, high = map(write, (figure.mean, figure.low, figure.high))
        return middle if low == high else f"{middle} ({low}–{high})"

    cost = spread(contender.cost_usd, lambda usd: sentences.money(Decimal(str(usd))))
    if estimated and contender.cost_usd and contender.cost_usd.mean:
        cost = f"about {cost}"
    return spread(contender.calls, "{:.1f}".format), cost


def _mark_of(kind: str, name: str, score: Json) -> bool | None:
    mark: bool | None = score["alone"].get(name) if kind == "alone" else score[kind]
    return mark
