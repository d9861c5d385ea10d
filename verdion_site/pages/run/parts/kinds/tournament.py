"""What the page of a Ring's run adds: the race, each round's bracket and the combined text."""

from __future__ import annotations

from tournaments.protocol.history import Position, Round, View
from tournaments.reports import sentences
from verdion_site.pages.run.page import RunPage, Shown, blind_too
from verdion_site.pages.run.parts.bracket import Slot, fill_slot, lay_out_round


@blind_too
def show_race(page: RunPage) -> Shown:
    view, names = page.view, page.option_names
    final = view.combining and view.combining.match
    race = [
        {
            "position": position,
            "solution": view.text_of(position.label),
            "name": names.get(view.text_of(position.label).text),
            "pips": [n < len(position.won) for n in range(page.run.spec.wins)],
        }
        for position in rank_positions(view)
    ]
    return {
        "race": race,
        "race_title": _name_race(page),
        "brackets": [(round_, _caption_round(page, round_)) for round_ in view.rounds],
        "combined_final": final and _caption(page, fill_slot(final, view, names), "Final"),
    }


def _caption_round(page: RunPage, round_: Round) -> list[tuple[str, list[Shown]]]:
    """Gives each column's name, with its slots."""
    columns = []
    for slots in lay_out_round(round_, page.view, page.option_names):
        stage = "Hearing" if round_.last_hearing else "Heat" if len(slots) > 1 else "Final"
        name = "Heats" if stage == "Heat" else stage
        columns.append((name, [_caption(page, slot, stage) for slot in slots]))
    return columns


def _caption(page: RunPage, slot: Slot, stage: str) -> Shown:
    caption = slot.describe(stage, running=page.run.status == "running")
    return {"rows": slot.rows, "match": slot.match, "caption": caption}


def rank_positions(view: View) -> list[Position]:
    return sorted(
        view.standing(), key=lambda p: (view.text_of(p.label).failed, -len(p.won), p.label)
    )


def _name_race(page: RunPage) -> str:
    contenders = len(page.view.contenders())
    if contenders == 1:
        return "One position stands"
    if page.view.standing() and not contenders:
        return "No position passed the check"
    return f"The race to {sentences.count(page.run.spec.wins, 'win')}"


def explain_combining(page: RunPage) -> Shown:
    """Says why the combined text did not go out, which names its editor."""
    return {"combined_fate": sentences.uncombined(page.view.combining)}
