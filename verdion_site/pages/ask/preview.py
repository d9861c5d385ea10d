"""All that neurons can get of an attached file, a page at a time: its lines, and its tables."""

from __future__ import annotations

import json
from itertools import islice
from math import ceil
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_GET

from rings.access import open_team, visitor_of
from rings.text import id_in, storable
from tournaments.files import attachments

_PAGE = 100


@require_GET
def preview(request: HttpRequest, team_id: int) -> HttpResponse:
    team = open_team(visitor_of(request), team_id).team
    attachment = team.attachment_set.filter(code=storable(request.GET.get("file", ""))).first()
    if not attachment:
        return render(request, "ask/_read.html")
    file = attachment.about | {"id": attachment.code}
    chosen = min(id_in(request.GET.get("table", "")), len(file["tables"]))  # 0 for its lines
    table = file["tables"][chosen - 1] if chosen else None
    pages = max(1, ceil((table["rows"] if table else file["lines"]) / _PAGE))
    page = max(1, min(id_in(request.GET.get("page", "")), pages))
    part = str(chosen - 1) if table else "text"
    lines = list(islice(attachments.lines(file, (page - 1) * _PAGE + 1, part), _PAGE))
    shown: dict[str, Any] = {"file": file, "chosen": chosen, "page": page, "pages": pages}
    if table:
        shown |= {"table": table, "rows": [json.loads(line) for _, line in lines]}
    return render(request, "ask/_read.html", shown | {"lines": lines})
