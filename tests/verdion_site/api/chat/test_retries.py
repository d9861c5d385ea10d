"""A retry never pays twice, and a question that is asked again on purpose gets a run of its own."""

import threading
from datetime import timedelta

from django.utils import timezone

from rings.security import rates
from rings.security.api_tokens import make_token
from tests.support.driving import drain
from tests.support.panel import BEST, SEATS, down
from tournaments.actions.runs import cancel_run
from tournaments.models import ChatTicket, Run
from verdion_site.api.chat import tickets

RETRY = {"x-stainless-retry-count": "1"}


def abandoned(ask):
    run = (asked := ask(stream=True)).run
    asked.hang_up()
    return run


def test_after_a_hang_up_the_same_request_gets_the_same_run_once(ask, ada):
    run = drain(abandoned(ask))
    assert ask(stream=True, token=make_token(ada.membership, "Another")).run != run
    assert ask(stream=True, seed=2).run != run
    again = ask().completion().verdion
    assert (again["run"], again["repeated"]) == (run.code, True)
    assert ask(stream=True).run != run


def test_a_hang_up_before_the_run_has_started_loses_nothing(ask):
    ask().hang_up()
    assert ask(stream=True).run == Run.objects.get()


def test_equal_requests_side_by_side_are_independent_and_each_retry_finds_one(ask):
    first = [ask(stream=True) for _ in range(3)]
    runs = {each.run for each in first}
    first[0].hang_up()  # A proxy goes on waiting for the other two.
    assert len(runs) == 3
    assert {ask(stream=True, headers=RETRY).run for _ in range(3)} == runs
    for each in first:
        each.hang_up()
    assert ask(stream=True).run not in runs


def test_a_retry_gets_an_answer_that_was_lost_a_moment_ago(ask):
    code = ask().completion().verdion["run"]
    assert ask(headers=RETRY).completion().verdion["run"] == code
    ChatTicket.objects.update(held_until=timezone.now() - timedelta(minutes=2), retries=0)
    assert ask(stream=True, headers=RETRY).run.code != code


def test_the_retry_of_a_request_that_started_nothing_takes_no_others_run(ask, monkeypatch):
    first = ask(stream=True).run
    with monkeypatch.context() as patch:
        patch.setattr(rates, "API_RUNS", rates.Rate("0 per hour", "runs"))
        (refused := ask()).done.result(30)
    refused.next()
    assert (refused.status, "retry-after" in refused.headers) == (429, True)
    assert ask(stream=True, headers=RETRY).run != first


def test_a_dead_servers_request_is_taken_over(ask):
    run = ask(stream=True).run
    ChatTicket.objects.update(holder="dead")
    assert ask(stream=True).run == run


def test_a_request_whose_server_has_fallen_silent_is_taken_over(ask, monkeypatch):
    monkeypatch.setattr(tickets, "LEASE", timedelta(seconds=0.5))
    monkeypatch.setattr(tickets, "renew", lambda *_: None)
    run = ask(stream=True).run
    assert ask(stream=True).run == run


def test_a_retry_that_overtakes_the_news_of_its_hang_up_finds_its_run(ask, monkeypatch):
    waiting, give_up, choose = threading.Event(), tickets.give_up, tickets._choose
    monkeypatch.setattr(tickets, "give_up", lambda caller: waiting.wait(20) and give_up(caller))
    monkeypatch.setattr(tickets, "_choose", lambda *given: choose(*given) or waiting.set())
    run = (first := ask(stream=True)).run
    first.loop.call_soon_threadsafe(first.inbox.put_nowait, {"type": "http.disconnect"})
    assert ask(stream=True).run == run and waiting.is_set()


def test_a_cancelled_or_stale_run_is_not_offered(ask):
    cancel_run(cancelled := abandoned(ask))
    stale = drain(abandoned(ask))
    Run.objects.filter(pk=stale.pk).update(ended_at=timezone.now() - timedelta(hours=2))
    assert len({cancelled, stale, ask(stream=True).run}) == 3


def test_an_idempotency_key_settles_it(ask):
    key = {"idempotency-key": "k"}
    codes = {ask(headers=key).completion().verdion["run"] for _ in range(2)}
    other = ask(headers=key, seed=1).finish()
    assert (len(codes), other.status, other.headers["x-should-retry"]) == (1, 409, "false")


def test_a_paused_run_is_an_error_and_the_same_request_goes_on_with_it(ask, panel):
    panel.on("submit", down, seats=["dee"])
    error = (paused := ask()).json()["error"]
    assert (paused.status, error["code"]) == (424, "run_paused")
    assert "The disk is full" in error["message"] and error["url"] in error["message"]
    panel.mend()
    assert ask().completion().choices[0].message.content == BEST
    assert Run.objects.count() == len(panel.asked("submit", "ann")) == 1


def test_only_a_higher_budget_lets_a_spent_run_go_on(ask, panel):
    for given in {"budget_calls": len(SEATS)}, {"budget_calls": len(SEATS)}, {}:
        error = (spent := ask(verdion=given)).json()["error"]
        assert (spent.status, error["code"]) == (402, "insufficient_quota")
    assert len(panel.asked()) == len(SEATS)
    assert ask(verdion={"budget_calls": 500}).completion().verdion["run"] == error["run"]
