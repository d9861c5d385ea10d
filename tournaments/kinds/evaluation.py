"""Evaluation: a Ring plays tasks whose answers are known, so a team can see what it is worth.

Nothing is learned from it, or the next evaluation on the same tasks would flatter the Ring.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from rings.errors import BadInput
from rings.models import Flow, Ring
from tournaments.depths import STANDARD, depth_named
from tournaments.files.task_rows import TaskRow
from tournaments.intake import checks
from tournaments.intake.new_runs import panel_of
from tournaments.intake.panels import Frozen, freeze
from tournaments.kinds import rowwise
from tournaments.models import Row, Run
from tournaments.protocol.children import all_gaps
from tournaments.protocol.engines import Engine, engine_of
from tournaments.protocol.replies import Json
from tournaments.reports import marks
from tournaments.reports.shape import Contender, Report
from tournaments.scheduler.stored_runs import stored_replies
from tournaments.text import markup
from tournaments.track_record import contenders, reviewers
from tournaments.track_record.cheaper_ring import find_cheaper
from tournaments.track_record.cheaper_ring_text import word_advice


def freeze_trial(ring: Ring | Flow, rows: Sequence[TaskRow], depth: str = STANDARD) -> Frozen:
    """Each task gets the Ring's budget, in one purse."""
    if not any(row.is_scored for row in rows):
        raise BadInput(
            "No row has anything in an “expected” column, in “expected_check” or in "
            "“expected_findings”, so nothing can be scored."
        )
    for row in rows:
        if row.expected.strip() and row.expected_check:
            raise BadInput(f"Line {row.line} has both “expected” and “expected_check”. Keep one.")
        if row.options and (row.check or row.expected_check):
            raise BadInput(f"Line {row.line}: an evaluation cannot run a check on options.")
    _check_reviews(ring, rows)
    if len(rows) > rowwise.MAX_ROWS:
        raise BadInput(f"A file with “expected” may have up to {rowwise.MAX_ROWS:,} tasks.")
    depths = {row.depth or depth for row in rows}
    if len(depths) > 1:
        named = " and ".join(sorted(depths))
        raise BadInput(f"An evaluation scores one depth. These tasks have {named}.")
    frozen = freeze(ring, depth=depth_named(depths.pop()))
    rowwise.check_rows(rows, frozen)
    usd, calls = frozen.budget_usd * len(rows), frozen.budget_calls * len(rows)
    return replace(frozen, budget_usd=usd, budget_calls=calls)


def _check_reviews(ring: Ring | Flow, rows: Sequence[TaskRow]) -> None:
    if all(row.expected_findings is None for row in rows):
        return
    if isinstance(ring, Flow):
        raise BadInput("“expected_findings” scores one Ring. Evaluate the Ring that reviews.")
    for row in rows:
        if row.expected.strip() or row.expected_check:
            raise BadInput(
                f"Line {row.line} expects an answer, in a file with “expected_findings”. "
                "The two are scored differently, so give each a file of its own."
            )
        if row.is_scored and row.as_task().answer_form != "findings":
            raise BadInput(f"Line {row.line}: “expected_findings” needs the answer form findings.")


def start_evaluation(
    ring: Ring | Flow, rows: Sequence[TaskRow], name: str, depth: str = STANDARD, **options: Any
) -> Run:
    frozen, title = freeze_trial(ring, rows, depth), f"Evaluation on {name}"
    rows = [row if row.criteria else replace(row, criteria=ring.criteria) for row in rows]
    rows = [*map(_tidied, rows)]
    return rowwise.start_rows(Evaluation.name, ring.team, frozen, rows, title, **options)


def _tidied(row: TaskRow) -> TaskRow:
    """A row's run starts from its cells as they are stored."""
    checks.tidy(task := row.as_task())
    form = task.answer_form if task.tolerance else row.answer_form
    given: Json = {"expected_check": task.expected_check, "tolerance": task.tolerance}
    return replace(row, check=task.check_source, answer_form=form, **given)


