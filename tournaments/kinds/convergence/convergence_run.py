"""A convergence test's run, with its gate and its single neurons."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from tournaments.actions import memory
from tournaments.kinds.convergence import convergence_text
from tournaments.kinds.parent import Leading
from tournaments.kinds.polled import Polled
from tournaments.models import Run
from tournaments.protocol.children import all_gaps
from tournaments.protocol.engines import engine_of
from tournaments.protocol.replies import Json
from tournaments.protocol.states import ConvergenceState
from tournaments.reports import tournament_text
from tournaments.reports.report import read_report
from tournaments.reports.shape import Report
from tournaments.text import markup

_NOTHING_YET: Json = {"verdict": None, "convergent": [], "divergent": [], "union": []}


class Solo(Polled):
    name, stage = "solo", "Answering alone"

    def paragraphs(self, run: Run, reported: Report) -> Iterator[str]:
        return tournament_text.paragraphs(reported)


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

    def report(self, run: Run, blind: bool) -> Json:
        if blind:
            return _NOTHING_YET | {"runs": []}
        # The run may have ended since its row was read, and a report must be of one moment.
        state = self.state(run)
        own = runs_of(run)
        return _described(state, run.frozen_spec["expects"], ended=bool(run.result)) | {
            "runs": [*filter(None, [run.subject.get("first")]), *map(read_report, own)],
            "limits": convergence_text.limits([*self.adopted(run).values(), *own], run),
        }

    def replayed(self, state: ConvergenceState, record: Json) -> Json:
        return _described(state, record["spec"]["expects"], ended=bool(state.comparison.verdict))

    def adopted(self, run: Run) -> dict[str, Run]:
        first = run.subject.get("first")
        found = first and Run.objects.filter(code=first["run"]).first()
        return {"run/1": found} if found else {}

    def replay(self, record: Json, children: Mapping[str, Json]) -> Json:
        replayed = super().replay(record, children)
        if "first" in record["subject"] and "run/1" in children:
            replayed["first"] = children["run/1"]
        return replayed

    def paragraphs(self, run: Run, reported: Report) -> Iterator[str]:
        for title, lines in convergence_text.sections(reported):
            yield from (f"## {title}", markup.bullets(lines))

    def in_words(self, run: Run, reported: Report) -> Iterator[str]:
        for title, lines in convergence_text.sections(reported):
            yield "\n".join([f"{title}:", *(f"  {line}" for line in lines)])


def _described(state: ConvergenceState, expects: str, ended: bool) -> Json:
    reported = _NOTHING_YET
    if ended:
        gaps = all_gaps(state.children.heard())
        found = state.comparison
        reported = {"verdict": found.verdict, **found.grid, "runs": found.runs, "gaps": gaps}
    reported = reported | {
        "expects": expects or None,
        "surprise": convergence_text.surprises(reported["verdict"], expects),
        "memory_contradicted": [*map(int, state.comparison.contradicted)],
    }
    return reported | {"summary": convergence_text.summary(Report.model_validate(reported))}


def runs_of(test: Run) -> list[Run]:
    return list(test.children.filter(key__startswith="run/").order_by("key"))
