"""The field: which solutions there are, which positions they form, and who holds them.

Code puts equal texts and equal answers in one position. The map and the ballots merge positions.
What only the map or a heat has joined is on trial, and the test can take it out again.
"""

from __future__ import annotations

from collections.abc import Collection
from itertools import product
from string import ascii_uppercase

from tournaments.protocol.history import Corner, Position, Solution, View
from tournaments.protocol.replies import Checked, Draft, Revision
from tournaments.protocol.rules3.answers import Answer, belongs, read_under
from tournaments.protocol.rules3.flows import plans
from tournaments.protocol.rules3.spec import Spec


class Field:
    def __init__(self, spec: Spec, view: View) -> None:
        self.spec, self.view = spec, view
        self.beaten: set[str] = set()  # positions that lost a contest, and play no more
        self._held: dict[str, Corner] = {}
        self._home: dict[str, str] = {}  # solution -> the position that code gave it
        self._tested: set[str] = set()  # homes whose place the ballots have settled
        self._side: dict[str, str] = {}  # Positions on different sides were set apart.

    def enter(self, author: str, draft: Draft | Revision, alone: bool = False) -> Corner:
        """Add a solution. It joins an equal position, unless it is to stand `alone`."""
        view = self.view
        id_ = f"s{len(view.drafts()) + 1}"
        new = view.solutions[id_] = Solution.of(id_, author, draft)
        if self.spec.members:
            new.plan = [subtask.model_dump(mode="json") for subtask in draft.plan]
            new.listing = plans.in_words(draft.plan)
        position = None if alone else self._with_text(new) or self._with_answer(new)
        if not position:
            return self.found_position(id_)
        twins = (each for each in position.members if _same_text(view.solutions[each], new))
        self._home[id_] = self._home[next(twins, position.solution)]
        position.members.append(id_)
        if new.outranks(view.text_of(position.label)) and not position.won:
            position.solution = id_
        return Corner(position.label, id_)

    def found_position(self, solution: str) -> Corner:
        label = self._home[solution] = _label(len(self.view.positions))
        self.view.positions[label] = Position(label, solution, [solution])
        return Corner(label, solution)

    def offer(self, option: str, checked: Checked) -> None:
        """Add an option, as a position that nobody wrote or holds."""
        self.enter("", Draft(text=option, **checked.model_dump()), alone=True)

    def contenders(self) -> list[Position]:
        """List the positions still in play. Passing the check beats not being run, unjudged."""
        sound = [each for each in self.view.contenders() if each.label not in self.beaten]
        passed = [each for each in sound if self.view.text_of(each.label).check == "passed"]
        return passed or sound

    def hold(self, seat: str, corner: Corner) -> None:
        if before := self.held_by(seat):
            self.view.positions[before.position].holders.remove(seat)
        self._held[seat] = corner
        self.view.current(corner.position).holders.append(seat)

    def held_by(self, seat: str) -> Corner | None:
        if not (held := self._held.get(seat)):
            return None
        return Corner(self.view.current(held.position).label, held.solution)

    def corner(self, label: str) -> Corner:
        """Give a position as it is called now, with the text that would go out for it."""
        position = self.view.current(label)
        return Corner(position.label, self.view.going_out(position.label).id)

    def may_merge(self, one: str, two: str) -> bool:
        # A position that "5" speaks for may hold "5 mW", which is not "5 MW".
        pairs = product(self.answers_of(one), self.answers_of(two))
        return not (self.spec.options or any(first.contradicts(second) for first, second in pairs))

    def are_equal(self, one: str, two: str) -> bool:
        """Say whether code can show that two positions give the same answer."""
        answers = self.answers_of(two)
        return bool(answers) and all(belongs(each, self.answers_of(one)) for each in answers)

    def merge(self, kept: str, absorbed: str, pool_wins: bool = True) -> None:
        one, two = self.view.positions[kept], self.view.positions[absorbed]
        one.members += two.members
        one.holders += two.holders
        if pool_wins:
            one.won = sorted({*one.won, *two.won})
        one.conclusion, one.choose_if = (
            one.conclusion or two.conclusion,
            one.choose_if or two.choose_if,
        )
        two.status, two.merged_into, two.holders = "merged", kept, []
        if absorbed in self._side:
            self._side.setdefault(kept, self._side[absorbed])

    def set_apart(self, label: str, side: str) -> None:
        self._side[label] = side

    def are_apart(self, one: str, two: str) -> bool:
        return one in self._side and two in self._side and self._side[one] != self._side[two]

    def settle(self, *solutions: str) -> None:
        """Note that the judges have had their say on where these solutions belong."""
        self._tested.update(self._home[id_] for id_ in solutions if id_ in self._home)

    def on_trial(self, label: str) -> list[str]:
        """List the members that neither code nor the judges have shown to belong here."""
        position = self.view.positions[label]
        proven = {self._home[position.solution], *self._tested}
        return [id_ for id_ in position.members if self._home[id_] not in proven]

    def split_off(self, label: str, solution: str) -> str:
        """Take a member out of a position, with its equals and its holders. Return their label."""
        position, home = self.view.positions[label], self._home[solution]
        leaving = [id_ for id_ in position.members if self._home[id_] == home]
        position.members = [id_ for id_ in position.members if id_ not in leaving]
        # Its first label may be the one that the rest now go by.
        rival = self.view.positions[self.found_position(solution).position]
        rival.members = leaving
        self._home.update(dict.fromkeys(leaving, rival.label))
        self.settle(solution)
        for seat, held in list(self._held.items()):
            if held.solution in leaving:
                self.hold(seat, Corner(rival.label, held.solution))
        return rival.label

    def withdraw_unheld(self, finalists: Collection[str]) -> None:
        """Winners and finalists stay, so that conformity never produces a walkover."""
        for position in self.view.standing():
            if not (
                position.holders or position.won or position.label in {*finalists, *self.beaten}
            ):
                position.status = "withdrawn"

    def answers_of(self, label: str) -> list[Answer]:
        members = self.view.current(label).members
        read = (read_under(self.spec, self.view.solutions[id_].answer) for id_ in members)
        return [answer for answer in read if answer]

    def _with_text(self, new: Solution) -> Position | None:
        for position in self._open_to(new):
            if any(_same_text(self.view.solutions[id_], new) for id_ in position.members):
                return position
        return None

    def _with_answer(self, new: Solution) -> Position | None:
        if answer := read_under(self.spec, new.answer):
            for position in self._open_to(new):
                if belongs(answer, self.answers_of(position.label)):
                    return position
        return None

    def _open_to(self, new: Solution) -> list[Position]:
        """A solution that failed the task's check never stands with one that did not."""
        view = self.view
        return [each for each in view.standing() if view.text_of(each.label).failed == new.failed]


def _same_text(one: Solution, two: Solution) -> bool:
    return (one.text, one.listing) == (two.text, two.listing)


def _label(index: int) -> str:
    laps, letter = divmod(index, len(ascii_uppercase))
    return ascii_uppercase[letter] + (str(laps + 1) if laps else "")
