"""What a Ring found, as its own page and the page of a flow that ends in it both show it."""

from __future__ import annotations

from typing import Any

from tournaments.protocol.history import COMBINED, View
from tournaments.reports.check_text import caveats
from tournaments.reports.firmness import firmness
from tournaments.reports.sentences import dissent_title
from tournaments.reports.tournament_data import found_in
from verdion_site.pages.run.page import RunPage, Shown
from verdion_site.pages.run.parts import text_diff


def gather_findings(page: RunPage, view: View, chosen: str | None = None) -> Shown:
    """Takes the view of a finished Ring, and any position that a person chose after it."""
    assert view.result
    task = page.run.task
    reported = found_in(view, task)
    label = view.result.winner or chosen
    stances = {each: camp.stance for camp in view.result.camps or [] for each in camp.positions}
    cases: list[dict[str, Any]] = [
        {
            "case": case,
            "position": view.positions[case.position],
            "solution": view.text_of(case.position),
            "stance": stances.get(case.position) if view.result.winner else None,
        }
        for case in view.result.cases
    ]
    shown = {
        "firmness": firmness(reported),
        "cases": cases,
        # In a run that has no camps, the judges' words still speak of a first and a second.
        "by_order": view.result.camps is None,
        "dissent": [entry for entry in cases if entry["case"].position != label],
        "dissent_title": dissent_title(reported),
        "map": reported.map,
        "ranking": reported.ranking,
        "combining": reported.combining,
        "checks": reported.checks,
        "caveats": caveats(task, reported),
    }
    if not label:
        return shown
    draft, answer = view.text_of(label), view.going_out(label)
    agreeing = [view.solutions[each.id] for each in reported.agreeing or []]
    combined = answer.id == COMBINED
    return shown | {
        "winner": view.positions[label],
        "answer": answer,
        "draft": draft,
        "option_name": page.option_names.get(draft.text),
        "changes": combined and text_diff.compare(draft.text, answer.text),
        "agreeing": [draft, *agreeing] if combined else agreeing,
    }
