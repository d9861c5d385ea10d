"""The steps of a Ring's run: those that it has taken, the one under way, and those to expect."""

from __future__ import annotations

from tournaments.protocol.history import Phase, View
from tournaments.reports.sentences import count
from verdion_site.pages.run.page import RunPage, Shown, blind_too

_NAMES: dict[Phase, str] = {"placing": "Play-offs", "reexamine": "Examine again"}
_UNDER_WAY: dict[Phase, str] = {
    "draft": "Everyone is answering alone.",
    "map": "One neuron is sorting the drafts into camps, by what they conclude.",
    "combine": "An editor is writing one answer from the drafts.",
    "test": "Each judge gets the answer beside a draft, and tries to break it.",
    "challenge": "Whoever objected to the answer can withdraw, or write one to challenge it.",
    "placing": "Options that share a place are meeting, to set them in order.",
    "audit": "An auditor is checking that the answer follows from its evidence.",
    "pool": "One neuron is finding out which findings report the same problem.",
    "examine": "Each judge is giving a verdict on each finding.",
    "reexamine": "The judges are looking again at the findings on which they split.",
    "compare": "The table is being held against findings that were known before.",
}


@blind_too
def show_steps(page: RunPage) -> Shown:
    run, taken = page.run, _list_taken(page)
    steps = [(phase, "done") for phase in taken]
    if steps and not run.result:
        steps[-1] = taken[-1], "stopped" if run.ended else "now"
    if steps and not run.ended:
        steps += [(phase, "ahead") for phase in _list_ahead(page)]
    return {"phases": [(_NAMES.get(phase, phase.capitalize()), state) for phase, state in steps]}


def _list_taken(page: RunPage) -> list[Phase]:
    view, taken = page.view, list[Phase]()
    for n, phase in enumerate(view.phases, 1):
        is_past = n < len(view.phases) or view.result
        # Revisions are mapped between rounds, which is all part of one contest.
        if phase == "map" and "contest" in taken:
            continue
        if taken[-1:] != [phase] and not (is_past and _came_to_nothing(page, phase)):
            taken.append(phase)
    return taken


def _came_to_nothing(page: RunPage, phase: Phase) -> bool:
    view = page.view
    if phase == "map":
        mapped = view.result and view.result.map
        return not (mapped or any(each.conclusion for each in view.positions.values()))
    if phase == "combine":
        return not (view.combining or page.withholds or view.findings is not None)
    return phase == "draft" and bool(page.run.task.options)


def _list_ahead(page: RunPage) -> list[Phase]:
    """Lists what is left of the usual course. A contest or a challenge shows once it has begun."""
    spec, phases = page.run.spec, page.view.phases
    usual: list[Phase] = [] if spec.options else ["draft", "map", "contest", "combine", "test"]
    if spec.answer_form == "findings":
        usual = ["draft", "pool", "examine", "reexamine", "combine"]
    elif not (spec.combine and spec.answer_form == "open") or spec.members:
        usual = [phase for phase in usual if phase != "combine"]
    if phases[-1] not in usual or "challenge" in phases:
        return []
    later = usual[usual.index(phases[-1]) + 1 :]
    return [phase for phase in later if phase not in ("contest", "reexamine")]


def describe_step(view: View, wins: int, rounds: int, noun: str) -> str:
    """Says what is going on now, in a run that records its steps."""
    phase, playing = view.phases[-1], bool(view.rounds) and not view.rounds[-1].played
    if phase == "challenge" and playing:
        return "A challenger meets the answer, which stands unless another judge votes against it."
    if phase == "map" and view.rounds:
        return "One neuron is placing each revision in a camp."
    if phase == "combine" and view.findings is not None:
        return "An editor is summing up the findings that stand."
    race = f"The first {noun} to win {wins} of {count(rounds, 'round')} gives the answer."
    return _UNDER_WAY.get(phase, race)
