"""Start a calibration or an evaluation from a file, once its cost has been shown."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django_htmx.http import HttpResponseClientRedirect

from judging import estimates
from judging.uploads import read_pairs, read_tasks
from rings.access import open_team, visitor_of
from rings.errors import BadInput
from rings.models import Ring
from tournaments.files.contents import MAX_BYTES
from tournaments.files.task_rows import TaskRow
from tournaments.intake.panels import Frozen
from tournaments.kinds import calibration, evaluation, rowwise
from tournaments.models import Run
from tournaments.reports.sentences import count
from verdion_site.pages.ask.forecast import show_outlook
from verdion_site.pages.ask.forecast_text import draw_forecast
from verdion_site.pages.run_forms import BudgetForm


@dataclass(frozen=True)
class Job:
    verb: str
    noun: str
    read: Callable[[bytes, list[str]], list[TaskRow]]
    freeze: Callable[[Ring, Sequence[TaskRow]], Frozen]
    estimate: Callable[[Frozen, Sequence[TaskRow]], estimates.Estimate]
    start: Callable[..., Run]


CALIBRATE = Job(
    "Calibrate",
    "pair",
    read_pairs,
    calibration.freeze_judges,
    estimates.estimate_calibration,
    calibration.start_calibration,
)
EVALUATE = Job(
    "Evaluate",
    "task",
    read_tasks,
    evaluation.freeze_trial,
    estimates.estimate_evaluation,
    evaluation.start_evaluation,
)


def upload(request: HttpRequest, team_id: int, ring_id: int, job: Job) -> HttpResponse:
    me = open_team(visitor_of(request), team_id)
    ring = get_object_or_404(me.team.ring_set, pk=ring_id)
    if request.method != "POST":
        shown = {"ring": ring, "job": job, "form": BudgetForm(), "most": rowwise.MAX_ROWS}
        return render(request, "track/upload.html", shown)
    try:
        if not (file := request.FILES.get("file")):
            raise BadInput("Choose a file.")
        if (file.size or 0) > MAX_BYTES:
            raise BadInput(f"{file.name} is over the limit of {MAX_BYTES // 10**6} MB.")
        notes: list[str] = []
        rows, budget = job.read(file.read(), notes), BudgetForm(request.POST).checked()
        if "preview" not in request.GET:
            run = job.start(ring, rows, file.name, owner=me.user, **budget)
            return HttpResponseClientRedirect(run.get_absolute_url())
        frozen = job.freeze(ring, rows)
    except BadInput as fault:
        return render(request, "ask/_forecast.html", {"fault": fault})
    shown = show_outlook(request, me.team, frozen, job.estimate(frozen, rows))
    if job is EVALUATE and (unscored := sum(not row.is_scored for row in rows)):
        notes.append(
            f"With nothing expected, {count(unscored, 'task')} will run but not be scored."
        )
    read = {"rows": rows, "noun": job.noun, "row_notes": notes}
    return draw_forecast(request, shown | read)
