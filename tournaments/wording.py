"""The centre's findings in plain words, for pages, reports and the terminal alike."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Any

from tournaments.models import Run, title_of
from tournaments.protocol.history import Match, Missing, Move, Round, Solution, View, Vote

_PATTERNS = {
    "split_panel": (
        "The judges are split",
        "Each side has steady support, and neither led by enough often enough.",
    ),
    "rotating_winners": (
        "Different positions won different rounds",
        "Who won depended on the draw and the revisions, so no win can be relied on.",
    ),
    "order_flips": (
        "The judges changed their minds with the order",
        "Shown the same two solutions the other way round, they gave another verdict. "
        "Such votes do not count.",
    ),
    "nothing_acceptable": (
        "The judges found no solution acceptable",
        "Over a third of the panel turned down both finalists.",
    ),
    "evenly_matched": (
        "The judges could not tell the finalists apart",
        "They called too many ties for either to lead. Criteria may help them choose.",
    ),
    "missing_ballots": (
        "Too many ballots were missing",
        "Absent judges and unreadable ballots stay in the total, so nobody could lead by enough.",
    ),
    "too_few_solutions": (
        "Fewer than two solutions came in",
        "There was nothing to compare.",
    ),
}
_ABSTENTIONS = {
    "tie": "called a tie",
    "neither": "accepted neither",
    "flipped": "changed with the order, so no vote",
    "absent": "absent",
    "declined": "declined to judge",
    "spoiled": "spoiled ballot",
}
_MARKS = re.compile(r"^(?:#+|>) |^```.*|\*\*", re.MULTILINE)
_WORK = {
    "submit": "first draft",
    "revise": "revision",
    "judge": "ballot",
    "frame": "framing",
    "review": "review",
    "audit": "audit",
    "relate": "comparison",
}


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def weight(thousandths: int) -> str:
    return f"{round(thousandths / 1000, 2 if thousandths > 9 else 3):g}"


def money(amount: Decimal) -> str:
    if 0 < amount < Decimal("0.0001"):
        return "under $0.0001"
    return f"${amount:.4f}" if 0 < amount < Decimal("0.1") else f"${amount:,.2f}"


def cost(run: Run) -> str:
    if not run.unpriced_calls:
        return money(run.cost)
    unpriced = count(run.unpriced_calls, "call")
    return f"{money(run.cost)} and {unpriced} of unknown price" if run.cost else "unknown"


def spend(run: Run) -> str:
    return f"{count(run.calls, 'call')}, cost {cost(run)}"


def pattern(name: str) -> str:
    return _PATTERNS[name][0]


def headline(view: View) -> str:
    assert view.result
    if view.result.pattern:
        return pattern(view.result.pattern)
    if view.result.basis != "rounds":
        return "Unanimous" if view.result.basis == "unanimous" else "Agreed after merging"
    assert view.result.winner
    won = len(view.positions[view.result.winner].won)
    return f"Won {won} of {count(len(view.rounds), 'round')}"


def grounds(view: View) -> str:
    """How firmly the winner won, or what stood in the way."""
    result = view.result
    assert result
    if result.pattern:
        return _PATTERNS[result.pattern][1]
    assert result.winner
    if result.basis != "rounds":
        final = view.rounds[-1].stages[-1][0]
        agreed = "The first drafts all gave the same answer"
        if result.basis == "merged":
            agreed = "The judges found that the solutions say the same"
        accepted = f"{weight(final.tally.accepts)} of {weight(final.tally.total)}"
        return f"{agreed}. In a confirming final, {accepted} votes accepted it.{_silent([final])}"
    won = view.positions[result.winner].won
    finals = [round_.stages[-1][0] for round_ in view.rounds if round_.number in won]
    scores = " and ".join(score(final) for final in finals)
    said = f"It took its {'finals' if len(finals) > 1 else 'final'} {scores}"
    said += f", of {weight(finals[-1].tally.total)} possible votes.{_silent(finals)}"
    if result.decided_by:
        said += f" One judge's weight decided it: {result.decided_by}."
    return said


def _silent(finals: list[Match]) -> str:
    """Why there are fewer votes than seats."""
    said = ""
    if any(len(final.votes) < len(final.panel) for final in finals):
        said += " Judges who could no longer change a final were not asked."
    if left := {each.seat for final in finals for each in final.votes if each.choice == "declined"}:
        said += f" Declined to judge: {', '.join(sorted(left))}."
    return said


def score(match: Match) -> str:
    return "–".join(map(weight, sorted((match.tally.a, match.tally.b), reverse=True)))


def ending(match: Match) -> str:
    winner = match.corner(match.winner or "a").position
    return {
        "open": "Being judged",
        "won": f"{winner} wins {score(match)}",
        "lot": f"Dead heat: {winner} by lot",
        "merged": f"Same in substance: merged as {winner}",
        "undecided": "No clear lead" if match.kind == "final" else "Not confirmed",
        "unacceptable": "Neither acceptable",
        "confirmed": "Confirmed",
    }[match.ending]


def round_title(round_: Round) -> str:
    return "Confirming final" if round_.confirming else f"Round {round_.number}"


def side(match: Match, which: str) -> str:
    """In a confirming final both sides are one position, so they go by number."""
    if match.kind == "confirming":
        return f"{match.a.position}{'¹' if which == 'a' else '²'}"
    return (match.a if which == "a" else match.b).position


def verdict(match: Match, choice: str) -> str:
    return _ABSTENTIONS.get(choice) or f"for {side(match, choice)}"


def vote(match: Match, given: Vote) -> str:
    return verdict(match, given.choice) + (", and found them the same" if given.same else "")


def gist(solution: Solution | Mapping[str, Any]) -> str:
    """One line to know it by: its answer, or else its opening without Markdown's marks."""
    if isinstance(solution, Solution):
        solution = {"answer": solution.answer, "text": solution.text}
    return title_of(solution["answer"] or _MARKS.sub("", solution["text"][:1000]))


def kept(round_: Round) -> list[str]:
    return sorted(made.seat for made in round_.moves if made.action == "keep")


def move(made: Move) -> str:
    before, after = made.before.position, made.after.position
    if made.action == "revise":
        return f"reworded {before}" if before == after else f"revised {before} into {after}"
    return f"kept {before}" if before == after else f"left {before} to back {after}"


def work(kinds: Iterable[str]) -> str:
    return " and ".join(count(number, _WORK[kind]) for kind, number in Counter(kinds).items())


def gap(missing: Missing) -> str:
    how = "unreadable" if missing.kind == "spoiled" else "missing"
    owed = count(missing.count, _WORK[missing.work])
    return f"{missing.neuron}: {owed} {how}. {missing.cause}".strip()
