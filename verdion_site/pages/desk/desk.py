"""The desk: the part of a run's page where a person answers. The page loads it with `hx-get`."""

from __future__ import annotations

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST
from django_htmx.http import trigger_client_event

from judging.checks import drafts as checked_drafts
from judging.evidence import consulted
from rings.access import experts_too, visitor_of
from rings.errors import BadInput
from tournaments.access import Access, open_run, seats_of
from tournaments.models import Assignment, Participant, Run
from tournaments.people import attendance
from tournaments.people.awaited import awaited_of, name_step, next_step
from tournaments.people.contribution import contribution
from tournaments.protocol.replies import Draft, Reply, Revision, dump_reply
from tournaments.scheduler.briefs import as_readers_see, reader_name
from tournaments.scheduler.stored_runs import view_of
from tournaments.text.phrasebook import worded
from tournaments.work_kinds import is_challenge, word_for_people
from verdion_site.pages.desk.forms import DeclineForm, DraftForm, is_review, make_form
from verdion_site.pages.desk.idle import explain_idleness
from verdion_site.pages.desk.work_form import WorkForm
from verdion_site.pages.forms import faults_on, refuse_faults
from verdion_site.pages.run.page import RunPage, Shown, page_for


@experts_too
def draw_desk(request: HttpRequest, code: str) -> HttpResponse:
    access, person = _open_seat(request, code)
    if not getattr(request, "htmx", None):
        return redirect(access.run)
    if request.GET.get("showing") == next_step(person):
        return HttpResponse(status=204)
    return _draw(request, code)


@experts_too
@require_POST
def answer(request: HttpRequest, code: str, assignment_id: int) -> HttpResponse:
    access, person = _open_seat(request, code)
    assignment = get_object_or_404(person.assignments(), pk=assignment_id)
    form = make_form(access.run, assignment, request.POST)
    with faults_on(form):
        _refuse_unchanged(assignment, typed := form.reply())
        if not (reply := checked_drafts.from_person(assignment, typed)):
            return _draw(request, code, assignment=assignment, form=form)
        counted = attendance.answer(person, assignment, reply, form.cleaned_data.get("revises"))
        if counted or assignment.reply == dump_reply(as_readers_see(assignment, reply)):
            received = _draw(request, code, note=word_for_people(assignment.key).received)
            return trigger_client_event(received, "stored")
        return _refuse_late(request, access, assignment, form)
    return _draw(request, code, assignment=assignment, form=form)


@experts_too
@require_POST
def attend(request: HttpRequest, code: str) -> HttpResponse:
    _, person = _open_seat(request, code)
    form = DeclineForm(request.POST)
    try:
        if "back" in request.POST:
            attendance.come_back(person)
        else:
            refuse_faults(form)
            attendance.decline(person, form.cleaned_data["reason"].strip())
    except BadInput as error:
        return _draw(request, code, note=str(error), late=True, typed=[form["reason"].data])
    return _draw(request, code, note="")


@experts_too
@require_POST
def preview(request: HttpRequest, code: str) -> HttpResponse:
    form = DraftForm(_open_seat(request, code)[0].run, request.POST)
    form.is_valid()
    return render(request, "desk/_preview.html", {"form": form})


def _open_seat(request: HttpRequest, code: str) -> tuple[Access, Participant]:
    access = open_run(visitor_of(request), code, "sits")
    assert access.person
    return access, access.person


def _refuse_unchanged(assignment: Assignment, reply: Reply) -> None:
    """The rules would take a copy of the answer for a withdrawal, or put it to a pointless vote."""
    if is_challenge(assignment.key) and isinstance(reply, Revision) and not reply.plan:
        shown = assignment.brief["leader"]
        if reply.text == shown["text"] and reply.answer in (None, shown["answer"]):
            raise BadInput("This is the answer as it stands. Change it to challenge it.")


def _refuse_late(
    request: HttpRequest, access: Access, assignment: Assignment, form: WorkForm
) -> HttpResponse:
    gap = (assignment.reply or {}).get("gap")
    if assignment.reply and not gap:
        why = "You had already answered this, perhaps in another tab, and that answer stands."
    elif gap == "declined":
        why = "You had declined, so the run went on without this."
    elif not gap:
        why = "The run was cancelled before this arrived."
    else:
        why = "The run had to go on before this arrived, so it could not count."
        why += "" if access.run.ended else " You will be asked for whatever comes next."
    return _draw(
        request,
        access.run.code,
        note=f"{why} Thank you all the same.",
        late=True,
        typed=form.list_typed(),
    )


