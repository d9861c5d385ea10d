"""The real scheduler and database, one step at a time, under a seeded storm of faults.

Each step is one that a process takes between two commits: read a message and claim, call a neuron,
record, sweep. The seed decides which comes next, and what goes wrong with it.
"""

import random
from collections import Counter
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from itertools import count
from unittest.mock import patch

from django.conf import settings
from django.db import connection

from judging import tasks
from judging.failures import Failure, Unreadable
from judging.watchdog import CalledOff
from judging.worker import attempts
from rings.errors import BadInput
from rings.models import Team
from tests.support.driving import make_ring, start
from tests.tournaments.scheduler.faults.script import GARBLED, Script
from tournaments import signals
from tournaments.actions import runs
from tournaments.models import Assignment, Run
from tournaments.people import attendance
from tournaments.protocol.replies import Gap
from tournaments.scheduler import queue
from tournaments.scheduler.assignments import busy_slots
from tournaments.scheduler.usage import Spend

TOKENS, PRICE = 10, Decimal("0.001")
FAULTS = (
    *("dropped message", "doubled message", "crash", "late reply", "repeated record"),
    *("failed call", "garbled reply", "pause", "hang", "cancel"),
)
_MOST_STEPS = 20_000


class Crash(BaseException):
    """As `kill -9`, nothing catches it."""


