"""Add up the calls of a Ring, a flow, a convergence test or a calibration."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property
from statistics import mode
from typing import get_args

from judging.contract import STEPS_AT_ONCE
from judging.estimates.experience import correct
from judging.estimates.figures import Estimate, Figures, side_by_side, warn_of_prices
from judging.estimates.tariff import Tariff, time_wave
from judging.evidence.consulted import ROOM
from judging.evidence.pictures import MAX_PICTURES
from rings.config.lineup import Member
from rings.models import Neuron
from tournaments.files.allowances import allowance_of
from tournaments.files.attachments import File
from tournaments.files.review_parts import count_parts
from tournaments.files.task_rows import TaskRow
from tournaments.intake.options import with_options
from tournaments.intake.panels import Frozen, Panel
from tournaments.models import Run
from tournaments.protocol import Spec
from tournaments.protocol.rules3.convergence.test import MAX_PAIRS, ConvergenceSpec
from tournaments.protocol.rules3.flows.flow import FlowSpec
from tournaments.protocol.rules3.flows.plans import MAX_SUBTASKS, topics_of
from tournaments.protocol.rules3.imagined import stand_ins
from tournaments.protocol.rules3.workload import count_most_calls, imagine_workload
from tournaments.protocol.spec import AnswerForm
from tournaments.track_record.past_runs import PastRun, list_like_runs

# In characters: a solution with its framing and dissent, a tool's output, and a web page.
_HANDOFF, _STEP, _PAGE = 6_000, 3_000, 6_000


def price_warning(run: Run) -> str:
    """Give the warning that a run's forecast would have given, or nothing."""
    tariff, seated = Tariff(), [member["neuron_id"] for member in run.lineup.values()]
    for neuron in Neuron.objects.filter(pk__in=seated, kind="model").select_related("provider"):
        tariff.charge(neuron, "submit", 0)
    return warn_of_prices(tariff.unpriced)


def estimate_runs(
    frozen: Frozen,
    length: int,
    times: int = 1,
    files: Sequence[File] = (),
    known: int = 0,
    options: Sequence[int] = (),
    pictures: int = 0,
    links: int = 0,
    checked: bool = False,
    form: str = "",
    learns: bool = True,
) -> Estimate:
    """Estimate so many runs on a task of `length` characters, in this answer `form` or the Ring's.

    Its `files` come on top of that. The first `known` runs of a convergence test have already
    been made. `options`: the length of each. `pictures`: how many the files have. `links`: how many
    the task has. `learns`: go by the Rings' own runs, where they have some like this one.
    """
    tariff = Tariff(min(pictures, MAX_PICTURES), files)
    form = form if form in get_args(AnswerForm) else ""
    counting = _Counting(frozen, tariff, length, links, checked, form, learns)
    agreeing = counting.add_up(frozen.panel, options, known)
    differing = replace(counting, agree=False, tool_steps=0).add_up(frozen.panel, options, known)
    return Estimate(
        agreeing.repeat(times),
        differing.repeat(times),
        tariff.unpriced,
        tariff.pictures,
        counting.tool_steps * times,
        any(seat.neuron.kind == "human" for seat in frozen.seats),
    )


