"""A flow's answer is no firmer than any step that it rests on, and it rests on them all."""

from __future__ import annotations

from collections.abc import Sequence
from typing import get_args

from tournaments.protocol.history import Grade
from tournaments.protocol.replies import Json
from tournaments.protocol.steps import Step


def weigh_steps(steps: Sequence[Step]) -> Json:
    """Gives the keys of a flow's report that come from all of its steps, and not from the last."""
    said = {step.id: step.said for step in steps if step.said}

    def gather(key: str) -> list[str]:
        return [*dict.fromkeys(each for one in said.values() for each in one.get(key, []))]

    weighed: Json = {
        "challenges": [
            each | {"step": id_} for id_, one in said.items() for each in one.get("challenges", [])
        ],
        "missing_judges": gather("missing_judges"),
    }
    if all(step.state == "done" for step in steps) and said[steps[-1].id].get("grade"):
        grades = filter(None, map(grade_step, steps))
        weighed |= {"grade": max(grades, key=get_args(Grade).index), "doubts": gather("doubts")}
    return weighed


def grade_step(step: Step) -> Grade | None:
    """A step that a person had to rule on is contested, under rules that grade."""
    said = step.said or {}
    return "contested" if step.ruling and said.get("waves") else said.get("grade")
