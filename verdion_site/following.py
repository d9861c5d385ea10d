"""Drive one run from the terminal, to its end or to a pause."""

from __future__ import annotations

import json
import threading
import time
from collections.abc import Collection
from typing import NoReturn

from django.conf import settings
from django.db import close_old_connections
from django.db.models import Exists, OuterRef, Q
from rich.console import Console
from rich.text import Text

from tournaments import backlog, reports, wording
from tournaments.activity import activities
from tournaments.history import view_of
from tournaments.models import Assignment, Run
from tournaments.runs import carry_on
from verdion_site import embedded, terminal, working
from verdion_site.terminal import output, plain, say

POLL_SECONDS = 0.05
_PATIENCE = 10


def busy_runs(pks: Collection[int]) -> set[int]:
    """A paused run's calls in flight are paid for, so a command waits for them too."""
    in_flight = Assignment.objects.filter(run=OuterRef("pk"), state=Assignment.State.WORKING)
    busy = Run.objects.filter(Q(status=Run.Status.RUNNING) | Exists(in_flight), pk__in=pks)
    return set(busy.values_list("pk", flat=True))


def tell_of_stall() -> None:
    """With Redis a command only watches, and would wait for ever without a word."""

    def watch() -> None:
        while not (faults := backlog.measure().faults(_PATIENCE)):
            close_old_connections()
            time.sleep(_PATIENCE / 2)
        say(" ".join(faults))

    if settings.REDIS_URL:
        threading.Thread(target=watch, daemon=True).start()


def follow(run: Run, as_json: bool) -> NoReturn:
    embedded.drive()
    tell_of_stall()
    say(f"Run {run} in the Ring {run.ring_name}, seed {run.seed}")
    try:
        _show_progress(run)
    except KeyboardInterrupt:
        say(f"Interrupted. A running server carries on with it, and so does: verdion resume {run}")
        working.leave(terminal.INTERRUPTED)
    if as_json:
        output(json.dumps(reports.report(run)))
    elif run.ended:
        output(_in_words(run))
    if run.status == Run.Status.PAUSED:
        say(f"Paused. {run.cause}\n{_way_on(run)}")
        working.leave(terminal.PAUSED)
    working.leave(terminal.CONSENSUS if run.result == "consensus" else terminal.OTHER_RESULT)


def _show_progress(run: Run) -> None:
    told: set[str] = set()
    with Console(stderr=True).status("") as spinner:
        while busy_runs([run.pk]):
            run.refresh_from_db()
            now = activities(run)
            retries = [f"{a.seat} will try again: {a.cause}" for a in now if a.state == "retrying"]
            waiting = "Waiting for the calls in flight" if run.pause else ""
            people = [_awaited(a.seat) for a in now if a.state == "awaited"]
            for line in (run.stage, *retries, *people, waiting):
                if line and line not in told:
                    told.add(line)
                    say(line)
            working = ", ".join(f"{a.seat} {a.words}" for a in now if a.state == "working")
            spinner.update(Text(plain(f"{wording.count(run.calls, 'call')}  {working}")))
            carry_on(run)
            time.sleep(POLL_SECONDS)
    run.refresh_from_db()


def _awaited(seat: str) -> str:
    return f"Waiting for {seat}. People are mailed, and answer, only while `verdion serve` runs."


def _in_words(run: Run) -> str:
    told, view = reports.report(run), view_of(run)
    parts = [f"{run.standing.capitalize()}. {told['summary'] or ''}".strip()]
    if solution := told["solution"]:
        parts += [solution["text"], f"Answer: {solution['answer']}" if solution["answer"] else ""]
    for case in told["dissent"]:
        gist = wording.gist(view.text_of(case["position"]))
        parts.append(
            f"{'Dissent' if solution else 'Position'} {case['position']} ({case['author']}): {gist}"
        )
    parts += [f"Gap: {wording.gap(gap)}" for gap in view.gaps]
    parts.append(f"{wording.spend(run)}. In full: verdion export {run} --format markdown")
    return "\n\n".join(filter(None, parts))


def _way_on(run: Run) -> str:
    if run.pause == Run.Pause.BUDGET:
        return f"To go on: verdion resume {run} --budget-usd N --budget-calls N"
    if run.pause == Run.Pause.CAP:
        return f"Once an admin has raised the cap: verdion resume {run}"
    also = "\nTo go on without a neuron, add: --without NAME" * (run.pause == Run.Pause.FAILURE)
    return f"To try again: verdion resume {run}{also}"
