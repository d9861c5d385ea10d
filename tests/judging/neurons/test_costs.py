"""The cost that is shown, against a stand-in provider that keeps its own tally."""

import json
import re
import socket
import threading
from decimal import Decimal
from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection

from judging import tasks
from judging.evidence import trails
from judging.models import Call
from judging.providers import Exchange
from judging.worker import attempts
from rings.models import Neuron, Provider, Team
from tests.judging.neurons.test_models import seat_models, sensible
from tests.judging.providers.shapes import ALL, ask, error, failure_of, openai
from tests.judging.providers.test_streams import HEAD, in_steps, pieces, whole, wire
from tests.support.driving import drain, play, start
from tests.support.waiting import wait_until
from tournaments.actions.runs import cancel_run, resume_run
from tournaments.models import OpenCall, Run, Usage
from tournaments.reports import sentences
from tournaments.reports.report import in_words, markdown, report
from tournaments.scheduler import queue
from verdion_site.cli.exit_status import PAUSED

PRICES = {"input_price": 10, "output_price": 30}
PROSE = "The night train is slower than the plane, but it spares everyone a hotel. " * 40
SLOW_CHECK = "assert double(2) == 4\nwhile True:\n    pass"


class StandIn:
    """Bills what it read and wrote, by a tokenizer of its own: about three words to four tokens."""

    def __init__(self, server, *manners):
        self.manners, self.read, self.written = list(manners), 0, 0
        self.answered = []
        self.hanging = threading.Event()
        server.play(self.reply)

    @property
    def bill(self):
        return Decimal(10 * self.read + 30 * self.written) / 10**6

    def reply(self, handler):
        body = handler.received.body
        manner = self.manners.pop(0) if len(self.manners) > 1 else self.manners[0]
        if manner == "refuses":
            return error(503)
        said = sensible(handler.received)
        if said.get("text"):
            said["text"] += f" {PROSE}\n```python\ndef double(n):\n    return 2 * n\n```"
        text = json.dumps(said)
        if manner in ("breaks", "hangs"):
            text = text[: len(text) * 3 // 4]
        read = tokens(" ".join(message["content"] for message in body["messages"]))
        read += tokens(json.dumps(body.get("response_format", "")))
        self.read, self.written = self.read + read, self.written + tokens(text)
        if manner == "counts":
            self.answered.append(body)
            return openai(text, usage={"prompt_tokens": read, "completion_tokens": tokens(text)})
        handler.wfile.write(HEAD + (whole if manner == "silent" else pieces)("openai", text))
        if manner == "hangs":
            self.hanging.set()
            handler.server.closing.wait(30)
        return None


def tokens(text):
    return len(re.findall(r"\w+", text)) * 4 // 3


def near(provider):
    return pytest.approx(provider.bill, rel=Decimal("0.2"))


@pytest.fixture
def models(server, owner):
    return seat_models(server, **PRICES)


def claim(run):
    return queue.claim(run.lineup["m0"]["lane"])


def in_background(assignment):
    def work():
        attempts.attempt(assignment)
        connection.close()

    (thread := threading.Thread(target=work)).start()
    return thread


def test_counted_calls_are_exact_and_refused_ones_are_free(models, server):
    provider = StandIn(server, "refuses", "refuses", "counts")
    run = play(models)
    assert (run.result, run.cost, run.estimated_calls) == ("consensus", provider.bill, 0)
    assert report(run)["cost_estimated"] is False
    assert "about" not in sentences.spend(run)
    assert not OpenCall.objects.exists()


def test_a_provider_that_cannot_be_reached_costs_nothing(models):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        Provider.objects.update(base_url=f"http://127.0.0.1:{deaf.getsockname()[1]}")
        run = play(models)
    assert (run.pause, sentences.cost(run)) == ("failure", "$0.00")


@pytest.mark.parametrize("manners", [["silent"], ["breaks"] * 3 + ["counts"]])
def test_missing_usage_and_broken_streams_are_estimated(models, server, client, manners):
    provider = StandIn(server, *manners)
    run = play(models)
    assert (run.result, run.cost) == ("consensus", near(provider))
    assert Usage.objects.filter(estimated_calls__gt=0).exists()
    assert sum(Usage.objects.values_list("cost", flat=True)) == run.cost
    reported, shown = report(run), f"about {sentences.money(run.cost)}"
    assert (reported["cost_usd"], reported["cost_estimated"]) == (float(run.cost), True)
    team = f"/teams/{run.team_id}"
    pages = [client.get(path).text for path in (f"/runs/{run}/", f"{team}/usage/")]
    for text in (in_words(run), markdown(run).replace("\\", ""), *pages):
        assert shown in text.lower()
    assert re.search(r"About \$[\d.]+ a run", client.get(f"{team}/neurons/").text)


@pytest.mark.parametrize("manner", ["silent", "breaks"])
@pytest.mark.parametrize("limit", ["budget", "cap"])
def test_estimates_stop_a_run_at_its_budget_and_at_the_cap(models, server, manner, limit):
    provider, most = StandIn(server, manner), Decimal("0.05")
    Team.objects.update(cap_usd=most if limit == "cap" else None)
    run = play(models, budget_usd=most if limit == "budget" else None)
    assert (run.pause, run.cost) == (limit, near(provider))
    assert provider.bill < 2 * most


def test_a_call_that_times_out_is_estimated(models, server):
    Neuron.objects.update(timeout_seconds=1)
    provider, run = StandIn(server, "hangs"), start(models)
    attempts.attempt(claim(run))
    run.refresh_from_db()
    assert "did not finish" in Call.objects.get().failure
    assert (run.cost, run.estimated_calls) == (near(provider), 1)


def test_a_call_that_a_cancel_cuts_off_is_estimated(models, server):
    provider, run = StandIn(server, "hangs"), start(models)
    worker = in_background(claim(run))
    provider.hanging.wait(20)
    cancel_run(run)
    worker.join(20)
    run.refresh_from_db()
    assert (report(run)["cost_estimated"], run.cost) == (True, near(provider))


def test_a_call_that_was_taken_for_lost_is_not_charged_again(models, server):
    provider, run = StandIn(server, "counts"), start(models)
    made = attempts.make(claim(run))
    queue.release(run.assignments.all())
    run.refresh_from_db()
    assert 0 < run.cost < provider.bill
    tasks.sweep()
    attempts.record(made)
    run.refresh_from_db()
    assert (run.cost, Usage.objects.get().calls) == (provider.bill, 1)


def test_a_lost_call_is_charged_though_another_attempt_has_replied(models, server):
    provider, run = StandIn(server, "counts"), start(models)
    late = attempts.make(claim(run))
    queue.release(run.assignments.all())
    attempts.make(claim(run))  # Its process dies here.
    attempts.record(late)
    tasks.sweep()
    run.refresh_from_db()
    assert (run.estimated_calls, run.input_tokens) == (2, pytest.approx(provider.read, rel=0.3))


def test_an_unknown_price_is_cautious_until_an_admin_gives_one(server, owner, client):
    ring = seat_models(server)
    provider = StandIn(server, "counts")
    run = play(ring, budget_usd=Decimal("0.05"))
    cautious = Decimal(10 * provider.read + 50 * provider.written) / 10**6
    assert (run.pause, run.cost, run.cautious_calls) == ("budget", cautious, run.calls)
    assert "a cautious $10 for a million tokens in and $50" in client.get(f"/runs/{run}/").text
    Neuron.objects.update(input_price=0, output_price=0)
    resume_run(run, budget_usd=Decimal(1))
    assert (drain(run).result, run.cost) == ("consensus", cautious)


def test_a_local_model_is_free_whatever_it_reports(server, owner):
    ring = seat_models(server)
    Provider.objects.update(preset="vllm")
    StandIn(server, "breaks", "silent")
    run = play(ring, budget_usd=Decimal("0.01"))
    assert (run.result, sentences.cost(run)) == ("consensus", "$0.00")


@pytest.mark.parametrize("api", ALL)
def test_each_format_guesses_what_it_was_not_told(server, api):
    server.play(in_steps(pieces(api, "x" * 400)), ALL[api]("x" * 400))
    failure_of(ask, server, api, broken := Exchange(), user="y" * 799)
    ask(server, api, plain := Exchange(), user="y" * 799)
    for each in broken, plain:
        assert (each.guessed_input_tokens, each.guessed_output_tokens) == (200, 100)


def test_the_running_count_of_a_broken_stream_is_not_taken_for_the_whole(server):
    opening = {"message": {"usage": {"input_tokens": 70, "output_tokens": 1}}}
    server.play(in_steps(wire("anthropic", opening), pieces("anthropic", "x" * 400)))
    failure_of(ask, server, "anthropic", used := Exchange())
    assert (used.input_tokens, used.guessed_input_tokens) == (70, 0)
    assert used.output_tokens + used.guessed_output_tokens == 100


class Crash(BaseException):
    pass


def crash(*_):
    raise Crash


@pytest.mark.parametrize("reply", [{"text": "def double(n): return 2 * n"}, {"tool": "done"}])
@pytest.mark.process
def test_a_crash_in_a_check_or_a_tool_does_not_buy_the_reply_again(ring, panel, monkeypatch, reply):
    panel.on("submit", reply)
    ring.python = True
    ring.save()
    run = start(ring, task={"check_source": "assert double(2) == 4"}, budget_calls=1)
    lane = run.lineup["ann"]["lane"]
    with monkeypatch.context() as patched, pytest.raises(Crash):
        patched.setattr(trails, "take_steps" if "tool" in reply else "step_or_reply", crash)
        attempts.attempt(queue.claim(lane))
    queue.release(run.assignments.all())
    attempts.attempt(queue.claim(lane))
    run.refresh_from_db()
    ann = run.assignments.get(seat="ann")
    assert (len(panel.asked()), run.calls, run.status, ann.received) == (1, 1, "running", None)
    assert ann.reply or ann.trail.exists()


@pytest.mark.process
def test_an_answer_that_crashes_every_worker_is_given_up_in_the_end(ring, panel, monkeypatch):
    monkeypatch.setattr(trails, "step_or_reply", crash)
    run = start(ring, task={"check_source": "assert double(2) == 4"}, budget_calls=1)
    for _ in range(5):
        if claimed := queue.claim(run.lineup["ann"]["lane"]):
            with pytest.raises(Crash):
                attempts.attempt(claimed)
            queue.release(run.assignments.all())
    assert (Run.objects.get().pause, len(panel.asked())) == ("budget", 1)


def test_a_killed_command_pays_for_what_it_lost_and_not_twice_for_what_it_had(verdion, server):
    provider = StandIn(server, "hangs", "counts")
    neurons = {f"m{n}": {"provider": "p", "model": f"model-{n}", **PRICES} for n in range(3)}
    verdion.apply(
        {
            "providers": {"p": {"api": "openai", "base_url": server.url}},
            "neurons": neurons,
            "rings": {"models": {"seats": list(neurons)}},
        }
    )
    slow = verdion.write("check.py", SLOW_CHECK)
    asking = verdion.start("ask", "models", "Write double.", "--check", slow)
    kept = "SELECT 1 FROM tournaments_assignment WHERE received IS NOT NULL"
    noted = "SELECT 1 FROM tournaments_opencall WHERE CAST(spend ->> 'output_tokens' AS INT) > 0"
    wait_until(lambda: len(provider.answered) == 2 and verdion.query(noted))
    assert verdion.query(kept)
    asking.kill()
    asking.wait()
    [(code,)] = verdion.query("SELECT code FROM tournaments_run")
    reported = verdion.report("resume", code, "--budget-usd", "0.05", expect=PAUSED)
    assert (reported["cost_estimated"], len(server.requests)) == (True, 3)
    assert "budget" in reported["cause"]
    assert reported["cost_usd"] == pytest.approx(float(provider.bill), rel=0.2)


def test_an_upgrade_owns_up_to_the_calls_that_a_release_left_out(models, server):
    StandIn(server, "refuses", "breaks", "counts")
    run = play(models)
    Call.objects.filter(estimated=True).update(cost=0, input_tokens=None)
    Call.objects.filter(failure="").last().delete()  # as if it had been lost
    Run.objects.update(estimated_calls=0)
    upgrade = import_module("judging.migrations.0003_uncounted_calls")
    upgrade.name_uncounted_calls(apps, SimpleNamespace(connection=connection))
    run.refresh_from_db()
    assert sentences.cost(run).endswith(" and 2 calls of unknown price")
