"""The test of the answer that is to go out: each judge gets it beside one draft of its camp.

One wave of ballots does three jobs. It confirms the camp that the map proposed, it says whether the
combined text is better than the drafts, and it gives every judge a place to object.
"""

from __future__ import annotations

from collections.abc import Sequence

from tournaments.protocol.history import (
    SIDES,
    Corner,
    Ending,
    Position,
    Solution,
    Tally,
    Vote,
    other,
)
from tournaments.protocol.rules3.ring.hearing import (
    Hearing,
    Summons,
    eligible,
    hear,
    prepare,
    share_orders,
)
from tournaments.protocol.rules3.ring.table import Table
from tournaments.protocol.rules3.ring.votes import count, lead_of, over_a_third
from tournaments.protocol.rules3.spec import Seat

_JUDGED = ("confirmed", "unacceptable")


class AnswerTest:
    """Side a of every match is the answer, and side b a draft."""

    def __init__(self, table: Table, camp: Position, combined: Solution | None) -> None:
        self.table, self.camp, self.combined = table, camp, combined
        self.round = table.open_round("test", [[camp.label]])
        self.sitting = f"{self.round.number}.1"
        answer = Corner(camp.label, combined.id if combined else camp.solution)
        self.hearings = [
            prepare(table, f"{self.sitting}.{n + 1}", "test", n, answer, Corner(camp.label, id_))
            for n, id_ in enumerate(self._drafts())
        ]
        for hearing in self.hearings:
            hearing.sitting = self.sitting
        self.seated = self._seat_judges()
        for hearing in self.hearings:
            hearing.quorum = [seat.name for seat in self.seated]
        self.round.stages.append([hearing.match for hearing in self.hearings])

    def hold(self) -> list[Hearing]:
        """Hear the judges. Return the matches whose draft they found to differ from the answer."""
        hear(self.table, self.sitting, self._first_ballots())
        hear(self.table, f"{self.sitting}/2", [*self._second_looks(), *self._other_orders()])
        hear(self.table, f"{self.sitting}/3", self._third_looks())
        different = [each for each in self._splittable() if _likeness(each) < 0]
        self.round.tally, self.round.played = self.tally(), True
        for hearing in self.hearings:
            hearing.match.ending = "split" if hearing in different else self._ending(hearing)
        # Agreeing with a text that has left the camp shows nothing about belonging to the camp.
        if not self.editor_moved():
            judged = (each.match for each in self.hearings if each.match.ending in _JUDGED)
            self.table.field.settle(*(match.b.solution for match in judged))
        return different

    def editor_moved(self) -> bool:
        """Say whether the combined text was found to differ from the draft that it began as."""
        matches = self.round.matches()
        return any(m.ending == "split" and m.b.solution == self.camp.solution for m in matches)

    def left_a_draft_in_doubt(self) -> bool:
        """Say whether a draft's place in the camp rests on a level vote."""
        return any(e.match.ending == "undecided" and _is_doubted(e) for e in self.hearings)

    def votes(self) -> list[Vote]:
        """Give each judge's one vote: that on the match which it was dealt first."""
        return [
            each
            for seat, hearing in self.seated.items()
            for each in hearing.match.votes
            if each.seat == seat.name
        ]

    def tally(self) -> Tally:
        return count([*self.seated], self.votes())

    def best_draft(self) -> str:
        """Choose the draft that goes out where no combined text does."""
        view, leading = self.table.view, self.camp.solution
        leads = {
            each.match.b.solution: lead_of(each.match.tally, "b")
            for each in self.hearings
            if not view.solutions[leading].outranks(view.solutions[each.match.b.solution])
        }
        best = max(leads, key=leads.__getitem__, default=leading)
        if self.camp.won or not leads:
            return leading
        if self.combined:
            return best if leads.get(leading, 0) < 0 < leads[best] else leading
        return best if over_a_third(leads[best], self.tally().total) else leading

    def _ending(self, hearing: Hearing) -> Ending:
        verdicts = {ballot.verdict for ballot in hearing.match.ballots()} - {None}
        # Judges who stay level on whether two texts agree have not shown that they do.
        level = hearing in self._splittable() and _is_doubted(hearing) and not _likeness(hearing)
        if level or not verdicts:
            return "undecided"
        return "unacceptable" if verdicts == {"neither"} else "confirmed"

    def _drafts(self) -> list[str]:
        """List each text of the camp once. With only the answer itself, judges see that twice."""
        view, leading = self.table.view, self.camp.solution
        texts = {view.solutions[leading].text: leading}
        for id_ in self.camp.members:
            texts.setdefault(view.solutions[id_].text, id_)
        drafts = list(texts.values())
        return drafts if self.combined else drafts[1:] or drafts

    def _seat_judges(self) -> dict[Seat, Hearing]:
        """Give each judge its own draft if it has one, or else the draft that fewest have."""
        table, seated = self.table, dict[Seat, Hearing]()
        allowed = [(hearing, eligible(table, hearing)) for hearing in self.hearings]
        judges = sorted(
            table.spec.judges, key=lambda s: (-s.weight, table.spec.lot(self.sitting, s.name))
        )
        choices = {seat: [each for each, panel in allowed if seat in panel] for seat in judges}
        for seat, hearings in choices.items():
            written = [each.text for each in table.view.drafts() if each.author == seat.name]
            if own := [each for each in hearings if each.solutions["b"].text in written]:
                seated[seat] = own[-1]
        for seat, hearings in choices.items():
            if hearings and seat not in seated:
                seated[seat] = min(hearings, key=lambda h: sum(h is x for x in seated.values()))
        return {seat: seated[seat] for seat in judges if seat in seated}

    def _first_ballots(self) -> list[Summons]:
        table, panel = self.table, [*self.seated]
        orders = share_orders(table, self.sitting, panel, table.spec.tests_both_orders)
        dealt = dict(zip(panel, orders, strict=True))
        summonses: list[Summons] = [(self.seated[seat], seat, dealt[seat]) for seat in panel]
        # Every draft is in some ballot, so with more drafts than judges, some judges get two.
        for hearing in self.hearings:
            able = [seat for seat in eligible(table, hearing) if seat in dealt]
            if able and all(hearing is not each[0] for each in summonses):
                seat = min(able, key=lambda s: (s.person, sum(s is each[1] for each in summonses)))
                summonses.append((hearing, seat, dealt[seat]))
        return summonses

    def _splittable(self) -> list[Hearing]:
        """List the matches in which "different" would mean something."""
        doubted = self.table.field.on_trial(self.camp.label)
        doubted += [self.camp.solution] if self.combined else []
        return [each for each in self.hearings if each.match.b.solution in doubted]

    def _second_looks(self) -> list[Summons]:
        """Ask the other judges about each draft that a ballot called different.

        A draft that a lone judge prefers to the combined text may be a rival that passed for the
        same, so one more judge looks at that.
        """
        if self._all_say_different():
            # Only the draft that it began as can show that the editor moved, and not the others.
            began = (e for e in self.hearings if e.match.b.solution == self.camp.solution)
            return self._unheard(next(began))
        tally, summonses = self.tally(), []
        is_lone = self.combined and not over_a_third(tally.b, tally.total)
        for hearing in self._splittable():
            if _is_doubted(hearing):
                summonses += self._unheard(hearing)
            elif is_lone and hearing.match.tally.b and len(hearing.panel) == 1:
                summonses += self._unheard(hearing)[:1]
        return summonses

    def _third_looks(self) -> list[Summons]:
        """Hear the rest on a doubt that has only now come up, or a level one in the other order."""
        summonses: list[Summons] = []
        for hearing in [] if self._all_say_different() else self._splittable():
            if _is_doubted(hearing) and (rest := self._unheard(hearing)):
                summonses += rest
            elif _is_doubted(hearing) and not _likeness(hearing):
                summonses += [each for seat in hearing.panel for each in _swapped(hearing, seat)]
        return summonses

    def _all_say_different(self) -> bool:
        """Say whether every ballot so far has found the combined text to differ from its draft."""
        said = [ballot.same for each in self.hearings for ballot in each.match.ballots()]
        return bool(self.combined) and len(said) > 1 and all(same is False for same in said)

    def _unheard(self, hearing: Hearing) -> list[Summons]:
        panel = eligible(self.table, hearing)
        panel = [seat for seat in panel if not seat.person] or panel
        start = self.table.spec.lot("second look", hearing.match.id)[0]
        others = [seat for seat in panel if seat not in hearing.panel]
        return [(hearing, seat, [SIDES[(start + n) % 2]]) for n, seat in enumerate(others)]

    def _other_orders(self) -> list[Summons]:
        """Where the combined text is level or narrowly ahead, see which votes survive a swap."""
        tally = self.tally()
        lead = lead_of(tally, "a")
        narrow = lead >= 0 and not over_a_third(lead, tally.total)
        if not (self.combined and narrow and over_a_third(tally.a, tally.total)):
            return []
        sided = {each.seat for each in self.votes() if each.choice in SIDES}
        seats = [seat for seat in self.seated if seat.name in sided]
        return [each for seat in seats for each in _swapped(self.seated[seat], seat)]


def is_preferred(hearings: Sequence[Hearing]) -> bool:
    return sum(lead_of(each.match.tally, "a") for each in hearings) > 0


def _swapped(hearing: Hearing, seat: Seat) -> list[Summons]:
    """Ask a model or program for the order that it has not seen, if there is one."""
    (given,) = (each for each in hearing.match.votes if each.seat == seat.name)
    if seat.person or len(given.ballots) > 1 or given.ballots[0].gap:
        return []
    return [(hearing, seat, [other(given.ballots[0].first)])]


def _is_doubted(hearing: Hearing) -> bool:
    return any(ballot.same is False for ballot in hearing.match.ballots())


def _likeness(hearing: Hearing) -> int:
    return sum(
        (each.weight if ballot.same else -each.weight) * 2 // len(each.ballots)
        for each in hearing.match.votes
        for ballot in each.ballots
        if ballot.same is not None
    )
