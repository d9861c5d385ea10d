"""What became of a person's solution, ballots and objections, told once the run has ended."""

from __future__ import annotations

from collections.abc import Iterator

from tournaments.protocol.history import ChallengeOutcome, Pooled, View
from tournaments.protocol.rules3.review.counting import STANDING
from tournaments.reports.sentences import count

_OUTCOMES: dict[ChallengeOutcome, str] = {
    "upheld": "Your objection was upheld: the answer that you wrote took the place of the other.",
    "answered": "Your objection was to a text that has been replaced, and is listed as answered.",
    "withdrawn": "You withdrew your objection.",
    "open": "Your objection is still open, and is shown with the result.",
}
_OUTVOTED = "Other judges preferred the answer to your challenger. Your objection is on record."


def contribution(view: View, seat: str) -> list[str]:
    if not view.result:
        return []
    if view.findings is not None:
        return [*_findings(view.findings, seat)]
    return [*_objections(view, seat), *_solution(view, seat), *_ballots(view, seat)]


def _objections(view: View, seat: str) -> list[str]:
    assert view.result
    said = (
        _OUTVOTED if each.outcome == "answered" and each.challenger else _OUTCOMES[each.outcome]
        for each in view.result.challenges
        if each.by == seat
    )
    return [*dict.fromkeys(said)]


def _findings(findings: list[Pooled], seat: str) -> Iterator[str]:
    if own := [each for each in findings if seat in each.found_by]:
        stand = sum(each.standing in STANDING for each in own)
        alone = sum(each.standing in STANDING and each.found_by == [seat] for each in own)
        yield f"You raised {count(len(own), 'finding')}, of which {stand} stood."
        if alone:
            yield f"Nobody else had seen {alone} of those."
    verdicts = (each for finding in findings for each in finding.verdicts if each.by == seat)
    if judged := sum(each.verdict in ("holds", "minor", "wrong") for each in verdicts):
        yield f"Your verdict counted on {count(judged, 'finding')}."


def _solution(view: View, seat: str) -> Iterator[str]:
    assert view.result
    # What became of a challenger that did not win is told with its objection.
    lost = {each.challenger for each in view.result.challenges if each.outcome != "upheld"}
    own = [each.id for each in view.drafts() if each.author == seat and each.id not in lost]
    if not own:
        return
    winner, agreed = view.result.winner, view.result.agreeing()
    if winner and view.going_out(winner).id in own:
        yield "Your solution is the Consensus, word for word."
    elif winner and view.positions[winner].solution in own:
        yield "Your solution won. The Consensus adds to it what the other drafts saw."
    elif any(set(own) & set(view.positions[label].members) for label in agreed):
        yield "Your solution says the same as the Consensus, and stood with it."
    elif standing := next((p for p in view.standing() if own[-1] in p.members), None):
        place = "is kept in the dissent" if winner else "is laid before the team"
        won = count(len(standing.won), "round")
        if standing.solution not in own:  # That position shows someone else's words.
            place = f"was found to say the same as another, which {place}"
        yield f"Your solution {place} as position {standing.label}. It won {won}."
    else:
        yield "Your solution left the field when you backed the leader."


def _ballots(view: View, seat: str) -> Iterator[str]:
    assert view.result
    votes = [
        (match, vote)
        for match in view.matches()
        for vote in match.votes
        if vote.seat == seat and not vote.ballots[0].gap
    ]
    if any(match.kind == "test" for match, _ in votes):
        yield "Your ballot counted in the test of the answer."
    if votes := [(match, vote) for match, vote in votes if match.kind != "test"]:
        agreed = sum(vote.choice == match.winner for match, vote in votes)
        matches = f"{len(votes)} matches" if len(votes) > 1 else "1 match"
        yield f"Your vote counted in {matches}, and was for the winner in {agreed}."
    if view.result.decided_by == seat:
        yield "Your vote decided the result."
