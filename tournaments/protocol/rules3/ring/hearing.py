"""Rules 5 to 7 within one match: whom to hear, when to stop, and how it ends."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, product

from tournaments.protocol.history import (
    SIDES,
    Corner,
    Match,
    MatchKind,
    Side,
    Tally,
    View,
    Vote,
    other,
)
from tournaments.protocol.replies import Ballot, Reply
from tournaments.protocol.rules3.ledger import Ledger
from tournaments.protocol.rules3.ring.votes import cast, count, vote
from tournaments.protocol.rules3.spec import Seat, Spec
from tournaments.protocol.wants import Want

# (person, text shown first, text shown second) -> their ballot
Carried = dict[tuple[str, str, str], Reply]
_FEWEST_HANDS = 4  # ballots. Fewer would all say "same" by chance too often.


class Hearing:
    def __init__(
        self,
        spec: Spec,
        view: View,
        ledger: Ledger,
        carried: Carried,
        *,
        id: str,
        kind: MatchKind,
        slot: int,
        corners: tuple[Corner, Corner],
        insights: list[str],
        may_merge: bool,
        hands_first: bool = False,
    ) -> None:
        self.spec, self.view, self.ledger, self.carried = spec, view, ledger, carried
        self.insights, self.may_merge, self.hands_first = insights, may_merge, hands_first
        self.hands: dict[str, Reply] = {}  # by key: ballots that a show of hands brought in
        a, b = (view.solutions[corner.solution] for corner in corners)
        if spec.answer_form == "open" and not (a.answer and b.answer):
            # A draft with no headline beside one that has it would give a person away.
            a, b = replace(a, answer=None), replace(b, answer=None)
        self.solutions = {"a": a, "b": b}
        self.panel = self._panel(id, kind)
        names = [seat.name for seat in self.panel]
        self.match = Match(id, kind, slot, *corners, names, count(self.panel, []))

    def hold(self) -> Match:
        """Hear as far as the replies go. The match stays `open` while any is wanted."""
        if self.hands_first and not self._show_hands():
            return self.match
        if self._hear_in_turn() if self.match.kind == "heat" else self._hear_in_waves():
            self._end()
            self._keep_hands(same=None)
        return self.match

    def _panel(self, id_: str, kind: MatchKind) -> list[Seat]:
        texts = [solution.text for solution in self.solutions.values()]
        authors = {s.author for s in self.view.solutions.values() if s.text in texts}
        panel = list(self.spec.judges)
        if self.spec.self_judging == "recused":
            # If every judge wrote one of these very texts, only the two on show step aside.
            shown = {solution.author for solution in self.solutions.values()}
            outside = [seat for seat in panel if seat.name not in authors]
            panel = outside or [seat for seat in panel if seat.name not in shown]
        if kind == "heat" and not all(seat.person for seat in panel):
            panel = [seat for seat in panel if seat.judges_heats or not seat.person]
        return sorted(
            panel, key=lambda s: (-s.weight, s.name in authors, self.spec.lot(id_, s.name))
        )

    def _hear_in_turn(self) -> bool:
        while not self._settled(self.match.tally, self._unheard()):
            if not self._record(self._ask([self.panel[len(self.match.votes)]])):
                return False
            opens_alike = [each.same for each in self.match.votes] == [True]
            if opens_alike and not self.hands and not self._show_hands():
                return False
        return True

    def _show_hands(self) -> bool:
        """From rules 2: one ballot from each judge not yet heard. If all say "same", it is a merge.

        Every judge has a say, so a few who call everything the same cannot merge over the rest.
        """
        rest = self.panel[len(self.match.votes) :]
        if not self._hands_would_save(rest):
            return True
        wave = f"{self.match.id}/hands"
        wants = [self._want(seat, SIDES[n % 2], wave) for n, seat in enumerate(rest)]
        if (replies := self.ledger.wave(wants)) is None:
            return False
        self.hands = {want.key: reply for want, reply in zip(wants, replies, strict=True)}
        if all(isinstance(reply, Ballot) and reply.same for reply in replies):
            self._keep_hands(same=True)
            self.match.tally = count(self.panel, self.match.votes)
        return True

    def _hands_would_save(self, rest: Sequence[Seat]) -> bool:
        if not self.may_merge or any(seat.person for seat in self.panel):
            return False
        tally = self.match.tally
        # The weight of judges who would have to be heard in both orders, were hands not shown.
        heard = accumulate(seat.weight for seat in rest)
        merging = (
            n
            for n, weight in enumerate(heard, 1)
            if self._merges(replace(tally, same=tally.same + weight), self._unheard() - weight)
        )
        ballots = 2 * len(self.match.votes) + len(rest)
        return ballots >= _FEWEST_HANDS and len(rest) < 2 * next(merging, 0)

    def _keep_hands(self, same: bool | None) -> None:
        """Ballots that never got their other order stay on record, and are no vote for a side."""
        heard = {each.seat for each in self.match.votes}
        self.match.votes += [
            Vote(seat.name, seat.weight, "once", same, [cast(first, reply)])
            for seat in self.panel
            for first in SIDES
            if seat.name not in heard and (reply := self.hands.get(self._key(seat, first)))
        ]

    def _hear_in_waves(self) -> bool:
        # People are asked at once and counted last, so the waves never depend on their speed.
        people = [self._ask([seat]) for seat in self.panel if seat.person]
        if not self._hear_models():
            return False
        if not all(people):
            return False
        for votes in people:
            self._record(votes)
        # A person may have called the two the same, which reopens the question for the rest.
        return self._hear_models()

    def _hear_models(self) -> bool:
        while not self._settled(self.match.tally, self._unheard()):
            heard = {each.seat for each in self.match.votes}
            models = [s for s in self.panel if not s.person and s.name not in heard]
            if not models:
                break
            sizes = (n for n in range(1, len(models)) if self._could_settle(models[:n]))
            if not self._record(self._ask(models[: next(sizes, len(models))])):
                return False
        return True

    def _ask(self, seats: Sequence[Seat]) -> list[Vote] | None:
        if seats[0].person:
            return self._ask_person(seats[0])
        wave = f"{self.match.id}/{seats[0].name}"
        wants = [self._want(seat, first, wave) for seat in seats for first in self._orders(seat)]
        wants = [want for want in wants if want.key not in self.hands]
        if (replies := self.ledger.wave(wants)) is None:
            return None
        given = self.hands | {want.key: reply for want, reply in zip(wants, replies, strict=True)}
        return [
            vote(seat, [cast(first, given[self._key(seat, first)]) for first in self._orders(seat)])
            for seat in seats
        ]

    def _orders(self, seat: Seat) -> Sequence[Side]:
        if self.match.kind == "confirming" and self.spec.confirms_in_one_order:
            return [SIDES[self.panel.index(seat) % 2]]
        return SIDES

    def _ask_person(self, seat: Seat) -> list[Vote] | None:
        first: Side = "a" if self.spec.lot("order", self.match.id, seat.name)[0] % 2 else "b"
        for side in (first, other(first)):
            if earlier := self.carried.get(self._sight(seat, side)):
                return [vote(seat, [cast(side, earlier)], carried=True)]
        replies = self.ledger.wave([self._want(seat, first, f"{self.match.id}/{seat.name}")])
        if replies is None:
            return None
        if isinstance(replies[0], Ballot):
            self.carried[self._sight(seat, first)] = replies[0]
        return [vote(seat, [cast(first, replies[0])])]

    def _sight(self, seat: Seat, first: Side) -> tuple[str, str, str]:
        return seat.name, self.solutions[first].text, self.solutions[other(first)].text

    def _key(self, seat: Seat, first: Side) -> str:
        return f"judge/{self.match.id}/{seat.name}/{first}{other(first)}"

    def _want(self, seat: Seat, first: Side, wave: str) -> Want:
        match = self.match
        choosing = {"choosing": True} if self.spec.options else {}
        names = {"a": match.name(first), "b": match.name(other(first))}
        return Want(
            self._key(seat, first),
            "judge",
            seat.name,
            wave,
            {"a": self.solutions[first], "b": self.solutions[other(first)]},
            {"insights": self.insights, **choosing},
            match.id,
            # A heat can end by lot, so what must hold up is the panel of the final to come.
            [s.name for s in self.spec.judges] if match.kind == "heat" else match.panel,
            match.kind == "heat",
            names=names,
        )

    def _record(self, votes: list[Vote] | None) -> bool:
        if votes is None:
            return False
        self.match.votes += votes
        self.match.tally = count(self.panel, self.match.votes)
        return True

    def _unheard(self) -> int:
        return sum(seat.weight for seat in self.panel) - sum(v.weight for v in self.match.votes)

    def _could_settle(self, seats: Sequence[Seat]) -> bool:
        now, weight = self.match.tally, sum(seat.weight for seat in seats)
        ahead, behind = max(now.a, now.b), min(now.a, now.b)
        verdicts = [
            replace(now, a=ahead + weight, b=behind, accepts=now.accepts + weight),
            replace(now, a=ahead, b=min(behind + weight, ahead)),
            replace(now, neither=now.neither + weight),
        ]
        likeness = [(now.same + weight, now.different), (now.same, now.different + weight)]
        return any(
            self._settled(replace(tally, same=same, different=different), self._unheard() - weight)
            for tally, (same, different) in product(verdicts, likeness)
        )

    def _settled(self, tally: Tally, rest: int) -> bool:
        """Whether judges of weight `rest`, not yet heard, need not be."""
        if not rest or self._merges(tally, against=rest):
            return True
        if self.match.kind == "likeness":
            return not self._merges(tally, against=-rest)
        called_same = any(ballot.same for each in self.match.votes for ballot in each.ballots)
        if called_same and self._merges(tally, against=-rest):
            return False
        lead = abs(tally.a - tally.b)
        if self.match.kind == "heat":
            return lead * tally.size >= tally.total or lead > rest
        if self.match.kind == "confirming":
            least, most = tally.accepts, tally.accepts + rest
        else:
            least, most = lead - rest, lead + rest
        lost = 3 * tally.neither > tally.total or 3 * most <= tally.total
        return lost or 3 * (tally.neither + rest) <= tally.total < 3 * least

    def _merges(self, tally: Tally, against: int = 0) -> bool:
        return self.may_merge and 3 * (tally.same - tally.different - against) > tally.total

    def _end(self) -> None:
        match, tally = self.match, self.match.tally
        ahead: Side | None = None if tally.a == tally.b else "a" if tally.a > tally.b else "b"
        by_lot: Side = "a" if self.spec.lot("lot", match.id)[0] % 2 else "b"
        if self._merges(tally):
            # With no preference, a text that has already won a round is the safer one to keep.
            sides: tuple[Side, Side] = (by_lot, other(by_lot))
            proven = max(sides, key=lambda s: len(self.view.current(match.corner(s).position).won))
            match.ending = "merged"
            match.winner = self._by_check() or ahead or self._by_hands() or proven
        elif match.kind == "likeness":
            match.ending = "undecided"
        elif match.kind == "heat":
            match.ending, match.winner = "won" if ahead else "lot", ahead or by_lot
        elif 3 * tally.neither > tally.total:
            match.ending = "unacceptable"
        elif match.kind == "confirming" and 3 * tally.accepts > tally.total:
            match.ending, match.winner = "confirmed", ahead or "a"
        elif match.kind != "confirming" and 3 * abs(tally.a - tally.b) > tally.total:
            match.ending, match.winner = "won", ahead
        else:
            match.ending = "undecided"

    def _by_check(self) -> Side | None:
        better = (s for s in SIDES if self.solutions[s].outranks(self.solutions[other(s)]))
        return next(better, None)

    def _by_hands(self) -> Side | None:
        shown = [each for each in self.match.votes if each.choice == "once"]
        a, b = (sum(v.weight for v in shown if v.ballots[0].verdict == side) for side in SIDES)
        return None if a == b else "a" if a > b else "b"
