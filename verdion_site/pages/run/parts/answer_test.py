"""The card of a test: each judge's ballot as it comes in, and what came of them."""

from __future__ import annotations

from tournaments.protocol.history import Match, Round, View, Vote
from tournaments.reports import sentences
from verdion_site.pages.run.page import RunPage, Shown

_CHOICES = {"a": "prefers the answer", "b": "prefers the draft", "tie": "finds them as good"}


def lay_out_test(page: RunPage, round_: Round) -> Shown:
    tone, badge = _sum_up(page, round_)
    ballots = [_show_ballot(page, m, seat) for m in round_.matches() for seat in m.panel]
    return {"tone": tone, "badge": badge, "ballots": sorted(ballots, key=lambda b: b["seat"])}


def _sum_up(page: RunPage, round_: Round) -> tuple[str, str]:
    if not round_.played:
        return ("running", "Being judged") if not page.run.ended else ("cancelled", "Unfinished")
    if not (tally := round_.tally):
        return "cancelled", "Done"
    if any(match.ending == "split" for match in round_.matches()):
        return "rejection", "Found a conflict"
    ballots = [ballot for match in round_.matches() for ballot in match.ballots()]
    said = f"Accepted by {sentences.weight(tally.accepts)} of {sentences.weight(tally.total)}"
    if any(ballot.objection for ballot in ballots):
        return "rejection", "Met an objection"
    return "consensus" if tally.accepts == tally.total else "cancelled", said


def _show_ballot(page: RunPage, match: Match, seat: str) -> Shown:
    vote = next((each for each in match.votes if each.seat == seat), None)
    unheard = "was not heard" if page.run.ended else "has yet to vote"
    return {
        "seat": seat,
        "match": match.id,
        "words": _describe_vote(match, vote) if vote else unheard,
        "beside": _name_draft(page.view, match, seat),
        "objection": vote and next((each.objection for each in vote.ballots if each.objection), ""),
    }


def _describe_vote(match: Match, vote: Vote) -> str:
    said = _CHOICES.get(vote.choice) or sentences.verdict(match, vote.choice)
    if match.a == match.b and vote.choice in _CHOICES:
        return "accepts the answer"
    return f"{said}, and says that they conflict" if vote.same is False else said


def _name_draft(view: View, match: Match, seat: str) -> str:
    if match.a == match.b:
        return "There is no other text to set beside it"
    author = view.solutions[match.b.solution].author
    return "Beside their own draft" if author == seat else f"Beside the draft by {author}"
