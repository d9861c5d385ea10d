"""A convergence test's run, with its gate and its single neurons."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from tournaments.actions import memory
from tournaments.kinds.convergence import convergence_text
from tournaments.kinds.parent import Leading
from tournaments.kinds.polled import Polled
from tournaments.models import Run
from tournaments.protocol.convergence import ConvergenceSpec, Test, play_test
from tournaments.protocol.gate import play_gate
from tournaments.protocol.grid import grid
from tournaments.protocol.polls import all_gaps, play_solo
from tournaments.protocol.replies import Json
from tournaments.reports import tournament_text
from tournaments.reports.report import report
from tournaments.text import markup

_NOTHING_YET: Json = {"verdict": None, "convergent": [], "divergent": [], "union": []}


class Solo(Polled):
    name, stage = "solo", "Answering alone"
    play = staticmethod(play_solo)

    def paragraphs(self, run: Run, reported: Json) -> Iterator[str]:
        return tournament_text.paragraphs(reported)


class Gate(Polled):
    name, stage = "gate", "At the gate"
    play = staticmethod(play_gate)


class Convergence(Leading):
    name = "convergence"
    unchecked = ("limits",)  # They tell of who was seated.

    def play(self, record: Json, replies: Mapping[str, Json]) -> Test:
        return play_test(ConvergenceSpec.model_validate(record["spec"]), record["subject"], replies)

    def progress(self, run: Run, state: Test) -> Json:
        if not state.verdict:
            ended = sum(map(bool, state.runs))
            waiting = f"{ended} of {len(state.runs)} runs have ended"
            return {"stage": Gate.stage if all(state.runs) else waiting}
        memory.flag(
            run, {pk: convergence_text.claimed(by) for pk, by in state.contradicted.items()}
        )
        found = "\n".join(claim.statement for claim in (*state.conclusions, *state.findings))
        return {"result": state.verdict, "answer": found, "reply": None}

    def report(self, run: Run, blind: bool) -> Json:
        if blind:
            return _NOTHING_YET | {"runs": []}
        # The run may have ended since its row was read, and a report must be of one moment.
        state = self.state(run)
        own = runs_of(run)
        return _described(state, run.frozen_spec["expects"], ended=bool(run.result)) | {
            "runs": [*filter(None, [run.subject.get("first")]), *map(report, own)],
            "limits": convergence_text.limits([*self.adopted(run).values(), *own], run),
        }

    def replayed(self, state: Test, record: Json) -> Json:
        return _described(state, record["spec"]["expects"], ended=bool(state.verdict))

    def adopted(self, run: Run) -> dict[str, Run]:
        first = run.subject.get("first")
        found = first and Run.objects.filter(code=first["run"]).first()
        return {"run/1": found} if found else {}

    def replay(self, record: Json, children: Mapping[str, Json]) -> Json:
        replayed = super().replay(record, children)
        if "first" in record["subject"] and "run/1" in children:
            replayed["first"] = children["run/1"]
        return replayed

    def paragraphs(self, run: Run, reported: Json) -> Iterator[str]:
        for title, lines in convergence_text.sections(reported):
            yield from (f"## {title}", markup.bullets(lines))

    def in_words(self, run: Run, reported: Json) -> Iterator[str]:
        for title, lines in convergence_text.sections(reported):
            yield "\n".join([f"{title}:", *(f"  {line}" for line in lines)])


def _described(state: Test, expects: str, ended: bool) -> Json:
    reported = _NOTHING_YET
    if ended:
        gaps = all_gaps(state.children.heard())
        reported = {"verdict": state.verdict, **grid(state), "runs": state.runs, "gaps": gaps}
    return reported | {
        "summary": reported["verdict"] and convergence_text.summary(reported, expects, state.rules),
        "expects": expects or None,
        "surprise": convergence_text.surprises(reported["verdict"], expects),
        "memory_contradicted": [*map(int, state.contradicted)],
    }


def runs_of(test: Run) -> list[Run]:
    return list(test.children.filter(key__startswith="run/").order_by("key"))
