"""The challenge: a judge who objects to the answer withdraws, or writes the one it thinks right.

The challenger meets the answer in a final. One judge alone cannot start a contest, since a stubborn
one would turn good results into Rejections. With a second judge's vote, that final was round 1.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from tournaments.protocol.history import (
    SIDES,
    Cast,
    Challenge,
    Corner,
    Match,
    Position,
    Side,
    View,
    other,
)
from tournaments.protocol.replies import Revision
from tournaments.protocol.rules3.ring.contest import Contest
from tournaments.protocol.rules3.ring.drafting import collect
from tournaments.protocol.rules3.ring.draw import draw
from tournaments.protocol.rules3.ring.knockout import Knockout
from tournaments.protocol.rules3.ring.table import Table
from tournaments.protocol.wants import Want


@dataclass
class Challenges:
    table: Table
    raised: list[Challenge] = field(default_factory=list)
    contest: Contest | None = None  # if a challenger got a second vote
    by_check: bool = False  # A challenger passed the check, which the answer could not be run in.

    def note_correction(self, corner: Corner, reason: str) -> None:
        """Count a combined text that changed the conclusion as its editor's challenger."""
        editor = self.table.view.solutions[corner.solution].author
        self.raised.append(Challenge(reason, editor, challenger=corner.solution))

    def hear(self, camp: Position) -> Position | None:
        """Return the position that stands once the objections have been heard, if any does."""
        table = self.table
        self.gather(camp)
        if table.spec.options:  # Nobody writes, so an objection to an option stays open.
            return camp
        self._ask_objectors(camp)
        rivals = [each.label for each in table.field.contenders() if each is not camp]
        if not rivals:
            return camp
        answer, heard = table.view.going_out(camp.label).id, len(table.view.rounds)
        winner = self._meet(camp, rivals)
        if winner:
            self._decide(winner, answer)
            self.gather(winner, after=heard)
        return winner

    def gather(self, camp: Position, after: int = 0) -> None:
        """List the objections to this position, in the rounds that came `after` so many."""
        view = self.table.view
        going_out = view.going_out(camp.label)
        tests = [each for each in view.rounds[after:] if each.phase == "test"]
        latest = [*tests[-1].matches()] if tests else []
        accepting = {each.seat for m in latest for each in m.votes if each.choice != "absent"}
        # A judge whose challenge has been heard says it again on each ballot.
        heard = {each.by for each in self.raised} if after else set()
        for match in (match for round_ in view.rounds[after:] for match in round_.matches()):
            for seat, shown, text in _objections(view, match, camp):
                known = next((c for c in self.raised if (c.by, c.text) == (seat, text)), None)
                # An objection to a draft is answered once its judge has seen the text in its place.
                replaced = match not in latest and shown != going_out.id and seat in accepting
                if known and not replaced:
                    known.outcome = "open" if not after else known.outcome
                elif not (known or seat in heard):
                    self.raised.append(Challenge(text, seat, "answered" if replaced else "open"))

    def _ask_objectors(self, camp: Position) -> None:
        table, view, field = self.table, self.table.view, self.table.field
        unheard = [each for each in self.raised if each.outcome == "open" and not each.challenger]
        seats = sorted({each.by for each in unheard}, key=lambda s: table.spec.lot("challenge", s))
        if not seats:
            return
        table.begin("challenge")
        answer = view.going_out(camp.label)
        wants = []
        for seat in seats:
            held = field.held_by(seat)
            own = view.solutions[held.solution] if held else answer
            objections = [each.text for each in unheard if each.by == seat and each.text]
            context = {"challenge": {"objections": objections}, "criticisms": [], "insights": []}
            shown = {"own": own, "leader": answer}
            wave = "revise/challenge"
            wants.append(Want(f"{wave}/{seat}", "revise", seat, wave, shown, context))
        for seat, reply in zip(seats, collect(table, wants), strict=True):
            if isinstance(reply, Revision) and reply.action != "keep":
                self._take(seat, reply, camp, [each for each in unheard if each.by == seat])

    def _take(self, seat: str, reply: Revision, camp: Position, own: list[Challenge]) -> None:
        field, view = self.table.field, self.table.view
        answer = view.going_out(camp.label)
        same = (reply.text, reply.answer) == (answer.text, answer.answer)
        if reply.action == "back" or (same and not reply.plan):
            for challenge in own:
                challenge.outcome = "withdrawn"
            return
        # Even with an equal answer it stands alone, since the objection may be to the working.
        corner = field.enter(seat, reply, alone=True)
        plays = not (
            view.solutions[corner.solution].failed
            or answer.outranks(view.solutions[corner.solution])
        )
        if plays:
            field.hold(seat, corner)
        else:
            view.positions[corner.position].status = "withdrawn"
        for challenge in own:
            challenge.challenger = corner.solution

    def _meet(self, camp: Position, rivals: list[str]) -> Position | None:
        table, view = self.table, self.table.view
        if camp not in table.field.contenders():
            self.by_check, self.contest = True, Contest(table)
            return self.contest.play()
        number = len(view.rounds) + 1
        slots = draw(table.spec, view, rivals, number) if len(rivals) > 1 else [rivals]
        round_ = table.open_round(
            "challenge", [[camp.label], *slots] if len(rivals) > 1 else [[camp.label, *rivals]]
        )
        knockout = Knockout(table, round_)
        # Several challengers first play each other, so that the answer defends itself once.
        while len(slots) > 1 or len(slots[0]) > 1:
            slots = knockout.play_heats(slots)
        (ahead,) = knockout.play_stage("final", [[camp.label, slots[0][0]]])
        knockout.close(ahead)
        final = knockout.final
        author = view.solutions[final.b.solution].author
        seconded = any(each.choice == "b" and each.seat != author for each in final.votes)
        if final.ending == "merged" or not seconded:
            table.field.beaten.update(
                label for label in rivals if label != view.current(camp.label).label
            )
            return view.current(camp.label)
        round_.turn, self.contest = 1, Contest(table, [round_])
        return self.contest.play()

    def _decide(self, winner: Position, answer: str) -> None:
        """Give each challenger's outcome. One that was never weighed against the answer is open."""
        view = self.table.view
        stood = view.going_out(winner.label).id == answer
        for challenge in self.raised:
            if not (id_ := challenge.challenger):
                continue
            own = next(view.current(p.label) for p in view.positions.values() if id_ in p.members)
            if own is winner and not stood:
                challenge.outcome = "upheld"
            elif own is winner or _was_outvoted(view, own, winner, challenge.by):
                challenge.outcome = "answered"


