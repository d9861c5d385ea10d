"""What some work is likely to take, in calls and in dollars."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property

from judging.evidence.consulted import ROOM
from judging.evidence.pictures import MAX_PICTURES
from judging.providers import Endpoint, Exchange
from judging.providers.prices import price
from judging.providers.token_guesses import BYTES_A_TOKEN, TOKENS_A_PICTURE
from rings.config.lineup import Member
from rings.config.presets import CAUTIOUS_PRICES
from rings.models import Neuron
from tournaments.files.task_rows import TaskRow
from tournaments.intake.options import with_options
from tournaments.intake.panels import Frozen, Panel
from tournaments.models import Run
from tournaments.protocol import Spec
from tournaments.protocol.rules3 import luck
from tournaments.protocol.rules3.convergence.test import MAX_PAIRS, ConvergenceSpec
from tournaments.protocol.rules3.flows.flow import FlowSpec
from tournaments.protocol.rules3.flows.plans import MAX_SUBTASKS, topics_of
from tournaments.reports import sentences
from tournaments.work_kinds import WORK_KINDS

# Besides the kinds of work: a ballot on a pair whose length is known, and a look at the files.
_TOKENS = {"pair": (500, 200), "look": (800, 80)}
_TOKENS |= {name: kind.tokens for name, kind in WORK_KINDS.items() if kind.tokens}
# In characters: a solution with its framing and dissent, a tool's output, and a web page.
_HANDOFF, _STEP, _PAGE = 6_000, 3_000, 6_000


@dataclass
class Estimate:
    usual: int = 0
    largest: int = 0
    cost: Decimal = Decimal(0)
    unpriced: set[str] = field(default_factory=set)
    pictures: int = 0  # that go with each call to a model that can see
    links: int = 0  # in the task
    tool_steps: int = 0  # how many of the usual calls are for steps with tools
    checked: bool = False  # The task has a check, which may send each solution back once.

    def bill(self, neuron: Neuron, work: str, length: int, times: float) -> None:
        if neuron.kind != "model" or not (provider := neuron.provider):
            return
        read, written = _TOKENS[work]
        member = Member.of(neuron)
        if member.sees_pictures and (work not in WORK_KINDS or WORK_KINDS[work].has_files):
            read += self.pictures * TOKENS_A_PICTURE
        usage = Exchange(input_tokens=read + length // BYTES_A_TOKEN, output_tokens=written)
        # Whether there is a key bears on the price, and what it is does not.
        key = (
            "set" if provider.sealed_key or provider.api_key_env or provider.sealed_headers else ""
        )
        endpoint = Endpoint(provider.api, provider.base_url, key, provider.preset)
        if (each := price(endpoint, neuron.model, usage, member.prices)) is None:
            self.unpriced.add(neuron.model)
            each = price(endpoint, neuron.model, usage, CAUTIOUS_PRICES)
        self.cost += (each or 0) * Decimal(times)

    @property
    def price_warning(self) -> str:
        if not self.unpriced:
            return ""
        return (
            f"No price is known for {', '.join(sorted(self.unpriced))}, so calls count at "
            f"{sentences.cautious_price()}. An admin can give each neuron its price, or 0 if it "
            "runs on your own machine."
        )

    def __str__(self) -> str:
        cost = f", and about {sentences.money(self.cost)}" if self.cost else ""
        calls = sentences.count(self.usual, "call")
        return f"It takes about {calls}{cost}. {self.price_warning}".strip()


def price_warning(run: Run) -> str:
    """The warning that a run's forecast would have given, or ""."""
    found, seated = Estimate(), [member["neuron_id"] for member in run.lineup.values()]
    for neuron in Neuron.objects.filter(pk__in=seated, kind="model").select_related("provider"):
        found.bill(neuron, "submit", 0, 1)
    return found.price_warning


def estimate_runs(
    frozen: Frozen,
    length: int,
    times: int = 1,
    looks: bool = False,
    known: int = 0,
    options: Sequence[int] = (),
    pictures: int = 0,
    links: int = 0,
    checked: bool = False,
) -> Estimate:
    """`length` is that of a task, in characters. `looks`: it has files to step through.

    The first `known` runs of a convergence test have already been made. `options`: the length
    of each. `pictures`: how many the files have. `links`: how many the task has.
    """
    found = Estimate(pictures=min(pictures, MAX_PICTURES), links=links, checked=checked)
    _Counting(found, frozen, times, looks).add(frozen.panel, length, options, known)
    return found


