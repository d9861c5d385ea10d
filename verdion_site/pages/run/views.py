"""A run's page and its panels: for the team, for those with a seat, and behind a share link."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.cache import add_never_cache_headers

from rings.access import experts_too, visitor_of
from tournaments.access import Access, open_run, open_share
from tournaments.intake import follow_ups
from tournaments.kinds.flows.flow_run import Flow
from tournaments.protocol.history import COMBINED
from verdion_site.pages.run.parts import text_diff, thread
from verdion_site.pages.run.parts.board import board
from verdion_site.pages.run.parts.findings import option_names
from verdion_site.pages.run.parts.live_drafts import live_drafts
from verdion_site.pages.run.parts.result import result
from verdion_site.pages.run.parts.trust import trust_in
from verdion_site.pages.run.tiebreak import tie_of
from verdion_site.pages.run_forms import CommentForm, SettleForm

Page = Callable[..., HttpResponse]


def by_code(page: Page) -> Page:
    @experts_too
    @wraps(page)
    def opened(request: HttpRequest, code: str, **part: str) -> HttpResponse:
        return page(request, open_run(visitor_of(request), code), **part)

    return opened


def by_share(page: Page) -> Page:
    @login_not_required
    @wraps(page)
    def opened(request: HttpRequest, token: str, **part: str) -> HttpResponse:
        response = page(request, open_share(token), **part)
        response["X-Robots-Tag"] = "noindex"
        add_never_cache_headers(response)
        return response

    return opened


def draw_run(request: HttpRequest, access: Access, form: SettleForm | None = None) -> HttpResponse:
    shown = board(access)
    shown["drafts"] = live_drafts(access)
    if access.member or access.sits:
        last = follow_ups.before(access.run) if access.member else None
        shown["thread"] = thread.before(access.run.task.context, last)
    if access.member:
        shown["later_runs"] = thread.after(access.run)
        visitor_of(request).turn_to(access.member.team_id)
        shown["comment_form"] = CommentForm()
        shown["stored_draft"] = request.session.pop("stored_draft", "")
    if shown["view"].result:
        shown |= result(access.run, shown["view"])
    if access.run.kind == "tournament" and access.run.result == "rejection":
        shown["tie"] = tie_of(access, access.run)
    shown["form"] = form or SettleForm()
    return render(request, "run/run.html", shown)


def draw_match(request: HttpRequest, access: Access, match_id: str) -> HttpResponse:
    view = access.view()
    found = next((each for each in view.all_matches() if each.id == match_id), None)
    if not found:
        raise Http404
    heard = {vote.seat for vote in found.votes}
    names = {} if access.blind else option_names(access.run.task)
    sides = {"a": view.solutions[found.a.solution], "b": view.solutions[found.b.solution]}
    shown = {
        "match": found,
        "round_number": match_id.partition(".")[0],
        "sides": [
            (side, each, each.author or names.get(each.text)) for side, each in sides.items()
        ],
        "by_hands": any(vote.choice == "once" for vote in found.votes),
        "unheard": [seat for seat in found.panel if seat not in heard],
    }
    return panel(request, access, "run/match.html", shown)


def draw_solution(request: HttpRequest, access: Access, solution_id: str) -> HttpResponse:
    view = access.view()
    if not (found := view.solutions.get(solution_id)):
        raise Http404
    moves = (move for round_ in view.rounds for move in round_.moves if move.action == "revise")
    before = next(
        (view.solutions[m.before.solution] for m in moves if m.after.solution == found.id), None
    )
    if view.combining and found.id == COMBINED:
        before = view.solutions[view.combining.draft]
    difference = before and text_diff.between(before.text, found.text)
    return panel(request, access, "run/solution.html", {"solution": found, "changes": difference})


def draw_trust(request: HttpRequest, access: Access) -> HttpResponse:
    """Apart from the result's page, since it takes seconds to work out."""
    run = access.run
    if access.blind or not run.result or run.kind not in ("tournament", "flow"):
        raise Http404
    if run.kind == "flow":
        run = get_object_or_404(run.children, key=Flow().state(run).steps[-1].attempt)
    # How the team's other runs turned out is its own business.
    trust = trust_in(run.spec, run.ring_id if access.member else None)
    return render(request, "run/_trust.html", {"trust": trust, "access": access, "run": run})


def panel(request: HttpRequest, access: Access, name: str, shown: dict[str, Any]) -> HttpResponse:
    """A dialog over the run's page, or a page of its own when opened by its address."""
    frame = "run/_dialog.html" if getattr(request, "htmx", None) else "run/_alone.html"
    return render(request, name, shown | {"frame": frame, "access": access, "run": access.run})


@experts_too
def trail(request: HttpRequest, code: str, assignment_id: int) -> HttpResponse:
    access = open_run(visitor_of(request), code)
    if access.blind:
        raise PermissionDenied("You have a seat, so trails open to you when the run ends.")
    assignment = get_object_or_404(access.run.assignments, pk=assignment_id)
    shown = {"seat": assignment.seat, "trail": assignment.trail.all()}
    return panel(request, access, "evidence/trail.html", shown)
