"""A convergence test's run, with its gate and its single neurons."""

from __future__ import annotations

from collections.abc import Mapping

from pydantic import TypeAdapter

from tournaments.actions import memory
from tournaments.kinds.parent import Leading
from tournaments.kinds.polled import Polled
from tournaments.models import Run
from tournaments.protocol.children import Nursery, all_gaps
from tournaments.protocol.engines import engine_of
from tournaments.protocol.replies import Json
from tournaments.protocol.states import Comparison, ConvergenceState
from tournaments.reports import convergence_text
from tournaments.reports.report import read_report
from tournaments.reports.shape import Report
from tournaments.scheduler.stored_runs import stored_facts

_COMPARISON = TypeAdapter(Comparison)
_NOTHING_YET: Json = {"verdict": None, "convergent": [], "divergent": [], "union": []}


class Solo(Polled):
    name, stage = "solo", "Answering alone"


class Gate(Polled):
    name, stage = "gate", "At the gate"


class Convergence(Leading):
    name = "convergence"

    def play(self, record: Json, replies: Mapping[str, Json]) -> ConvergenceState:
        return engine_of(record["spec"]).play_test(record["spec"], record["subject"], replies)

    def progress(self, run: Run, state: ConvergenceState) -> Json:
        if not state.comparison.verdict:
            ended = sum(map(bool, state.comparison.runs))
            waiting = f"{ended} of {len(state.comparison.runs)} runs have ended"
            return {"stage": Gate.stage if all(state.comparison.runs) else waiting}
        memory.flag(
            run,
            {pk: convergence_text.claimed(by) for pk, by in state.comparison.contradicted.items()},
        )
        found = "\n".join(state.comparison.statements)
        return {"result": state.comparison.verdict, "answer": found, "reply": None}

    def dump_state(self, state: ConvergenceState) -> Json:
        in_report = {"runs", "grid", "statements"}
        dumped: Json = _COMPARISON.dump_python(state.comparison, mode="json", exclude=in_report)
        return dumped

    def load_state(self, run: Run, outcome: Json) -> ConvergenceState:
        return ConvergenceState(Nursery({}), _COMPARISON.validate_python(outcome | {"runs": []}))

    def facts(self, run: Run, state: ConvergenceState, has_result: bool) -> Json:
        return _facts(state, run.frozen_spec["expects"], has_result)

    def report(self, run: Run, blind: bool) -> Json:
        if blind:
            return _NOTHING_YET | {"runs": []}
        facts = stored_facts(run) or self.facts(run, self.state(run), has_result=bool(run.result))
        own = runs_of(run)
        runs = [*filter(None, [run.subject.get("first")]), *map(read_report, own)]
        limits = convergence_text.limits([*self.adopted(run).values(), *own], run)
        return _headlined(facts | {"runs": runs, "limits": limits})

    def replayed(self, state: ConvergenceState, record: Json) -> Json:
        found = state.comparison
        facts = _facts(state, record["spec"]["expects"], has_result=bool(found.verdict))
        return _headlined(facts | {"runs": [*filter(None, found.runs)]})

    def adopted(self, run: Run) -> dict[str, Run]:
        first = run.subject.get("first")
        found = first and Run.objects.filter(code=first["run"]).first()
        return {"run/1": found} if found else {}

    def replay(self, record: Json, children: Mapping[str, Json]) -> Json:
        replayed = super().replay(record, children)
        if "first" in record["subject"] and "run/1" in children:
            replayed["first"] = children["run/1"]
        return replayed


def _facts(state: ConvergenceState, expects: str, has_result: bool) -> Json:
    found, facts = state.comparison, _NOTHING_YET
    if has_result:
        facts = {"verdict": found.verdict, **found.grid, "gaps": all_gaps(state.children.heard())}
    return facts | {
        "expects": expects or None,
        "surprise": convergence_text.surprises(facts["verdict"], expects),
        "memory_contradicted": [*map(int, found.contradicted)],
    }


def _headlined(facts: Json) -> Json:
    return facts | {"summary": convergence_text.summary(Report.model_validate(facts))}


def runs_of(test: Run) -> list[Run]:
    return list(test.children.filter(key__startswith="run/").order_by("key"))
