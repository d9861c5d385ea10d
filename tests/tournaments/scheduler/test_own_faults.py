"""A fault in Verdion's own code pauses the run, and nothing is paid for twice."""

import pytest

from judging.models import Call
from judging.worker import attempts
from tests.support.driving import drain, play
from tests.tournaments.kinds.flows.scenes import flows_file, make_flow
from tournaments.actions.runs import resume_run
from tournaments.kinds.flows.flow_run import Flow
from tournaments.kinds.tournament import Tournament
from tournaments.scheduler import queue


def break_when(monkeypatch, kind, condition):
    sound = kind.progress

    def progress(self, run, state):
        if condition(run):
            raise KeyError("stop")
        return sound(self, run, state)

    monkeypatch.setattr(kind, "progress", progress)


def each_was_asked_once(panel):
    ids = [request["id"] for request in panel.asked()]
    return len(ids) == len(set(ids))


def test_a_step_that_breaks_keeps_its_reply_and_pauses_with_the_cause(ring, panel, monkeypatch):
    with monkeypatch.context() as broken:
        break_when(broken, Tournament, lambda run: run.calls)
        run = play(ring)
        assert (run.status, run.pause) == ("paused", "fault") and "KeyError: 'stop'" in run.cause
        assert run.calls == len(panel.asked()) == 4
        assert list(run.assignments.values_list("state", flat=True)) == ["done"] * 4
        resume_run(run)
        assert (drain(run).pause, run.calls) == ("fault", 4)
    resume_run(run)
    assert drain(run).result == "consensus" and each_was_asked_once(panel)


def test_a_leading_run_that_breaks_goes_on_after_it_is_mended(db, panel, monkeypatch):
    stack = make_flow("stack", flows_file(panel))
    with monkeypatch.context() as broken:
        break_when(broken, Flow, lambda run: run.calls)
        run = play(stack)
    assert run.pause == "fault"
    resume_run(run)
    assert drain(run).result == "consensus" and each_was_asked_once(panel)


@pytest.mark.parametrize(
    ("module", "name", "calls_kept"), [(attempts, "_request", 0), (queue, "as_readers_see", 1)]
)
def test_a_call_that_cannot_be_made_or_stored_is_not_tried_for_ever(
    ring, panel, monkeypatch, module, name, calls_kept
):
    with monkeypatch.context() as broken:
        broken.setattr(module, name, lambda *_: {}["stop"])
        run = play(ring)
    assert run.pause == "fault" and len(panel.asked()) == calls_kept
    assert Call.objects.count() == calls_kept
    resume_run(run)
    assert drain(run).result == "consensus"
