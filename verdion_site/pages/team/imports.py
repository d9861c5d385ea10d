"""Opening an export, and reading it. Its page is drawn from the stored reading alone."""

from __future__ import annotations

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from rings.access import open_team, visitor_of
from rings.errors import BadInput
from rings.models import Membership, Team
from rings.security import rates
from tournaments.actions import imports
from tournaments.models import ImportedRun
from tournaments.reports import export_reading
from tournaments.reports.briefs.imported import write_imported_brief
from tournaments.reports.export_reading import Reading
from verdion_site.pages.run.findings import describe_finding
from verdion_site.pages.run.parts.review import tabulate_findings
from verdion_site.runtime.export_check import check_export


def list_imports(team: Team) -> QuerySet[ImportedRun]:
    return team.importedrun_set.select_related("user").defer("reading", "export")


def manage_imports(request: HttpRequest, team_id: int) -> HttpResponse:
    me, fault = open_team(visitor_of(request), team_id), ""
    if request.method == "POST":
        try:
            return redirect(_open(request, me))
        except BadInput as error:
            fault = str(error)
    shown = {"imports": list_imports(me.team), "megabytes": export_reading.MAX_BYTES // 10**6}
    return render(request, "imports/imports.html", shown | {"fault": fault})


def _open(request: HttpRequest, me: Membership) -> ImportedRun:
    if not (file := request.FILES.get("file")):
        raise BadInput("Choose a file.")
    try:
        export_reading.refuse_oversized(file.size or 0)
        rates.IMPORTS.spend(me.user_id)
        content = file.read()
        reading = Reading.model_validate_json(check_export(content))
        return imports.keep_import(me.team, me.user, content, reading)
    except BadInput as error:
        raise BadInput(f"{file.name} was not opened. {error}") from None


def draw_import(request: HttpRequest, team_id: int, import_code: str) -> HttpResponse:
    me = open_team(visitor_of(request), team_id)
    imported = get_object_or_404(me.team.importedrun_set.defer("export"), code=import_code)
    reading = Reading.model_validate(imported.reading)
    brief = write_imported_brief(reading.replayed, imported.is_example)
    shown = {
        **tabulate_findings(reading.replayed),
        "access": {"address": imported.get_absolute_url()},  # with no right to anything
        "imported": imported,
        "reading": reading,
        "brief": brief,
        "answer": brief.point.solution,
        "may_remove": _may_remove(me, imported),
    }
    return render(request, "imports/imported.html", shown)


def draw_imported_finding(
    request: HttpRequest, team_id: int, import_code: str, finding_id: str
) -> HttpResponse:
    me = open_team(visitor_of(request), team_id)
    imported = get_object_or_404(me.team.importedrun_set.defer("export"), code=import_code)
    for finding in Reading.model_validate(imported.reading).replayed.findings or []:
        if finding.id == finding_id:
            shown = describe_finding(finding) | {"imported": imported}
            return render(request, "findings/_opened.html", shown)
    raise Http404


def download_import(request: HttpRequest, team_id: int, import_code: str) -> HttpResponse:
    me = open_team(visitor_of(request), team_id)
    imported = get_object_or_404(me.team.importedrun_set, code=import_code)
    headers = {"Content-Disposition": f'attachment; filename="verdion-{imported.code}.json"'}
    return HttpResponse(imports.read_original(imported), "application/json", headers=headers)


@require_POST
def remove_import(request: HttpRequest, team_id: int, import_code: str) -> HttpResponse:
    me = open_team(visitor_of(request), team_id)
    imported = get_object_or_404(list_imports(me.team), code=import_code)
    if not _may_remove(me, imported):
        raise PermissionDenied("Only an admin, or whoever opened it, can remove this.")
    imports.remove_import(imported)
    messages.success(request, f"“{imported}” is removed.")
    return redirect("home") if imported.is_example else redirect("imports", team_id)


def _may_remove(me: Membership, imported: ImportedRun) -> bool:
    return me.is_admin or imported.user_id == me.user_id
