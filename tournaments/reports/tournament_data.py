"""A tournament's report as data: what follows from the replies, and its options' names."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import asdict
from itertools import product

from tournaments.models import Task, title_of
from tournaments.models.runs import MAX_TITLE
from tournaments.protocol.history import SIDES, Map, Mapped, Result, Solution, View, other
from tournaments.protocol.replies import Json
from tournaments.reports.shape import Found
from tournaments.text.markup import shorten


def found_in(view: View, task: Task) -> Found:
    return Found.model_validate(with_names(result_report(view), task))


def result_report(view: View) -> Json:
    """Gives the keys of `Found`, with codes in place of words, as a run's parent is told them."""
    result = view.result
    cases, alone = (result.cases, result.first_drafts) if result else ([], None)
    return {
        "result": result and result.kind,
        "basis": result and result.basis,
        "pattern": result and result.pattern,
        "solution": _solution(view, result.winner) if result and result.winner else None,
        "grade": result and result.grade,
        "doubts": result.doubts if result else [],
        "first_drafts": alone and {"for": alone.backing, "of": alone.of},
        "moved": [*_list_movers(view, result.winner)] if result and result.winner else [],
        "challenges": [*map(asdict, result.challenges)] if result else [],
        "missing_judges": result.missing_judges if result else [],
        "waves": view.waves,
        "findings": result and _findings(view),
        "since": result and view.since and asdict(view.since),
        "expected": result and view.expected and [*map(asdict, view.expected)],
        "dissent": [_position(view, case.position) | asdict(case) for case in cases],
        "objections": result and result.objections,
        "gaps": [asdict(gap) for gap in view.gaps],
        "camps": result and _camps(view, result),
        "agreeing": result and _agreeing(view, result),
        "combining": result and _combining(view),
        "map": result and result.map and _map(result.map),
        "ranking": result and _ranking(view, result),
        "checks": result and checks_in(view),
    }


def checks_in(view: View) -> list[Json] | None:
    """Each solution's outcome in the task's check, in the order in which they were written."""
    labels = {
        id_: view.current(p.label).label for p in view.positions.values() for id_ in p.members
    }
    found: list[Json] = []
    for solution in _in_order(view):
        if not solution.check:
            continue
        found.append(
            {
                "solution": solution.id,
                "position": labels.get(solution.id),
                "author": solution.author or None,
                "revision": any(each["author"] == solution.author for each in found),
                "check": solution.check,
                "output": solution.check_output or "",
            }
        )
    return found or None


def task_in(record: Json) -> Task:
    """As much of an export's task as `with_names` reads."""
    given = record["task"]
    return Task(options=given.get("options", []), option_names=given.get("option_names", []))


def with_names(reported: Json, task: Task) -> Json:
    """A report in whose ranking each option has the `name` of its file, if it came from one."""
    if not reported.get("ranking"):
        return reported
    names = dict(zip(task.options, task.option_names, strict=False))
    ranking = [each | {"name": names.get(each["text"]) or None} for each in reported["ranking"]]
    return reported | {"ranking": ranking}


def _position(view: View, label: str) -> Json:
    position, solution = view.positions[label], view.text_of(label)
    return {
        "position": label,
        **solution.told(),
        "holders": position.holders,
        "rounds_won": position.won,
    }


def _solution(view: View, winner: str) -> Json:
    won, out = _position(view, winner), view.going_out(winner)
    if out is not view.text_of(winner):
        won.pop("check_output", None)
        won.pop("tested", None)
        return won | out.told() | {"author": won["author"], "combined": True, "draft": won["text"]}
    might_combine = view.result and (view.result.camps or view.result.ranking)
    return won | ({"combined": False, "draft": None} if might_combine else {})


def _list_movers(view: View, winner: str) -> Iterator[Json]:
    won = view.positions[winner]
    reasons = {
        vote.seat: ballot.explanation
        for match, side in product(view.matches(), SIDES)
        if match.corner(side).solution in won.members
        if match.corner(other(side)).solution not in won.members and match.kind != "test"
        for vote in match.votes
        for ballot in vote.ballots
        if vote.choice == side and ballot.explanation
    }
    for draft in (view.solutions[id_] for id_ in view.first_drafts):
        if draft.author in won.holders and draft.id not in won.members:
            began = title_of(draft.answer or draft.text)
            yield {"seat": draft.author, "began": began, "reason": reasons.get(draft.author, "")}


def title_in(found: Json) -> str:
    """Gives the map's title for the task, or nothing."""
    return shorten(title_of((found["map"] or {}).get("title") or ""), MAX_TITLE)


def _camps(view: View, result: Result) -> list[Json] | None:
    if result.camps is None:
        return None
    return [asdict(c) | {"answer": view.text_of(c.positions[0]).answer} for c in result.camps]


def _agreeing(view: View, result: Result) -> list[Json] | None:
    """The other drafts on the winner's side."""
    if not (result.camps and result.winner):
        return None
    won = view.text_of(result.winner)
    return [
        {"id": id_, "author": view.solutions[id_].author, "answer": view.solutions[id_].answer}
        for label in result.camps[0].positions
        for id_ in view.positions[label].members
        if id_ != won.id
    ]


def _findings(view: View) -> list[Json] | None:
    if view.findings is None:
        return None
    table = [*map(asdict, view.findings)]
    for finding in table:
        del finding["own_citations"]
    return table


def _combining(view: View) -> Json | None:
    if not view.combining:
        return None
    return {"editor": view.combining.editor, "fate": view.combining.fate}


def _map(found: Map) -> Json:
    def point(mapped: Mapped) -> Json:
        reported = asdict(mapped)
        return {
            "statement": reported["statement"],
            "for": reported["backing"],
            "against": reported["against"],
        }

    return {
        "by": found.by,
        "drafts": len(found.drafts),
        "agreed": [*map(point, found.agreed)],
        "disputed": [*map(point, found.disputed)],
        "unique": [*map(point, found.unique)],
        "unsettled": found.unsettled,
        "overruled": [*map(point, found.overruled)],
        "title": found.title,
        "crux": found.crux,
        "assumptions": found.assumptions,
    }


def _ranking(view: View, result: Result) -> list[Json] | None:
    if result.ranking is None:
        return None
    return [_position(view, place.position) | asdict(place) for place in result.ranking]


def _in_order(view: View) -> list[Solution]:
    """PostgreSQL gives a stored view's keys back in an order of its own."""
    return sorted(view.solutions.values(), key=lambda each: (len(each.id), each.id))
