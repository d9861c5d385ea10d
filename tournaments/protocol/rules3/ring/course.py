"""The course of a run, from first drafts to its result."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress

from tournaments.protocol.history import Basis, Map, Position, Result, Solution, Vote
from tournaments.protocol.replies import Audit, Reply
from tournaments.protocol.rules3.ledger import Source, Waiting
from tournaments.protocol.rules3.ring import camps, grade, outcome, ranking
from tournaments.protocol.rules3.ring.answer_test import AnswerTest, is_preferred
from tournaments.protocol.rules3.ring.challenge import Challenges
from tournaments.protocol.rules3.ring.combined_text import combine
from tournaments.protocol.rules3.ring.contest import Contest
from tournaments.protocol.rules3.ring.draft_map import map_drafts, overrule
from tournaments.protocol.rules3.ring.drafting import gather_drafts
from tournaments.protocol.rules3.ring.hearing import Hearing
from tournaments.protocol.rules3.ring.table import Table
from tournaments.protocol.rules3.ring.votes import lead_of, over_a_third
from tournaments.protocol.rules3.spec import Spec
from tournaments.protocol.states import State
from tournaments.protocol.wants import Want


def play(spec: Spec, replies: Mapping[str, Reply]) -> State:
    return play_from(spec, lambda want: replies.get(want.key))


def play_from(spec: Spec, source: Source) -> State:
    """Play a run from a source that can make its replies as they are asked for."""
    table = Table(spec, source)
    with suppress(Waiting):
        table.view.result = _Course(table).run()
    table.view.waves = table.ledger.waves
    return State(table.ledger.wanted, table.view.result, table.view)


class _Course:
    def __init__(self, table: Table) -> None:
        self.table, self.view, self.field = table, table.view, table.field
        self.challenges = Challenges(table)
        self.contest = Contest(table)  # the one that decided the run
        self.test: AnswerTest | None = None  # of the answer, unless it has won a contest since

    def run(self) -> Result:
        table, view = self.table, self.view
        all_drafted = gather_drafts(table)
        basis: Basis = "merged"
        if len(self.field.contenders()) == 1:
            basis = "unanimous" if len(view.standing()) == 1 else "survived"
        found, winner = None, None
        if len(view.solutions) > 1 and self.field.contenders():
            found = map_drafts(table)
            winner = self._decide()
        if winner and self.challenges.by_check:
            basis = "survived"
        result = self._conclude(winner, "rounds" if self.contest.won else basis, found)
        if winner:
            self._audit(winner, result)
            grade.assess(table, result, self.test, all_drafted)
        return result

    def _decide(self) -> Position | None:
        """Find the answer, test it, and let it be challenged."""
        while camp := self._win():
            if self._try(camp):
                break
        winner = camp and self.challenges.hear(camp)
        if (contest := self.challenges.contest) and (contest.won or not winner):
            self.contest, self.test = contest, None
        return winner if self._is_accepted() else None

    def _win(self) -> Position | None:
        contest, self.test = Contest(self.table), None
        winner = contest.play()
        # Where rivals from the test merge again, the contest before it still decided the run.
        if contest.won or not (winner and self.contest.won):
            self.contest = contest
        return winner

    def _try(self, camp: Position) -> bool:
        """Combine and test a camp's answer. Return False if the test found a rival in the camp."""
        combined = combine(self.table, camp)
        if self.contest.won and not combined and not self.field.on_trial(camp.label):
            return True  # This very text has been through its finals.
        return self._test(camp, combined)

    def _test(self, camp: Position, combined: Solution | None) -> bool:
        test = self.test = AnswerTest(self.table, camp, combined)
        different, combining = test.hold(), self.view.combining
        if combining and test.editor_moved():
            if is_preferred(different):
                self._correct(camp, test, different)
                return True
            combining.fate = "different"
            return self._test(camp, None)
        self._split(camp, different)
        won = combined and over_a_third(lead_of(test.tally(), "a"), test.tally().total)
        if not (different or won):
            camp.solution = test.best_draft()
        if combining and combined:
            combining.fate = "overtaken" if different else "won" if won else "lost"
        return not different

    def _split(self, camp: Position, different: list[Hearing]) -> None:
        for hearing in different:
            if (id_ := hearing.match.b.solution) in camp.members:
                self.field.split_off(camp.label, id_)
                # The map's words were for a camp that has turned out to be two.
                camp.conclusion = camp.choose_if = None

    def _correct(self, camp: Position, test: AnswerTest, different: list[Hearing]) -> None:
        """Make a challenger of a combined text that the judges prefer, and call different."""
        corrected, combining = self.table.as_edited, self.view.combining
        assert corrected and combining
        combining.fate, self.view.solutions[corrected.id] = "correction", corrected
        corner = self.field.found_position(corrected.id)
        self.field.hold(corrected.author, corner)
        for match in test.round.matches():
            agrees = any(ballot.same for ballot in match.ballots()) and match.ending == "confirmed"
            if agrees and match.b.solution in self.field.on_trial(camp.label):
                self.field.merge(
                    corner.position, self.field.split_off(camp.label, match.b.solution)
                )
        reasons = (
            ballot.explanation
            for hearing in different
            for ballot in hearing.match.ballots()
            if ballot.verdict == "a" and ballot.explanation
        )
        self.challenges.note_correction(corner, next(reasons, ""))

    def _is_accepted(self) -> bool:
        """Say whether the test leaves the answer standing. A `neither` counts while it is open."""
        if not self.test:
            return True
        tally = self.test.tally()
        objecting = {each.by for each in self.challenges.raised if each.outcome == "open"}
        refusing = [each for each in self.test.votes() if _said_neither(each)]
        refused = sum(each.weight for each in refusing if each.seat in objecting)
        accepted = tally.accepts + sum(each.weight for each in refusing) - refused
        if over_a_third(refused, tally.total):
            return False
        return self.contest.won or over_a_third(accepted, tally.total)

    def _conclude(self, winner: Position | None, basis: Basis, found: Map | None) -> Result:
        table, view = self.table, self.view
        if table.spec.options:
            ranking.play_off(table, winner.label if winner else None)
        else:
            camps.gather(table, winner)
        if winner:
            result = outcome.consensus(view, winner, basis, self.contest.rounds)
        else:
            result = outcome.rejection(
                view, [self.test.round] if self.test else self.contest.rounds
            )
        result.challenges = self.challenges.raised
        if table.spec.options:
            result.ranking = ranking.rank(table.spec, view, result.winner)
        else:
            result.camps = camps.describe(table, result)
            result.map = overrule(found, view, winner.label) if found and winner else found
        return result

    def _audit(self, winner: Position, result: Result) -> None:
        if seat := self.table.spec.auditor:
            self.table.begin("audit")
            shown = {"solution": self.view.going_out(winner.label)}
            (reply,) = self.table.ledger.insist(
                [Want(f"audit/{seat}", "audit", seat, "audit", shown)]
            )
            result.objections = [*reply.objections] if isinstance(reply, Audit) else None


def _said_neither(given: Vote) -> bool:
    return any(ballot.verdict == "neither" for ballot in given.ballots)
