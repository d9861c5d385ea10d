"""Attaching a file, and reading or searching a run's files as a person."""

from __future__ import annotations

from contextlib import suppress
from io import BytesIO
from itertools import islice
from typing import Any

from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from judging import uploads
from judging.evidence import file_tools
from judging.evidence.index import BadQuery
from rings.access import experts_too, open_team, visitor_of
from rings.errors import BadInput
from rings.text import printable, storable
from tournaments.access import open_run
from tournaments.files import attachments, contents, snapshots
from tournaments.protocol.spec import MAX_OPTIONS
from verdion_site.pages.ask.option_rows import check_length
from verdion_site.pages.run.page import page_for
from verdion_site.pages.run.views import draw_panel

_SHOWN, _BEFORE = 100, 5


@require_POST
def upload(request: HttpRequest, team_id: int) -> HttpResponse:
    """The body is the file itself: the server would parse a multipart one in memory."""
    me = open_team(visitor_of(request), team_id)
    try:
        name, content = request.GET.get("name", ""), request.read(contents.MAX_BYTES + 1)
        attachment = uploads.store(me.team, me.user, name, content)
        if option := _read_number(request, "option", MAX_OPTIONS):
            check_length(attachment)
        shown: dict[str, Any] = {"attachment": attachment, "option": option}
    except BadInput as fault:
        shown = {"fault": fault}
    return render(request, "ask/_attached.html", shown)


@experts_too
def draw_file(request: HttpRequest, code: str) -> Any:
    access = open_run(visitor_of(request), code)
    files, query = access.run.task.files, request.GET.get("q", "").strip()[:1000]
    name = storable(request.GET.get("name", ""))
    if not attachments.find(files, name):
        files = [each.file for each in snapshots.within(access.run).filter(file__name=name)[:1]]
    if not (found := attachments.find(files, name)):
        raise Http404
    if "download" in request.GET:
        content, kind = BytesIO(attachments.original(found)), "application/octet-stream"
        name = printable(found["name"])  # An earlier release stored names as they came.
        return FileResponse(content, as_attachment=True, filename=name, content_type=kind)
    line = _read_number(request, "line", found["lines"])
    start = _read_number(request, "from", found["lines"]) or max(1, line - _BEFORE)
    shown: dict[str, Any] = {"file": found, "line": line, "query": query}
    try:
        if query:
            shown["total"], hits = file_tools.matches(files, query, found["name"])
            shown["lines"] = [(number, text) for _, number, text in hits]
        else:
            shown["lines"] = list(islice(attachments.lines(found, start), _SHOWN))
            shown["earlier"] = start > 1 and max(1, start - _SHOWN)
            shown["later"] = start + _SHOWN <= found["lines"] and start + _SHOWN
    except BadQuery as fault:
        shown["fault"] = fault
    return draw_panel(request, page_for(access), "evidence/file.html", shown)


def _read_number(request: HttpRequest, name: str, most: int) -> int:
    with suppress(ValueError):
        return max(0, min(most, int(request.GET.get(name, ""))))
    return 0
