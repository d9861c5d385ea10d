"""A draft that is still being written is shown, to those who may see it, and never counts."""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from html import escape

import pytest
from django.db import connection
from django.test import Client
from django.urls import reverse

from judging.worker import attempts
from rings.experts import Invitee
from rings.security.tokens import digest
from tests.support.driving import drain, make_ring, start
from tests.support.listening import first_message, next_after
from tests.support.visitors import Caller, Person, member
from tests.support.waiting import wait_until
from tests.support.writers import BREAK, END, Writers
from tests.tournaments.kinds.flows.scenes import make_flow
from tournaments.actions.runs import cancel_run
from tournaments.live import drafts
from tournaments.models import LiveDraft
from tournaments.reports.report import report
from tournaments.scheduler import queue

HOSTILE = '<img src=x hx-get="/"> **half a thought'


@pytest.fixture
def writers(db, server, monkeypatch):
    monkeypatch.setattr(drafts, "SECONDS", 0.05)
    yield Writers(server)
    wait_until(lambda: not LiveDraft.objects.exists())


@contextmanager
def writing(writers, run, text, ending=BREAK):
    """The next call is under way on another thread, as far as `text`. Gives a way to go on."""
    assignment = queue.claim(run.lineup["ann"]["lane"])

    def call():
        try:
            attempts.attempt(assignment)
        finally:
            connection.close()

    def go_on(more):
        writers.write(assignment.seat, more)
        wait_until(lambda: LiveDraft.objects.filter(text__endswith=more[-10:]).exists())

    with ThreadPoolExecutor(1) as worker:
        made = worker.submit(call)
        try:
            go_on(text)
            yield go_on
        finally:
            writers.write(assignment.seat, ending)
        made.result()


def sent_to(client, run):
    regions = json.loads(first_message(f"/live/runs/{run}/", client))["regions"]
    return client.get(f"/runs/{run}/").text, regions["drafts"]


def test_the_team_reads_along_on_a_fresh_page_and_an_open_one(writers):
    ida, run = member("ida"), start(make_ring(writers.ring_file()))
    with writing(writers, run, HOSTILE) as go_on:
        for sent in sent_to(ida, run):
            assert escape(HOSTILE) in sent and "<img src=x" not in sent
        news = next_after(f"/live/runs/{run}/", ida, lambda: go_on(", and the rest"))
        assert "half a thought, and the rest" in news


def test_a_long_draft_shows_its_end(writers):
    ida, run = member("ida"), start(make_ring(writers.ring_file()))
    with writing(writers, run, f"The start. {'More. ' * 5000}\0 The very end."):
        _, region = sent_to(ida, run)
        assert "The very end." in region and "The start." not in region and len(region) < 10_000


def test_a_broken_stream_leaves_nothing_on_the_page_or_in_the_result(writers):
    ida, run = member("ida"), start(make_ring(writers.ring_file()))
    with writing(writers, run, "Plan 9, cut short"):
        pass
    assert not any("Plan 9" in sent for sent in sent_to(ida, run))
    with writing(writers, run, "Plan 1, whole", END):
        assert "Plan 9" not in sent_to(ida, run)[1]
    assert all("Plan 1, whole" in sent for sent in sent_to(ida, run))
    for number, owed in enumerate(run.assignments.filter(reply__isnull=True), 2):
        writers.write(owed.seat, f"Plan {number}", END)
    assert report(drain(run))["solution"]["text"] == "Plan 3"
    assert "Plan 9" not in str([*run.assignments.values_list("reply", "brief")])
    assert "live-draft" not in ida.get(f"/runs/{run}/").text


@pytest.mark.parametrize("role", ["guest", "member", "owner"])
@pytest.mark.parametrize("submits", [True, False])
def test_someone_with_a_seat_sees_only_that_it_moves(writers, role, submits):
    ring, client = make_ring(writers.ring_file()), role != "guest" and member("ada", role)
    run = start(ring, guests=[Invitee("ada@example.com", submits=submits)])
    ada, ida = Person(run, "ada", client).client, member("ida")
    with writing(writers, run, "A secret", END) as go_on:
        assert "A secret" in sent_to(ida, run)[1]  # and is now drawn, ready for the next watcher
        page, region = sent_to(ada, run)
        assert "1 draft is being written" in page and "secret" not in page + region
        go_on(", and a much longer one")
        later = sent_to(ada, run)[1]
        assert not re.search(r"\b(ann|bob|cy)\b", region)
        assert re.sub(r"\d{10}", "", later) == re.sub(r"\d{10}", "", region)
        if client:
            assert "secret" not in Caller(client).get(f"/runs/{run}").text
    assert "secret" not in "".join(sent_to(ada, run))


def test_a_flow_shows_its_steps_drafts_and_no_other_run_does(writers):
    document = writers.ring_file() | {"stacks": {"twice": {"steps": ["writers", "writers"]}}}
    ida, run = member("ida"), start(make_flow("twice", document))
    other = start(make_ring(document))
    with writing(writers, run, "In the first step"):
        shown = [sent_to(ida, each)[1] for each in (run, run.children.get(), other)]
        assert ["In the first step" in each for each in shown] == [True, True, False]


def test_a_share_link_shows_no_draft(writers):
    ida, run = member("ida", "owner"), start(make_ring(writers.ring_file()))
    run.shares.create(user=ida.user, digest=digest("token"))
    with writing(writers, run, "A secret"):
        shared = reverse("shared", args=["token"])
        assert Client().get(shared).status_code == 404
        cancel_run(run)
        page = Client().get(shared)
        assert page.status_code == 200 and "secret" not in page.text
