"""What people do with a brief: answer its questions, and give it a title."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial

from rings.errors import BadInput, Conflict, check_length
from rings.models import Ring, User
from rings.text import storable
from tournaments.actions import settlements
from tournaments.actions.runs import asked_in, start_run
from tournaments.intake import follow_ups
from tournaments.models import Run
from tournaments.models.runs import MAX_TITLE
from tournaments.reports.briefs.brief import Question
from tournaments.reports.briefs.writing import sum_up, write_brief
from tournaments.reports.report import read_report, refuse_damaged
from tournaments.scheduler.advance import change
from tournaments.scheduler.family import acting_on

MAX_ANSWER = 2000
_CLARIFICATIONS = 40  # Every call carries them, so the oldest give way.


def takes_answers(run: Run) -> bool:
    return bool(run.result) and run.kind in ("tournament", "flow") and not run.parent_id


def answer(run: Run, user: User, typed: Mapping[int, str], settles: bool) -> Run:
    """Runs the task again as the next turn, with answers to the brief's questions by their number.

    With `settles`, that is also the way forward from a Rejection that nobody has settled.
    """
    if not takes_answers(run):
        raise BadInput("Only the questions of a whole run that has a result can be answered.")
    refuse_damaged(run)
    reported = read_report(run)
    questions = dict(enumerate(write_brief(reported).questions))
    given = {number: storable(text).strip() for number, text in typed.items() if text.strip()}
    if not given:
        raise BadInput("Type an answer in at least one of the boxes.")
    if given.keys() - questions.keys():
        raise Conflict("This result no longer has those questions.")
    for text in given.values():
        check_length("An answer", text, MAX_ANSWER)
    pairs = [(questions[number], text) for number, text in sorted(given.items())]
    task = run.task.again()
    earlier = run.task.context.get("clarifications", [])
    clarifications = [*earlier, *(_clarify(*pair) for pair in pairs)][-_CLARIFICATIONS:]
    task.context = follow_ups.inherited(run, clarified=False) | {"clarifications": clarifications}
    answered = {
        "answers": [{"question": question.text, "answer": text} for question, text in pairs],
        "before": sum_up(reported),
        "grade": reported.grade,
    }

    ring = asked_in(run)
    return start_run(
        ring,
        task,
        guests=settlements.list_guests(run, ring) if isinstance(ring, Ring) else [],
        use_memory="memory" in run.task.context,
        depth=run.depth,
        owner=user,
        follows_up=run,
        subject={"answered": answered},
        budget_usd=run.budget_usd,
        budget_calls=run.budget_calls,
        prepare=partial(settlements.settle_by_rerun, run, user) if settles else None,
    )


def rename(run: Run, title: str) -> None:
    """An empty title gives way to the task's opening."""
    title = " ".join(storable(title).split())
    check_length("A title", title, MAX_TITLE)
    if not run.ended:
        raise Conflict("A run can be renamed once it has ended.")
    with acting_on(run):
        change(run, title=title)


def _clarify(question: Question, text: str) -> str:
    if question.label == "Assumed":
        return f"The earlier answer assumed: “{question.text}” The asker says: {text}"
    return f"The earlier answer left open: “{question.text}” The asker says: {text}"
