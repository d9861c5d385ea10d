"""One knockout round: its heats, its final, and how each match ends."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from tournaments.protocol.history import SIDES, Match, MatchKind, Round, Side, other
from tournaments.protocol.rules3.ring import notes
from tournaments.protocol.rules3.ring.hearing import Summons, eligible, hear, prepare, share_orders
from tournaments.protocol.rules3.ring.table import Table
from tournaments.protocol.rules3.ring.votes import lead_of, nearly_unanimous, over_a_third


@dataclass
class Knockout:
    table: Table
    round: Round
    rebuttals: Mapping[str, Sequence[str]] = field(default_factory=dict)  # by position

    def play(self) -> None:
        slots = self.round.draw
        while len(slots) > 1:
            slots = self.play_heats(slots)
        eliminated = [
            heat.corner(other(heat.winner)).position
            for heat in self.round.matches()
            if heat.winner and heat.ending != "merged"
        ]
        (ahead,) = self.play_stage("final", slots)
        # Agreeing with itself is no win: a merged position still has to beat a rival.
        while self.final.ending == "merged" and eliminated:
            (ahead,) = self.play_stage("final", [[ahead, eliminated.pop()]])
        self.close(ahead)

    @property
    def final(self) -> Match:
        return self.round.stages[-1][0]

    def close(self, ahead: str) -> None:
        if self.final.ending == "won":
            self.round.winner = ahead
            self.table.view.positions[ahead].won.append(self.round.number)
        self.round.played = True

    def play_heats(self, slots: list[list[str]]) -> list[list[str]]:
        through = self.play_stage("heat", slots)
        return [through[n : n + 2] for n in range(0, len(through), 2)]

    def play_stage(self, kind: MatchKind, slots: list[list[str]]) -> list[str]:
        """Play a stage's matches side by side, and return who goes through from each slot."""
        table, stage = self.table, f"{self.round.number}.{len(self.round.stages) + 1}"
        insights = notes.insights(table.view.matches())
        matches: list[Match] = []
        summonses: list[Summons] = []
        for slot, pair in enumerate(slots):
            if len(pair) == 1:
                continue
            a, b = map(table.field.corner, pair)
            hearing = prepare(table, f"{stage}.{slot + 1}", kind, slot, a, b)
            hearing.insights = insights
            hearing.rebuttals = {
                side: self.rebuttals.get(hearing.match.corner(side).position, ()) for side in SIDES
            }
            panel = eligible(table, hearing)
            if kind != "heat":
                hearing.quorum = [seat.name for seat in panel]
            elif not all(seat.person for seat in panel):
                panel = [seat for seat in panel if seat.judges_heats or not seat.person]
            orders = share_orders(table, hearing.match.id, panel, both=kind != "heat")
            summonses += [(hearing, *each) for each in zip(panel, orders, strict=True)]
            matches.append(hearing.match)
        self.round.stages.append(matches)
        hear(table, stage, summonses)
        through = [pair[0] for pair in slots]
        for match in matches:
            through[match.slot] = self._end(match)
        return through

    def _end(self, match: Match) -> str:
        field, tally = self.table.field, match.tally
        ahead: Side | None = None if tally.a == tally.b else "a" if tally.a > tally.b else "b"
        by_lot: Side = "a" if self.table.spec.lot("lot", match.id)[0] % 2 else "b"
        if self._merges(match):
            match.ending, match.winner = "merged", self._kept(match, ahead, by_lot)
            kept, absorbed = match.corner(match.winner), match.corner(other(match.winner))
            field.merge(kept.position, absorbed.position)
            if match.kind == "final":
                field.settle(match.a.solution, match.b.solution)
        elif match.kind == "heat":
            match.ending, match.winner = "won" if ahead else "lot", ahead or by_lot
        elif over_a_third(tally.neither, tally.total):
            match.ending = "unacceptable"
        elif ahead and over_a_third(lead_of(tally, ahead), tally.total):
            match.ending, match.winner = "won", ahead
        else:
            match.ending = "undecided"
        return match.corner(match.winner or "a").position

    def _merges(self, match: Match) -> bool:
        field, tally, pair = self.table.field, match.tally, (match.a.position, match.b.position)
        if not field.may_merge(*pair):
            return False
        if field.are_equal(*pair):
            return True
        # A heat's ballots are of one order, and camps that were set apart have evidence against.
        if match.kind == "heat" or field.are_apart(*pair):
            return nearly_unanimous(tally.same - tally.different, tally.total)
        return over_a_third(tally.same - tally.different, tally.total)

    def _kept(self, match: Match, ahead: Side | None, by_lot: Side) -> Side:
        """Choose the text that speaks for two positions that have merged."""
        if self.round.phase == "challenge" and match.kind == "final":
            # The answer has been tested, so a rewording has to win its place.
            return "b" if over_a_third(lead_of(match.tally, "b"), match.tally.total) else "a"
        positions = self.table.view.positions
        sides: tuple[Side, Side] = by_lot, other(by_lot)
        return ahead or max(sides, key=lambda s: len(positions[match.corner(s).position].won))
