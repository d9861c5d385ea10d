from __future__ import annotations

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from rings.access import open_team, visitor_of
from rings.text import id_in
from tournaments.access import open_run, open_runs
from tournaments.actions import memory
from verdion_site.pages.run.controls import show_faults


def manage_entries(request: HttpRequest, team_id: int) -> HttpResponse:
    team = open_team(visitor_of(request), team_id).team
    if request.method == "POST":
        with show_faults(request):
            for name, do in ("remove", memory.remove), ("clear", memory.clear_flag):
                if name in request.POST:
                    do(team, id_in(request.POST.get(name, "")))
        return redirect(request.get_full_path())
    query = request.GET.get("q", "").strip()
    found = sorted(memory.search(team, query), key=lambda entry: not entry.contradiction)
    page = Paginator(found, 25).get_page(request.GET.get("page"))
    runs = team.run_set.filter(pk__in=[entry.run_id for entry in page if entry.run_id])
    opened: dict[int | None, object] = {
        access.run.pk: access for access in open_runs(visitor_of(request), runs)
    }
    rows = [
        (each, memory.drop_repeats(each.provenance.get("citations", [])), opened.get(each.run_id))
        for each in page
    ]
    shown = {"page": page, "rows": rows, "query": query}
    return render(request, "team/memory.html", shown)


@require_POST
def approve(request: HttpRequest, code: str) -> HttpResponse:
    access = open_run(visitor_of(request), code, "reads_all")
    with show_faults(request):
        memory.approve(access.run, access.user, id_in(request.POST.get("finding", "")))
        return redirect(f"{access.address}#grid")
    return redirect(access.address)  # The fault is at the top.
