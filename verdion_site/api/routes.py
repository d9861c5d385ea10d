from typing import Any

from django.http import HttpRequest, HttpResponse
from ninja import Header, Query, Router
from ninja import Status as Answer

from judging import uploads
from rings.access import current_membership, visitor_of
from rings.errors import BadInput
from rings.models import Membership, Ring, Seat
from rings.security import rates
from tournaments.access import Access, open_run, open_runs
from tournaments.actions import memory, rulings, runs, settlements, tiebreaks, triage
from tournaments.files import contents
from tournaments.intake import idempotency
from tournaments.protocol.states import Verdict
from tournaments.reports import formats, report
from tournaments.reports.shape import Report, Result, Status
from verdion_site.api import shapes
from verdion_site.api.shapes import Fault

router = Router(by_alias=True)  # A report has the key `for`, which no attribute can be called.
_FAULTS = dict.fromkeys((400, 401, 403, 404, 409, 413, 422, 429), Fault)
_REPORT = {200: Report, **_FAULTS}
STARTED = {201: Report, **_REPORT}
MAX_PAGE = 100
_BYTES = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
_OR_MARKDOWN = {"responses": {200: {"content": {"text/markdown": {"schema": {"type": "string"}}}}}}
_RAW = {"requestBody": {"required": True, "content": _BYTES}}


@router.get("/rings", response={200: shapes.Rings, 401: Fault}, tags=["Rings"])
def list_rings(request: HttpRequest) -> shapes.Rings:
    return shapes.Rings.of(member_of(request).team)


@router.post("/runs", response=STARTED, tags=["Runs"])
def start_run(
    request: HttpRequest,
    question: shapes.Question,
    key: str | None = Header(None, alias="Idempotency-Key"),  # type: ignore[type-arg]
) -> Any:
    """Answers at once with 201. Read the run until it has ended, or let a webhook tell you.

    Repeating a request with the same `Idempotency-Key` answers 200, with the run that it started.
    """
    me = member_of(request)

    def start(prepare: idempotency.Prepare | None) -> Any:
        ring = me.team.called(question.ring)
        asked = [ring, *question.plan(me.team).others]
        rings = [r for each in asked for r in ([each] if isinstance(each, Ring) else each.rings())]
        seated = Seat.objects.filter(ring__in=rings, neuron__email__iexact=me.user.email)
        if question.seed is not None and seated:
            raise BadInput(
                "You have a seat in this Ring, and the seed would tell you who wrote what."
            )
        options = {"owner": me.user, "rate": rates.API_RUNS, **question.settings(me.team)}
        options["again"] = question.earlier_review(request)
        return runs.start_run(ring, question.as_task(), prepare=prepare, **options)

    run, new = idempotency.once(
        me.team_id, key, question.model_dump_json(exclude_defaults=True), start
    )
    return Answer(201 if new else 200, _report(open_run(visitor_of(request), run.code)))


@router.get("/runs", response={200: shapes.Runs, **_FAULTS}, tags=["Runs"])
def list_runs(
    request: HttpRequest,
    status: Status | None = None,
    result: Result | Verdict | None = None,
    ring: str | None = None,
    ref: str | None = None,
    limit: int = Query(20, ge=1, le=MAX_PAGE),  # type: ignore[type-arg]
    before: int | None = Query(None, description="As `next` gives it."),  # type: ignore[type-arg]
) -> Any:
    """The latest first."""
    wanted = {"status": status, "result": result, "ring_name": ring, "ref": ref, "pk__lt": before}
    found = member_of(request).team.run_set.filter(
        parent=None, **{name: value for name, value in wanted.items() if value is not None}
    )
    page = open_runs(visitor_of(request), found.order_by("-pk")[: limit + 1])
    following = None
    if len(page) > limit:
        query = request.GET.copy()
        query["before"] = str(page[limit - 1].run.pk)
        following = f"{request.path}?{query.urlencode()}"
    return {"runs": [_report(access) for access in page[:limit]], "next": following}


@router.get("/runs/{run}", response=_REPORT, tags=["Runs"])
def read_run(request: HttpRequest, run: str) -> Any:
    return _report(open_run(visitor_of(request), run))


@router.post("/runs/{run}/pause", response=_REPORT, tags=["Runs"])
def pause_run(request: HttpRequest, run: str) -> Any:
    access = open_run(visitor_of(request), run, "steers")
    runs.pause_run(access.run, access.user)
    return _report(access)


@router.post("/runs/{run}/resume", response=_REPORT, tags=["Runs"])
def resume_run(request: HttpRequest, run: str, how: shapes.Resumption | None = None) -> Any:
    """Tries again whatever failed. The body is optional."""
    access = open_run(visitor_of(request), run, "steers")
    runs.resume_run(access.run, access.user, **how.model_dump() if how else {})
    return _report(access)


