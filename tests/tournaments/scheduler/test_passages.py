"""A long text is stored once, and every call still reads as it was sent."""

import json
from html import unescape

import pytest

from judging.models import Call
from tests.judging.providers.shapes import openai
from tests.support.driving import all_stored, drain, make_ring, play
from tests.support.visitors import Person, ring_with
from tournaments.actions.deletion import delete_run
from tournaments.models import Passage

AWKWARD = 'A "line" with \\, é, \t, \x01' + "0" * 32 + "\x01 and \u2028 in it.\n"


@pytest.fixture
def long_drafts(panel):
    panel.on("submit", lambda seat, _: {"text": f"{seat} {AWKWARD * 100} END-OF-{seat}"})
    panel.on("judge", lambda _, r: {"verdict": "a" if r["a"]["text"] > r["b"]["text"] else "b"})


def test_requests_read_as_they_were_sent(ring, panel, long_drafts, owner, client):
    run = play(ring, "A long task. " * 400)
    sent = [json.loads(call.request) for call in Call.objects.order_by("pk")]
    assert sent == panel.asked() and len(sent) > 20
    assert all_stored().count("END-OF-dee") < 8
    judged = Call.objects.filter(assignment__work="judge").first()
    shown = client.get(f"/admin/judging/call/{judged.pk}/change/").text
    assert judged.request in unescape(shown)
    delete_run(run)
    assert not Passage.objects.exists()


def test_a_models_prompt_reads_as_it_was_sent(db, server):
    def reply(handler):
        text = f"{handler.received.body['model'][-1]} " + "Some words.\n" * 400
        return openai(json.dumps({"text": text, "verdict": "tie"}))

    server.play(reply)
    document = {
        "providers": {"p": {"api": "openai", "base_url": server.url}},
        "neurons": {n: {"provider": "p", "model": f"model-{n}"} for n in "abcd"},
        "rings": {"models": {"seats": list("abcd"), "wins": 1, "rounds": 1}},
    }
    play(make_ring(document))
    calls = Call.objects.order_by("pk")
    assert [json.loads(call.request) for call in calls] == [each.body for each in server.requests]
    stored = calls.filter(assignment__work="judge").values_list("request", flat=True)
    assert stored and not any("Some words." in each for each in stored)


def test_a_person_is_shown_the_whole_texts(db, panel, long_drafts):
    run = drain(play(ring_with(panel, {"ada": {"submits": False}})))
    assert Person(run, "ada").desk().text.count("END-OF-") == 2
