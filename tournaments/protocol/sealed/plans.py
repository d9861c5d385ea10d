"""A Cluster's plans: what makes one valid, how judges read it, and where each subtask goes."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction
from graphlib import CycleError, TopologicalSorter

from pydantic import BaseModel, ConfigDict

from tournaments.protocol.sealed.phrases import Phrased, join, say
from tournaments.protocol.sealed.replies import Subtask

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


def fault(plan: Sequence[Subtask], members: Members, rules: int = 1) -> Phrased | None:
    if not 1 <= len(plan) <= MAX_SUBTASKS:
        return say(rules, "plan_size", most=MAX_SUBTASKS, size=len(plan))
    ids, topics = [subtask.id for subtask in plan], topics_of(members)
    for subtask in plan:
        id_, takers = subtask.id[:40], _takers(subtask, members)
        if ids.count(subtask.id) > 1:
            return say(rules, "subtask_twice", id=id_)
        if not 0 < len(subtask.task) <= MAX_SUBTASK:
            return say(rules, "subtask_size", id=id_, most=MAX_SUBTASK)
        if not takers:
            return say(rules, "unknown_topic", id=id_, topic=subtask.topic[:40], known=topics)
        if subtask.ring and subtask.ring not in takers:
            return say(rules, "wrong_ring", id=id_, ring=subtask.ring[:64], takers=takers)
        if unknown := [need for need in subtask.needs if need not in ids]:
            return say(rules, "unknown_need", id=id_, need=unknown[0][:40])
    try:
        TopologicalSorter({subtask.id: subtask.needs for subtask in plan}).prepare()
    except CycleError as cycle:
        return say(rules, "plan_cycle", ids=[id_[:40] for id_ in cycle.args[1][1:]])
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


def in_words(plan: Sequence[Subtask], rules: int = 1) -> Phrased:
    """Put below the author's text, so that what is judged is what would be carried out."""
    parts: list[Phrased] = []
    for each in plan:
        notes = [say(rules, "subtask_topic", topic=each.topic)]
        if each.ring:
            notes.append(say(rules, "subtask_ring", ring=each.ring))
        if each.needs:
            notes.append(say(rules, "subtask_needs", needs=list(each.needs)))
        line = f"{each.id}. {' '.join(each.task.split())}"
        parts += ["\n", line, say(rules, "subtask", notes=notes)]
    return join(*parts[1:])


def route(
    subtask: Subtask, members: Members, records: Records, rules: int = 1
) -> tuple[str, Phrased]:
    """The Ring, and why. One with no record counts as right half of the time."""
    takers, topic = _takers(subtask, members), subtask.topic
    if len(takers) == 1:
        return takers[0], say(rules, "only_ring", topic=topic)
    record = {ring: records.get(ring, {}).get(topic, (0, 0)) for ring in takers}
    suggested = subtask.ring or takers[(int(subtask.id) - 1) % len(takers)]
    if not any(known for _, known in record.values()):
        return suggested, say(rules, "suggested" if subtask.ring else "in_turn", topic=topic)
    best = max(takers, key=lambda r: (Fraction(record[r][0] + 1, record[r][1] + 2), r == suggested))
    shown = [
        say(rules, "record" if known else "no_record", ring=ring, right=right, known=known)
        for ring, (right, known) in record.items()
    ]
    if subtask.ring in ("", best):
        return best, say(rules, "by_record", topic=topic, records=shown)
    return best, say(rules, "by_record_instead", topic=topic, records=shown, suggested=suggested)


def _tidy(topic: str) -> str:
    return " ".join(topic.lower().split())


def _takers(subtask: Subtask, members: Members) -> list[str]:
    return [member.ring for member in members if _tidy(subtask.topic) in member.topics]
