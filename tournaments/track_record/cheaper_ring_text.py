"""What an evaluation says of a cheaper Ring."""

from __future__ import annotations

from decimal import Decimal
from typing import NamedTuple

from tournaments.reports import sentences
from tournaments.reports.briefs.wording import join_names
from tournaments.reports.shape import Cheaper, Fared
from tournaments.track_record.cheaper_ring import LEAST_RIGHT, LEAST_TASKS
from tournaments.track_record.odds import Share, round_half_up

_ESTIMATE = (
    "This is an estimate: the smaller Ring was not run. It counts as right where all of its seats' "
    "first drafts were right{also}. Its drafts cost what they did here, and its judging is scaled "
    "from this Ring's. Evaluate it on new tasks to be sure."
)
_ALSO = ", or where most were and the whole Ring was too"


class Advice(NamedTuple):
    headline: str
    grounds: str
    rows: list[list[str]]  # The first is the header.
    method: str = ""


def word_advice(cheaper: Cheaper, evaluated: str) -> Advice:
    if not (cheaper.choice and cheaper.ring):
        return Advice(*_say_why_none(cheaper), [])
    name, held = f"{join_names(cheaper.seats)}, at {cheaper.depth} depth", cheaper.judged_on
    picked = f"It is the cheapest choice that did as well on {cheaper.tasks - held:,} of the tasks."
    if cheaper.outcome == "found":
        worse = round_half_up(Share(cheaper.missed, held).high)
        headline = f"A cheaper Ring should do: {name}"
        grounds = (
            f"{picked} It then did as well on the other {held:,}, which it was not chosen on. "
            f"With that many, it could still be the worse one on up to {worse}% of tasks."
        )
    else:
        headline = "Keep this Ring"
        grounds = f"The best hope was {name}. {picked} But it did worse on the other {held:,}."
    columns = [
        [f"On those {held:,}", "Right", "Wrong", "Calls a task", "Cost a task"],
        ["This Ring", *_list_figures(cheaper.ring, "")],
        ["Cheaper, estimated", *_list_figures(cheaper.choice, "about ")],
    ]
    rows = [*map(list, zip(*columns, strict=True))]
    if not cheaper.ring.cost_usd:
        rows.pop()
    also = _ALSO if cheaper.depth == evaluated else ""
    return Advice(headline, grounds, rows, _ESTIMATE.format(also=also))


def _say_why_none(cheaper: Cheaper) -> tuple[str, str]:
    if cheaper.outcome == "unknown":
        return (
            "These tasks cannot show whether a cheaper Ring would do",
            "That takes first drafts that are right or wrong, which reviews and options lack.",
        )
    if cheaper.outcome == "none":
        return (
            "Keep this Ring",
            "Going by their first drafts, no cheaper choice of three or more of its seats did as "
            f"well, on the half of these {cheaper.tasks:,} tasks that is used for choosing.",
        )
    need = f"at least {LEAST_TASKS} scored tasks, and this has {cheaper.tasks}"
    if cheaper.tasks >= LEAST_TASKS:
        need = f"at least {LEAST_RIGHT} right answers from this Ring in each half"
    return (
        "Too few tasks to tell whether a cheaper Ring would do",
        f"One half of the tasks picks a Ring, and the other half tests it. That takes {need}.",
    )


def _list_figures(fared: Fared, about: str) -> list[str]:
    cost = sentences.about(Decimal(str(fared.cost_usd or 0)), about)
    return [f"{fared.right:,}", f"{fared.wrong:,}", f"{about}{fared.calls:.1f}", cost]
