"""The door of rules 3. `tournaments.protocol.engines.Engine` says what each method does."""

from __future__ import annotations

from collections.abc import Mapping

from tournaments.protocol.replies import Json, Reply
from tournaments.protocol.rules3 import absences, answers, polls, scoring, tiebreak
from tournaments.protocol.rules3.convergence import gate, grid, test
from tournaments.protocol.rules3.flows import flow
from tournaments.protocol.rules3.review import course as review
from tournaments.protocol.rules3.ring import course
from tournaments.protocol.rules3.spec import Spec
from tournaments.protocol.states import ConvergenceState, FlowState, Poll, State
from tournaments.protocol.steps import Ruling

_POLLS = {
    "pair": polls.play_pair,
    "solo": polls.play_solo,
    "framing": polls.play_framing,
    "review": polls.play_review,
    "gate": gate.play_gate,
    "tiebreak": tiebreak.play_tiebreak,
}


class Rules3:
    is_optional = staticmethod(absences.is_optional)
    shortfall = staticmethod(absences.shortfall)
    form_of = staticmethod(answers.form_of)
    settings_for = staticmethod(scoring.settings_for)
    score = staticmethod(scoring.score)

    def play(self, spec: Spec, replies: Mapping[str, Reply]) -> State:
        if spec.answer_form == "findings":
            return review.play_from(spec, lambda want: replies.get(want.key))
        state = course.play(spec, replies)
        return scoring.ask_about_unproven(spec, spec.known, state, replies) if spec.known else state

    def follows_result(self, key: str) -> bool:
        return False  # The map and the combined text come before the test.

    def poll(self, kind: str, spec: Spec, subject: Json, replies: Mapping[str, Reply]) -> Poll:
        return _POLLS[kind](spec, subject, replies)

    def play_flow(self, spec: Json, replies: Mapping[str, Json], rulings: Json) -> FlowState:
        ruled = {key: Ruling.model_validate(said) for key, said in rulings.items()}
        return flow.play_flow(flow.FlowSpec.model_validate(_settings(spec)), replies, ruled)

    def play_test(self, spec: Json, subject: Json, replies: Mapping[str, Json]) -> ConvergenceState:
        played = test.play_test(
            test.ConvergenceSpec.model_validate(_settings(spec)), subject, replies
        )
        return ConvergenceState(played.children, grid.compare(played))


def _settings(spec: Json) -> Json:
    """Leave out the number by which this engine was picked."""
    return {name: value for name, value in spec.items() if name != "rules"}
