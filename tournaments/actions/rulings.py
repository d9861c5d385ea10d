"""The owner's ruling, by which a flow goes on from where it stopped."""

from __future__ import annotations

from typing import Any

from rings.errors import BadInput, Conflict
from rings.models import User
from tournaments.actions.outcomes import learn
from tournaments.actions.settlements import checked_note
from tournaments.kinds.flows.flow_run import Flow
from tournaments.kinds.flows.flow_text import WAYS
from tournaments.models import Event, Outcome, Run, Settlement
from tournaments.protocol.phrases import say
from tournaments.protocol.steps import Ruling, Step
from tournaments.reports.tiebreak_requests import person_of, refuse_while_awaited
from tournaments.scheduler import drivers, usage
from tournaments.scheduler.advance import advance, change
from tournaments.scheduler.family import acting_on


def stops(run: Run) -> list[Step]:
    """Inside a test or an evaluation, a ruling would spoil what is being measured."""
    if run.kind != Flow.name or run.parent_id or run.status == Run.Status.CANCELLED:
        return []
    return [step for step in Flow().state(run).steps if step.state in WAYS]


def stopped_step(run: Run, step: str) -> Step:
    """`step` is a step's id. A page gives the key of its attempt, which cannot go stale unseen."""
    if not (waiting := stops(run)):
        raise Conflict("Nothing here waits for a ruling. Someone may already have ruled.")
    if not (stopped := [each for each in waiting if step in ("", each.id, each.attempt)]):
        raise Conflict(
            "That is not what waits for a ruling. Someone may already have ruled. "
            f"Waiting now: {', '.join(f'step {each.id}' for each in waiting)}."
        )
    if len(stopped) > 1:
        raise BadInput(f"Say which step: {', '.join(each.id for each in stopped)}.")
    return stopped[0]


def rule(
    run: Run,
    user: User | None,
    way: str,
    step: str = "",
    position: str = "",
    note: str = "",
    tiebreak: Run | None = None,
) -> None:
    with acting_on(run):
        run.refresh_from_db()
        stopped = stopped_step(run, step)
        refuse_while_awaited(child := run.children.get(key=stopped.attempt))
        ruling = _checked(stopped, way, position, checked_note(note))
        theirs: dict[str, Any] = {"user": user, "tiebreak": tiebreak}
        run.rulings.create(key=stopped.attempt, said=ruling.model_dump(), **theirs)
        who = person_of(tiebreak) if tiebreak else ""
        Event.objects.create(run=run, user=user, who=who, action="ruled on", detail=stopped.ring)
        if ruling.way == "choose":
            learn(child, user, Outcome.Source.SETTLED, ruling.position)
        # Nothing follows the step that gives the answer.
        if Flow().play_afresh(run).steps[-1].ruling:
            Settlement.objects.create(
                run=run, way="chosen", position=position, note=ruling.note, **theirs
            )
            change(run, **Flow().conclude(run) if run.ended else {})
            return
        if run.ended:
            # The cap is no reason to turn a tie-breaker away. The flow pauses at its next call.
            if not tiebreak and any(member["kind"] == "model" for member in run.lineup.values()):
                usage.refuse_past_cap(run.team_id)
            run.participants.update(closed=False)
            gone = run.participants.filter(expert=None).values_list("seat", flat=True)
            change(
                run,
                status=Run.Status.RUNNING,
                ended_at=None,
                result="",
                grade="",
                outcome=None,
                facts=None,
                driver=drivers.current(),
                without=run.without | dict.fromkeys(gone, say("removed")),
            )
        advance(run)


def _checked(step: Step, way: str, position: str, note: str) -> Ruling:
    if way == "again":
        if not note:
            raise BadInput("Say what the Ring should do differently.")
        return Ruling(way="again", note=note)
    if step.state == "disputed":
        if way != "pass_on":
            raise BadInput("This is a dispute: pass the work on, or send it back again.")
        return Ruling(way="pass_on", note=note)
    labels = [each["position"] for each in step.dissent]
    if way != "choose" or position not in labels:
        raise BadInput(f"Choose one of the positions ({', '.join(labels)}), or run it again.")
    return Ruling(way="choose", position=position, note=note)
