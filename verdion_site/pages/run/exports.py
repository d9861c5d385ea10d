"""Taking a run elsewhere, or away: exports, share links and deletion."""

from __future__ import annotations

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST

from rings.access import visitor_of
from tournaments.access import open_run
from tournaments.actions import deletion, share_links
from tournaments.models import Run
from tournaments.reports import formats
from verdion_site.pages.run.controls import show_faults
from verdion_site.pages.run.page import page_for
from verdion_site.pages.shown_link import draw_link


def export_json(request: HttpRequest, code: str) -> HttpResponse:
    return _download(formats.write_export(_open(request, code), "json"), "json")


def export_markdown(request: HttpRequest, code: str) -> HttpResponse:
    return _download(formats.write_export(_open(request, code), "markdown"), "markdown")


def export_word(request: HttpRequest, code: str) -> HttpResponse:
    return _download(formats.write_word_report(_open(request, code)), "docx")


def export_findings(request: HttpRequest, code: str, format: formats.Format) -> HttpResponse:
    run = _open(request, code)
    if format not in ("sarif", "csv", "docx"):
        raise Http404
    with show_faults(request):
        return _download(formats.write_export(run, format, request.GET.get("file", "")), format)
    return redirect(run)


def _open(request: HttpRequest, code: str) -> Run:
    return open_run(visitor_of(request), code, "reads_all").run


def _download(export: formats.Export, format: formats.Format) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, export.name)}
    return HttpResponse(export.content, formats.CONTENT_TYPES[format], headers=headers)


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
