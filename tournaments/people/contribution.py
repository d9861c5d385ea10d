"""What became of a person's solution and ballots, told to them once the run has ended."""

from __future__ import annotations

from collections.abc import Iterator

from tournaments.protocol.history import View
from tournaments.reports.sentences import count


def contribution(view: View, seat: str) -> list[str]:
    return [*_solution(view, seat), *_ballots(view, seat)] if view.result else []


def _solution(view: View, seat: str) -> Iterator[str]:
    assert view.result
    own = [each.id for each in view.drafts() if each.author == seat]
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
    if votes:
        agreed = sum(vote.choice == match.winner for match, vote in votes)
        matches = f"{len(votes)} matches" if len(votes) > 1 else "1 match"
        yield f"Your vote counted in {matches}, and was for the winner in {agreed}."
    if view.result.decided_by == seat:
        yield "Your vote decided the result."
