"""Drive one run from the terminal, to its end or to a pause."""

from __future__ import annotations

import json
import threading
import time
from collections import Counter
from collections.abc import Collection, Iterable
from contextlib import suppress
from typing import NoReturn, get_args

from django.conf import settings
from django.db import close_old_connections
from django.db.models import Exists, OuterRef, Q
from rich.console import Console
from rich.text import Text

from rings.errors import BadInput
from tournaments.actions.runs import carry_on, pause_run
from tournaments.actions.settlements import check_unsettled
from tournaments.models import Assignment, Run
from tournaments.protocol.replies import Severity
from tournaments.reports import report, sentences
from tournaments.scheduler import backlog
from tournaments.scheduler.activity import activities
from tournaments.signals import run_changed
from verdion_site.cli import exit_status, terminal
from verdion_site.cli.terminal import output, plain, say
from verdion_site.runtime import embedded, worker_process

POLL_SECONDS = 0.05
_PATIENCE = 10
_WAYS_FORWARD = "--choose POSITION, --pass-to RING, --again --note TEXT, or --ask EMAIL"
_changed = threading.Event()
run_changed.connect(lambda **_: _changed.set(), weak=False)


def wait_for_change(at_least: float = POLL_SECONDS) -> None:
    """Looking all the time would take a tenth of a core from a model on the same machine."""
    time.sleep(at_least)
    _changed.wait(settings.SWEEP_SECONDS)  # Another process's changes are only found by looking.
    _changed.clear()


def busy_runs(pks: Collection[int]) -> set[int]:
    """A paused run's calls in flight are paid for, so a command waits for them too."""
    in_flight = Assignment.objects.filter(family=OuterRef("pk"), state=Assignment.State.WORKING)
    busy = Run.objects.filter(Q(status=Run.Status.RUNNING) | Exists(in_flight), pk__in=pks)
    return set(busy.values_list("pk", flat=True))


def tell_of_stall() -> None:
    """With Redis a command only watches, and would wait for ever without a word."""

    def look() -> None:
        while not (faults := backlog.measure().faults(_PATIENCE)):
            close_old_connections()
            time.sleep(_PATIENCE / 2)
        say(" ".join(faults))

    if settings.REDIS_URL:
        threading.Thread(target=look, daemon=True).start()


def follow(run: Run, as_json: bool, fail_on: Severity | None = None) -> NoReturn:
    watch(run)
    if as_json:
        output(json.dumps(report.report(run)))
    elif run.ended:
        output(report.in_words(run))
        with suppress(BadInput):
            check_unsettled(run)
            say(f"To go on: verdion settle {run} {_WAYS_FORWARD}")
    if fail_on and run.ended and (grave := _count_confirmed(run, fail_on)):
        say(f"Confirmed at severity {fail_on} or above: {sentences.count(grave, 'finding')}.")
        worker_process.leave(exit_status.FINDING)
    leave(run)


def _count_confirmed(run: Run, least: Severity) -> int:
    severities = get_args(Severity)
    grave = severities[: severities.index(least) + 1]
    findings = report.read_report(run).findings or []
    return sum(each.standing == "confirmed" and each.severity in grave for each in findings)


def watch(run: Run, pause_if_interrupted: bool = False) -> None:
    embedded.drive()
    tell_of_stall()
    say(f"Run {run} of {run.ring_name}, seed {run.seed}")
    try:
        _show_progress(run)
    except KeyboardInterrupt:
        if pause_if_interrupted:
            with suppress(BadInput):  # It has just ended.
                pause_run(run)
            say(f"Interrupted, and paused. To go on: verdion resume {run}")
        else:
            say(interrupted(run.code))
        worker_process.leave(exit_status.INTERRUPTED)


def interrupted(which: str) -> str:
    return f"Interrupted. A running server carries on with it, and so does: verdion resume {which}"


def leave(run: Run) -> NoReturn:
    if run.status == Run.Status.PAUSED:
        say(f"Paused. {run.cause}\n{_way_on(run)}")
        worker_process.leave(exit_status.PAUSED)
    # A calibration or an evaluation has no result but to finish.
    well = run.standing in ("consensus", "converged", "finished")
    worker_process.leave(exit_status.CONSENSUS if well else exit_status.OTHER_RESULT)


def tell(played: Iterable[Run], ends: Counter[str]) -> None:
    """Prints one report a line, says why any run is paused, and counts how they stand."""
    for run in played:
        output(json.dumps(report.report(run)))
        ends[run.standing] += 1
        if run.status == Run.Status.PAUSED:
            say(f"Run {run} paused. {run.cause} {_way_on(run).splitlines()[0]}")


def status_of(ends: Counter[str]) -> int:
    if ends["paused"]:
        return exit_status.PAUSED
    return exit_status.OTHER_RESULT if ends["cancelled"] else 0


def _show_progress(run: Run) -> None:
    reported: set[str] = set()
    with Console(stderr=True).status("", refresh_per_second=4) as spinner:
        while busy_runs([run.pk]):
            run.refresh_from_db()
            now = activities(run)
            retries = [f"{a.seat} will try again: {a.cause}" for a in now if a.state == "retrying"]
            waiting = "Waiting for the calls in flight" if run.pause else ""
            people = [_awaited(a.seat) for a in now if a.state == "awaited"]
            stage = "" if "rows" in run.subject else run.stage  # or there would be a line a row
            for line in (stage, *retries, *people, waiting):
                if line and line not in reported:
                    reported.add(line)
                    say(line)
            at_work = ", ".join(f"{a.seat} {a.words}" for a in now if a.state == "working")
            spinner.update(
                Text(plain(f"{run.stage}, {sentences.count(run.calls, 'call')}  {at_work}"))
            )
            carry_on(run)
            wait_for_change()
    run.refresh_from_db()


def _awaited(seat: str) -> str:
    return f"Waiting for {seat}. {terminal.NEEDS_SERVER}"


def _way_on(run: Run) -> str:
    if run.pause == Run.Pause.BUDGET:
        return f"To go on: verdion resume {run} --budget-usd N --budget-calls N"
    if run.pause == Run.Pause.CAP:
        return f"Once an admin has raised the cap: verdion resume {run}"
    also = ""
    if run.pause == Run.Pause.FAILURE:
        also = "\nTo go on without a neuron, add: --without NAME"
    return f"To try again: verdion resume {run}{also}"