def estimate_evaluation(frozen: Frozen, rows: Sequence[TaskRow]) -> Estimate:
    length = sum(len(row.task) + len(row.criteria) + len(row.check) for row in rows)
    checked = any(row.check for row in rows)
    return estimate_runs(frozen, length // len(rows), len(rows), checked=checked)


def estimate_calibration(frozen: Frozen, pairs: Sequence[TaskRow]) -> Estimate:
    length = sum(len(p.task) + len(p.criteria) + len(p.a) + len(p.b) for p in pairs)
    calls = 2 * len(pairs) * len(frozen.seats)
    found = Estimate(calls, calls * (1 + Spec.model_validate(frozen.panel.spec).ballot_steps))
    for seat in frozen.seats:
        found.bill(seat.neuron, "pair", length // len(pairs), 2 * len(pairs))
    return found


@dataclass
class _Counting:
    """Adds to `found` what it takes to run a panel so many `times`."""

    found: Estimate
    frozen: Frozen
    times: int
    looks: bool

    @cached_property
    def neurons(self) -> dict[str, Neuron]:
        return {seat.neuron.name: seat.neuron for seat in self.frozen.seats}

    def add(self, panel: Panel, length: int, options: Sequence[int], known: int = 0) -> None:
        if panel.kind == "tournament":
            self._tournament(panel, length, options)
        elif panel.kind == "flow":
            self._flow(FlowSpec.model_validate(panel.spec), length, options)
        else:
            self._test(ConvergenceSpec.model_validate(panel.spec), length, options, known)

    def _tournament(self, panel: Panel, length: int, options: Sequence[int]) -> None:
        found, times = self.found, self.times
        ring = Spec.model_validate(with_options(panel, luck.stand_ins(len(options))))
        calls = luck.estimate(ring)
        found.usual += calls.usual * times
        found.largest += calls.largest * (1 + ring.ballot_steps) * times
        pages = ring.tools.fetch and (found.links or ring.tools.web) and ring.submitters
        consulted = min(ROOM, _steps_with_tools(ring, found.links) * _PAGE) if pages else 0
        for (name, work), each in calls.by_seat.items():
            if options and work == "judge":
                pair = 2 * sum(options) // len(options)
                found.bill(self.neurons[name], "pair", length + pair, each * times)
            else:
                found.bill(self.neurons[name], work, length + consulted, each * times)
        authors = [seat.name for seat in ring.submitters]
        if found.checked:
            self._ask(authors, "submit", 0, ring.rounds, length)
        self._investigate(ring, authors, length)

    def _flow(self, flow: FlowSpec, length: int, options: Sequence[int]) -> None:
        """Usually nothing is refused, and a plan has one subtask for each topic."""
        before, steps = self.found.largest, _steps(flow)
        for number, (name, handed) in enumerate(steps, 1):
            panel, inherited = self.frozen.parts[name], min(handed * _HANDOFF, flow.inherits)
            if number == len(steps):
                self.add(panel, length + inherited, options)
            else:
                part = _on_the_way(panel, plans=bool(flow.planner) and number == 1)
                self.add(part, length + inherited + min(sum(options), flow.inherits), ())
            self._ask(self._judges(name), "review", handed, handed, length)
            self._ask(self._judges(name)[:1], "frame", handed, handed, length)
        self.found.largest += (self.found.largest - before) * (flow.returns + 1)

    def _test(self, test: ConvergenceSpec, length: int, options: Sequence[int], known: int) -> None:
        found = self.found
        for number, run in enumerate(test.runs[known:], known):
            usual, panel = (found.usual, found.cost), self.frozen.parts[run.panel]
            if run.seat:
                self._ask([run.seat], "submit", 1, 2, length)
                self._investigate(Spec.model_validate(panel.spec), [run.seat], length)
            else:
                self.add(panel, length, options)
            if test.adaptive and number == 2:  # Usually the first two agree.
                found.usual, found.cost = usual
        pairs = math.comb(2 if test.adaptive else len(test.runs), 2) * (10 if self.looks else 1)
        related = 1.5 * min(pairs, MAX_PAIRS)
        self._ask(self._judges(test.gate), "relate", related, 2 * (2 * MAX_PAIRS + 20), length)

    def _investigate(self, spec: Spec, names: Sequence[str], length: int) -> None:
        """With files to look into, a draft usually takes half of its steps."""
        with_tools = _steps_with_tools(spec, self.found.links)
        usual = min(spec.steps, with_tools + (spec.steps / 2 if self.looks else 0))
        if usual:
            self._ask(names, "look", usual, spec.steps, length + int(usual * _STEP / 2))
        self.found.tool_steps += with_tools * self.times * len(self._called(names))

    def _ask(self, names: Sequence[str], work: str, usual: float, largest: int, read: int) -> None:
        for neuron in self._called(names):
            self.found.bill(neuron, work, read, usual * self.times)
            self.found.usual += round(usual * self.times)
            self.found.largest += largest * self.times

    def _called(self, names: Sequence[str]) -> list[Neuron]:
        return [self.neurons[name] for name in names if self.neurons[name].kind != "human"]

    def _judges(self, ring: str) -> list[str]:
        return [seat.name for seat in Spec.model_validate(self.frozen.parts[ring].spec).judges]


def _steps_with_tools(spec: Spec, links: int) -> int:
    """Usually a draft reads each link, searches once, reads one result, and calls one tool."""
    tools = spec.tools
    searches = 1 if tools.web else 0
    pages = links + searches if tools.fetch else 0
    return min(spec.steps, searches + pages + (1 if tools.python or tools.mcp else 0))


def _on_the_way(panel: Panel, plans: bool) -> Panel:
    """Before a flow's last step only a Rejection is mapped. Plans are never combined or mapped."""
    rules = {"combine": False} if plans else {}
    return panel.model_copy(update={"spec": panel.spec | rules})


def _steps(flow: FlowSpec) -> list[tuple[str, int]]:
    """Each Ring, with how many hand-offs it gets."""
    if not flow.planner:
        return [(ring, min(n, 1)) for n, (ring, _) in enumerate(flow.steps)]
    topics = topics_of(flow.members)[:MAX_SUBTASKS]
    takers = [next(m.ring for m in flow.members if topic in m.topics) for topic in topics]
    return [(flow.planner, 0), *((ring, 0) for ring in takers), (flow.synthesis, len(takers))]