class Evaluation(rowwise.Rowwise):
    name, noun = "evaluation", "task"

    def settings(self, cells: Json, engine: Engine) -> Json:
        if "expected_findings" in cells:
            return {"expected": [*cells["expected_findings"]]}
        if not cells.get("expected", "").strip():
            return {}
        return engine.settings_for(cells["expected"], cells.get("expected_shown", ""))

    def score(self, row: Row, child: Run) -> Json:
        assert child.reply
        drafting = child.assignments.filter(work="submit").values_list("seat", "attempt", "cost")
        last_step = None
        if child.kind == "flow":
            last_step = child.children.filter(kind="tournament").order_by("pk").last()
        # Scoring is billed, but is no part of what the Ring would cost at work.
        scoring = (
            (last_step or child).assignments.filter(work="relate").values_list("attempt", "cost")
        )
        calls = child.calls - sum(n for n, _ in scoring)
        cost = child.cost - sum(usd or 0 for _, usd in scoring)
        spent = {
            "alone": {seat: [n, None if usd is None else float(usd)] for seat, n, usd in drafting},
            "ring": [calls, None if child.unpriced_calls else float(cost)],
        }
        replies = _keep_marks([stored_replies(last_step)]) if last_step else stored_replies(child)
        return _score(row.cells, child.reply, replies, child.engine) | {"spent": spent}

    def tally(self, run: Run, scores: list[Json]) -> Json:
        facts = _tally(run.ring_name, scores)
        scored = [score for score in scores if score["scored"]]
        for contender in facts["contenders"]:
            contender |= contenders.costs(contender, scored)
        return facts

    def conclude(self, run: Run) -> Json:
        scores = rowwise.scores(run)
        return {"facts": self.tally(run, scores) | {"cheaper": _find_cheaper(run, scores)}}

    def report(self, run: Run, blind: bool) -> Json:
        if blind or not run.ended:
            return self.tally(run, [])
        facts = self.facts(run)
        return facts | {"summary": _summary(facts, rowwise.scores(run))}

    def paragraphs(self, run: Run, reported: Report) -> Iterator[str]:
        if said := [*self.in_words(run, reported)]:
            yield from ("## Scores", *said)

    def in_words(self, run: Run, reported: Report) -> Iterator[str]:
        if reported.contenders:
            lines = [contenders.line(each, reported.cost_estimated) for each in reported.contenders]
            header = (reviewers if reported.contenders[0].precision else contenders).HEADER
            yield markup.table([header, *lines])
            note = "Brackets are 95% intervals."
            if any(each.kind == "alone" for each in reported.contenders):
                note += " A neuron alone is its first draft in the same run."
            yield note
            yield from _word_overrulings(run)
        if reported.cheaper:
            advice = word_advice(reported.cheaper, reported.depth)
            yield markup.inline(f"{advice.headline}. {advice.grounds}")
            yield from (markup.table(advice.rows), advice.method) if advice.rows else ()

    def record(self, run: Run) -> Json:
        rows = run.rows.filter(score__overruled=True).values_list("number", "score")
        overruled = {str(number): score["ring"] for number, score in rows if score}
        return super().record(run) | ({"overruled": overruled} if overruled else {})

    def replayed(self, record: Json, children: Mapping[str, Json]) -> Json:
        engine = engine_of(record["spec"])
        scores = [
            _score(cells, said, _get_replies(record["children"][str(n)]), engine)
            for n, (cells, said) in enumerate(rowwise.in_order(record, children))
        ]
        for number, is_right in record.get("overruled", {}).items():
            scores[int(number)] = marks.overrule(scores[int(number)], bool(is_right))
        reported = _tally(record["report"]["ring"], scores)
        # The summary quotes the numbers of calls, which are taken on trust.
        for found, claimed in zip(
            reported["contenders"], record["report"]["contenders"], strict=False
        ):
            found["calls"] = claimed["calls"]
        return reported | {"summary": _summary(reported, scores)}


def _word_overrulings(run: Run) -> Iterator[str]:
    rows = run.rows.filter(score__overruled=True).values_list("cells__line", "score__ring")
    marked = [f"line {line} as {'right' if is_right else 'wrong'}" for line, is_right in rows]
    if marked:
        yield f"A person overruled the marking, and marked the answer in {', '.join(marked)}."


def _find_cheaper(run: Run, scores: list[Json]) -> Json | None:
    panel = panel_of(run, run.ring_name)
    if panel.kind != "tournament":
        return None
    seats = [
        seat["name"]
        for seat in panel.spec["seats"]
        if seat["submits"] and seat["judges"] and seat["weight"] and not seat.get("reserve")
    ]
    return find_cheaper(seats, run.depth, [each for each in scores if not each.get("unsure")])


def _get_replies(record: Json) -> Json:
    steps = (step.get("replies", {}) for step in record["children"].values())
    return record.get("replies") or _keep_marks(steps)


def _keep_marks(steps: Iterable[Json]) -> Json:
    """A flow has no first drafts of its own, so of its steps' replies only the marks count."""
    return {key: said for each in steps for key, said in each.items() if key.startswith("relate/")}


def _score(cells: Json, said: Json, replies: Json, engine: Engine) -> Json:
    if "expected_findings" in cells:
        wrote = {
            k.split("/")[1] for k, r in replies.items() if k.startswith("submit/") and "text" in r
        }
        return reviewers.score(said, wrote, len(cells["expected_findings"])) | {
            "gaps": said["gaps"]
        }
    drafts = {key.partition("/")[2]: r for key, r in replies.items() if key.startswith("submit/")}
    marked = contenders.score(TaskRow(**cells), said["solution"], drafts, engine, replies)
    return marked | {"gaps": said["gaps"]}


def _summary(facts: Json, scores: list[Json]) -> str | None:
    found = [*map(Contender.model_validate, facts["contenders"])]
    if reviewers.are_reviews(scores):
        return reviewers.conclude(found, scores)
    return contenders.conclusion(found, [score for score in scores if score["scored"]])


def _tally(ring: str, scores: list[Json]) -> Json:
    scored = [score for score in scores if score["scored"]]
    compare = reviewers.list_contenders if reviewers.are_reviews(scores) else contenders.contenders
    return {"contenders": compare(ring, scored), "gaps": all_gaps(scores)}
