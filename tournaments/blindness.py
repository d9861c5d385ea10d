"""What is taken out of a run's view before certain people get it."""

from __future__ import annotations

from tournaments.protocol.history import Tally, View


def blindfold(view: View) -> None:
    """For anyone with a seat, until the run ends.

    Even a closed match keeps its ballots back: who was heard tells who wrote, since authors come
    last or step aside, and the same two solutions may meet again before this very judge.
    """
    view.gaps, view.result = [], None
    if view.findings is not None:
        # An examiner is not to know how many seats found a finding, which their reviews would tell.
        view.findings, view.first_drafts, view.solutions, view.positions = [], [], {}, {}
    for solution in view.solutions.values():
        solution.author = ""
    for position in view.positions.values():
        position.holders, position.members = [], []
    if view.combining:
        view.combining.editor = ""
    for round_ in view.rounds:
        round_.moves, round_.tally = [], None
    for match in view.all_matches():
        score = (0, 0) if match.ending == "open" else (match.tally.a, match.tally.b)
        match.panel, match.votes, match.tally = [], [], Tally(0, 0, *score)


def strip_causes(view: View) -> None:
    """For anyone outside the team. A provider's error can name its hosts and accounts."""
    for gap in view.gaps:
        gap.cause = ""
    for match in view.all_matches():
        for vote in match.votes:
            for ballot in vote.ballots:
                ballot.cause = ""
