"""Ask a person to break a tie, or withdraw the request."""

from __future__ import annotations

from decimal import Decimal

from django.core.exceptions import ValidationError
from django.core.validators import validate_email

from rings.errors import BadInput, Conflict
from rings.experts import Invitee
from rings.models import Ring, Team, User
from rings.models.rings import DEADLINE_HOURS, MAX_DEADLINE_HOURS
from rings.security import rates
from rings.text import storable
from tournaments.actions import rulings, settlements
from tournaments.actions.runs import cancel_run
from tournaments.intake.new_runs import start
from tournaments.intake.panels import Frozen, Panel
from tournaments.kinds.tiebreak.crux import subject_for
from tournaments.models import Event, Participant, Run
from tournaments.protocol import Seat, Spec
from tournaments.reports import tiebreak_requests
from tournaments.scheduler import family
from tournaments.scheduler.advance import change
from tournaments.scheduler.family import acting_on


def ask_person(
    run: Run,
    user: User | None,
    email: str,
    *,
    name: str = "",
    deadline_hours: int = DEADLINE_HOURS,
    note: str = "",
    step: str = "",
    rate: rates.Rate = rates.RUNS,
) -> Run:
    """Returns the tie-break's run. Asking someone who is already awaited changes nothing."""
    email, note = _checked(email, deadline_hours), settlements.checked_note(note)
    with acting_on(run):
        run.refresh_from_db()
        tied = _tied(run, step)
        awaited = tiebreak_requests.awaited(tied)
        if again := awaited.filter(participants__expert__email=email).first():
            return again
        tiebreak_requests.refuse_while_awaited(tied)
        known = _known_as(run.team, email)
        if known is None and not run.team.allow_guests:
            raise BadInput("This team does not allow guests. Ask a member, or one of its experts.")
        invitee = Invitee(email, storable(name) if known is None else known, False, True)
        frozen = _frozen(run, invitee, deadline_hours)
        task = tied.task.again()
        task.options, task.option_names = [], []
        tie = start(
            run.team,
            frozen,
            task,
            owner=user,
            rate=rate,
            breaks=tied,
            subject=subject_for(tied) | {"note": note, "blind": not could_see(tied, email)},
            prepare=lambda tie: tie.participants.update(guest=known is None),
        )
        detail = f"{tiebreak_requests.person_of(tie)} to break the tie"
        Event.objects.create(run=run, user=user, action="asked", detail=detail)
        change(tied)
    return tie


def withdraw(run: Run, user: User | None, step: str = "") -> None:
    with acting_on(run):
        found = [
            tie
            for tie in tiebreak_requests.awaited(run)
            # A page gives the request's own code, so that a stale one cannot withdraw the next.
            if step in ("", tie.code, tiebreak_requests.report(tie).step)
        ]
        if not found:
            raise Conflict("Nobody is awaited here. They may just have answered.")
        if len(found) > 1:
            steps = ", ".join(tiebreak_requests.report(tie).step or "" for tie in found)
            raise BadInput(f"Say which step: {steps}.")
        cancel_run(found[0], user)


def could_see(tied: Run, email: str) -> bool:
    """A run that has ended shows its authors to the team, and to all who had a seat in it."""
    seated = Participant.objects.filter(run=tied.family, expert__email=email)
    return tied.team.member_with(email) is not None or seated.exists()


def _checked(email: str, deadline_hours: int) -> str:
    try:
        validate_email(email := storable(email).strip().lower())
    except ValidationError:
        raise BadInput("Give the e-mail address of the person to ask.") from None
    if len(email) > 254:
        raise BadInput("An e-mail address may have up to 254 characters.")
    if not 1 <= deadline_hours <= MAX_DEADLINE_HOURS:
        raise BadInput(f"Give them 1 to {MAX_DEADLINE_HOURS:,} hours to reply.")
    return email


def _tied(run: Run, step: str) -> Run:
    """The Ring's run that ended in Rejection: this one, or that of a flow's step."""
    if run.kind != "flow":
        settlements.check_unsettled(run)
        return run
    stopped = rulings.stopped_step(run, step)
    if stopped.state != "escalated":
        raise BadInput("This is a dispute, which has no tie to break. Rule on it.")
    # Until then, those with a seat in the flow are blind to it, and could read the request.
    if not family.root_of(run).ended:
        raise Conflict("Other steps are still at work. Ask a person once they have stopped.")
    return run.children.get(key=stopped.attempt)


def _known_as(team: Team, email: str) -> str | None:
    """The name of a member or a standing expert, which whoever asks cannot change."""
    known = team.member_with(email) or team.neuron_set.filter(kind="human", email=email).first()
    return known.name if known else None


def _frozen(run: Run, invitee: Invitee, deadline_hours: int) -> Frozen:
    seat = invitee.seat(Ring(team=run.team), set())
    seat.deadline_hours = deadline_hours
    spec = Spec(seats=(Seat(name=seat.neuron.name, submits=False, person=True),))
    panel = Panel(kind="tiebreak", name=run.ring_name, spec=spec.model_dump(mode="json"))
    # It makes no calls, but every run has a budget.
    return Frozen(panel, Decimal(run.budget_usd), run.budget_calls, [seat])
