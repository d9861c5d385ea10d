"""“Check my question”: the facts that a task leaves out, and the answers that then go with it."""

from __future__ import annotations

from typing import Any, NamedTuple

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.views.decorators.http import require_POST

from judging.worker import missing_facts
from rings.access import user_of
from rings.errors import BadInput, check_length
from rings.text import storable
from tournaments.actions.answers import MAX_ANSWER
from tournaments.files import attachments
from tournaments.models import Task
from verdion_site.pages.ask.option_rows import read_option_rows
from verdion_site.pages.ask.origin import Origin, read_origin

_ROWS = 3 * missing_facts.MOST  # Answered questions stay when the task is checked again.


class Fact(NamedTuple):
    question: str = ""
    why: str = ""
    answer: str = ""


def read_facts(data: QueryDict) -> list[Fact]:
    def read(name: str) -> str:
        return storable(str(data.get(name, ""))).replace("\r\n", "\n").strip()

    facts = (Fact(*(read(f"fact{n}-{part}") for part in Fact._fields)) for n in range(_ROWS))
    return [fact for fact in facts if fact.question]


def show_facts(facts: list[Fact]) -> dict[str, Any]:
    """The blank rows are where the browser puts a draft's questions back after a reload."""
    return {"facts": [*facts, *[Fact()] * _ROWS][:_ROWS]}


def add_answers(task: Task, facts: list[Fact]) -> None:
    for question, _, answer in (fact for fact in facts if fact.answer):
        check_length("A question", question, 2 * missing_facts.MAX_QUESTION)
        check_length("An answer", answer, MAX_ANSWER)
        said = f"Asked beforehand: “{question}” The asker says: {answer}"
        task.context["clarifications"] = [*task.context.get("clarifications", []), said]


@require_POST
def check_question(request: HttpRequest) -> HttpResponse:
    origin, facts = read_origin(request), read_facts(request.POST)
    answered = [fact for fact in facts if fact.answer]
    try:
        if not (asked := origin.team.askables().get(request.POST.get("ring", ""))):
            raise BadInput("Choose a Ring first.")
        if len(answered) + missing_facts.MOST > _ROWS:
            raise BadInput("There is no room for more questions. Move some answers into the task.")
        neuron, task = missing_facts.pick_model(asked), _read_task(origin, request.POST)
        add_answers(task, answered)
        found = missing_facts.list_missing(asked, neuron, user_of(request), task)
    except BadInput as fault:
        return render(request, "ask/_facts.html", show_facts(facts) | {"check_fault": fault})
    known = {fact.question for fact in answered}
    fresh = [Fact(*each) for each in found if each.question not in known]
    shown = show_facts(answered + fresh) | {"checker": neuron, "found": len(fresh)}
    return render(request, "ask/_facts.html", shown)


def _read_task(origin: Origin, data: QueryDict) -> Task:
    task = Task(**{name: storable(data.get(name, "")) for name in ("text", "criteria")})
    rows = read_option_rows(origin.team, data)
    task.options, task.option_names = [row.text() for row in rows], [row.name for row in rows]
    files = attachments.uploaded(origin.team, storable(data.getlist("file")))
    task.files = attachments.manifest(files)
    origin.complete(task, data)
    return task
