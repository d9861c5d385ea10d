"""The field: which solutions there are, which positions they form, and who holds them."""

from __future__ import annotations

from collections.abc import Collection
from itertools import product
from string import ascii_uppercase

from tournaments.protocol.sealed import plans
from tournaments.protocol.sealed.answers import Comparable, belongs, read_under
from tournaments.protocol.sealed.history import Corner, Position, Solution, View
from tournaments.protocol.sealed.replies import Checked, Draft, Revision
from tournaments.protocol.sealed.spec import Spec


class Field:
    def __init__(self, spec: Spec, view: View) -> None:
        self.spec, self.view = spec, view
        self._held: dict[str, Corner] = {}
        self._answers: dict[str, Comparable | None] = {}

    def enter(self, author: str, draft: Draft | Revision, held: bool = True) -> None:
        """Rule 2. A newcomer joins a position without replacing the text that represents it."""
        view = self.view
        id_ = f"s{len(view.solutions) + 1}"
        view.solutions[id_] = Solution.of(id_, author, draft)
        if self.spec.members:
            view.solutions[id_].plan = [subtask.model_dump(mode="json") for subtask in draft.plan]
            if self.spec.rules > 1:
                view.solutions[id_].listing = plans.in_words(draft.plan, self.spec.rules)
        new = view.solutions[id_]
        self._answers[id_] = read_under(self.spec, draft.answer)
        position = self._with_text(new) or self._with_answer(new)
        if position:
            position.members.append(id_)
            if new.outranks(view.text_of(position.label)) and not position.won:
                position.solution = id_
        else:
            position = Position(_label(len(view.positions)), id_, [id_])
            view.positions[position.label] = position
        if held:
            self.hold(author, Corner(position.label, id_))

    def offer(self, option: str, checked: Checked) -> None:
        """An option is a position of its own, which nobody wrote or holds."""
        self.enter("", Draft(text=option, **checked.model_dump()), held=False)

    def hold(self, seat: str, corner: Corner) -> None:
        if before := self.held_by(seat):
            self.view.positions[before.position].holders.remove(seat)
        self._held[seat] = corner
        self.view.positions[corner.position].holders.append(seat)

    def held_by(self, seat: str) -> Corner | None:
        held = self._held.get(seat)
        return Corner(self.view.current(held.position).label, held.solution) if held else None

    def corner(self, label: str) -> Corner:
        position = self.view.current(label)
        return Corner(position.label, position.solution)

    def may_merge(self, one: Corner, two: Corner) -> bool:
        if self.spec.rules == 1:
            sides = [[one.solution], [two.solution]]
        else:  # A position that "5" speaks for may hold "5 mW", which is not "5 MW".
            sides = [self.view.current(corner.position).members for corner in (one, two)]
        pairs = product(*map(self._answers_of, sides))
        return not (self.spec.options or any(first.contradicts(second) for first, second in pairs))

    def merge(self, kept: str, absorbed: str) -> None:
        """Rule 7."""
        one, two = self.view.positions[kept], self.view.positions[absorbed]
        one.members += two.members
        one.holders += two.holders
        one.won = sorted({*one.won, *two.won})
        two.status, two.merged_into, two.holders = "merged", kept, []

    def withdraw_unheld(self, finalists: Collection[str]) -> None:
        """Rule 8. Winners and finalists stay, so that conformity never produces a walkover."""
        for position in self.view.standing():
            if not (position.holders or position.won or position.label in finalists):
                position.status = "withdrawn"

    def _with_text(self, new: Solution) -> Position | None:
        for position in self._open_to(new):
            members = (self.view.solutions[id_] for id_ in position.members)
            if any(each.text == new.text and each.listing == new.listing for each in members):
                return position
        return None

    def _open_to(self, new: Solution) -> list[Position]:
        """A solution that failed the task's check never stands with one that did not."""
        view = self.view
        return [each for each in view.standing() if view.text_of(each.label).failed == new.failed]

    def _with_answer(self, new: Solution) -> Position | None:
        if (answer := self._answers[new.id]) is None:
            return None
        for position in self._open_to(new):
            if belongs(answer, self._answers_of(position.members), self.spec.rules):
                return position
        return None

    def _answers_of(self, solutions: list[str]) -> list[Comparable]:
        return [answer for id_ in solutions if (answer := self._answers[id_])]


def _label(index: int) -> str:
    laps, letter = divmod(index, len(ascii_uppercase))
    return ascii_uppercase[letter] + (str(laps + 1) if laps else "")
