"""How a run under way stands, what holds it up, and what its owner can do about that."""

from __future__ import annotations

from rings.db import disk
from rings.models.rings import MAX_BUDGET_CALLS, MAX_BUDGET_USD
from tournaments.models import Run
from tournaments.reports.sentences import count
from tournaments.scheduler import family, usage
from tournaments.scheduler.activity import Activity
from verdion_site.pages.run.page import RunPage, Shown, blind_too
from verdion_site.pages.run.parts.steps import describe_step


@blind_too
def show_status(page: RunPage) -> Shown:
    run, access = page.run, page.access
    editing, rounds = page.editing, len(page.view.rounds)
    shown = {
        "editing": editing,
        "progress": _describe_progress(page),
        "latest_round": rounds > 1 and not (editing or page.view.combining) and rounds,
        # The status says that they can leave the page, and they are all that the run waits for.
        "no_status": run.kind == "tiebreak" and access.sits and not access.steers,
    }
    return shown | _show_delays(page) if access.member else shown


def _describe_progress(page: RunPage) -> str:
    run, combining = page.run, page.view.combining
    noun = "option" if run.task.options else "position"
    if page.view.phases:
        return describe_step(page.view, run.spec.wins, run.spec.rounds, noun)
    if page.editing == "map":
        return "The judging is over. One neuron is listing what the drafts agree and differ on."
    if page.editing or (combining and combining.fate == "open"):
        return "The drafts are being made into one answer, which has to win a blind vote."
    if run.kind != "tournament":
        return ""
    rounds = count(run.spec.rounds, "round")
    return f"The first {noun} to win {run.spec.wins} of {rounds} is the Consensus."


def _show_delays(page: RunPage) -> Shown:
    run, seats = page.run, page.seats
    root = family.root_of(run)
    troubled = [each for each in seats if each.state in ("failed", "retrying")]
    return {
        "troubled": troubled,
        "failures": [
            _show_failure(page, each)
            for each in troubled
            if each.cause not in run.cause or run.pause == Run.Pause.FAILURE
        ],
        "called": _list_called(run, seats),
        "may_drop_seats": page.access.steers and not run.pause,
        "still_capped": run.pause == Run.Pause.CAP and usage.cap_reached(run.team_id),
        "full_disk": not run.ended and disk.fault(),
        "raised": {
            "budget_usd": min(MAX_BUDGET_USD, max(root.budget_usd, round(2 * root.cost, 2))),
            "budget_calls": min(MAX_BUDGET_CALLS, max(root.budget_calls, 2 * root.calls)),
        },
    }


def _show_failure(page: RunPage, seat: Activity) -> Shown:
    member, seated = page.access.member, page.run.lineup[seat.seat]
    shown = {
        "seat": seat.seat,
        "words": "failed" if seat.state == "failed" else "will try again",
        "cause": seat.cause,
    }
    if member and member.is_admin and page.run.pause:
        shown |= {name: seated[name] for name in ("neuron_id", "provider_id")}
    return shown


def _list_called(run: Run, seats: list[Activity]) -> list[tuple[Activity, int]]:
    """Lists whom the run waits for, with their timeouts. A seat behind its own run is no news."""
    seated = [(each, run.lineup[each.seat]) for each in seats]
    taken = {member["lane"] for each, member in seated if each.state == "working"}
    return [
        (each, member["timeout_seconds"])
        for each, member in seated
        if each.state == "working"
        or (each.state == "queued" and not run.pause and member["lane"] not in taken)
    ]
