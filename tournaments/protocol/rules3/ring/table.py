"""What the steps of one run share."""

from __future__ import annotations

from typing import Literal

from tournaments.protocol.history import Phase, Round, Solution, View
from tournaments.protocol.replies import Reply
from tournaments.protocol.rules3.ledger import Ledger, Source
from tournaments.protocol.rules3.ring.field import Field
from tournaments.protocol.rules3.spec import Spec


class Table:
    def __init__(self, spec: Spec, source: Source) -> None:
        self.spec, self.view = spec, View()
        self.ledger, self.field = Ledger(source, self.view), Field(spec, self.view)
        self.mapper = ""  # the seat whose map the run has used
        self.as_edited: Solution | None = None  # the combined text, with nothing carried over
        # (person, text shown first, text shown second) -> their ballot, which they give only once
        self.carried: dict[tuple[str, str, str], Reply] = {}

    def begin(self, phase: Phase) -> None:
        if self.view.phases[-1:] != [phase]:
            self.view.phases.append(phase)

    def open_round(
        self, phase: Literal["contest", "test", "challenge", "placing"], draw: list[list[str]]
    ) -> Round:
        self.begin(phase)
        self.view.rounds.append(Round(len(self.view.rounds) + 1, draw, phase=phase))
        return self.view.rounds[-1]
