from __future__ import annotations

import json
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from rings.access import user_of
from rings.errors import BadInput
from tournaments import records, reports, runs
from tournaments.access import open_run
from tournaments.forms import BudgetForm, SettleForm
from tournaments.history import view_of
from tournaments.pages import changes
from tournaments.pages.board import board
from tournaments.pages.result import result


def run_page(request: HttpRequest, code: str, form: SettleForm | None = None) -> HttpResponse:
    user = user_of(request)
    run = open_run(user, code)
    shown = board(run, user)
    if run.result:
        shown |= result(run, shown["view"]) | {"form": form or SettleForm()}
    return render(request, "run/run.html", shown)


def match(request: HttpRequest, code: str, match_id: str) -> HttpResponse:
    run = open_run(user_of(request), code)
    view = view_of(run)
    found = next((each for each in view.matches() if each.id == match_id), None)
    if not found:
        raise Http404
    heard = {vote.seat for vote in found.votes}
    shown = {
        "match": found,
        "round_number": match_id.partition(".")[0],
        "sides": {"a": view.solutions[found.a.solution], "b": view.solutions[found.b.solution]},
        "unheard": [seat for seat in found.panel if seat not in heard],
    }
    return _panel(request, "run/match.html", shown | {"run": run})


def solution(request: HttpRequest, code: str, solution_id: str) -> HttpResponse:
    run = open_run(user_of(request), code)
    view = view_of(run)
    if not (found := view.solutions.get(solution_id)):
        raise Http404
    moves = (move for round_ in view.rounds for move in round_.moves if move.action == "revise")
    before = next(
        (view.solutions[m.before.solution] for m in moves if m.after.solution == found.id), None
    )
    difference = before and changes.between(before.text, found.text)
    return _panel(
        request, "run/solution.html", {"run": run, "solution": found, "changes": difference}
    )


def _panel(request: HttpRequest, template: str, shown: dict[str, Any]) -> HttpResponse:
    """A dialog over the run's page, or a page of its own when opened by its address."""
    frame = "run/_dialog.html" if getattr(request, "htmx", None) else "run/_alone.html"
    return render(request, template, shown | {"frame": frame})


@require_POST
def steer(request: HttpRequest, code: str) -> HttpResponse:
    user = user_of(request)
    run = open_run(user, code)
    try:
        if "cancel" in request.POST:
            runs.cancel_run(run, user)
        elif "pause" in request.POST:
            runs.pause_run(run, user)
        else:
            budget = BudgetForm(request.POST).checked()
            runs.resume_run(run, user, without=request.POST.getlist("without"), **budget)
    except BadInput as error:
        messages.error(request, str(error))
    return redirect(run)


def export_json(request: HttpRequest, code: str) -> HttpResponse:
    record = records.export(open_run(user_of(request), code))
    return _download(json.dumps(record, indent=2), "application/json", f"{code}.json")


def export_markdown(request: HttpRequest, code: str) -> HttpResponse:
    text = reports.markdown(open_run(user_of(request), code))
    return _download(text, "text/markdown; charset=utf-8", f"{code}.md")


def _download(text: str, kind: str, name: str) -> HttpResponse:
    disposition = f'attachment; filename="verdion-{name}"'
    return HttpResponse(text, kind, headers={"Content-Disposition": disposition})
