"""What is stored as a run ends, and that nothing plays it afterwards."""

import json
from contextlib import contextmanager

import pytest

from tests.support.driving import drain, play, start
from tests.support.panel import first_shown
from tests.tournaments.kinds.flows.test_rules import stack  # noqa: F401
from tournaments.actions import runs, settlements
from tournaments.intake.follow_ups import earlier_result
from tournaments.kinds.convergence.rerun_plan import Plan
from tournaments.kinds.tournament import Tournament
from tournaments.models import Run
from tournaments.protocol.old_engine import OldEngine
from tournaments.protocol.rules3.engine import Rules3
from tournaments.reports.records import export
from tournaments.reports.report import markdown, report
from tournaments.reports.verification import verify
from tournaments.scheduler import endings
from tournaments.scheduler.advance import change
from tournaments.scheduler.family import acting_on


@contextmanager
def no_engine():
    def refuse(*args, **kwargs):
        raise RuntimeError("No engine")

    with pytest.MonkeyPatch.context() as patch:
        for engine in OldEngine, Rules3:
            for name in "play", "poll", "play_flow", "play_test", "score":
                patch.setattr(engine, name, refuse)
        yield


def open_all():
    ended = Run.objects.exclude(ended_at=None).order_by("pk")
    return [(export(run), markdown(run)) for run in ended]


def forget_facts():
    """Leaves the rows as an earlier release did."""
    Run.objects.exclude(kind="tournament").update(outcome=None)
    Run.objects.update(facts=None)


def test_every_kind_opens_from_what_is_stored_as_it_does_when_played(stack, panel):  # noqa: F811
    panel.on("relate", {"relation": "same"})
    whole = drain(runs.recheck(play(stack), Plan("2")))
    runs.cancel_run(start(stack))
    with no_engine():
        stored = open_all()
    assert verify(export(whole)) == "converged"
    forget_facts()
    assert open_all() == stored


def test_filling_in_can_be_stopped_and_run_again(ring, monkeypatch):
    first, second = play(ring), play(ring)
    stored, conclude = open_all(), Tournament.conclude
    forget_facts()

    def stop_at_the_second(kind, run):
        if run == second:
            raise KeyboardInterrupt
        return conclude(kind, run)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Tournament, "conclude", stop_at_the_second)
        endings.store_ended()
    assert [*Run.objects.exclude(facts=None)] == [first]
    endings.store_ended()
    assert not Run.objects.filter(facts=None) and open_all() == stored


def test_what_comes_after_the_end_is_current_and_can_be_erased(ring, panel, owner):
    panel.on("judge", first_shown)
    run = play(ring)
    with no_engine():
        settlements.choose_position(run, owner, "A", "It is cheaper.")
        with acting_on(run):
            change(run, calls=999)
        reported = report(Run.objects.get())
        assert (reported["settlement"]["by"], reported["calls"]) == (str(owner), 999)
        assert "A person chose" in earlier_result(run)["outcome"]
        name = str(owner)
        owner.delete()
        assert name not in json.dumps(open_all())


def test_no_headline_and_no_second_copy_of_a_long_text_is_stored(ring, panel):
    panel.on("submit", {"text": (text := "Plan 1. " + "And more. " * 500 + "End")})
    reported = report(play(ring))
    facts = json.dumps(Run.objects.get().facts)
    assert reported["solution"]["text"] == text
    assert "And more" not in facts and reported["firmness"] not in facts


def test_a_run_that_cannot_be_played_can_be_cancelled_and_says_so(ring, client, owner):
    run = start(ring)
    with no_engine():
        runs.cancel_run(run)
    assert report(run)["damage"] == "RuntimeError: No engine"
    assert "This run cannot be shown" in client.get(run.get_absolute_url()).text
