"""One finding of a review as its row opens, and the owner's word on it."""

from __future__ import annotations

from itertools import islice

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from rings.access import visitor_of
from rings.errors import BadInput
from rings.text import storable
from tournaments.access import open_run
from tournaments.actions.triage import triage
from tournaments.files import attachments
from tournaments.reports.findings.table import list_quoted
from tournaments.reports.report import read_report
from tournaments.reports.shape import Citation, Pooled
from verdion_site.pages.run.page import RunPage, Shown, page_for
from verdion_site.pages.run.views import draw_panel

_AROUND, _LONGEST = 2, 600  # lines, and characters, on either side of a quote
_VERDICTS = {
    "holds": "It holds",
    "minor": "True, but minor",
    "wrong": "It is wrong",
    "unsure": "Unsure",
    "absent": "Did not reply",
    "declined": "Declined",
    "spoiled": "Its reply could not be read",
}


def draw_finding(
    request: HttpRequest, page: RunPage, finding_id: str, **said: object
) -> HttpResponse:
    shown = page.fill(lambda page: _show_finding(page, finding_id)) | said
    if "finding" not in shown:
        raise Http404
    if getattr(request, "htmx", None):
        return render(request, "findings/_opened.html", shown)
    return draw_panel(request, page, "findings/finding.html", shown)


@require_POST
def decide(request: HttpRequest, code: str, finding_id: str) -> HttpResponse:
    access = open_run(visitor_of(request), code, "rules")
    try:
        triage(access.run, access.user, finding_id, storable(request.POST.get("said", "")))
    except BadInput as error:
        return render(request, "400.html", {"cause": str(error)}, status=400)
    if not getattr(request, "htmx", None):
        return redirect("finding", code, finding_id)
    return draw_finding(request, page_for(access), finding_id, decided=True)


def _show_finding(page: RunPage, finding_id: str) -> Shown:
    reported = read_report(page.run)
    if not (finding := next((f for f in reported.findings or [] if f.id == finding_id), None)):
        return {}
    first = next(iter(list_quoted(finding)), None)
    passage = first and page.access.files_at and _read_passage(page, first)
    return describe_finding(finding) | {
        "first": first,
        "passage": passage,
        "citations": [each for each in finding.citations if not (passage and each is first)],
        "triage": reported.triage.get(finding_id, ""),
        "may_triage": page.access.rules,
    }


def describe_finding(finding: Pooled) -> Shown:
    return {
        "finding": finding,
        "citations": finding.citations,
        "others": [each for each in finding.raised if each.statement != finding.statement],
        "verdicts": [(each, _VERDICTS[each.verdict]) for each in finding.verdicts],
    }


def _read_passage(page: RunPage, cited: Citation) -> tuple[str, str, str] | None:
    """Gives the text before a quote, the quote, and the text after it."""
    if not (cited.line and (file := attachments.find(page.run.task.files, cited.file))):
        return None
    first = max(1, cited.line - _AROUND)
    length = cited.line - first + cited.quote.count("\n") + 1 + _AROUND
    lines = [text for _, text in islice(attachments.lines(file, first), length)]
    text = "\n".join(lines)
    start = text.find(cited.quote, sum(len(line) + 1 for line in lines[: cited.line - first]))
    if start < 0:
        return None
    before, after = text[:start].lstrip("\n"), text[start + len(cited.quote) :].rstrip()
    before = f"…{before[-_LONGEST:]}" if len(before) > _LONGEST else before
    return before, cited.quote, f"{after[:_LONGEST]}…" if len(after) > _LONGEST else after
