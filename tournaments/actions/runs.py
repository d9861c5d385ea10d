"""What people can do to a run: start, pause, resume and cancel it. A family goes as one."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Any

from django.db.models import Q
from django.utils import timezone

from rings.config.lineup import Member
from rings.errors import BadInput
from rings.experts import Invitee
from rings.models import Flow, Neuron, Ring, Team, User
from tournaments.actions import memory
from tournaments.depths import STANDARD, Depth, depth_named
from tournaments.files import attachments
from tournaments.intake import earlier_reviews
from tournaments.intake.new_runs import check_task, start
from tournaments.intake.panels import Frozen, freeze
from tournaments.kinds.convergence.rerun_plan import Plan, freeze_test
from tournaments.kinds.registry import kind_of
from tournaments.models import Assignment, Attachment, Event, Run, Task
from tournaments.people.attendance import await_again, unpause
from tournaments.protocol.phrases import Phrased, say
from tournaments.reports import tiebreak_requests
from tournaments.reports.report import refuse_damaged, report
from tournaments.reports.sentences import count
from tournaments.scheduler import drivers, endings, family, journal, usage
from tournaments.scheduler.activity import SLOW
from tournaments.scheduler.advance import advance, change, pause, still_open
from tournaments.scheduler.family import acting_on
from tournaments.scheduler.queue import adopt, release
from tournaments.signals import options_offered

State = Assignment.State


def start_run(
    ring: Ring | Flow,
    task: Task,
    *,
    guests: Sequence[Invitee] = (),
    files: Sequence[Attachment] = (),
    use_memory: bool = False,
    test: Plan | None = None,
    first: Run | None = None,
    again: Run | None = None,
    depth: str = STANDARD,
    **options: Any,
) -> Run:
    """With a `test`, it is a convergence test. A review is compared with the one it asks `again`.

    The options are those of `new_runs.start`.
    """
    if test is not None and not test and test.expects:
        raise BadInput("An expectation belongs to a convergence test. Say how many runs to make.")
    frozen = freeze_asked(ring, test, guests, depth_named(depth), bool(first))
    task.criteria = task.criteria if task.criteria.strip() else ring.criteria
    task.answer_form = choose_form(ring, task)
    task.files = attachments.manifest(files) if files else task.files
    check_task(task, frozen.seats)
    if task.options and test and test.alone:
        raise BadInput("Options are chosen by a Ring's judges, and not by single neurons.")
    if task.options and (idle := [guest.email for guest in guests if not guest.judges]):
        raise BadInput(f"With options nobody submits, so {idle[0]} has to judge or be left out.")
    attachments.check_seen(task.files, [seat.neuron for seat in frozen.seats])
    if task.options and task.check_source and not task.option_checks:
        options_offered.send(None, task=task)
    if again:
        if task.answer_form != "findings" or frozen.panel.kind != "tournament":
            raise BadInput("Only one Ring's review can be compared with an earlier one.")
        frozen.panel.spec["earlier"] = earlier_reviews.recall(again, task).model_dump(mode="json")
    memory.brief(ring.team, task, use_memory)
    if test:
        subject: dict[str, Any] = {"memory": memory.for_gate(ring.team, task.text)}
        options["subject"] = subject | ({"first": report(first)} if first else {})
    return start(ring.team, frozen, task, **options)


def choose_form(asked: Ring | Flow, task: Task) -> str:
    """Give the task's own answer form, or else that of the Ring that answers, if it suits."""
    if task.answer_form:
        return task.answer_form
    answering = [asked] if isinstance(asked, Ring) else asked.rings()
    if not answering or task.options or task.tolerance.strip():
        return "open"
    form = answering[-1].answer_form
    return "open" if form == "findings" and task.check_source.strip() else form


def freeze_asked(
    ring: Ring | Flow, test: Plan | None, guests: Sequence[Invitee], depth: Depth, known: int = 0
) -> Frozen:
    return freeze_test(ring, test, guests, known, depth) if test else freeze(ring, guests, depth)


def asked_in(run: Run) -> Ring | Flow:
    return run.ring or run.flow or run.team.called(run.ring_name)


def recheck(run: Run, test: Plan, **options: Any) -> Run:
    """Check a conclusion: a convergence test in which this run is the first."""
    if run.parent_id or run.result != "consensus":
        raise BadInput("Only the Consensus of a whole run can be checked.")
    refuse_damaged(run)
    test = test or replace(test, runs="adaptive")
    options |= {"first": run, "follows_up": run, "depth": run.depth}
    return start_run(asked_in(run), run.task.again(), test=test, **options)


def pause_run(run: Run, user: User | None = None) -> None:
    with acting_on(run):
        still_open(run)
        pause(run, Run.Pause.ASKED, "No new calls start until the run is resumed.", user)