def _draw(
    request: HttpRequest,
    code: str,
    *,
    assignment: Assignment | None = None,
    form: forms.Form | None = None,
    **said: Any,
) -> HttpResponse:
    # Access afresh: the run may have ended since, and blindness with it.
    access, person = _open_seat(request, code)
    run = access.run
    # One reading serves both, so the page is out of date just when it lacks work that has arrived.
    step = name_step(person, owed := person.owed().first())
    assignment = assignment or owed
    returned = _find_returned(assignment) if assignment else None
    elsewhere = awaited_of(seats_of(visitor_of(request))).exclude(run=run)
    shown = {
        "person": person,
        "idle": not (assignment or run.ended) and explain_idleness(person),
        "step": step,
        "assignment": assignment,
        "title": assignment and _name_work(assignment),
        "form": form or (assignment and _prefill(assignment, person, returned)),
        "returned": returned,
        **(_show_work(run, assignment) if assignment else {}),
        "consulted": _list_consulted(run, assignment),
        "decline_form": DeclineForm(),
        "owed": person.owed().count(),
        "elsewhere": elsewhere.values("run").distinct().count(),
        "has_check": bool(run.task.check_source),
        "given": worded(run.task.context),
        "noted": "note" in said,
    }
    return render(
        request, "desk/desk.html", page_for(access).fill(_show_contribution) | shown | said
    )


def _show_work(run: Run, assignment: Assignment) -> Shown:
    brief, work = assignment.brief, assignment.work
    criticisms = brief.get("context", {}).get("criticisms", [])
    part = "find" if is_review(assignment) else work
    return {
        "part": f"desk/_{'challenge' if is_challenge(assignment.key) else part}.html",
        # Only a run that records its steps has a challenge, in which to hear an objection.
        "may_object": work == "judge" and run.kind == "tournament" and bool(view_of(run).phases),
        "one_text": _has_one_text(assignment),
        "criticisms": [(each["text"], _name_own(each)) for each in criticisms],
    }


def _has_one_text(assignment: Assignment) -> bool:
    """Says whether a ballot has the answer on both sides, as when all drafts were identical."""
    return assignment.work == "judge" and assignment.brief["a"] == assignment.brief["b"]


def _name_own(criticism: dict[str, str]) -> str:
    if label := criticism.get("yours_is"):
        return f"Yours is {reader_name(label)}."
    return f"Yours was shown {criticism['yours_was']}."


def _show_contribution(page: RunPage) -> Shown:
    person = page.access.person
    return {"contribution": person and page.run.result and contribution(page.view, person.seat)}


def _find_returned(assignment: Assignment) -> Draft | None:
    has_check = assignment.run.task.check_source
    return checked_drafts.returned(list(assignment.trail.all())) if has_check else None


def _list_consulted(run: Run, assignment: Assignment | None) -> list[consulted.Step]:
    if assignment and assignment.work in ("judge", "revise") and run.spec.tools.for_authors:
        return consulted.within_room(consulted.in_run(run))
    return []


def _name_work(assignment: Assignment) -> str:
    if _has_one_text(assignment):
        return "Does this answer hold?"
    if is_review(assignment):
        return "Write your review"
    choosing = assignment.brief.get("context", {}).get("choosing")
    return "Which option is better?" if choosing else word_for_people(assignment.key).title


def _prefill(assignment: Assignment, person: Participant, returned: Draft | None) -> forms.Form:
    own = assignment.brief.get("own", {})
    if is_challenge(assignment.key):
        # The answer's headline must not slip through on a text that overturns it.
        own = assignment.brief["leader"] | {"answer": None}
    own = returned.model_dump() if returned else own
    initial = {**own, "revises": person.revises}
    for n, found in enumerate(own.get("findings", []), 1):
        cited: dict[str, Any] = next(iter(found["citations"]), {})
        initial |= {f"{name}{n}": value for name, value in (cited | found).items()}
    if own and person.run.spec.members:
        # There is none if the phrasebook has been reworded since the brief was written.
        solutions = view_of(person.run).solutions.values()
        plan = next((s.plan or [] for s in solutions if s.text == own["text"]), [])
        initial["text"] = own["text"].rpartition("\n\n")[0]
        for line in plan:
            line = line | {"needs": ", ".join(line["needs"])}
            initial |= {f"{name}{line['id']}": value for name, value in line.items()}
    return make_form(person.run, assignment, initial=initial)
