"""A person marks an evaluation's answer that code could not."""

from __future__ import annotations

from rings.errors import BadInput, Conflict
from rings.models import User
from tournaments.kinds.evaluation import Evaluation
from tournaments.models import Event, Run
from tournaments.reports import marks
from tournaments.scheduler.advance import change
from tournaments.scheduler.family import acting_on


def overrule(run: Run, user: User | None, number: int, said: str) -> None:
    if said not in ("right", "wrong"):
        raise BadInput("An answer is either right or wrong.")
    with acting_on(run):
        run.refresh_from_db()
        if run.kind != Evaluation.name or not run.ended:
            raise Conflict("Only an evaluation that has ended has marks to overrule.")
        row = run.rows.filter(number=number, score__has_key="unproven").first()
        if not (row and row.score):
            raise BadInput("Only an answer that code could not mark can be overruled.")
        row.score = marks.overrule(row.score, said == "right")
        row.save(update_fields=["score"])
        detail = f"the answer in line {row.cells['line']} as {said}"
        Event.objects.create(run=run, user=user, action="marked", detail=detail)
        change(run, **Evaluation().conclude(run))
