"""An evaluation's marks for one task."""

from __future__ import annotations

from collections.abc import Mapping

from tournaments.protocol.sealed.answers import Comparable, belongs, read_answer
from tournaments.protocol.sealed.replies import Json
from tournaments.protocol.sealed.spec import AnswerForm


def score(
    known: str,
    form: AnswerForm,
    tolerance: str,
    solution: Json | None,
    drafts: Mapping[str, Json],
    rules: int,
) -> Json:
    def read(text: str | None) -> Comparable | None:
        return read_answer(text, form, rules, tolerance)

    def answer_of(given: Json | None) -> Comparable | None:
        return read(given.get("answer") or given.get("text")) if given else None

    if not (expected := read(known)):
        return {"scored": False, "ring": None}
    answers = {seat: answer_of(draft) for seat, draft in sorted(drafts.items())}
    given = [answer for answer in answers.values() if answer]
    majority = _majority(given, rules)
    ring = answer_of(solution)
    return {
        "scored": True,
        "ring": ring and ring.equals(expected),
        "majority": all(map(expected.equals, majority)) if majority else None,
        "alone": {seat: answer and answer.equals(expected) for seat, answer in answers.items()},
    }


def _majority(given: list[Comparable], rules: int) -> list[Comparable]:
    """The most common answer, in each of its wordings, unless another is as common."""
    if rules == 1:
        backing = [sum(map(answer.equals, given)) for answer in given]
        top = [answer for answer, n in zip(given, backing, strict=True) if n == max(backing)]
        return top[:1] if top and all(map(top[0].equals, top)) else []
    groups: list[list[Comparable]] = []
    for answer in given:
        if group := next((each for each in groups if belongs(answer, each, rules)), None):
            group.append(answer)
        else:
            groups.append([answer])
    largest = [group for group in groups if len(group) == max(map(len, groups))]
    return largest[0] if len(largest) == 1 else []
