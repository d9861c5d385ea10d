"""Whether this process can serve pages, and whether the whole installation is doing its work."""

from __future__ import annotations

from typing import Any

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.db import Error
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.cache import never_cache

from rings.db import disk
from rings.models import Team
from rings.security import rates
from tournaments.scheduler import backlog


@login_not_required
@never_cache
def healthz(request: HttpRequest) -> HttpResponse:
    try:
        fault = "" if Team.objects.exists() else "no team"
    except Error:
        fault = "no database"
    return HttpResponse(fault or "ok", "text/plain", 503 if fault else 200)


@login_not_required
@never_cache
def readyz(request: HttpRequest) -> HttpResponse:
    reported: dict[str, Any] = {}
    try:
        owed = backlog.measure()
        faults = owed.faults(settings.STALLED_SECONDS)
        reported = {
            "oldest_owed_seconds": owed.oldest,
            "owed": owed.ages,
            "in_flight": owed.in_flight,
        }
    except Error:
        faults = ["The database cannot be reached."]
    if full := disk.fault():
        faults.append(full)
    if not rates.storage.check():
        faults.append("Redis cannot be reached.")
    return JsonResponse(
        {"ready": not faults, "faults": faults, **reported}, status=503 if faults else 200
    )
