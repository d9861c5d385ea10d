"""Who has been asked to break a run's tie, and what came of it."""

from __future__ import annotations

from django.db.models import Q, QuerySet

from rings.errors import Conflict
from tournaments.models import Run
from tournaments.reports.shape import Tiebreak, TiebreakState
from tournaments.text.phrasebook import words


def tiebreaks_of(run: Run) -> QuerySet[Run]:
    """Of a flow, those of its steps."""
    about = Q(breaks__parent=run.pk) if run.kind == "flow" else Q(breaks=run.pk)
    return Run.objects.filter(about).select_related("breaks", "owner").order_by("pk")


def awaited(run: Run) -> QuerySet[Run]:
    return tiebreaks_of(run).filter(ended_at=None)


def refuse_while_awaited(run: Run) -> None:
    """Or the person would work on something that is already decided."""
    if tie := awaited(run).first():
        raise Conflict(f"{person_of(tie)} is asked to break the tie. Withdraw that request first.")


def person_of(tie: Run) -> str:
    return str(next(iter(tie.lineup)))


def report(tie: Run) -> Tiebreak:
    assert tie.breaks
    person, said = tie.participants.get(), tie.reply or {}
    unanswered: TiebreakState = "withdrawn" if tie.ended else "awaited"
    state = said["state"] if said else unanswered
    due_at = person.owed().values_list("due_at", flat=True).first()
    declined = tie.events.filter(action="declined").last() if state == "declined" else None
    return Tiebreak(
        run=tie.code,
        step=tie.breaks.key.rpartition("/")[0] or None,
        person=person.seat,
        guest=person.guest,
        asked_by=str(tie.owner) if tie.owner else None,
        state=state,
        due_at=due_at.isoformat() if due_at else None,
        position=said.get("position"),
        reason=declined.detail if declined else said.get("reason", ""),
        cause=words(tie.without[person.seat]) if state == "absent" else None,
        blind=said.get("blind", tie.subject["blind"]),
    )


def reports(run: Run) -> list[Tiebreak]:
    return [*map(report, tiebreaks_of(run))] if may_have_any(run) else []


def may_have_any(run: Run) -> bool:
    """Spares most runs a query."""
    return run.kind == "flow" or run.result == "rejection"
