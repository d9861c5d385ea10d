"""Run a check on the spot: on a sample at Ask, or again on a solution whose output is hidden."""

from __future__ import annotations

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from judging.checks import outcomes
from rings.access import team_of, user_of, visitor_of
from rings.errors import BadInput, check_length
from rings.security import rates
from rings.text import storable
from tournaments.access import open_run
from tournaments.files import attachments
from tournaments.intake.checks import checked_source
from tournaments.protocol.replies import MAX_SOLUTION, Checked
from verdion_site.pages.ask.check_form import CheckForm
from verdion_site.pages.forms import refuse_faults
from verdion_site.pages.run.page import page_for


@require_POST
def try_check(request: HttpRequest) -> HttpResponse:
    try:
        rates.CHECKS.spend(user_of(request).pk)
        tried = _try_again(request) if request.POST.get("run") else _try_on_sample(request)
    except BadInput as fault:
        return render(request, "checks/_tried.html", {"fault": fault})
    return render(request, "checks/_tried.html", {"tried": tried})


def _try_on_sample(request: HttpRequest) -> Checked:
    team, form = team_of(request), CheckForm(request.POST)
    refuse_faults(form)
    sample, answer = form.cleaned_data["sample"].strip(), form.cleaned_data["sample_answer"]
    if not (check := checked_source(form.cleaned_data["check"])):
        raise BadInput("Write the check first.")
    check_length("A sample", sample, MAX_SOLUTION)
    files = attachments.uploaded(team, storable(request.POST.getlist("file")))
    return outcomes.on_sample(check, sample, answer or None, attachments.manifest(files))


def _try_again(request: HttpRequest) -> Checked:
    access = open_run(visitor_of(request), request.POST["run"], "reads_all")
    task, solution = (
        access.run.task,
        page_for(access).view.solutions.get(request.POST.get("solution", "")),
    )
    if not (solution and task.check_source):
        raise Http404
    return outcomes.outcome(task.check_source, solution.text, solution.answer, task.files)