def cancel_run(run: Run, user: User | None = None) -> None:
    with acting_on(run):
        still_open(run)
        unanswered = [State.OWED, State.AWAITED, State.AWAY, State.FAILED]
        for each in (members := family.unended(run)):
            each.assignments.filter(state__in=unanswered).update(state=State.DROPPED)
            ended = {"ended_at": timezone.now(), "pause": "", "cause": "", **endings.conclude(each)}
            change(each, status=Run.Status.CANCELLED, **ended)
        Event.objects.create(run=members[0], user=user, action="cancelled")
        journal.note(members[0], "cancelled")
        for tie in tiebreak_requests.awaited(members[0]):
            cancel_run(tie, user)
        if tied := members[0].breaks:
            with acting_on(tied):
                change(family.row(tied.pk))  # Its page says who is awaited.


def resume_run(
    run: Run,
    user: User | None = None,
    *,
    without: Sequence[str] = (),
    budget_usd: Decimal | None = None,
    budget_calls: int | None = None,
) -> None:
    """Try again whatever failed, apart from the seats to go on `without`."""
    with acting_on(run):
        still_open(run)
        root = (members := family.unended(run))[0]
        if root.pause == Run.Pause.CAP:
            usage.refuse_past_cap(root.team_id)
        for seat in without:
            if seat not in root.lineup:
                raise BadInput(f"This run has no “{seat}”. It seats: {', '.join(root.lineup)}.")
            Event.objects.create(run=root, user=user, action="went on without", detail=seat)
        _set_budget(members, user, budget_usd or root.budget_usd, budget_calls or root.budget_calls)
        failed = Assignment.objects.filter(run__in=members, state=State.FAILED)
        causes = dict(failed.values_list("seat", "cause"))
        if root.pause == Run.Pause.TOO_FEW:
            causes |= {seat: why for each in members for seat, why in each.without.items()}
        left_out = {seat: causes.pop(seat, say("left_out")) for seat in without}
        # A slow call may be waiting out a timeout that has since been lowered.
        calls = Assignment.objects.filter(run__in=members)
        slow = Q(state=State.WORKING, since__lt=timezone.now() - SLOW)
        troubled = calls.filter(slow | Q(state=State.OWED, failures__gt=0)).exclude(
            seat__in=without
        )
        seats = dict.fromkeys([*causes, *troubled.values_list("seat", flat=True)])
        fresh = _fresh_settings(root, user, list(seats))
        release(calls.filter(slow, seat__in=fresh))
        for each in members:
            _try_again(each, list(causes | fresh), fresh, left_out)
        # A leading run steps when a child ends, unless it was its own step that broke.
        broke = root.pause == Run.Pause.FAULT
        unpause(members, user)
        for each in members:
            if kind_of(each).leads and not broke:
                continue
            each.refresh_from_db()
            if not each.ended:
                advance(each)
        run.refresh_from_db()
        if without and run.pause == Run.Pause.TOO_FEW:
            raise BadInput(f"The run cannot go on without {', '.join(without)}. {run.cause}")


def left_lying(team: Team) -> list[Run]:
    """The runs from the terminal that are paused, or whose command has died."""
    unended = team.run_set.filter(parent=None, breaks=None, owner=None, ended_at=None)
    return [run for run in unended.order_by("pk") if run.pause or not drivers.is_alive(run.driver)]


def carry_on(run: Run) -> None:
    """Take over from a driver that has died."""
    if run.status == Run.Status.RUNNING and not drivers.is_alive(run.driver):
        with acting_on(run):
            for each in family.unended(run):
                adopt(each)


def _set_budget(members: Sequence[Run], user: User | None, usd: Decimal, calls: int) -> None:
    if (usd, calls) != (members[0].budget_usd, members[0].budget_calls):
        for each in members:
            change(each, budget_usd=usd, budget_calls=calls)
        detail = f"${usd:.2f} or {count(calls, 'call')}"
        Event.objects.create(run=members[0], user=user, action="set the budget to", detail=detail)


def _fresh_settings(root: Run, user: User | None, seats: Sequence[str]) -> dict[str, Any]:
    """A wrong setting may be why a neuron failed."""
    fresh = {}
    for seat in seats:
        before = root.member(seat)
        neuron = Neuron.objects.exclude(kind="human").filter(pk=before.neuron_id or 0).first()
        if neuron and (member := Member.of(neuron)) != before:
            fresh[seat] = member.model_dump(mode="json")
            action = "took up new settings for"
            Event.objects.create(run=root, user=user, action=action, detail=seat)
    return fresh


def _try_again(
    run: Run, seats: Sequence[str], fresh: dict[str, Any], left_out: dict[str, Phrased]
) -> None:
    now = timezone.now()
    removed = set(run.participants.filter(expert=None).values_list("seat", flat=True))
    for seat in seats:
        if seat not in run.lineup or seat in removed:
            continue
        run.without.pop(seat, None)
        member = run.lineup[seat] = fresh.get(seat, run.lineup[seat])
        if seat in run.people:
            await_again(run, seat)
            continue
        run.assignments.filter(seat=seat, state__in=[State.FAILED, State.OWED]).update(
            state=State.OWED,
            lane=member["lane"],
            slots=member["slots"],
            due_at=now,
            since=now,
            failures=0,
            cause="",
            repair={},
        )
    without = run.without | {seat: why for seat, why in left_out.items() if seat in run.lineup}
    change(run, without=without, lineup=run.lineup)
