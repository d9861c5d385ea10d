"""A run's page and its panels: for the team, for those with a seat, and behind a share link."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.cache import add_never_cache_headers

from rings.access import experts_too, visitor_of
from tournaments.access import open_run, open_share
from tournaments.kinds.flows.flow_run import Flow
from verdion_site.pages.run.page import RunPage, Shown, page_for
from verdion_site.pages.run.parts import panels
from verdion_site.pages.run.parts.board import list_board_parts
from verdion_site.pages.run.parts.brief import show_brief
from verdion_site.pages.run.parts.comments import show_comments
from verdion_site.pages.run.parts.head import show_head
from verdion_site.pages.run.parts.live_drafts import show_drafts
from verdion_site.pages.run.parts.result import show_result
from verdion_site.pages.run.parts.trust import work_out_trust
from verdion_site.pages.run_forms import SettleForm

Draw = Callable[..., HttpResponse]


def open_by_code(draw: Draw) -> Draw:
    @experts_too
    @wraps(draw)
    def view(request: HttpRequest, code: str, **part: str) -> HttpResponse:
        return draw(request, page_for(open_run(visitor_of(request), code)), **part)

    return view


def open_by_share(draw: Draw) -> Draw:
    @login_not_required
    @wraps(draw)
    def view(request: HttpRequest, token: str, **part: str) -> HttpResponse:
        response = draw(request, page_for(open_share(token)), **part)
        response["X-Robots-Tag"] = "noindex"
        add_never_cache_headers(response)
        return response

    return view


def draw_run(
    request: HttpRequest, page: RunPage, form: SettleForm | None = None, **typed: object
) -> HttpResponse:
    """`typed` is what a form that was refused had in it, and why."""
    if page.run.damage:
        return render(request, "run/damaged.html", page.fill(show_head, _show_damage))
    parts = show_head, *list_board_parts(page.run), show_drafts, show_result, show_comments
    shown = page.fill(*parts, show_brief) | typed | {"form": form or SettleForm()}
    if member := page.access.member:
        visitor_of(request).turn_to(member.team_id)
        shown["stored_draft"] = request.session.pop("stored_draft", "")
    return render(request, "run/run.html", shown)


def _show_damage(page: RunPage) -> Shown:
    run, access = page.run, page.access
    may_delete = access.owns and not (run.parent_id or run.breaks_id)
    return {"damage": access.member and run.damage, "may_delete": may_delete}


def draw_match(request: HttpRequest, page: RunPage, match_id: str) -> HttpResponse:
    return draw_panel(request, page, "run/match.html", panels.show_match(page, match_id))


def draw_solution(request: HttpRequest, page: RunPage, solution_id: str) -> HttpResponse:
    return draw_panel(request, page, "run/solution.html", panels.show_solution(page, solution_id))


def draw_trust(request: HttpRequest, page: RunPage) -> HttpResponse:
    """The result's page loads this by itself, since it takes seconds to work out."""
    shown = page.fill(_show_trust)
    if "trust" not in shown:
        raise Http404
    return render(request, "run/_trust.html", shown)


def _show_trust(page: RunPage) -> Shown:
    run = page.run
    if run.damage or not run.result or run.kind not in ("tournament", "flow"):
        return {}
    if run.kind == "flow":
        run = get_object_or_404(run.children, key=Flow().state(run).steps[-1].attempt)
    # How the team's other runs turned out is its own business.
    trust = work_out_trust(run.spec, run.ring_id if page.access.member else None)
    return {"trust": trust, "ring_name": run.ring_name}


@experts_too
def draw_trail(request: HttpRequest, code: str, assignment_id: int) -> HttpResponse:
    page = page_for(open_run(visitor_of(request), code, "reads_trails"))
    assignment = get_object_or_404(page.run.assignments, pk=assignment_id)
    shown = {"seat": assignment.seat, "trail": assignment.trail.all()}
    return draw_panel(request, page, "evidence/trail.html", shown)


def draw_panel(request: HttpRequest, page: RunPage, name: str, shown: Shown) -> HttpResponse:
    """Draws a dialog over the run's page, or a page of its own when opened by its address."""
    frame = "run/_dialog.html" if getattr(request, "htmx", None) else "run/_alone.html"
    return render(request, name, page.fill() | shown | {"frame": frame})
