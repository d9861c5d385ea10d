"""A contest between rivals: knockout rounds until one has won N of M, with revising in between."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field

from tournaments.protocol.history import Corner, Move, Position, Round
from tournaments.protocol.replies import Revision, clip
from tournaments.protocol.rules3.ring import notes
from tournaments.protocol.rules3.ring.draft_map import place_revisions
from tournaments.protocol.rules3.ring.drafting import collect, in_seeded_order
from tournaments.protocol.rules3.ring.draw import draw
from tournaments.protocol.rules3.ring.knockout import Knockout
from tournaments.protocol.rules3.ring.table import Table
from tournaments.protocol.wants import Want

# So that a large camp cannot talk a small one down.
_REBUTTALS_A_SIDE, MAX_REBUTTAL = 2, 1_500


@dataclass
class Contest:
    table: Table
    rounds: list[Round] = field(default_factory=list)  # A challenge's final may be the first.
    won: bool = False  # False if its positions merged into one, or if nobody won.

    def play(self) -> Position | None:
        """Return the position that won or was left alone. With none, there is no best guess."""
        table, spec = self.table, self.table.spec
        while len(contenders := table.field.contenders()) > 1:
            best, left = max(contenders, key=self._wins), spec.rounds - len(self.rounds)
            if self._wins(best) >= spec.wins:
                self.won = True
                table.field.beaten.update(each.label for each in contenders if each is not best)
                return best
            if self._wins(best) + left < spec.wins:
                return None
            rebuttals = {}
            # A revision starts with no wins, so it needs enough rounds to be left.
            if self.rounds and spec.revision and not spec.options and left >= spec.wins:
                rebuttals = self._revise(self.rounds[-1])
            if len(labels := [each.label for each in table.field.contenders()]) > 1:
                slots = draw(spec, table.view, labels, len(table.view.rounds) + 1)
                self.rounds.append(round_ := table.open_round("contest", slots))
                round_.turn = len(self.rounds)
                Knockout(table, round_, rebuttals).play()
        return contenders[0]

    def _wins(self, position: Position) -> int:
        return sum(round_.number in position.won for round_ in self.rounds)

    def _revise(self, round_: Round) -> dict[str, list[str]]:
        """Let each author keep, revise or back the leader. Return the rebuttals, by position."""
        table, view, field = self.table, self.table.view, self.table.field
        table.begin("contest")
        final = round_.stages[-1][0]
        support = {final.a.position: final.tally.a, final.b.position: final.tally.b}

        def rank(position: Position) -> tuple[int, int, bytes]:
            lot = table.spec.lot("leader", round_.number, position.label)
            return -self._wins(position), -support.get(position.label, -1), lot

        leader = field.corner(min(field.contenders(), key=rank).label)
        held = {
            seat.name: own
            for seat in in_seeded_order(table.spec, table.spec.seats, round_.number)
            if (own := field.held_by(seat.name)) and own.position not in field.beaten
            if seat.revises or not seat.person
        }
        if round_.winner and (winners := [s for s in held if held[s].position == leader.position]):
            # A camp that has just won has little to answer, so one of its authors speaks for it.
            speaker = max(winners, key=lambda seat: held[seat].solution == leader.solution)
            held = {
                seat: own for seat, own in held.items() if seat == speaker or seat not in winners
            }
        wants = [self._want(round_, seat, own, leader) for seat, own in held.items()]
        known = set(view.positions)
        for (seat, own), reply in zip(held.items(), collect(table, wants), strict=True):
            if isinstance(reply, Revision):
                round_.moves.append(self._move(seat, own, reply, leader))
        place_revisions(table, f"{round_.number}", known)
        rebuttals = defaultdict[str, list[str]](list)
        for move in round_.moves:
            move.after = field.held_by(move.seat) or move.after
            if move.rebuttal and len(said := rebuttals[move.after.position]) < _REBUTTALS_A_SIDE:
                said.append(clip(move.rebuttal, MAX_REBUTTAL))
        field.withdraw_unheld(finalists=[view.current(label).label for label in support])
        return rebuttals

    def _move(self, seat: str, own: Corner, reply: Revision, leader: Corner) -> Move:
        field, solutions = self.table.field, self.table.view.solutions
        if reply.action == "keep":
            return Move(seat, "keep", own, own, reply.rebuttal or None)
        after = leader if reply.action == "back" else field.enter(seat, reply)
        # A revision that fails the check does not cost its author a solution that did not.
        if solutions[after.solution].failed and not solutions[own.solution].failed:
            return Move(seat, "keep", own, own)
        field.hold(seat, after)
        return Move(seat, reply.action, own, after)

    def _want(self, round_: Round, seat: str, own: Corner, leader: Corner) -> Want:
        view, wave = self.table.view, f"revise/{round_.number}"
        shown = {"own": view.solutions[own.solution], "leader": view.solutions[leader.solution]}
        judged = [*view.positions[own.position].members, view.going_out(own.position).id]
        context = {
            "criticisms": notes.faults(view.matches(), judged),
            "insights": notes.insights(view.matches()),
            "leading": own.position == leader.position,
        }
        return Want(f"{wave}/{seat}", "revise", seat, wave, shown, context)
