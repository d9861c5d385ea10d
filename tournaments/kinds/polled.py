"""The kinds of run that only put a question to some seats, and pass on what they said."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict
from typing import ClassVar

from tournaments.models import Run
from tournaments.protocol import Spec
from tournaments.protocol.engines import engine_for
from tournaments.protocol.history import View
from tournaments.protocol.replies import Json, Reply
from tournaments.protocol.states import Poll
from tournaments.scheduler.assignments import Seated
from tournaments.scheduler.stored_runs import store_view


class Polled(Seated):
    stage: ClassVar[str]

    def play(self, spec: Spec, subject: Json, replies: Mapping[str, Reply]) -> Poll:
        return engine_for(spec.rules).poll(self.name, spec, subject, replies)

    def progress(self, run: Run, state: Poll) -> Json:
        if state.said is None:
            return {"stage": self.stage}
        return {"reply": _result_report(state), **_stored(run, state.view)}

    def conclude(self, run: Run) -> Json:
        return _stored(run, self.view(run))

    def report(self, run: Run, blind: bool) -> Json:
        return {} if blind else run.reply or {}

    def replayed(self, state: Poll, record: Json) -> Json:
        return {"report": _result_report(state), "ended": state.said is not None}


def _stored(run: Run, view: View) -> Json:
    """Stores no facts, because the run's reply has them all."""
    return {"outcome": store_view(run, view), "facts": {}}


def _result_report(state: Poll) -> Json:
    return {**(state.said or {}), "gaps": [asdict(gap) for gap in state.view.gaps]}