@router.post("/runs/{run}/cancel", response=_REPORT, tags=["Runs"])
def cancel_run(request: HttpRequest, run: str) -> Any:
    access = open_run(visitor_of(request), run, "steers")
    runs.cancel_run(access.run, access.user)
    return _report(access)


@router.post("/runs/{run}/rule", response=_REPORT, tags=["Runs"])
def rule_on_run(request: HttpRequest, run: str, ruling: shapes.Ruling) -> Any:
    """Lets a Stack or Cluster go on from a step that is `escalated` or `disputed`."""
    access = open_run(visitor_of(request), run, "rules")
    rulings.rule(access.run, access.user, **ruling.model_dump())
    return _report(open_run(visitor_of(request), run))


@router.post("/runs/{run}/settle", response=_REPORT, tags=["Runs"])
def settle_run(request: HttpRequest, run: str, how: shapes.Settling) -> Any:
    """Takes a way forward from a Rejection. See `settlement` and `tiebreaks` in the report.

    `ask` has a person break the tie, and `withdraw` stops waiting for them. These two also serve
    for a flow's step that is `escalated`.
    """
    access = open_run(visitor_of(request), run, "rules")
    found, user = access.run, access.user
    if how.way == "choose":
        settlements.choose_position(found, user, how.position, how.note)
    elif how.way == "pass_to":
        settlements.pass_to_ring(found, user, found.team.ring_called(how.ring), how.note)
    elif how.way == "again":
        settlements.rerun(found, user, how.note)
    elif how.way == "ask":
        given = how.model_dump(include={*shapes.Request.model_fields})
        tiebreaks.ask_person(found, user, rate=rates.API_RUNS, **given)
    else:
        tiebreaks.withdraw(found, user, how.step)
    return _report(access)


@router.post("/runs/{run}/recheck", response={201: Report, **_FAULTS}, tags=["Runs"])
def recheck_run(request: HttpRequest, run: str, how: shapes.Check | None = None) -> Any:
    """Starts a convergence test in which this run is the first. The body is optional."""
    access, how = open_run(visitor_of(request), run, "reads_all"), how or shapes.Check()
    options = {"owner": access.user, "rate": rates.API_RUNS, **how.budget()}
    test = runs.recheck(access.run, how.plan(access.run.team), **options)
    return Answer(201, _report(open_run(visitor_of(request), test.code)))


@router.get(
    "/runs/{run}/export",
    response={200: dict[str, Any], **_FAULTS},
    tags=["Runs"],
    openapi_extra=_OR_MARKDOWN,
)
def export_run(
    request: HttpRequest, run: str, format: formats.Format = "json", file: str = ""
) -> HttpResponse:
    """The full record, which `verdion verify` replays, a readable report, or a review's findings.

    For a review, `docx` is the first of its Word files, or the one called `file`, with comments.
    """
    export = formats.write_export(open_run(visitor_of(request), run, "reads_all").run, format, file)
    return HttpResponse(export.content, formats.CONTENT_TYPES[format])


@router.post("/runs/{run}/triage", response=_REPORT, tags=["Runs"])
def triage_finding(request: HttpRequest, run: str, how: shapes.Triage) -> Any:
    """Accepts or dismisses one finding of a review, which goes into the Ring's track record."""
    access = open_run(visitor_of(request), run, "rules")
    triage.triage(access.run, access.user, how.finding, how.said)
    return _report(access)


@router.post(
    "/files", response={201: dict[str, Any], **_FAULTS}, tags=["Files"], openapi_extra=_RAW
)
def upload_file(request: HttpRequest, name: str) -> Any:
    """The body is the file. Answers with what was read, and an `id` to start a run with."""
    me = member_of(request)
    if (request.content_type or "").startswith("multipart/"):
        raise BadInput("Send the file as the whole body, as `curl --data-binary @FILE` does.")
    stored = uploads.store(me.team, me.user, name, request.read(contents.MAX_BYTES + 1))
    return Answer(201, stored.about | {"id": stored.code})


@router.get("/memory", response={200: dict[str, Any], 401: Fault}, tags=["Memory"])
def search_memory(request: HttpRequest, q: str = "") -> Any:
    return {"entries": [*map(memory.as_data, memory.search(member_of(request).team, q))]}


@router.post("/memory", response={201: dict[str, Any], **_FAULTS}, tags=["Memory"])
def approve_finding(request: HttpRequest, approval: shapes.Approval) -> Any:
    access = open_run(visitor_of(request), approval.run, "reads_all")
    return Answer(201, memory.as_data(memory.approve(access.run, access.user, approval.finding)))


@router.delete("/memory/{int:entry}", response={204: None, **_FAULTS}, tags=["Memory"])
def remove_memory(request: HttpRequest, entry: int) -> Any:
    memory.remove(member_of(request).team, entry)
    return Answer(204, None)


def member_of(request: HttpRequest) -> Membership:
    me = current_membership(visitor_of(request))
    assert me
    return me


def _report(access: Access) -> Report:
    return report.read_report(access.run, blind=access.blind)
