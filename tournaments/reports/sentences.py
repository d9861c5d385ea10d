"""The centre's findings in plain words, for pages, reports and the terminal alike."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from datetime import datetime
from decimal import Decimal
from typing import Any

from rings.config.presets import CAUTIOUS_PRICES
from tournaments.models import Run, title_of
from tournaments.protocol.history import (
    Combining,
    Match,
    Missing,
    Move,
    Round,
    Solution,
    View,
    Vote,
)
from tournaments.protocol.rules3.review.summary import count_standings
from tournaments.reports import shape
from tournaments.text.markup import plain
from tournaments.text.phrasebook import words
from tournaments.work_kinds import WORK_KINDS

DAMAGED = "This run cannot be shown, because Verdion could not play its stored replies."
_PATTERNS = {
    "split_panel": (
        "The judges are split",
        "Each side has steady support, and neither led by enough often enough.",
    ),
    "rotating_winners": (
        "Different answers won different votes",
        "Who won depended on the draw and the revisions, so no win can be relied on.",
    ),
    "order_flips": (
        "The judges changed their minds with the order",
        "Shown the same two solutions the other way round, they gave another verdict. "
        "Such votes do not count.",
    ),
    "nothing_acceptable": (
        "The judges found no answer acceptable",
        "Over a third of the panel turned down both finalists.",
    ),
    "evenly_matched": (
        "The judges could not tell the leading answers apart",
        "They called too many ties for either to lead. Criteria may help them choose.",
    ),
    "missing_ballots": (
        "Too many votes were missing",
        "Absent judges and unreadable ballots stay in the total, so nobody could lead by enough.",
    ),
    "too_few_solutions": (
        "Fewer than two answers came in",
        "There was nothing to compare.",
    ),
    "split_findings": (
        "The examiners are split on a finding of high severity",
        "They stayed split after hearing each other's reasons. The rest of the table stands.",
    ),
    "checks_failed": (
        "Every answer failed the check",
        "No judge was asked. If the errors are alike, the fault may be in the check.",
    ),
}
_ABSTENTIONS = {
    "tie": "called a tie",
    "neither": "accepted neither",
    "flipped": "changed with the order, so no vote",
    "once": "heard in one order, so no vote for a side",
    "absent": "absent",
    "declined": "declined to judge",
    "spoiled": "spoiled ballot",
}
_FATES = {
    "lost": "did not win a blind vote against this one",
    "different": "reached another conclusion, in the judges' view",
    "correction": "changed the conclusion, and so was heard as a challenger",
    "overtaken": "was set aside when the test found a rival among the drafts",
    "unchanged": "was no different",
    "answer_differs": "gave another short answer, and was turned away",
    "citation_failed": "had a citation that failed its check, and was turned away",
    "check_failed": "failed the check, and was turned away",
    "check_not_run": "could not be checked, and was turned away for a draft that passed",
    "too_long": "was much longer than any draft, and was turned away",
}
_PHASES = {"test": "The test", "challenge": "The challenge", "placing": "Play-offs for places"}
# At the edge of a word, so not those of 2**10.
_STRAY_STARS = re.compile(r"(?<![\w)])\*\*(?=\S)|(?<=\S)\*\*(?![\w(])")


def count(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def weight(thousandths: int) -> str:
    return f"{round(thousandths / 1000, 2 if thousandths > 9 else 3):g}"


def money(amount: Decimal) -> str:
    if 0 < amount < Decimal("0.0001"):
        return "under $0.0001"
    is_small = 0 < amount < Decimal("0.1") and amount != round(amount, 2)
    return f"${amount:.4f}" if is_small else f"${amount:,.2f}"


def deadline(at: datetime) -> str:
    return f"{at:%A} {at.day} {at:%B, %H:%M} UTC"


def about(amount: Decimal, estimated: object) -> str:
    return f"about {money(amount).removeprefix('under ')}" if estimated else money(amount)


def cost(run: Run) -> str:
    counted = about(run.cost, run.estimated_calls)
    if not run.unpriced_calls:
        return counted
    unpriced = count(run.unpriced_calls, "call")
    return f"{counted} and {unpriced} of unknown price" if run.cost else "unknown"


def cautious_price() -> str:
    return "a cautious ${} for a million tokens in and ${} out".format(*CAUTIOUS_PRICES)


def why_about(estimated_calls: int, cautious_calls: int) -> str:
    """Says which calls make a cost inexact, or nothing if none does."""
    said = []
    if cautious_calls:
        said.append(f"{count(cautious_calls, 'call')} with no known price, at {cautious_price()}")
    if guessed := estimated_calls - cautious_calls:
        said.append(f"{count(guessed, 'call')} with no full count of tokens, by length of text")
    return f"This includes {', and '.join(said)}." if said else ""


def saving(amount: Decimal) -> str:
    if amount < 0:
        return f"Filling the cache has cost {money(-amount)} more than it saved."
    return f"Caching saved {money(amount)}."


def spend(run: Run) -> str:
    return f"{count(run.calls, 'call')}, cost {cost(run)}"


def pattern(name: str) -> str:
    return _PATTERNS[name][0]


def headline(view: View) -> str:
    assert view.result
    if view.result.pattern:
        return pattern(view.result.pattern)
    if view.result.basis == "reviewed":
        return f"Reviewed by {count(len(view.first_drafts), 'seat')}"
    if view.result.basis == "survived":
        return "The one position left after the check"
    if view.result.basis != "rounds":
        return (
            "Agreed from the start" if view.result.basis == "unanimous" else "Agreed in substance"
        )
    assert view.result.winner
    rounds, won = _deciding_rounds(view), view.positions[view.result.winner].won
    return f"Won {sum(each.number in won for each in rounds)} of {count(len(rounds), 'round')}"


def _deciding_rounds(view: View) -> list[Round]:
    assert view.result
    if numbers := view.result.contest:
        return [each for each in view.rounds if each.number in numbers]
    return [each for each in view.rounds if not each.last_hearing]


def grounds(view: View) -> str:
    """How firmly the winner won, or what stood in the way."""
    result = view.result
    assert result
    if result.pattern:
        return _PATTERNS[result.pattern][1]
    assert result.winner
    if view.findings is not None:
        return words(count_standings(view.findings))
    if result.basis != "rounds":
        *_, final = view.all_matches() if stood_in(view) else view.matches()
        agreed = "The first drafts all gave the same answer"
        if result.basis == "merged":
            agreed = "No draft was found to be a rival"
        elif result.basis == "survived":
            agreed = "Every other position failed the check"
        if tally := next((each.tally for each in reversed(view.rounds) if each.tally), None):
            accepted = f"{weight(tally.accepts)} of {weight(tally.total)}"
            return f"{agreed}. In the test, {accepted} votes accepted it."
        accepted = f"{weight(final.tally.accepts)} of {weight(final.tally.total)}"
        return f"{agreed}. In a confirming final, {accepted} votes accepted it.{_silent([final])}"
    won = view.positions[result.winner].won
    finals = [round_.stages[-1][0] for round_ in _deciding_rounds(view) if round_.number in won]
    scores = " and ".join(score(final) for final in finals)
    said = f"It took its {'finals' if len(finals) > 1 else 'final'} {scores}"
    said += f", of {weight(finals[-1].tally.total)} possible votes.{_silent(finals)}"
    if result.decided_by:
        said += f" One judge's weight decided it: {result.decided_by}."
    return said


def stood_in(view: View) -> bool:
    """Whether the combined text's final served as the confirming one."""
    return bool(view.combining and view.combining.confirms)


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
    if match.kind == "combining":
        winner = side(match, match.winner or "a")
    undecided = {"confirming": "Not confirmed", "likeness": "Not found the same"}
    return {
        "open": "Being judged",
        "won": f"{winner} wins {score(match)}",
        "lot": f"Dead heat: {winner} by lot",
        "merged": f"Same in substance: merged as {winner}",
        "undecided": undecided.get(match.kind, "No clear lead"),
        "unacceptable": "Neither acceptable",
        "confirmed": "Accepted" if match.kind == "test" else "Confirmed",
        "split": "Found to reach different conclusions",
    }[match.ending]


