"""What every version of the rules can do, and the one function that picks among them."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from functools import cache
from typing import Protocol

from tournaments.protocol.replies import Json, Reply
from tournaments.protocol.rules3.engine import Rules3
from tournaments.protocol.spec import RULES, UNNAMED_RULES, AnswerForm, Spec
from tournaments.protocol.states import ConvergenceState, FlowState, Poll, State
from tournaments.protocol.wants import Want


class Engine(Protocol):
    def play(self, spec: Spec, replies: Mapping[str, Reply]) -> State:
        """Play a Ring as far as these replies go."""

    def poll(self, kind: str, spec: Spec, subject: Json, replies: Mapping[str, Reply]) -> Poll:
        """Play a kind of run that only puts a question to some seats."""

    def play_flow(self, spec: Json, replies: Mapping[str, Json], rulings: Json) -> FlowState:
        """Play a Stack or Cluster, whose replies are its children's results."""

    def play_test(self, spec: Json, subject: Json, replies: Mapping[str, Json]) -> ConvergenceState:
        """Play a convergence test, whose replies are its children's results."""

    def is_optional(self, spec: Spec, key: str, replies: Mapping[str, Reply]) -> bool:
        """Say whether a run goes on without this reply when its neuron fails."""

    def follows_result(self, key: str) -> bool:
        """Say whether the result is settled before this reply, so that a budget may cut it."""

    def shortfall(
        self, spec: Spec, want: Want, absent: Collection[str], declined: Collection[str]
    ) -> str | None:
        """Say why no win would be possible without these seats."""

    def form_of(self, expected: str) -> AnswerForm:
        """Choose the form in which an evaluation asks for this answer."""

    def settings_for(self, expected: str, shown: str) -> Json:
        """Give what an evaluation adds to the spec of a Ring or flow whose answer it will score."""

    def score(
        self,
        expected: str,
        form: AnswerForm,
        tolerance: str,
        solution: Json | None,
        drafts: Mapping[str, Json],
        shown: str,
        replies: Mapping[str, Json],
    ) -> Json:
        """Mark a Ring's solution and its first drafts against the expected answer."""


@cache
def engine_for(rules: int) -> Engine:
    if rules == RULES:
        return Rules3()
    # Most processes never meet an old run, and need not load its engine.
    from tournaments.protocol.old_engine import OldEngine

    return OldEngine(rules)


def engine_of(spec: Json) -> Engine:
    """Pick the engine for a spec of any kind of run, as it is stored."""
    return engine_for(spec.get("rules", UNNAMED_RULES))


def play(spec: Spec, replies: Mapping[str, Reply]) -> State:
    """Say where a Ring's run stands. It wants work exactly until it has a result."""
    return engine_for(spec.rules).play(spec, replies)