class Simulation:
    def __init__(self, seed):
        self.dice, self.script = random.Random(seed), Script(seed)
        # Each seed has weather of its own, and some have none.
        self.rates = {fault: self.dice.choice([0, 0.03, 0.15]) for fault in FAULTS}
        if seed % 20 == 0:
            self.rates = dict.fromkeys(FAULTS, 0)
        self.team = Team.objects.create(name=f"Seed {seed}")
        self.team.webhook_set.create(url="http://127.0.0.1/never-sent")
        self.messages, self.claimed, self.made, self.late = [], [], [], []
        self.hung, self.hangs = [], False
        self.cancelled = {}  # the calls that each such run had started by then
        self.ahead, self.happened = timedelta(), Counter()
        self.started, self.recorded = set(), set()  # attempts, as their workers saw them commit

    def play(self):
        """Returns the runs, once nothing is left to do."""
        ring = make_ring(self.script.ring_file(), self.team)
        flow = self.team.flow_set.first()
        with self._world():
            for number in range(1 if flow else self.dice.choice([1, 1, 1, 2])):
                task = {"answer_form": self.script.form}
                start(flow or ring, f"Task {number}", task=task, seed=self.dice.randrange(10**6))
            cancel_at = self.dice.randrange(200) if self.rates["cancel"] > 0.1 else None
            for step in range(_MOST_STEPS):
                if step == cancel_at:
                    self._cancel()
                if steps := self._steps():
                    self.dice.choice(steps)()
                elif not self._all_quiet():
                    return list(self.team.run_set.all())
        raise AssertionError("The runs never ended.")

    def _steps(self):
        due = (self._claim, self.messages), (self._call, self.claimed), (self._record, self.made)
        steps = [step for step, waiting in due if waiting]
        if steps and self.dice.random() < 0.04:
            return [self._sweep, self._answer, self._steer, self._wake_late, self._end_hangs]
        return steps

    def _all_quiet(self):
        """Time passes. Says whether anything is left to do."""
        in_flight = Assignment.objects.filter(run__team=self.team, state="working")
        if not (self.late or self.hung or in_flight or self.team.run_set.filter(ended_at=None)):
            return False
        if not any(self.rates.values()) and not self.script.person:
            raise AssertionError("With nothing lost, messages alone have to finish a run.")
        self._pass_time()
        self._resume()
        self._answer()
        self._sweep()
        self._wake_late()
        self._end_hangs()
        return True

    def _pass_time(self):
        self.ahead += timedelta(seconds=settings.LEASE_SECONDS + 1)
        for made in self.hung:  # Their workers are alive.
            queue.renew(made.assignment)

    def _claim(self):
        lane = self._take(self.messages)
        with self._mortal():
            if assignment := queue.claim(lane):
                if not assignment.received:  # An answer that was kept needs no call.
                    self.started.add(_name(assignment))
                assert busy_slots()[lane] <= assignment.slots
                self._maybe_crash()
                self.claimed.append(assignment)

    def _call(self):
        self.hangs = self._strikes("hang")
        with self._mortal():
            made = attempts.make(self._take(self.claimed))
            self._maybe_crash()
            waiting = self.late if self._strikes("late reply") else self.made
            (self.hung if self.hangs else waiting).append(made)

    def _end_hangs(self):
        """A hung call is called off once it is not wanted, and otherwise times out some day."""
        wanted = queue.still_wanted([made.assignment for made in self.hung])
        for made in list(self.hung):
            called_off = (made.assignment.pk, made.assignment.attempt) not in wanted
            self.happened["call-off"] += called_off
            if called_off or self.dice.random() < 0.3:
                self.hung.remove(made)
                self.made.append(replace(made, outcome=CalledOff()) if called_off else made)

    def _record(self):
        made = self._take(self.made)
        if Assignment.objects.filter(pk=made.assignment.pk, reply__isnull=False).exists():
            # A neuron need not say the same twice, and what it says second must change nothing.
            self.happened["second reply"] += 1
            made = replace(made, outcome=self.script.other_reply(made.assignment.work))
        with self._mortal():
            attempts.record(made)
            if made.bill:
                self.recorded.add(_name(made.assignment))
            if self._strikes("repeated record"):
                self.made.append(made)
            self._maybe_crash()
            self.messages.append(made.assignment.lane)  # The worker stays in its lane.

    def _wake_late(self):
        if self.late and self.dice.random() < 0.5:
            self.made.append(self._take(self.late))

    def _sweep(self):
        # Long enough, now and then, for leases to run out under calls that are still going on.
        if self._strikes("late reply"):
            self._pass_time()
        with self._mortal():
            tasks.sweep()

    def _answer(self):
        if not self.script.person:
            return
        for owed in Assignment.objects.filter(run__team=self.team, state="awaited").order_by("pk"):
            brief = owed.brief | {"context": owed.run.task.context | owed.brief["context"]}
            reply = self.script.reply(owed.seat, owed.work, brief)
            person = owed.run.participants.get()
            with self._mortal():
                attendance.answer(person, owed, reply)
                if self._strikes("doubled message"):
                    assert not attendance.answer(person, owed, self.script.other_reply(owed.work))

    def _steer(self):
        self._resume()
        if self._strikes("pause"):
            with self._mortal(), suppress(BadInput):
                runs.pause_run(self.dice.choice(self.team.run_set.order_by("pk")))

    def _cancel(self):
        run = self.dice.choice(self.team.run_set.filter(parent=None).order_by("pk"))
        with suppress(BadInput):
            runs.cancel_run(run)
            self.cancelled[run.pk] = run.calls
            self.happened["cancel"] += 1

    def _resume(self):
        for run in self.team.run_set.filter(parent=None, status=Run.Status.PAUSED).order_by("pk"):
            with self._mortal():
                runs.resume_run(run)

    def _neuron(self, asking):
        request = asking.request
        asking.spend = lambda: Spend(input_tokens=TOKENS, cost=PRICE)
        if self.hangs:
            raise Failure("It gave no reply in time.")
        if self._strikes("failed call"):
            raise Failure("It is down.", permanent=self.dice.random() < 0.1)
        reply = self.script.reply(asking.member.model, request.kind, request.model_dump())
        mended = "repair" in request.context
        if isinstance(reply, Gap) or (not mended and self._strikes("garbled reply")):
            raise Unreadable(GARBLED)
        return reply

    def _keep(self, assignment, *rest, really=attempts._keep):
        """A reply with findings is recorded before its citations are checked."""
        kept = really(assignment, *rest)
        self.recorded.add(_name(assignment))
        return kept

    def _post(self, lanes, **_):
        for lane in lanes:
            if not self._strikes("dropped message"):
                self.messages += [lane] * (1 + self._strikes("doubled message"))

    def _take(self, waiting):
        """In any order."""
        return waiting.pop(self.dice.randrange(len(waiting)))

    def _strikes(self, fault):
        struck = self.dice.random() < self.rates[fault]
        self.happened[fault] += struck
        return struck

    def _maybe_crash(self):
        if self.dice.random() < 0.3 and self._strikes("crash"):
            raise Crash

    @contextmanager
    def _mortal(self):
        """The process may die at any statement of this step."""
        fatal = self.dice.randrange(12) if self.dice.random() < self.rates["crash"] else None
        statements = count()

        def execute(really, *statement):
            if next(statements) == fatal:
                self.happened["crash in a transaction"] += connection.in_atomic_block
                raise Crash
            return really(*statement)

        with suppress(Crash), connection.execute_wrapper(execute):
            yield

    @contextmanager
    def _world(self):
        began = datetime.now(UTC) + timedelta(hours=1)  # Fields' defaults read the real clock.
        ticks = count()

        def now():
            return began + self.ahead + timedelta(microseconds=next(ticks))

        with ExitStack() as stack:
            stack.enter_context(patch("django.utils.timezone.now", now))
            stack.enter_context(patch("judging.neurons.ask", self._neuron))
            stack.enter_context(patch("judging.worker.attempts._keep", self._keep))
            stack.enter_context(patch("judging.worker.attempts.random", self.dice))
            stack.enter_context(patch.object(settings, "RETRY_SECONDS", 1))
            signals.work_owed.connect(self._post)
            stack.callback(signals.work_owed.disconnect, self._post)
            yield


def _name(assignment):
    return assignment.run_id, assignment.key, assignment.attempt