def round_title(round_: Round) -> str:
    if round_.last_hearing:
        return "Last hearing on sameness"
    if round_.phase in _PHASES:
        return _PHASES[round_.phase] + (", and round 1" if round_.turn else "")
    return "Confirming final" if round_.confirming else f"Round {round_.turn or round_.number}"


def side(match: Match, which: str) -> str:
    if match.kind == "test":
        return "Answer" if which == "a" else "Draft"
    name = match.name("a" if which == "a" else "b")
    return name.capitalize() if match.kind == "combining" else name


def verdict(match: Match, choice: str) -> str:
    return _ABSTENTIONS.get(choice) or f"for {side(match, choice)}"


def vote(match: Match, given: Vote) -> str:
    return verdict(match, given.choice) + (", and found them the same" if given.same else "")


def gist(solution: Solution | shape.Written | Mapping[str, Any]) -> str:
    """Gives one line to know a solution by: its answer, or else its opening in plain text."""
    if isinstance(solution, Mapping):
        return title_of(solution["answer"] or solution["text"])
    return title_of(solution.answer or solution.text)


def authorship(solution: shape.Position, combining: shape.Combining | None = None) -> str:
    """Says who wrote a solution, and what came of combining."""
    if not solution.author:
        return ""
    holders = f"Held at the end by {', '.join(solution.holders) or 'nobody'}."
    # A combined text that won its test may still have lost to a challenger.
    if combining and isinstance(solution, shape.Solution) and solution.combined:
        return (
            f"Combined by {combining.editor} from the drafts. It beat the winning draft, "
            f"by {solution.author}, in a blind vote. {holders}"
        )
    return f"Written by {solution.author}. {holders} {uncombined(combining)}".strip()


