"""Plays rules 1 and 2 on the sealed engine, and hands back today's types.

Everything crosses as plain data, so that today's types can grow while the sealed ones stay.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

from pydantic import TypeAdapter
from pydantic_core import to_jsonable_python

from tournaments.protocol import sealed
from tournaments.protocol.children import Child, Nursery
from tournaments.protocol.history import View
from tournaments.protocol.replies import Json, Reply, dump_reply
from tournaments.protocol.sealed import (
    answers,
    convergence,
    flow,
    gate,
    grid,
    polls,
    scoring,
    wants,
)
from tournaments.protocol.sealed.replies import MAX_FINDINGS, load_reply
from tournaments.protocol.sealed.replies import Reply as OldReply
from tournaments.protocol.sealed.rules2 import tiebreak
from tournaments.protocol.spec import AnswerForm, Spec
from tournaments.protocol.states import Comparison, ConvergenceState, Denial, FlowState, Poll, State
from tournaments.protocol.steps import Step
from tournaments.protocol.wants import Want

T = TypeVar("T")
_POLLS = {
    "pair": polls.play_pair,
    "solo": polls.play_solo,
    "framing": polls.play_framing,
    "review": polls.play_review,
    "gate": gate.play_gate,
    "tiebreak": tiebreak.play_tiebreak,
}


@dataclass(frozen=True)
class OldEngine:
    rules: int

    follows_result = staticmethod(wants.optional)

    def is_optional(self, spec: Spec, key: str, replies: Mapping[str, Reply]) -> bool:
        return wants.optional(key)

    def play(self, spec: Spec, replies: Mapping[str, Reply]) -> State:
        state = sealed.play(_old_spec(spec), _old_replies(replies))
        view = _convert(View, state.view)
        return State(_convert(list[Want], state.wanted), view.result, view)

    def poll(self, kind: str, spec: Spec, subject: Json, replies: Mapping[str, Reply]) -> Poll:
        state = _POLLS[kind](_old_spec(spec), subject, _old_replies(replies))
        return Poll(_convert(list[Want], state.wanted), state.said, _convert(View, state.view))

    def play_flow(self, spec: Json, replies: Mapping[str, Json], rulings: Json) -> FlowState:
        ruled = {key: flow.Ruling.model_validate(said) for key, said in rulings.items()}
        state = flow.play_flow(flow.FlowSpec.model_validate(spec), replies, ruled)
        children = _nursery(replies, state.children.asked)
        return FlowState(children, state.result, _convert(list[Step], state.steps))

    def play_test(self, spec: Json, subject: Json, replies: Mapping[str, Json]) -> ConvergenceState:
        test = convergence.play_test(
            convergence.ConvergenceSpec.model_validate(spec), subject, replies
        )
        found = Comparison(test.runs, test.verdict)
        if test.verdict:
            found.grid, found.uncompared = grid.grid(test), grid.uncompared(test)
            denied = test.contradicted.items()
            found.contradicted = {id_: Denial(by.statement, by.asserted) for id_, by in denied}
            found.statements = [claim.statement for claim in (*test.conclusions, *test.findings)]
        return ConvergenceState(_nursery(replies, test.children.asked), found)

    def shortfall(
        self, spec: Spec, want: Want, absent: Collection[str], declined: Collection[str]
    ) -> str | None:
        return wants.shortfall(_old_spec(spec), _convert(wants.Want, want), absent, declined)

    def form_of(self, expected: str) -> AnswerForm:
        return answers.form_of(expected, self.rules)

    def settings_for(self, expected: str, shown: str) -> Json:
        return {}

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
        assert form != "findings"  # Only later rules have reviews.
        return scoring.score(expected, form, tolerance, solution, drafts, self.rules)


def _old_spec(spec: Spec) -> sealed.Spec:
    return sealed.Spec.model_validate(spec.model_dump(exclude_defaults=True))


def _old_replies(replies: Mapping[str, Reply]) -> dict[str, OldReply]:
    return {key: load_reply(key, _within_limits(reply)) for key, reply in replies.items()}


def _within_limits(reply: Reply) -> Json:
    """A run that is resumed today may be given more findings than its rules can take."""
    dumped = dump_reply(reply)
    if "findings" in dumped:
        del dumped["findings"][MAX_FINDINGS:]
    return dumped


def _nursery(replies: Mapping[str, Json], asked: object) -> Nursery:
    children = Nursery(replies)
    children.asked = _convert(list[Child], asked)
    return children


def _convert(shape: type[T], value: object) -> T:
    converted: T = _adapter(shape).validate_python(to_jsonable_python(value))  # type: ignore[arg-type]
    return converted


@cache
def _adapter(shape: type) -> TypeAdapter[Any]:
    return TypeAdapter(shape)
