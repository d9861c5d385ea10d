"""What a finished tournament shows of each seat, kept so that the Neurons page only adds up."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Mapping

from rings.db import rows
from tournaments.models import Run, Showing
from tournaments.protocol.history import COMBINED, Match, View, Vote

FIGURES = ("contended", "won", "heard", "flipped", "own_votes", "own_for", "peer_votes", "peer_for")


def note_showings(run: Run, view: View) -> None:
    if run.ring_id:
        # No draft wins a review, and it has no matches.
        seen = Counter(_seen(view, run.people) if view.findings is None else ())
        showings = [
            Showing(
                run_id=run.pk,
                ring_id=run.ring_id,
                identity=member["identity"],
                seat=seat,
                **{figure: seen[seat, figure] for figure in FIGURES},
            )
            for seat, member in run.lineup.items()
            if member["identity"]
        ]
        rows.insert(Showing, showings)


def _seen(view: View, people: Collection[str]) -> Iterator[tuple[str, str]]:
    if view.result and view.result.winner:
        winning = [view.solutions[id_] for id_ in view.positions[view.result.winner].members]
        yield from ((seat, "contended") for seat in {s.author for s in view.drafts()})
        yield from ((seat, "won") for seat in {solution.author for solution in winning})
    for round_ in view.rounds:
        for match in round_.matches():
            votes = _list_telling_votes(match, people)
            for vote in votes:
                if sum(not ballot.gap for ballot in vote.ballots) == 2:
                    yield vote.seat, "heard"
                    if vote.choice == "flipped":
                        yield vote.seat, "flipped"
            # A challenger's author wrote it because it disagreed, which is no taste for itself.
            if round_.phase != "challenge":
                sided = {vote.seat: vote.choice for vote in votes if vote.choice in ("a", "b")}
                yield from _compare_with_peers(view, match, sided)


def _list_telling_votes(match: Match, people: Collection[str]) -> list[Vote]:
    """List the new votes of people, and of models and programs that were asked in both orders.

    One ballot of a model may only show which text came first. A test has no rivals in it, and only
    some of its judges are asked again.
    """
    fresh = [] if match.kind == "test" else [vote for vote in match.votes if not vote.carried]
    return [vote for vote in fresh if vote.seat in people or len(vote.ballots) == 2]


def _compare_with_peers(
    view: View, match: Match, sided: Mapping[str, str]
) -> Iterator[tuple[str, str]]:
    texts = {"a": view.solutions[match.a.solution], "b": view.solutions[match.b.solution]}
    authors = {text.author: side for side, text in texts.items()}
    peers = [choice for seat, choice in sided.items() if seat not in authors]
    # A combined text is the work of its whole camp.
    if len(authors) < 2 or not peers or any(t.id.startswith(COMBINED) for t in texts.values()):
        return
    for author, side in authors.items():
        if author in sided:
            yield author, "own_votes"
            if sided[author] == side:
                yield author, "own_for"
            yield from ((author, "peer_votes") for _ in peers)
            yield from ((author, "peer_for") for choice in peers if choice == side)
