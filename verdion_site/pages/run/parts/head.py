"""What stands above a run's result: its task, and the runs that it is linked to."""

from __future__ import annotations

from tournaments.intake import follow_ups
from tournaments.text.phrasebook import worded
from verdion_site.pages.run.excerpts import outline
from verdion_site.pages.run.page import RunPage, Shown, blind_too
from verdion_site.pages.run.parts import thread

_OF_A_FILE = ("calibration", "evaluation")


@blind_too
def show_head(page: RunPage) -> Shown:
    run, access, task = page.run, page.access, page.run.task
    given = worded(task.context)
    shown = {
        "given": given | {"memory": given.get("memory") if access.files_at else None},
        "option_texts": _list_options(page, given),
        "may_ask_again": access.reads_all and run.kind not in _OF_A_FILE,
        "retitled": run.ended and run.short_title != task.title,
        "seat_id": access.person and access.person.pk,
    }
    if access.member or access.sits:
        last = follow_ups.before(run) if access.member else None
        shown["thread"] = thread.list_earlier(task.context, last)
    return shown | _show_relatives(page) if access.member else shown


def _list_options(page: RunPage, given: Shown) -> list[str]:
    """A Ring's own page shows its options in the race, and so gets none here."""
    options: list[str] = page.run.task.options
    if not (given.get("options") or page.run.kind in ("flow", "convergence")):
        return []
    return options or [option["text"] for option in given.get("options", [])]


def _show_relatives(page: RunPage) -> Shown:
    run = page.run
    settlement = getattr(run, "follows", None)
    checked = run.follows_up if run.subject.get("first") else None
    return {
        "cautions": run.subject.get("cautions", []),
        "rejected": settlement and outline(settlement.run),
        "checked": checked and outline(checked),
        "rechecks": [outline(each) for each in run.follow_ups.all() if each.subject.get("first")],
        "later_runs": thread.list_later(run),
    }
