"""What is taken out of a run's view before certain people get it."""

from __future__ import annotations

from tournaments.protocol.history import COMBINED, Corner, Solution, Tally, View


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
        is_told = match.ending != "open" and match.kind != "test"
        score = (match.tally.a, match.tally.b) if is_told else (0, 0)
        match.panel, match.votes, match.tally = [], [], Tally(0, 0, *score)
    combined = any(id_.startswith(COMBINED) for id_ in view.solutions)
    if view.phases and (combined or not view.rounds):
        _hide_texts(view)


def _hide_texts(view: View) -> None:
    """Leave each position an empty text, since to know the drafts is to know the combined one."""
    blanks = {
        label: Solution(label, "", "", None, [], check=view.text_of(label).check)
        for label in view.positions
    }
    view.solutions, view.first_drafts, view.combining = blanks, [], None
    for label, position in view.positions.items():
        position.solution = label
    for match in view.matches():
        match.a, match.b = (Corner(each.position, each.position) for each in (match.a, match.b))


def strip_causes(view: View) -> None:
    """For anyone outside the team. A provider's error can name its hosts and accounts."""
    for gap in view.gaps:
        gap.cause = ""
    for match in view.all_matches():
        for vote in match.votes:
            for ballot in vote.ballots:
                ballot.cause = ""