def estimate_evaluation(frozen: Frozen, rows: Sequence[TaskRow]) -> Estimate:
    length = sum(len(row.task) + len(row.criteria) + len(row.check) for row in rows)
    checked = any(row.check for row in rows)
    forms = [row.as_task().answer_form for row in rows]
    form = mode(forms)
    found = estimate_runs(frozen, length // len(rows), len(rows), checked=checked, form=form)
    # Code marks nearly all numbers. Words take two calls, since no seat marks its own answer.
    in_words = sum(
        bool(row.expected) and each != "number" for row, each in zip(rows, forms, strict=True)
    )
    if not (called := [seat.neuron for seat in frozen.seats if seat.neuron.kind != "human"]):
        return found
    each = Tariff().charge(called[0], "relate", length // len(rows))
    marking = Figures(2, 2 * each, largest=2 * len(called)).repeat(in_words)
    return replace(found, agreeing=found.agreeing + marking, differing=found.differing + marking)


def estimate_calibration(frozen: Frozen, pairs: Sequence[TaskRow]) -> Estimate:
    length = sum(len(p.task) + len(p.criteria) + len(p.a) + len(p.b) for p in pairs) // len(pairs)
    tariff, calls = Tariff(), 2 * len(pairs) * len(frozen.seats)
    each = sum((tariff.charge(seat.neuron, "pair", length) for seat in frozen.seats), Decimal(0))
    steps = Spec.model_validate(frozen.panel.spec).ballot_steps
    figures = Figures(calls, 2 * len(pairs) * each, largest=calls * (1 + steps))
    return Estimate(figures, figures, tariff.unpriced)


@dataclass
class _Counting:
    """One run on one task, in which the drafts of every Ring `agree`, or those of none do."""

    frozen: Frozen
    tariff: Tariff
    length: int
    links: int
    checked: bool  # The task has a check, which may send each solution back once.
    form: str
    learns: bool
    agree: bool = True
    tool_steps: int = 0
    past: dict[tuple[int, Spec], list[PastRun]] = field(default_factory=dict)

    @cached_property
    def neurons(self) -> dict[str, Neuron]:
        return {seat.neuron.name: seat.neuron for seat in self.frozen.seats}

    def add_up(self, panel: Panel, options: Sequence[int], known: int = 0) -> Figures:
        if panel.kind == "tournament":
            return self._ring(panel, options, self.form)
        if panel.kind == "flow":
            return self._flow(FlowSpec.model_validate(panel.spec), options)
        return self._test(ConvergenceSpec.model_validate(panel.spec), options, known)

    def _ring(
        self, panel: Panel, options: Sequence[int], form: str, handed: int = 0, plans: bool = False
    ) -> Figures:
        """Count one Ring's run, which reads `handed` characters besides the task."""
        form = form or panel.answer_form
        if form == "findings" and not (options or self.checked):
            return self._review(Spec.model_validate(panel.spec), self.length + handed)
        form = "open" if form == "findings" else form
        # Plans are never combined or mapped.
        rules = {"answer_form": form} | ({"combine": False} if plans else {})
        spec = Spec.model_validate(with_options(panel, stand_ins(len(options))) | rules)

        def guess(agree: bool, length: int) -> Figures:
            return self._imagine(spec, agree, length + handed, options, plans)

        past = [] if plans else self._recall(panel, spec)
        self._note_tool_steps(spec, [seat.name for seat in spec.submitters])
        return correct(guess, self.agree and not options, self.length, past)

    def _review(self, spec: Spec, length: int) -> Figures:
        """Count a review in which the examiners split on something, as they mostly do."""
        authors, judges = ([seat.name for seat in each] for each in (spec.submitters, spec.judges))
        editor = [spec.editor] if spec.editor else [n.name for n in self._list_called(authors)][:1]
        self._note_tool_steps(spec, authors)
        steps = _steps_with_tools(spec, self.links)
        finding, examining = [], []
        for neuron in self._list_called([*dict.fromkeys([*authors, *judges])]):
            member = Member.of(neuron)
            parts = count_parts(member, self.tariff.files)
            read, name = length + (member.file_room if parts > 1 else 0), [neuron.name]
            if neuron.name in authors:
                most = parts * (spec.steps + 2)
                finding.append(
                    self._ask(name, "submit", parts * (1 + steps), most, read, 1 + steps)
                )
            if neuron.name in judges:
                most = 2 * (parts + len(authors)) * (1 + spec.ballot_steps)
                examining.append(
                    self._ask(name, "examine", math.ceil(parts / 2) + 1, most, read, 2)
                )
        found = side_by_side(finding) + side_by_side(examining)
        found += self._ask(editor, "pool", 1, 3, length, waves=1)
        found += self._ask(editor * spec.combine, "combine", 1, 1, length, waves=1)
        return found + self._ask([*filter(None, [spec.auditor])], "audit", 1, 1, length, waves=1)

    def _recall(self, panel: Panel, spec: Spec) -> list[PastRun]:
        if self.tariff.files or self.links or not (self.learns and panel.ring_id):
            return []
        if (key := (panel.ring_id, spec)) not in self.past:
            models = {name: neuron.model for name, neuron in self.neurons.items()}
            in_flow = panel is not self.frozen.panel and self._has_flow()
            self.past[key] = list_like_runs(panel.ring_id, spec, models, self.checked, in_flow)
        return self.past[key]

    def _has_flow(self) -> bool:
        return any(each.kind == "flow" for each in (self.frozen.panel, *self.frozen.parts.values()))

    def _imagine(
        self, spec: Spec, agree: bool, length: int, options: Sequence[int], plans: bool
    ) -> Figures:
        workload = imagine_workload(spec, camps=1 if agree else 2, maps=not plans)
        pages = spec.tools.fetch and (self.links or spec.tools.web) and spec.submitters
        read = length + (min(ROOM, _steps_with_tools(spec, self.links) * _PAGE) if pages else 0)
        found = Figures(largest=count_most_calls(spec) * (1 + spec.ballot_steps))
        for work, waves in workload.waves.items():
            asked = {name: n for (name, each), n in workload.calls.items() if each == work}
            priced, pair = ("pair", 2 * sum(options) // len(options)) if options else (work, 0)
            for neuron in self._list_called([*asked]):
                cost = self.tariff.charge(neuron, priced, read + pair)
                found += Figures(asked[neuron.name], cost * Decimal(asked[neuron.name]))
            found += Figures(seconds=waves * time_wave(self._list_called([*asked]), priced))
        authors = [seat.name for seat in spec.submitters]
        if self.checked:
            found += self._ask(authors, "submit", 0, spec.rounds, length)
        return found + self._investigate(spec, authors, length)

    def _flow(self, flow: FlowSpec, options: Sequence[int]) -> Figures:
        """Count a flow in which nothing is refused, and a plan has one subtask for each topic."""
        steps, counted = _list_steps(flow), []
        for number, (name, handed) in enumerate(steps, 1):
            panel, inherited = self.frozen.parts[name], min(handed * _HANDOFF, flow.inherits)
            if number == len(steps):
                step = self._ring(panel, options, self.form, inherited)
            else:
                inherited += min(sum(options), flow.inherits)
                plans = bool(flow.planner) and number == 1
                form = "findings" if name in flow.reviewers and not plans else "open"
                step = self._ring(panel, (), form, inherited, plans)
            judges = self._list_judges(name)
            step += self._ask(judges, "review", handed, handed, self.length, waves=min(handed, 1))
            step += self._ask(judges[:1], "frame", handed, handed, self.length, min(handed, 1))
            counted.append(step)
        if flow.planner:
            counted = [counted[0], side_by_side(counted[1:-1]), counted[-1]]
        found = sum(counted, Figures())
        return replace(found, largest=found.largest * (flow.returns + 2))

    def _test(self, test: ConvergenceSpec, options: Sequence[int], known: int) -> Figures:
        runs, tiebreaker = [], Figures()
        for number, run in enumerate(test.runs[known:], known):
            panel = self.frozen.parts[run.panel]
            if run.seat:
                spec = Spec.model_validate(panel.spec)
                self._note_tool_steps(spec, [run.seat])
                counted = self._ask([run.seat], "submit", 1, 2, self.length, waves=1)
                counted += self._investigate(spec, [run.seat], self.length)
            else:
                counted = self.add_up(panel, options)
            if test.adaptive and number == 2:  # It is made only if the first two differ.
                tiebreaker = Figures(largest=counted.largest) if self.agree else counted
            else:
                runs.append(counted)
        made = 2 if test.adaptive and self.agree else len(test.runs)
        related = 1.5 * min(math.comb(made, 2) * (10 if self.tariff.files else 1), MAX_PAIRS)
        judges, most = self._list_judges(test.gate), 2 * (2 * MAX_PAIRS + 20)
        gate = self._ask(judges, "relate", related, most, self.length, waves=2)
        return side_by_side(runs) + tiebreaker + gate

    def _investigate(self, spec: Spec, names: Sequence[str], length: int) -> Figures:
        """Count the authors' steps. A draft spends about half of them on files that do not fit."""
        with_tools, files, counted = _steps_with_tools(spec, self.links), self.tariff.files, []
        for neuron in self._list_called(names):
            allowance = allowance_of(Member.of(neuron), files)
            looks = spec.steps / 2 if len(allowance.whole) < len(files) else 0
            read = length + int(
                min(allowance.trail, with_tools * _STEP + looks * allowance.piece) / 2
            )
            # The last call of a look says that it is done.
            calls = with_tools + (math.ceil(looks / STEPS_AT_ONCE) + 1 if looks else 0)
            if (usual := min(spec.steps, calls)) or spec.tools.python:
                counted.append(self._ask([neuron.name], "look", usual, spec.steps, read, usual))
        return side_by_side(counted)

    def _note_tool_steps(self, spec: Spec, names: Sequence[str]) -> None:
        self.tool_steps += _steps_with_tools(spec, self.links) * len(self._list_called(names))

    def _ask(
        self, names: Sequence[str], work: str, usual: float, most: int, read: int, waves: float = 0
    ) -> Figures:
        called = self._list_called(names)
        each = sum((self.tariff.charge(neuron, work, read) for neuron in called), Decimal(0))
        seconds = waves * time_wave(called, work)
        return Figures(usual * len(called), each * Decimal(usual), seconds, most * len(called))

    def _list_called(self, names: Sequence[str]) -> list[Neuron]:
        return [self.neurons[name] for name in names if self.neurons[name].kind != "human"]

    def _list_judges(self, ring: str) -> list[str]:
        return [seat.name for seat in Spec.model_validate(self.frozen.parts[ring].spec).judges]


def _steps_with_tools(spec: Spec, links: int) -> int:
    """Usually a draft reads each link, searches once, reads one result, and calls one MCP tool.

    Python is on offer in most Rings, and most tasks have no use for it.
    """
    tools = spec.tools
    searches = 1 if tools.web else 0
    pages = links + searches if tools.fetch else 0
    return min(spec.steps, searches + pages + (1 if tools.mcp else 0))


def _list_steps(flow: FlowSpec) -> list[tuple[str, int]]:
    """List each Ring, with how many hand-offs it gets."""
    if not flow.planner:
        return [(ring, min(n, 1)) for n, (ring, _) in enumerate(flow.steps)]
    topics = topics_of(flow.members)[:MAX_SUBTASKS]
    takers = [next(m.ring for m in flow.members if topic in m.topics) for topic in topics]
    return [(flow.planner, 0), *((ring, 0) for ring in takers), (flow.synthesis, len(takers))]
