"""What the pages of calibrations and evaluations add."""

from __future__ import annotations

from typing import Any

from django.db.models.functions import Left

from tournaments.kinds.calibration import weighing_left_by
from tournaments.models import Run, Weighing
from tournaments.reports.marks import describe_mark
from tournaments.track_record import contenders
from tournaments.track_record.cheaper_ring_text import word_advice
from tournaments.track_record.odds import Share
from tournaments.track_record.weights import why_at_zero
from verdion_site.pages.run.page import RunPage, Shown, blind_too
from verdion_site.pages.run.parts.visible_report import show_report

ROWS_SHOWN, _UNPROVEN_SHOWN = 100, 500
_NOT_CODE = ("neuron", "person")


@blind_too
def show_calibration(page: RunPage) -> Shown:
    weighing = weighing_left_by(page.run)
    return _show_progress(page) | {"judges": weighing and list_judges(weighing)}


@blind_too
def show_evaluation(page: RunPage) -> Shown:
    shown = _show_progress(page)
    shown["contenders"] = [
        dict(each)
        | {
            name: contenders.share_of(getattr(each, name))
            for name in ("right", "answers", "right_of_all")
        }
        | {"spend": contenders.spend(each, shown["report"].cost_estimated)}
        for each in shown["report"].contenders
    ]
    # It tells what the team spends, which a share link does not.
    if page.access.member and (cheaper := shown["report"].cheaper):
        shown["advice"] = word_advice(cheaper, page.run.depth)
    if page.run.ended and page.access.reads_all:
        shown |= _list_rows(page.run) | {"may_overrule": page.access.rules}
    return shown


def _list_rows(run: Run) -> Shown:
    rows = run.rows.filter(score__scored=True).annotate(
        opening=Left("child__task__text", 400), said=Left("child__answer", 200)
    )
    marks = {pk: describe_mark(score) for pk, score in rows.values_list("pk", "score")}
    missed = [pk for pk, mark in marks.items() if not (mark["right"] or mark["unsure"])]
    unproven = [pk for pk, m in marks.items() if m["unsure"] or m["decided_by"] in _NOT_CODE]
    # Those that wait for a person must not be the ones that are cut off.
    unproven.sort(key=lambda pk: not marks[pk]["unsure"])

    def read(pks: list[int]) -> list[dict[str, Any]]:
        fields = "pk", "number", "opening", "said", "child__code", "cells", "score"
        return [{**row, **marks[row["pk"]]} for row in rows.filter(pk__in=pks).values(*fields)]

    return {
        "missed": read(missed[:ROWS_SHOWN]),
        "missed_count": len(missed),
        "unproven": read(unproven[:_UNPROVEN_SHOWN]),
        "unproven_count": len(unproven),
    }


def list_judges(weighing: Weighing) -> list[dict[str, Any]]:
    top = max([1, *(max(judge["weight"], judge["configured"]) for judge in weighing.judges)])
    return [
        judge
        | {"agreement": Share(judge["right"], judge["right"] + judge["wrong"])}
        | {"why_at_zero": why_at_zero(weighing, judge)}
        | {"bar": 98 * judge["weight"] / top, "mark": 98 * judge["configured"] / top}
        for judge in sorted(weighing.judges, key=lambda judge: -judge["weight"])
    ]


def _show_progress(page: RunPage) -> Shown:
    return show_report(page) | {"done": page.run.rows.filter(score__isnull=False).count()}
