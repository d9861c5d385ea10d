"""Who agrees with whom at the end. Losing to a position is not the same as conflicting with it."""

from __future__ import annotations

from itertools import product

from tournaments.protocol.history import Camp, Result, Stance, View
from tournaments.protocol.rules3.answers import Answer, read_under
from tournaments.protocol.rules3.ring import likeness
from tournaments.protocol.rules3.spec import Spec


def divide(spec: Spec, view: View, result: Result) -> None:
    """Sets the result's camps, the leading one first. The winner's camp is no dissent."""
    ranked = [*filter(None, [result.winner]), *(case.position for case in result.cases)]
    failed = [label for label in ranked if view.text_of(label).failed]
    groups: list[list[str]] = []
    for label in ranked:
        if label in failed:
            continue
        alike = (group for group in groups if _stance(spec, view, group, [label]) == "agrees")
        if group := next(alike, None):
            group.append(label)
        else:
            groups.append([label])
    result.camps = [
        Camp(
            group,
            [seat for label in group for seat in view.positions[label].holders],
            "agrees" if group is groups[0] else _apart(_stance(spec, view, groups[0], group)),
        )
        for group in groups
    ]
    result.camps += [Camp([label], view.positions[label].holders, "failed") for label in failed]
    if result.winner:
        result.cases = [case for case in result.cases if case.position not in groups[0]]


def _apart(stance: Stance) -> Stance:
    """Camps that looked alike only once they had grown were not shown to agree."""
    return "unknown" if stance == "agrees" else stance


def _stance(spec: Spec, view: View, these: list[str], those: list[str]) -> Stance:
    """By arithmetic, or else by the ballots, or else by the short answers."""
    first, second = (
        [id_ for label in labels for id_ in view.positions[label].members]
        for labels in (these, those)
    )
    pairs = list(product(map(view.text_of, these), map(view.text_of, those)))
    answers = list(product(_answers(spec, view, first), _answers(spec, view, second)))
    if any(one.contradicts(two) for one, two in answers):
        return "objects"
    if balance := likeness.balance(view, first, second):
        return "agrees" if balance > 0 else "objects"
    if any(likeness.same_headline(*pair) for pair in pairs):
        return "agrees"
    return "objects" if answers else "unknown"


def _answers(spec: Spec, view: View, solutions: list[str]) -> list[Answer]:
    read = (read_under(spec, view.solutions[id_].answer) for id_ in solutions)
    return [each for each in read if each]