def name_dissent(case: shape.Position) -> str:
    """A position that its author has left is no dissent."""
    if case.check == "failed":
        return "Failed the check"
    return "Dissent" if case.holders else "Given up"


def uncombined(combining: Combining | shape.Combining | None) -> str:
    """Says why a combined text did not go out, if one was written."""
    if combining and combining.fate == "failed":
        return f"{combining.editor} was asked to combine the drafts, and gave no text."
    if not combining or combining.fate not in _FATES:
        return ""
    return f"A combined text by {combining.editor} {_FATES[combining.fate]}."


def quote(text: str) -> str:
    """It is cut from Markdown, maybe in the middle of an emphasis."""
    return _STRAY_STARS.sub("", " ".join(map(plain, text.splitlines())))


def record(place: shape.Place) -> str:
    """Sums up an option's matches and votes."""
    if not any(place.matches.values()):
        return "Failed the check" if place.check == "failed" else "Played no match"
    matches = ", ".join(f"{how} {n}" for how, n in place.matches.items() if n).capitalize()
    cast = {who: votes for who, votes in place.votes.items() if any(votes.values())}
    tallies = [f"{v['for']} for, {v['against']} against" for v in cast.values()]
    if "people" in cast:
        tallies = [f"{who} {tally}" for who, tally in zip(cast, tallies, strict=True)]
    return f"{matches}. Votes: {'; '.join(tallies) or 'none'}"


def kept(round_: Round) -> list[str]:
    return sorted(made.seat for made in round_.moves if made.action == "keep" and not made.rebuttal)


def move(made: Move) -> str:
    before, after = made.before.position, made.after.position
    if made.action == "revise":
        return f"reworded {before}" if before == after else f"revised {before} into {after}"
    return f"kept {before}" if before == after else f"left {before} to back {after}"


def work(kinds: Iterable[str]) -> str:
    return " and ".join(
        count(number, WORK_KINDS[kind].noun) for kind, number in Counter(kinds).items()
    )


def gap(missing: Missing | shape.Gap, noun: str | None = None) -> str:
    how = "unreadable" if missing.kind == "spoiled" else "missing"
    owed = count(missing.count, noun or WORK_KINDS[missing.work].noun)
    return f"{missing.neuron}: {owed} {how}. {words(missing.cause)}".strip()
