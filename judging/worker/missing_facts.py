"""Ask one of a Ring's models, before any run, which facts a task leaves out."""

from __future__ import annotations

from string import ascii_uppercase
from typing import NamedTuple

from django.conf import settings
from django.utils import timezone

from judging import contract, providers
from judging.failures import Failure, Unreadable
from judging.prompts.missing_facts import SCHEMA, word_prompt
from judging.providers.loose_json import string
from judging.replies.validation import read_model_object
from judging.worker.chores import complete_and_charge
from rings.config.lineup import Member
from rings.errors import BadInput, check_length
from rings.models import Flow, Neuron, Ring, User
from rings.security import rates
from rings.text import storable
from tournaments.files import attachments
from tournaments.models import MAX_CRITERIA, MAX_TASK, Task
from tournaments.protocol.replies import Json, clip
from tournaments.scheduler import usage
from tournaments.text.phrasebook import worded

MOST, MAX_QUESTION, SECONDS = 3, 400, 90
_OF_FILES, _OF_AN_OPTION = 40_000, 4_000  # characters, so that the call stays a small one


class Missing(NamedTuple):
    question: str
    why: str


def pick_model(asked: Ring | Flow) -> Neuron:
    """Picks among those that would read the task anyway: the editor, or else the heaviest seat."""
    for ring in asked.rings() if isinstance(asked, Flow) else [asked]:
        seats = sorted(ring.seating(), key=lambda seat: (not seat.submits, -seat.weight))
        for neuron in [ring.editor, *(seat.neuron for seat in seats)]:
            if neuron and neuron.kind == "model":
                return neuron
    raise BadInput(f"“{asked}” has no model, and only a model can check a question.")


def list_missing(asked: Ring | Flow, neuron: Neuron, user: User, task: Task) -> list[Missing]:
    """Makes one call, with no retry."""
    if not task.text.strip():
        raise BadInput("Write your question first.")
    check_length("A task", task.text, MAX_TASK)
    check_length("The criteria", task.criteria, MAX_CRITERIA)
    usage.refuse_past_cap(asked.team_id)
    rates.QUESTION_CHECKS.spend(user.pk)
    try:
        reply, _ = complete_and_charge(neuron, asked, user, _write_prompt(Member.of(neuron), task))
        return _read(reply, task)
    except Failure as failure:
        raise BadInput(f"Asking “{neuron}” failed. {failure}") from None


def _write_prompt(member: Member, task: Task) -> providers.Prompt:
    labelled = zip(ascii_uppercase, task.options, strict=False)
    room = min(_OF_FILES, member.file_room) // max(1, len(task.files))
    values = worded(task.context) | {
        "task": contract.Task(text=task.text, criteria=task.criteria),
        "today": timezone.now().date().isoformat(),
        "options": [{"label": name, "text": clip(text, _OF_AN_OPTION)} for name, text in labelled],
        "openings": [_read_opening(file, room) for file in task.files],
    }
    words = word_prompt(values, settings.SECRET_KEY)
    return providers.Prompt(
        model=member.model,
        system=words.system,
        user=words.user,
        schema=SCHEMA,
        max_tokens=member.max_tokens,
        context_tokens=member.context_tokens,
        timeout=min(member.timeout_seconds, SECONDS),
        effort=member.judging_effort,
        idle_seconds=member.idle_seconds,
    )


def _read_opening(file: Json, room: int) -> Json:
    text = ""
    for _, line in attachments.lines(file):
        text += f"{line}\n"
        if len(text) > room:
            return {"name": file["name"], "text": text[:room], "is_whole": False}
    return {"name": file["name"], "text": text.rstrip(), "is_whole": True}


def _read(reply: str, task: Task) -> list[Missing]:
    """A reply that cannot be read must not pass for one that finds nothing missing."""
    listed = storable(read_model_object(reply, [task.text])).get("missing")
    if not isinstance(listed, list) or not all(string(it, "question").strip() for it in listed):
        raise Unreadable("Its reply is not a list of questions.")
    return [
        Missing(*(clip(" ".join(string(it, key).split()), MAX_QUESTION) for key in Missing._fields))
        for it in listed[:MOST]
    ]
