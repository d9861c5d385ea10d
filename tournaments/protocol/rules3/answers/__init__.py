"""When two short answers are the same answer."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from tournaments.protocol.rules3.answers import reader
from tournaments.protocol.rules3.answers.answer import Answer
from tournaments.protocol.rules3.answers.tolerance import Tolerance
from tournaments.protocol.rules3.spec import AnswerForm, Spec

__all__ = ["Answer", "belongs", "form_of", "read_answer", "read_under"]


def read_answer(answer: str | None, form: AnswerForm, tolerance: str = "") -> Answer | None:
    """Read an answer. A missing one, or one to an open task, is None and equals nothing."""
    if answer is None or form in ("open", "findings"):
        return None
    found = reader.read(answer, form)
    return replace(found, tolerance=Tolerance.read(tolerance)) if found and tolerance else found


def read_under(spec: Spec, answer: str | None) -> Answer | None:
    return read_answer(answer, spec.answer_form, spec.tolerance)


def belongs(answer: Answer, group: Sequence[Answer]) -> bool:
    if any(map(answer.contradicts, group)):
        return False
    # It has to equal every member, or "3" would bring "3 apples" and "3 pears" together.
    return answer in group or (bool(group) and all(map(answer.equals, group)))


def form_of(expected: str) -> AnswerForm:
    """Choose the form in which to ask for an answer that is known."""
    if not (read := read_answer(expected, "number")):
        return "open"
    # "Three Musketeers" reads as three of something, and is no number.
    in_digits = any(sign.isdigit() for sign in expected) and not isinstance(read.value, str)
    return "number" if in_digits or reader.is_plain_number(expected) else "text"