def _was_outvoted(view: View, loser: Position, winner: Position, author: str) -> bool:
    """Say whether a judge other than its author preferred the winner to this position."""
    return any(
        each.choice == side and each.seat != author
        for match in view.matches()
        for side in SIDES
        if view.current(match.corner(side).position) is winner
        if view.current(match.corner(other(side)).position) is loser
        for each in match.votes
    )


def _objections(view: View, match: Match, camp: Position) -> Iterator[tuple[str, str, str]]:
    """Yield the judge, the id of the text, and the words of each objection to this position."""
    own = {*camp.members, view.going_out(camp.label).id}
    sides: tuple[Side, ...]
    if match.kind == "test":
        sides = SIDES if match.b.solution in own else ()
    else:
        sides = tuple(side for side in SIDES if match.corner(side).solution in own)
    for each in match.votes if sides else ():
        # An objection is to the better one or to both, so a vote for the rival is plain dissent.
        against = [b for b in each.ballots if b.verdict in (*sides, "tie") and b.objection]
        against += [ballot for ballot in each.ballots if ballot.verdict == "neither"]
        if against and not each.carried:
            yield each.seat, match.corner(sides[0]).solution, _words(against[0], sides[0])


def _words(ballot: Cast, side: Side) -> str:
    return ballot.objection or (ballot.errors or {}).get(side) or ballot.explanation
