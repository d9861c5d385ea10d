"""Taking a run elsewhere, or away: exports, share links and deletion."""

from __future__ import annotations

import json

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from rings.access import visitor_of
from tournaments.access import open_run
from tournaments.actions import deletion, share_links
from tournaments.reports import records, report, word
from verdion_site.pages.run.controls import show_faults
from verdion_site.pages.run.page import page_for
from verdion_site.pages.shown_link import draw_link


def export_json(request: HttpRequest, code: str) -> HttpResponse:
    record = records.export(open_run(visitor_of(request), code, "reads_all").run)
    return _download(json.dumps(record, indent=2), "application/json", f"{code}.json")


def export_markdown(request: HttpRequest, code: str) -> HttpResponse:
    text = report.markdown(open_run(visitor_of(request), code, "reads_all").run)
    return _download(text, "text/markdown; charset=utf-8", f"{code}.md")


def export_word(request: HttpRequest, code: str) -> HttpResponse:
    document = word.as_word(open_run(visitor_of(request), code, "reads_all").run)
    return _download(document, word.CONTENT_TYPE, f"{code}.docx")


def _download(text: str | bytes, kind: str, name: str) -> HttpResponse:
    disposition = f'attachment; filename="verdion-{name}"'
    return HttpResponse(text, kind, headers={"Content-Disposition": disposition})


def manage_shares(request: HttpRequest, code: str) -> HttpResponse:
    access = open_run(visitor_of(request), code, "owns")
    made = access.run.shares.select_related("user")
    if request.method != "POST":
        return render(request, "run/shares.html", page_for(access).fill() | {"shares": made})
    with show_faults(request):
        if "revoke" not in request.POST:
            path = share_links.share_run(access.run, access.user)
            words = "Anyone with it can read this run, until you revoke it. It is not shown again."
            return draw_link(request, path, "A read-only link", words, request.path)
        for share in (share for share in made if str(share.pk) == request.POST["revoke"]):
            share_links.revoke_share(access.run, access.user, share.pk)
        messages.success(request, "That link no longer works.")
    return redirect(request.path)


@require_POST
def delete(request: HttpRequest, code: str) -> HttpResponse:
    run = open_run(visitor_of(request), code, "owns").run
    with show_faults(request):
        deletion.delete_run(run)
        messages.success(request, "The run is deleted.")
        return redirect("home")
    return redirect(run)
