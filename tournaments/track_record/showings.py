"""What a finished tournament shows of each seat, kept so that the Neurons page only adds up."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from rings.db import rows
from tournaments.models import Run, Showing
from tournaments.protocol.history import View

FIGURES = ("contended", "won", "heard", "flipped", "own_votes", "own_for", "peer_votes", "peer_for")


def note_showings(run: Run, view: View) -> None:
    # No draft wins a review, and it has no matches.
    if run.ring_id and view.findings is None:
        seen = Counter(_seen(view))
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


def _seen(view: View) -> Iterator[tuple[str, str]]:
    if view.result and view.result.winner:
        winning = [view.solutions[id_] for id_ in view.positions[view.result.winner].members]
        yield from ((seat, "contended") for seat in {s.author for s in view.drafts()})
        yield from ((seat, "won") for seat in {solution.author for solution in winning})
    for match in view.matches():
        votes = [vote for vote in match.votes if not vote.carried]
        for vote in votes:
            if sum(not ballot.gap for ballot in vote.ballots) == 2:
                yield vote.seat, "heard"
                if vote.choice == "flipped":
                    yield vote.seat, "flipped"
        authors = {
            view.solutions[c.solution].author: s for s, c in (("a", match.a), ("b", match.b))
        }
        sided = {vote.seat: vote.choice for vote in votes if vote.choice in ("a", "b")}
        peers: list[str] = [choice for seat, choice in sided.items() if seat not in authors]
        for author, side in authors.items():
            if len(authors) == 2 and author in sided and peers:
                yield author, "own_votes"
                if sided[author] == side:
                    yield author, "own_for"
                yield from ((author, "peer_votes") for _ in peers)
                yield from ((author, "peer_for") for choice in peers if choice == side)
