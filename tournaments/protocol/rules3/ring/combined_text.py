"""An editor writes one answer from the winning camp, and from what the other drafts add."""

from __future__ import annotations

from collections.abc import Sequence

from tournaments.protocol.history import COMBINED, Combining, Fate, Position, Solution, View
from tournaments.protocol.replies import Draft
from tournaments.protocol.rules3.ring import editors, notes
from tournaments.protocol.rules3.ring.table import Table
from tournaments.protocol.wants import Want

# Judges favour length, so a combined text may hold all that the drafts do, and little more.
_GROWTH, _ALWAYS_ALLOWED = 1.5, 4_000


def combine(table: Table, camp: Position) -> Solution | None:
    """Return a text that is fit to be tested. What came of the try is in `view.combining`."""
    spec, view = table.spec, table.view
    draft, others = view.text_of(camp.label), _others(view, camp)
    if not (spec.combine and spec.answer_form == "open" and others) or spec.members or spec.options:
        return None
    if not (line := editors.in_line(spec, [spec.editor, draft.author], spec.submitters)):
        return None
    table.begin("combine")
    # A contest that the test reopens ends in a second combined text.
    again = view.phases.count("combine") - 1
    wave, id_ = (f"combine/{again}", f"{COMBINED}{again + 1}") if again else ("combine", COMBINED)
    asked = editors.first_willing(table.ledger, line, lambda s: _want(view, s, wave, camp, others))
    if not asked:
        return None
    editor, reply = asked
    view.combining = Combining(editor, draft.id, "failed", solution=id_ if again else None)
    if not isinstance(reply, Draft):
        return None
    combined = view.solutions[id_] = Solution.of(id_, editor, reply)
    table.as_edited = Solution.of(id_, editor, reply)
    # The conclusion is to stay the same, so what an editor does not restate carries over.
    combined.findings = combined.findings or draft.findings
    combined.answer = combined.answer or draft.answer
    view.combining.fate = _fault(view, combined, draft) or "open"
    return combined if view.combining.fate == "open" else None


def _others(view: View, camp: Position) -> list[Solution]:
    """List each other text once, those of the camp first."""
    sound = (solution for solution in view.drafts() if not solution.failed)
    texts = {view.text_of(camp.label).text: view.text_of(camp.label)}
    for solution in sorted(sound, key=lambda solution: solution.id not in camp.members):
        texts.setdefault(solution.text, solution)
    return list(texts.values())[1:]


def _want(view: View, seat: str, wave: str, camp: Position, others: Sequence[Solution]) -> Want:
    draft = view.text_of(camp.label)
    # The winning text has first call on the room.
    room = max(2 * editors.ROOM // 3, editors.ROOM - sum(map(editors.size, others)))
    fitted = editors.fitted(others, editors.ROOM - min(room, editors.size(draft)))
    context = {
        "criticisms": notes.faults(view.matches(), [draft.id]),
        "insights": notes.insights(view.matches()),
        "others": [
            {
                "agrees": each.id in camp.members,
                "criticisms": notes.faults(view.matches(), [each.id]),
            }
            for each in others
        ],
    }
    shown = {"solution": editors.fitted([draft], room)[0], "others": fitted}
    return Want(f"{wave}/{seat}", "combine", seat, wave, context=context, shown=shown)


def _fault(view: View, combined: Solution, draft: Solution) -> Fate | None:
    if combined.text == draft.text:
        return "unchanged"
    if combined.failed or draft.outranks(combined):
        return "check_failed" if combined.failed else "check_not_run"
    if _failed_citations(combined) - _failed_citations(draft):
        return "citation_failed"
    lengths = [len(solution.text) for solution in view.drafts()]
    room = max(sum(lengths), _GROWTH * max(lengths), _ALWAYS_ALLOWED)
    return "too_long" if len(combined.text) > room else None


def _failed_citations(solution: Solution) -> set[tuple[str, ...]]:
    findings = solution.findings or []
    failed = {(found["fault"],) for found in findings if found["fault"]}
    cited = (each for found in findings for each in found["citations"] if each["fault"])
    return {*failed, *((each["file"], each["quote"], each["query"]) for each in cited)}
