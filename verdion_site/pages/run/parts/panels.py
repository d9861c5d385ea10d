"""What the panels of one match and of one solution draw."""

from __future__ import annotations

from django.http import Http404

from tournaments.protocol.history import COMBINED, SIDES, Cast, Match, Side, View, other
from tournaments.reports import sentences
from verdion_site.pages.run.page import RunPage, Shown
from verdion_site.pages.run.parts import text_diff

_TITLES = {
    "confirming": "Confirming final",
    "combining": "The combined text's final",
    "likeness": "Last hearing on sameness",
    "test": "The test",
    "placing": "A play-off for a place",
}
_RULES = {
    "heat": "In a heat, judges are heard one at a time until a side is clearly ahead.",
    "final": "A final needs a lead of {third}.",
    "combining": "The combined text needs a lead of {third}, and must reach the draft's "
    "conclusion. The judges were not told which is which.",
    "likeness": "Only sameness counts here. The two merge if “same” leads by {third}.",
    "confirming": "More than a third of all {total} votes must accept the position.",
    "placing": "Two options that share a place, and had not met, play once to set them in order.",
}
# In these, a run that records its steps asks most judges in one order.
_ONE_ORDER = {
    "heat": "In a heat each judge gives one ballot, with the two orders shared out, and the side "
    "with more weight goes through.",
    "test": "The answer is set beside one draft of its camp, and the judges are not told which is "
    "which. Their ballots on all of the drafts are counted together.",
}


def show_match(page: RunPage, match_id: str) -> Shown:
    view = page.view
    match = next((each for each in view.all_matches() if each.id == match_id), None)
    if not match:
        raise Http404
    heard = {vote.seat for vote in match.votes}
    sides = {side: view.solutions[match.corner(side).solution] for side in SIDES}
    conflicts = _asked_about_conflict(page)
    return {
        "match": match,
        "title": _TITLES.get(match.kind) or _name_match(view, match),
        "rebuttals": _list_rebuttals(page, match),
        "explanation": _explain_match(page, match),
        "sides": [
            (side, each, each.author or page.option_names.get(each.text))
            for side, each in sides.items()
            if each.text
        ],
        "votes": [
            (vote, [(each, _describe_ballot(match, each, conflicts)) for each in vote.ballots])
            for vote in match.votes
        ],
        "unheard": [seat for seat in match.panel if seat not in heard],
    }


def _name_match(view: View, match: Match) -> str:
    round_ = next(each for each in view.rounds if match in each.matches())
    if round_.phase == "challenge":
        return f"The challenge, {match.kind}"
    return f"Round {round_.turn or round_.number}, {match.kind}"


def _list_rebuttals(page: RunPage, match: Match) -> list[tuple[Side, str]]:
    """Lists the rebuttals as this match's judges read them, which any of their requests holds."""
    asked = page.run.assignments.filter(key__startswith=f"judge/{match.id}/").first()
    if not asked:
        return []
    first: Side = "a" if asked.key.endswith("/ab") else "b"
    given = asked.brief.get("context", {}).get("rebuttals", [])
    return sorted((first if each["for"] == "a" else other(first), each["text"]) for each in given)


def _explain_match(page: RunPage, match: Match) -> str:
    if page.withholds:
        return "You have a seat, so authors and ballots stay hidden until the run ends."
    if page.view.phases and match.kind in _ONE_ORDER:
        return _ONE_ORDER[match.kind]
    rule, total = _RULES.get(match.kind, ""), sentences.weight(match.tally.total)
    said = [
        rule.format(total=total, third=f"more than a third of all {total} votes"),
        "A model's or program's vote counts only if it gives it in both orders.",
    ]
    if match.kind != "combining":
        said.append("A person sees one order.")
    if any(vote.choice == "once" for vote in match.votes):
        said.append(
            "Some judges were heard in one order only, to see whether all find the two the same. "
            "If all do, the two merge."
        )
    return " ".join(said)


def _asked_about_conflict(page: RunPage) -> bool:
    """Only in a run that sorts its drafts into camps, and maps them, is "not same" a conflict."""
    if result := page.view.result:
        return result.camps is not None
    maps = bool(page.view.phases) or "map" in page.run.frozen_spec
    return maps and not page.run.task.options


def _describe_ballot(match: Match, ballot: Cast, conflicts: bool) -> str:
    verdict = sentences.verdict(match, ballot.gap or ballot.verdict or "")
    said = f"Shown {sentences.side(match, ballot.first)} first: {verdict}"
    if ballot.same:
        return f"{said}, the same in substance"
    return f"{said}, and they conflict" if conflicts and ballot.same is False else said


def show_solution(page: RunPage, solution_id: str) -> Shown:
    view = page.view
    if not (solution := view.solutions.get(solution_id)) or not solution.text:
        raise Http404
    moves = (move for round_ in view.rounds for move in round_.moves if move.action == "revise")
    before = next(
        (view.solutions[m.before.solution] for m in moves if m.after.solution == solution.id), None
    )
    if view.combining and solution.id == view.combining.text_id:
        before = view.solutions[view.combining.draft]
    changes = before and text_diff.compare(before.text, solution.text)
    title = "Revision" if changes else "Option" if page.run.task.options else "Solution"
    if solution.id.startswith(COMBINED):
        title = "Combined text"
    return {
        "solution": solution,
        "changes": changes,
        "title": f"{title} by {solution.author}" if solution.author else title,
    }
