"""The course of a run, from first drafts to its result."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import NamedTuple

from tournaments.protocol.sealed import notes, outcome, plans
from tournaments.protocol.sealed.draw import draw
from tournaments.protocol.sealed.field import Field
from tournaments.protocol.sealed.hearing import Carried, Hearing
from tournaments.protocol.sealed.history import (
    Basis,
    Corner,
    Match,
    MatchKind,
    Move,
    Result,
    Round,
    View,
    other,
)
from tournaments.protocol.sealed.phrases import Phrased
from tournaments.protocol.sealed.replies import (
    Audit,
    Checked,
    Draft,
    Gap,
    Reply,
    Revision,
    has_new_text,
)
from tournaments.protocol.sealed.rules2 import camps, likeness
from tournaments.protocol.sealed.rules2.combined_text import combine
from tournaments.protocol.sealed.rules2.draft_map import map_drafts
from tournaments.protocol.sealed.rules2.ranking import ranking
from tournaments.protocol.sealed.spec import Seat, Spec
from tournaments.protocol.sealed.wants import Ledger, Source, Waiting, Want


class State(NamedTuple):
    wanted: list[Want]
    result: Result | None
    view: View


def play(spec: Spec, replies: Mapping[str, Reply]) -> State:
    """Where a run stands, given these replies. It wants work exactly until it has a result."""
    return play_from(spec, lambda want: replies.get(want.key))


def play_from(spec: Spec, source: Source) -> State:
    """As `play`, for a source that can make its replies as they are asked for."""
    tournament = _Tournament(spec, source)
    with suppress(Waiting):
        tournament.view.result = tournament.finished(tournament.run())
    return State(tournament.ledger.wanted, tournament.view.result, tournament.view)


@dataclass
class _Entrant:
    label: str
    path: list[Match]  # the matches below it in this round's bracket


class _Tournament:
    def __init__(self, spec: Spec, source: Source) -> None:
        self.spec, self.view = spec, View()
        self.ledger, self.field = Ledger(source, self.view), Field(spec, self.view)
        self.carried: Carried = {}

    def run(self) -> Result:
        spec, view = self.spec, self.view
        self._submit()
        if len(view.solutions) < 2 or not view.contenders():
            return outcome.rejection(view)
        while len(view.contenders()) > 1:
            best = max(view.contenders(), key=lambda position: len(position.won))
            left = spec.rounds - len(view.rounds)
            if view.rounds and view.rounds[-1].last_hearing:
                left = 0
            if len(best.won) >= spec.wins:
                return outcome.consensus(view, best, "rounds")
            if len(best.won) + left < spec.wins:
                if not self._last_hearing_is_due():
                    return outcome.rejection(view)
                self._hold_last_hearing(best.label)
                continue
            if view.rounds and spec.revision and left >= spec.wins:
                self._revise(view.rounds[-1])
            self._play_round()
        return self._confirm()

    def finished(self, result: Result) -> Result:
        """All that follows the decision. None of it changes which position won."""
        spec, view = self.spec, self.view
        if spec.options:
            result.ranking = ranking(spec, view, result.winner)
        elif spec.rules > 1:
            camps.divide(spec, view, result)
            if result.winner and not view.combining:
                combine(spec, view, self.ledger, view.positions[result.winner])
            result.map = map_drafts(spec, view, self.ledger, result)
        return self._audited(result)

    def _audited(self, result: Result) -> Result:
        if (seat := self.spec.auditor) and result.winner:
            shown = {"solution": self.view.going_out(result.winner)}
            (reply,) = self.ledger.insist([Want(f"audit/{seat}", "audit", seat, "audit", shown)])
            result.objections = [*reply.objections] if isinstance(reply, Audit) else None
        return result

    def _submitters(self, occasion: object) -> list[Seat]:
        """In seeded order, so that labels and ids say nothing of authors."""
        return sorted(self.spec.submitters, key=lambda s: self.spec.lot("seat", occasion, s.name))

    def _submit(self) -> None:
        seats = self._submitters("submit")
        wants = [Want(f"submit/{seat.name}", "submit", seat.name, "submit") for seat in seats]
        for seat, reply in zip(seats, self._written(wants), strict=True):
            if isinstance(reply, Draft):
                self.field.enter(seat.name, reply)
        for option, checked in zip_longest(self.spec.options, self.spec.option_checks):
            self.field.offer(option, checked or Checked())
        if earlier := self.spec.incumbent:
            self.field.enter(earlier.author, earlier, held=False)

    def _written(self, wants: Sequence[Want]) -> list[Reply]:
        """Where solutions are plans, an invalid one goes back to its author once."""
        replies = self.ledger.insist(wants)
        if not self.spec.members:
            return replies
        again = {
            n: replace(
                want,
                key=f"{want.wave}/again/{want.seat}",
                wave=f"{want.wave}/again",
                context={**want.context, "repair": fault},
            )
            for n, want in enumerate(wants)
            if (fault := self._plan_fault(replies[n]))
        }
        for (n, want), reply in zip(
            again.items(), self.ledger.insist([*again.values()]), strict=True
        ):
            if fault := self._plan_fault(reply):
                self.ledger.note(want, reply := Gap(gap="spoiled", cause=fault))
            replies[n] = reply
        return [_with_plan_in_words(reply, self.spec.rules) for reply in replies]

    def _plan_fault(self, reply: Reply) -> Phrased | None:
        if has_new_text(reply):
            return plans.fault(reply.plan, self.spec.members, self.spec.rules)
        return None

    def _play_round(self) -> None:
        number = len(self.view.rounds) + 1
        round_ = Round(number, draw(self.spec, self.view, number))
        self.view.rounds.append(round_)
        slots = [[_Entrant(label, []) for label in slot] for slot in round_.draw]
        while len(slots) > 1:
            through = self._stage(round_, "heat", slots)
            slots = [through[n : n + 2] for n in range(0, len(through), 2)]

        eliminated = [
            _Entrant(heat.corner(other(heat.winner)).position, [])
            for heat in round_.matches()
            if heat.winner and heat.ending != "merged"
        ]
        (ahead,) = self._stage(round_, "final", slots)
        # Agreeing with itself is no win: a merged position still has to beat a rival.
        while round_.stages[-1][0].ending == "merged" and eliminated:
            (ahead,) = self._stage(round_, "final", [[ahead, eliminated.pop()]])
        if round_.stages[-1][0].ending == "won":
            round_.winner = ahead.label
            self.view.positions[ahead.label].won.append(number)
        round_.played = True

    def _stage(self, round_: Round, kind: MatchKind, slots: list[list[_Entrant]]) -> list[_Entrant]:
        """Play a stage's matches side by side, and return who goes through from each slot."""
        paths = [[match for entrant in pair for match in entrant.path] for pair in slots]
        matches = [
            self._hear(round_, kind, slot, *(self.field.corner(e.label) for e in pair), path=path)
            for slot, (pair, path) in enumerate(zip(slots, paths, strict=True))
            if len(pair) == 2
        ]
        self._close(round_, matches)
        through = [pair[0] for pair in slots]
        for match in matches:
            side = match.winner or "a"
            label = match.corner(side).position
            if match.ending == "merged":
                self.field.merge(label, match.corner(other(side)).position)
            through[match.slot] = _Entrant(label, [*paths[match.slot], match])
        return through

    def _hear(
        self, round_: Round, kind: MatchKind, slot: int, *corners: Corner, path: list[Match]
    ) -> Match:
        a, b = corners
        earlier = [match for before in self.view.rounds[:-1] for match in before.matches()]
        texts = [self.view.solutions[corner.solution] for corner in corners]
        return Hearing(
            self.spec,
            self.view,
            self.ledger,
            self.carried,
            id=f"{round_.number}.{len(round_.stages) + 1}.{slot + 1}",
            kind=kind,
            slot=slot,
            corners=(a, b),
            insights=notes.insights([*earlier, *path]),
            may_merge=kind != "confirming" and self.field.may_merge(a, b),
            hands_first=kind != "likeness" and likeness.expected(self.view, *texts),
        ).hold()

    def _close(self, round_: Round, matches: list[Match]) -> None:
        round_.stages.append(matches)
        if any(match.ending == "open" for match in matches):
            raise Waiting

    def _last_hearing_is_due(self) -> bool:
        spec, view = self.spec, self.view
        may_be_held = spec.rules > 1 and not spec.options and not view.rounds[-1].last_hearing
        return may_be_held and likeness.mostly_same(view)

    def _hold_last_hearing(self, leader: str) -> None:
        """Drafts that the judges keep calling the same should not escalate for want of a merge."""
        view = self.view
        others = [position.label for position in view.contenders() if position.label != leader]
        round_ = Round(len(view.rounds) + 1, [[leader, others[0]]], last_hearing=True)
        view.rounds.append(round_)
        for label in others:
            self._stage(round_, "likeness", [[_Entrant(leader, []), _Entrant(label, [])]])
        round_.played = True

    def _revise(self, round_: Round) -> None:
        view, field = self.view, self.field
        if self.spec.options:
            return
        # Two positions stand, so this round's last final did not merge.
        final = round_.stages[-1][0]
        support = {final.a.position: final.tally.a, final.b.position: final.tally.b}
        leader = field.corner(
            min(
                view.contenders(),
                key=lambda p: (
                    -len(p.won),
                    -support.get(p.label, -1),
                    self.spec.lot("leader", round_.number, p.label),
                ),
            ).label
        )
        held = {
            seat.name: own
            for seat in self._submitters(round_.number)
            if (seat.revises or not seat.person) and (own := field.held_by(seat.name))
        }
        wants = [self._want_revision(round_, seat, own, leader) for seat, own in held.items()]
        for (seat, own), reply in zip(held.items(), self._written(wants), strict=True):
            if not isinstance(reply, Revision):
                continue
            # A revision that fails the check does not cost its author a solution that did not.
            spoils = reply.check == "failed" and not view.solutions[own.solution].failed
            if reply.action == "revise":
                field.enter(seat, reply, held=not spoils)
            elif reply.action == "back":
                field.hold(seat, leader)
            action = "keep" if spoils else reply.action
            round_.moves.append(Move(seat, action, own, field.held_by(seat) or own))
        field.withdraw_unheld(finalists=support)

    def _want_revision(self, round_: Round, seat: str, own: Corner, leader: Corner) -> Want:
        view, wave = self.view, f"revise/{round_.number}"
        shown = {"own": view.solutions[own.solution], "leader": view.solutions[leader.solution]}
        criticisms = notes.faults if self.spec.rules > 1 else notes.criticisms
        context = {
            "criticisms": criticisms(view.matches(), view.positions[own.position].members),
            "insights": notes.insights(view.matches()),
        }
        return Want(f"{wave}/{seat}", "revise", seat, wave, shown, context)

    def _confirm(self) -> Result:
        view = self.view
        (position,) = view.contenders()
        leading = view.text_of(position.label)
        others = (id_ for id_ in position.members if id_ != position.solution)
        rival = min(
            (id_ for id_ in others if not leading.outranks(view.solutions[id_])),
            key=lambda id_: (view.solutions[id_].text == leading.text, self.spec.lot("rival", id_)),
            default=position.solution,  # The judges see it twice, and accept it or not.
        )
        basis: Basis = "unanimous" if len(view.standing()) == 1 else "survived"
        basis = "merged" if view.rounds else basis
        # People have their say in a confirming final, so nothing may stand in for it.
        if self.spec.rules > 1 and not any(seat.person for seat in self.spec.judges):
            combine(self.spec, view, self.ledger, position, may_confirm=True)
            if view.combining and view.combining.confirms:
                return outcome.consensus(view, position, basis)
        round_ = Round(len(view.rounds) + 1, [[position.label] * 2], confirming=True)
        view.rounds.append(round_)
        corners = self.field.corner(position.label), Corner(position.label, rival)
        match = self._hear(round_, "confirming", 0, *corners, path=[])
        self._close(round_, [match])
        round_.played = True
        if match.winner is None:
            return outcome.rejection(view)
        round_.winner = position.label
        if not (view.combining and view.combining.fate == "won"):
            position.solution = match.corner(match.winner).solution
        return outcome.consensus(view, position, basis)


def _with_plan_in_words(reply: Reply, rules: int) -> Reply:
    if has_new_text(reply):
        plan = plans.numbered(reply.plan)
        text = reply.text if rules > 1 else f"{reply.text}\n\n{plans.in_words(plan)}"
        return reply.model_copy(update={"text": text, "plan": tuple(plan)})
    return reply
