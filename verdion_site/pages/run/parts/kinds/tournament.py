"""What the page of a Ring's run adds: the camps or the race, each round, and the combined text."""

from __future__ import annotations

from tournaments.protocol.history import Position, Round, View
from tournaments.reports import sentences
from verdion_site.pages.run.page import RunPage, Shown, blind_too
from verdion_site.pages.run.parts.answer_test import lay_out_test
from verdion_site.pages.run.parts.bracket import Box, Slot, fill_slot, lay_out_round
from verdion_site.pages.run.parts.review import show_reviews

_COLUMNS = {"Heat": "Heats", "Play-off": "Play-offs"}


@blind_too
def show_race(page: RunPage) -> Shown:
    view, names = page.view, page.option_names
    if view.findings is not None:
        return show_reviews(page)
    final, contest = view.combining and view.combining.match, _list_contest(view)
    race = []
    for position in rank_positions(view):
        wins = sum(round_.number in position.won for round_ in contest)
        solution = view.text_of(position.label)
        race.append(
            {
                "position": position,
                "solution": solution,
                "name": names.get(solution.text) or position.conclusion,
                "wins": wins,
                "pips": [n < wins for n in range(page.run.spec.wins)] if _is_race(view) else [],
            }
        )
    return {
        "race": race,
        "race_title": _name_race(page),
        "brackets": [(round_, _lay_out(page, round_)) for round_ in view.rounds],
        "combined_final": final and _caption(page, fill_slot(final, view, names), "Final"),
    }


def _list_contest(view: View) -> list[Round]:
    """Lists the rounds of the latest contest. A run that records no steps is all one contest."""
    if not view.phases:
        return view.rounds
    played = [round_ for round_ in view.rounds if round_.turn]
    return played[-(played[-1].turn or 0) :] if played else []


def _is_race(view: View) -> bool:
    return len(view.contenders()) > 1 and bool(_list_contest(view) or not view.phases)


def _lay_out(page: RunPage, round_: Round) -> Shown:
    if round_.phase == "test":
        return lay_out_test(page, round_)
    columns = []
    for slots in lay_out_round(round_, page.view, page.option_names):
        stage = _name_stage(round_, slots)
        columns.append((_COLUMNS.get(stage, stage), [_caption(page, s, stage) for s in slots]))
    tone, badge = _sum_up(round_) if round_.played else ("", "")
    return {"columns": columns, "tone": tone, "badge": badge}


def _name_stage(round_: Round, slots: list[Slot]) -> str:
    if round_.phase == "placing":
        return "Play-off"
    is_heat = len(slots) > 1 or bool(slots[0].match and slots[0].match.kind == "heat")
    return "Hearing" if round_.last_hearing else "Heat" if is_heat else "Final"


def _sum_up(round_: Round) -> tuple[str, str]:
    """Gives the tone and the words of a played round's badge."""
    all_merged = all(match.ending == "merged" for match in round_.matches())
    if round_.phase == "challenge" and not round_.turn:
        final = round_.stages[-1][0]
        reworded = final.ending == "merged" and final.winner == "b"
        return "consensus", "The challenger's wording won" if reworded else "The answer stands"
    if round_.winner:
        return "consensus", "Confirmed" if round_.confirming else f"Won by {round_.winner}"
    if round_.last_hearing or round_.phase == "placing":
        return "", ""
    return "cancelled", "They say the same" if all_merged else "No winner"


def _caption(page: RunPage, slot: Slot, stage: str) -> Box:
    caption = slot.describe(stage, running=page.run.status == "running")
    played = (slot.match.id, slot.match.ending) if slot.match else ()
    return Box(tuple(slot.rows), caption, *played)


def rank_positions(view: View) -> list[Position]:
    return sorted(
        view.standing(), key=lambda p: (view.text_of(p.label).failed, -len(p.won), p.label)
    )


def _name_race(page: RunPage) -> str:
    view = page.view
    if view.standing() and not view.contenders():
        return "No position passed the check"
    if _is_race(view) or not (view.phases or view.contenders()):
        return f"The race to {sentences.count(page.run.spec.wins, 'win')}"
    if not view.phases:
        return "One position stands"
    if view.phases[-1] in ("draft", "map") and not view.rounds:
        return "The drafts"
    return "One camp" if len(view.standing()) == 1 else "The camps"


@blind_too
def explain_combining(page: RunPage) -> Shown:
    """Places the combined text's card before its test, and says what came of the text."""
    view, combining = page.view, page.view.combining
    shown = view.findings is None and bool(combining or page.editing == "combine")
    tests = [round_ for round_ in view.rounds if round_.phase == "test"]
    own = [t for t in tests if combining and t.stages[0][0].a.solution == combining.text_id]
    before = (own or tests[-1:]) if shown and page.editing != "combine" else []
    written = combining and combining.text_id in view.solutions and combining.fate != "unchanged"
    return {
        "combined_fate": "" if page.withholds else sentences.uncombined(combining),
        "combined_id": combining and written and combining.text_id,
        "combined_before": before[0].number if before else None,
        "combined_last": shown and not before,
    }
