"""The texts behind a Ring's result, for its own page and that of a flow that ends in it."""

from __future__ import annotations

from tournaments.protocol.history import View
from verdion_site.pages.run.page import Shown
from verdion_site.pages.run.parts import text_diff


def gather_texts(view: View) -> Shown:
    """Takes the view of a finished Ring."""
    assert view.result
    # In a run that has no camps, the judges' words still speak of a first and a second.
    shown: Shown = {"by_order": view.result.camps is None}
    if not (label := view.result.winner):
        return shown
    draft, answer = view.text_of(label), view.going_out(label)
    sides = view.result.agreeing() if view.result.camps else []
    members = (view.solutions[id_] for side in sides for id_ in view.positions[side].members)
    agreeing = [each for each in members if each is not draft and each is not answer]
    if answer is draft:
        return shown | {"agreeing": agreeing}
    changes = text_diff.compare(draft.text, answer.text)
    return shown | {"draft": draft, "changes": changes, "agreeing": [draft, *agreeing]}
