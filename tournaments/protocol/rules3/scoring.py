"""An evaluation's marks for one task: the Ring's, each neuron's alone, and a plain majority's."""

from __future__ import annotations

from collections.abc import Mapping

from tournaments.protocol.replies import Json
from tournaments.protocol.rules3.answers import Answer, belongs, read_answer
from tournaments.protocol.rules3.spec import AnswerForm


def score(
    expected: str,
    form: AnswerForm,
    tolerance: str,
    solution: Json | None,
    drafts: Mapping[str, Json],
) -> Json:
    """Mark each answer True or False, and a missing one None."""

    def answer_of(given: Json | None) -> Answer | None:
        said = given and (given.get("answer") or given.get("text"))
        return read_answer(said or None, form, tolerance)

    if not (known := read_answer(expected, form, tolerance)):
        return {"scored": False, "ring": None}
    answers = {seat: answer_of(draft) for seat, draft in sorted(drafts.items())}
    majority = _majority([answer for answer in answers.values() if answer])
    ring = answer_of(solution)
    return {
        "scored": True,
        "ring": ring and ring.equals(known),
        "majority": all(map(known.equals, majority)) if majority else None,
        "alone": {seat: answer and answer.equals(known) for seat, answer in answers.items()},
    }


def _majority(given: list[Answer]) -> list[Answer]:
    """Find the most common answer, in each of its wordings, unless another is as common."""
    groups: list[list[Answer]] = []
    for answer in given:
        if group := next((each for each in groups if belongs(answer, each)), None):
            group.append(answer)
        else:
            groups.append([answer])
    largest = [group for group in groups if len(group) == max(map(len, groups))]
    return largest[0] if len(largest) == 1 else []
