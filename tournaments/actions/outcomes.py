"""Known outcomes of real runs. A Consensus is never one by itself: that would reward conformity."""

from __future__ import annotations

import json
from collections import Counter, defaultdict

from rings.errors import BadInput
from rings.models import User
from rings.security.tokens import digest
from tournaments.models import Event, Outcome, Ruling, Run, Settlement
from tournaments.protocol.history import SIDES, View, other
from tournaments.scheduler.advance import change
from tournaments.scheduler.family import acting_on
from tournaments.scheduler.stored_runs import view_of

NONE_RIGHT = "none"


def pair_key(task: str, better: str, worse: str) -> str:
    """The same two texts with the other label differ only in the last letter."""
    side = "b" if better > worse else "a"
    return digest(json.dumps([task, *sorted((better, worse))]))[:16] + side


def mark(run: Run, user: User | None, label: str) -> None:
    """`label` is the position that turned out right. Empty takes a mark back."""
    if run.kind != "tournament" or not run.result:
        raise BadInput("Only a Ring's finished run can be marked.")
    if run.task.answer_form == "findings":
        raise BadInput("A review is marked finding by finding. Accept or dismiss each.")
    if label not in ("", NONE_RIGHT, *(position.label for position in view_of(run).standing())):
        raise BadInput("Pick the position that turned out right, or say that none did.")
    with acting_on(run):
        Outcome.objects.filter(run=run).delete()
        if label:
            learn(run, user, Outcome.Source.MARKED, label)
        elif chosen := Settlement.objects.filter(run=run).exclude(position="").first():
            learn(run, chosen.user, Outcome.Source.SETTLED, chosen.position)
        elif ruled := Ruling.objects.filter(
            run=run.parent_id, key=run.key, said__way="choose"
        ).first():
            learn(run, ruled.user, Outcome.Source.SETTLED, ruled.said["position"])
        action = "marked as right:" if label else "took back the mark"
        Event.objects.create(run=run, user=user, action=action, detail=label)
        change(run)


def learn(run: Run, user: User | None, source: str, label: str) -> None:
    """How it turned out outranks what was chosen beforehand. A review teaches by its triage."""
    if run.task.answer_form == "findings" or Outcome.objects.filter(run=run).exists():
        return
    view = view_of(run)
    assert view.result
    pairs = _votes(run, view, label)
    Outcome.objects.create(
        ring_id=run.ring_id,
        run=run,
        source=source,
        user=user,
        position="" if label == NONE_RIGHT else label,
        right=label in view.result.agreeing() if view.result.winner else None,
        topic=run.subject.get("topic", ""),
        size=len(pairs),
        pairs=pairs,
    )


def _votes(run: Run, view: View, label: str) -> dict[str, dict[str, int]]:
    """Each pair of the right position and another. One that met again counts once, on balance."""
    balance = defaultdict[str, Counter[str]](Counter)
    for match in view.matches():
        right = [s for s in SIDES if view.current(match.corner(s).position).label == label]
        if len(right) != 1:  # So it is in a test, whose two texts are of one position.
            continue
        texts = (view.solutions[match.corner(s).solution].text for s in (right[0], other(right[0])))
        key = pair_key(run.task.text, *texts)
        points: dict[str, int] = {right[0]: 1, other(right[0]): -1}
        for vote in match.votes:
            identity = run.lineup[vote.seat]["identity"]
            if identity and vote.choice not in ("absent", "declined", "once"):
                balance[key][identity] += points.get(vote.choice, 0)
    return {key: {j: max(-1, min(1, n)) for j, n in by.items()} for key, by in balance.items()}
