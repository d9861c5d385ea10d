"""What the pages of calibrations and evaluations add."""

from __future__ import annotations

from typing import Any

from django.db.models.functions import Left

from tournaments.access import Access
from tournaments.kinds.calibration import weighing_left_by
from tournaments.models import Weighing
from tournaments.protocol.history import View
from tournaments.track_record import contenders
from tournaments.track_record.odds import Share
from verdion_site.pages.run.parts.visible_report import report_for

ROWS_SHOWN = 100


def calibration(access: Access, view: View) -> dict[str, Any]:
    weighing = weighing_left_by(access.run)
    return _progress(access) | {"judges": weighing and judges_of(weighing)}


def evaluation(access: Access, view: View) -> dict[str, Any]:
    shown = _progress(access)
    shown["contenders"] = [
        each
        | {name: contenders.share_of(each[name]) for name in ("right", "answers", "right_of_all")}
        | {"spend": contenders.spend(each)}
        for each in shown["report"]["contenders"]
    ]
    if access.run.ended and access.reads_all:
        rows = access.run.rows.filter(score__scored=True).exclude(score__ring=True)
        rows = rows.annotate(
            opening=Left("child__task__text", 400), said=Left("child__answer", 200)
        )
        shown["missed"] = rows.values("opening", "said", "child__code", "cells", "score")[
            :ROWS_SHOWN
        ]
        shown["missed_count"] = rows.count()
    return shown


def judges_of(weighing: Weighing) -> list[dict[str, Any]]:
    top = max([1, *(max(judge["weight"], judge["configured"]) for judge in weighing.judges)])
    return [
        judge
        | {"agreement": Share(judge["right"], judge["right"] + judge["wrong"])}
        | {"bar": 98 * judge["weight"] / top, "mark": 98 * judge["configured"] / top}
        for judge in sorted(weighing.judges, key=lambda judge: -judge["weight"])
    ]


def _progress(access: Access) -> dict[str, Any]:
    return report_for(access) | {"done": access.run.rows.filter(score__isnull=False).count()}
