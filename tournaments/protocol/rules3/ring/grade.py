"""How far a Consensus can be trusted. Its best evidence is that seats reached the answer alone."""

from __future__ import annotations

from collections.abc import Iterator

from tournaments.protocol.history import Doubt, FirstDrafts, Match, Result
from tournaments.protocol.replies import flawed
from tournaments.protocol.rules3.ring.answer_test import AnswerTest
from tournaments.protocol.rules3.ring.table import Table
from tournaments.protocol.rules3.ring.votes import is_missing, lead_of, over_a_third

_FEWEST_FIRM = 3
# Any of these makes a Consensus contested. Any other doubt makes it likely.
_GRAVE: set[Doubt] = {"open_challenge", "missing_judge", "minority", "votes_against"}


def assess(table: Table, result: Result, test: AnswerTest | None, all_drafted: bool) -> None:
    """Give a Consensus its grade, with what kept it from a higher one."""
    assert result.winner
    view, winner = table.view, table.view.positions[result.winner]
    result.missing_judges = sorted({*_missing_judges(table, result, test)})
    drafts = [view.solutions[id_] for id_ in view.first_drafts]
    texts = [*drafts, view.going_out(winner.label)]
    alone = sum(draft.id in winner.members for draft in drafts)
    backing = sum(draft.author in winner.holders for draft in drafts)
    if drafts:
        result.first_drafts = FirstDrafts(alone, len(drafts))
    doubts: dict[Doubt, object] = {
        "open_challenge": any(each.outcome == "open" for each in result.challenges),
        "missing_judge": result.missing_judges,
        "minority": drafts and 2 * max(alone, backing) <= len(drafts),
        # Nobody drafts an option, so its votes are all the evidence that there is.
        "votes_against": table.spec.options
        and any(m.ending != "won" or min(m.tally.a, m.tally.b) for m in _finals(table, result)),
        "other_drafts": alone < len(drafts),
        "few_drafts": len(drafts) < _FEWEST_FIRM,
        "missing_draft": not all_drafted,
        "untested_draft": {*table.field.on_trial(winner.label)}.intersection(view.first_drafts)
        or (test and test.left_a_draft_in_doubt()),
        "check": any(each.check in ("failed", "not_run") for each in texts),
        "citation": any(flawed(found) for each in texts for found in each.findings or ()),
        "audit": result.objections,
    }
    result.doubts = [doubt for doubt, holds in doubts.items() if holds]
    grave = _GRAVE.intersection(result.doubts)
    result.grade = "contested" if grave else "likely" if result.doubts else "firm"


def _finals(table: Table, result: Result) -> list[Match]:
    return [each.stages[-1][0] for each in table.view.rounds if each.number in result.contest]


def _missing_judges(table: Table, result: Result, test: AnswerTest | None) -> Iterator[str]:
    """Yield the judges whose missing votes, cast the other way, could have changed the result."""
    assert result.winner
    view = table.view
    won = view.positions[result.winner].won
    for round_ in view.rounds:
        challenged = round_.phase == "challenge" and not round_.turn
        for match in round_.matches() if round_.number in won or challenged else ():
            missing = [each for each in match.votes if is_missing(each)]
            # Any one vote for a challenger would have started a contest.
            unseconded = challenged and match.kind == "final" and match.ending != "merged"
            if unseconded or _could_turn(match, sum(each.weight for each in missing)):
                yield from (each.seat for each in missing)
    if test:
        tally, missing = test.tally(), [each for each in test.votes() if is_missing(each)]
        if over_a_third(tally.neither + sum(each.weight for each in missing), tally.total):
            yield from (each.seat for each in missing)


def _could_turn(match: Match, weight: int) -> bool:
    tally = match.tally
    if match.ending == "merged":
        return not over_a_third(tally.same - tally.different - weight, tally.total)
    if not match.winner:
        return False
    lead = lead_of(tally, match.winner) - weight
    if match.kind == "heat":
        return lead <= 0
    return not over_a_third(lead, tally.total) or over_a_third(tally.neither + weight, tally.total)
