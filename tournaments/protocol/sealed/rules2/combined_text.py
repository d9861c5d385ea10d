"""An editor writes one answer from the drafts. It goes out only if it beats the winning text."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from tournaments.protocol.sealed import notes
from tournaments.protocol.sealed.answers import read_under
from tournaments.protocol.sealed.hearing import Hearing
from tournaments.protocol.sealed.history import (
    COMBINED,
    Combining,
    Corner,
    Fate,
    MatchKind,
    Position,
    Solution,
    Tally,
    View,
)
from tournaments.protocol.sealed.replies import Draft
from tournaments.protocol.sealed.rules2 import editors
from tournaments.protocol.sealed.spec import Seat, Spec
from tournaments.protocol.sealed.wants import Ledger, Waiting, Want

# Judges favour length, so a combined text may be only this much longer than the longest draft.
_GROWTH, _ALWAYS_ALLOWED = 1.5, 4_000


def combine(
    spec: Spec, view: View, ledger: Ledger, winner: Position, may_confirm: bool = False
) -> None:
    """Leaves what came of it in `view.combining`, unless there was nothing or nobody to ask."""
    draft, others = view.text_of(winner.label), _others(view, winner)
    if not spec.combine or spec.members or not others or all(s.person for s in spec.judges):
        return
    line = editors.in_line(spec, [spec.editor, draft.author], spec.submitters)
    asked = editors.first_willing(ledger, line, lambda seat: _want(view, seat, winner, others))
    if not asked:
        return
    editor, reply = asked
    combining = view.combining = Combining(editor, draft.id, "failed")
    if not isinstance(reply, Draft):
        return
    combined = view.solutions[COMBINED] = _filled_in(spec, editor, reply, draft)
    combining.fate = _fault(spec, view, combined, draft) or "open"
    if combining.fate != "open":
        return
    final = _Final(spec, view, ledger, winner, may_confirm)
    combining.match = final.hold()
    if combining.match.ending == "open":
        raise Waiting
    combining.fate, combining.confirms = final.fate(), final.confirms()


def _others(view: View, winner: Position) -> list[Solution]:
    """Each other text once, those that agree first."""
    sound = (solution for solution in view.drafts() if not solution.failed)
    drafts = sorted(sound, key=lambda solution: solution.id not in winner.members)
    texts = {view.text_of(winner.label).text: view.text_of(winner.label)}
    for solution in drafts:
        texts.setdefault(solution.text, solution)
    return list(texts.values())[1:]


def _want(view: View, seat: str, winner: Position, others: Sequence[Solution]) -> Want:
    draft = view.text_of(winner.label)
    # The winning text has first call on the room.
    room = max(2 * editors.ROOM // 3, editors.ROOM - sum(map(editors.size, others)))
    shown = {
        "solution": editors.fitted([draft], room)[0],
        "others": editors.fitted(others, editors.ROOM - min(room, editors.size(draft))),
    }
    context = {
        "criticisms": notes.faults(view.matches(), [draft.id]),
        "insights": notes.insights(view.matches()),
    }
    return Want(f"combine/{seat}", "combine", seat, "combine", context=context, shown=shown)


def _filled_in(spec: Spec, editor: str, reply: Draft, draft: Solution) -> Solution:
    """The conclusion is to stay the same, so what an editor does not restate carries over."""
    combined = Solution.of(COMBINED, editor, reply)
    combined.findings = combined.findings or draft.findings
    if spec.answer_form == "open":
        combined.answer = combined.answer or draft.answer
    return combined


def _fault(spec: Spec, view: View, combined: Solution, draft: Solution) -> Fate | None:
    if combined.text == draft.text:
        return "unchanged"
    if combined.failed or draft.outranks(combined):
        return "check_failed" if combined.failed else "check_not_run"
    given, won = read_under(spec, combined.answer), read_under(spec, draft.answer)
    if given != won and not (given and won and given.equals(won)):
        return "answer_differs"
    if _failed_checks(combined) - _failed_checks(draft):
        return "citation_failed"
    longest = max(len(solution.text) for solution in view.drafts())
    return "too_long" if len(combined.text) > max(_GROWTH * longest, _ALWAYS_ALLOWED) else None


def _failed_checks(solution: Solution) -> set[tuple[str, ...]]:
    findings = solution.findings or []
    failed = {(found["fault"],) for found in findings if found["fault"]}
    cited = (each for found in findings for each in found["citations"] if each["fault"])
    return {*failed, *((each["file"], each["quote"], each["query"]) for each in cited)}


class _Final(Hearing):
    """The winning text is side a, and the combined text side b. Only b has anything to win."""

    def __init__(
        self, spec: Spec, view: View, ledger: Ledger, winner: Position, may_confirm: bool
    ) -> None:
        super().__init__(
            spec,
            view,
            ledger,
            {},
            id=COMBINED,
            kind="combining",
            slot=0,
            corners=(Corner(winner.label, winner.solution), Corner(winner.label, COMBINED)),
            # They went to the editor, and would tell the judges which text is the combined one.
            insights=[],
            may_merge=False,
        )
        self.may_confirm = may_confirm

    def fate(self) -> Fate:
        tally = self.match.tally
        if 3 * tally.different > tally.total:
            return "different"
        return "won" if self.match.ending == "won" and self.match.winner == "b" else "lost"

    def confirms(self) -> bool:
        """Judges who prefer a text that does not go out have not accepted the one that does."""
        tally = self.match.tally
        whole = tally.size == len(self.panel) and self._accepted(tally, self._unheard())
        return self.may_confirm and whole and (self.fate() == "won" or tally.b <= tally.a)

    def _panel(self, id_: str, kind: MatchKind) -> list[Seat]:
        return [seat for seat in super()._panel(id_, kind) if not seat.person]

    def _settled(self, tally: Tally, rest: int) -> bool:
        lead, total = tally.b - tally.a, tally.total
        if not rest or 3 * tally.neither > total:
            return True
        if 3 * (lead + rest) <= total or 3 * tally.different > total:
            return not self.may_confirm or self._accepted(tally, rest)
        return 3 * (max(tally.neither, tally.different) + rest) <= total < 3 * (lead - rest)

    def _could_settle(self, seats: Sequence[Seat]) -> bool:
        now, weight = self.match.tally, sum(seat.weight for seat in seats)
        accepted = replace(now, accepts=now.accepts + weight)
        outlooks = replace(accepted, a=now.a + weight), replace(accepted, b=now.b + weight)
        return any(self._settled(tally, self._unheard() - weight) for tally in outlooks)

    def _accepted(self, tally: Tally, rest: int) -> bool:
        return 3 * (tally.neither + rest) <= tally.total < 3 * tally.accepts
