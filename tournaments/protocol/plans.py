"""A Cluster's plans: what makes one valid, how judges read it, and where each subtask goes."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction
from graphlib import CycleError, TopologicalSorter

from pydantic import BaseModel, ConfigDict

from tournaments.protocol.replies import Subtask

MAX_SUBTASKS = 12
MAX_SUBTASK = 2_000


class MemberRing(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    ring: str
    purpose: str = ""
    topics: tuple[str, ...]


Members = Sequence[MemberRing]
# Ring -> topic -> how often its Consensus turned out right, and of how many.
Records = Mapping[str, Mapping[str, Sequence[int]]]


def topics_of(members: Members) -> list[str]:
    return list(dict.fromkeys(topic for member in members for topic in member.topics))


def fault(plan: Sequence[Subtask], members: Members) -> str | None:
    if not 1 <= len(plan) <= MAX_SUBTASKS:
        return f"A `plan` has 1 to {MAX_SUBTASKS} subtasks. This one has {len(plan)}."
    ids, topics = [subtask.id for subtask in plan], topics_of(members)
    for subtask in plan:
        name, takers = f"Subtask “{subtask.id[:40]}”", _takers(subtask, members)
        if ids.count(subtask.id) > 1:
            return f"{name} comes twice."
        if not 0 < len(subtask.task) <= MAX_SUBTASK:
            return f"{name} needs a task of 1 to {MAX_SUBTASK:,} characters."
        if not takers:
            return f"{name} has the topic “{subtask.topic[:40]}”. Known: {', '.join(topics)}."
        if subtask.ring and subtask.ring not in takers:
            return f"{name} suggests “{subtask.ring[:64]}”. Its topic is for: {', '.join(takers)}."
        if unknown := [need for need in subtask.needs if need not in ids]:
            return f"{name} needs “{unknown[0][:40]}”, which is not in the plan."
    try:
        TopologicalSorter({subtask.id: subtask.needs for subtask in plan}).prepare()
    except CycleError as cycle:
        return (
            f"These subtasks wait for each other: {', '.join(i[:40] for i in cycle.args[1][1:])}."
        )
    return None


def numbered(plan: Sequence[Subtask]) -> list[Subtask]:
    """From 1, with each after all that it needs, and otherwise as written."""
    numbers: dict[str, str] = {}
    ordered: list[Subtask] = []
    while len(ordered) < len(plan):
        ready = next(s for s in plan if s.id not in numbers and numbers.keys() >= set(s.needs))
        numbers[ready.id] = str(len(numbers) + 1)
        needs = sorted({numbers[need] for need in ready.needs}, key=int)
        tidy = {"id": numbers[ready.id], "needs": tuple(needs), "topic": _tidy(ready.topic)}
        ordered.append(ready.model_copy(update=tidy))
    return ordered


def in_words(plan: Sequence[Subtask]) -> str:
    """Put below the author's text, so that what is judged is what would be carried out."""
    return "\n".join(
        f"{s.id}. {' '.join(s.task.split())} (Topic: {s.topic}."
        + f" Ring: {s.ring}." * bool(s.ring)
        + f" After: {', '.join(s.needs)}." * bool(s.needs)
        + ")"
        for s in plan
    )


def route(subtask: Subtask, members: Members, records: Records) -> tuple[str, str]:
    """The Ring, and why. One with no record counts as right half of the time."""
    takers, topic = _takers(subtask, members), subtask.topic
    if len(takers) == 1:
        return takers[0], f"It is the only Ring for “{topic}”."
    record = {ring: records.get(ring, {}).get(topic, (0, 0)) for ring in takers}
    suggested = subtask.ring or takers[(int(subtask.id) - 1) % len(takers)]
    if not any(known for _, known in record.values()):
        how = "The plan suggested it" if subtask.ring else "It was next in turn"
        return suggested, f"{how}, and no Ring has a record on “{topic}” yet."
    best = max(takers, key=lambda r: (Fraction(record[r][0] + 1, record[r][1] + 2), r == suggested))
    shown = "; ".join(
        f"{ring} was right in {right} of {known}" if known else f"{ring} has none yet"
        for ring, (right, known) in record.items()
    )
    instead = f" The plan suggested {subtask.ring}." * (subtask.ring not in ("", best))
    return best, f"By track record on “{topic}”: {shown}.{instead}"


def _tidy(topic: str) -> str:
    return " ".join(topic.lower().split())


def _takers(subtask: Subtask, members: Members) -> list[str]:
    return [member.ring for member in members if _tidy(subtask.topic) in member.topics]
