"""“Check my question”, against a scripted model."""

import json
from decimal import Decimal

import pytest

from judging.uploads import store
from rings.models import Team
from rings.security import rates
from tests.judging.providers.shapes import error, openai
from tests.support.driving import make_ring
from tests.support.server import FakeServer
from tests.support.visitors import member
from tournaments.models import Run, Usage

QUESTIONS = [{"question": f"Fact <b>{n}</b>?", "why": f"Reason {n}."} for n in range(4)]


def reply(missing):
    used = {"prompt_tokens": 1000, "completion_tokens": 500}
    return openai(json.dumps({"missing": missing}), usage=used)


def models_at(url):
    prices = {"input_price": 2, "output_price": 4}
    return {
        "providers": {"local": {"api": "openai", "base_url": url}},
        "neurons": {n: {"provider": "local", "model": f"model-{n}", **prices} for n in "abc"},
        "rings": {"models": {"seats": ["a", {"neuron": "b", "weight": 2}, "c"]}},
    }


@pytest.fixture
def model():
    with FakeServer() as model:
        model.play(reply(QUESTIONS))
        yield model


@pytest.fixture
def post(db, model):
    ring, ada = make_ring(models_at(model.url)), member("ada")
    usual = {"ring": ring.pk, "text": "Can we end the lease?", "answer_form": "open"}
    return lambda path="/ask/check-question/", **given: ada.post(path, usual | given)


def asked(response):
    return [fact.question for fact in response.context["facts"] if fact.question]


def test_one_call_lists_three_facts_and_is_billed(post, model):
    lease = store(Team.default(), None, "lease.txt", b"Clause 14: six months\n" + b"x\n" * 90_000)
    response = post(file=lease.code, criteria="Be frugal", option=["Stay put", "Leave"])
    assert asked(response) == [each["question"] for each in QUESTIONS[:3]]
    assert "<b>" not in response.text
    (request,) = model.requests
    sent = str(request.body)
    assert request.body["model"] == "model-b" and len(sent) < 80_000
    for part in "end the lease", "Be frugal", "Stay put", "Clause 14", "only the opening:":
        assert part in sent
    billed = Usage.objects.values_list("member", "ring", "model", "calls", "cost")
    assert [*billed] == [("ada@example.com", "models", "model-b", 1, Decimal("0.004"))]
    assert not Run.objects.exists()


def test_answers_go_with_the_task_and_outlive_another_check_or_a_refusal(post, model):
    typed = {"fact0-question": "Where?", "fact0-answer": "Leeds", "fact1-question": "When?"}
    model.play(reply(QUESTIONS[:1]))
    assert asked(post(**typed)) == ["Where?", QUESTIONS[0]["question"]]
    assert "Leeds" in str(model.requests[0].body)
    refused = post("/ask/", **typed | {"fact1-answer": "x" * 2001})
    assert "up to 2,000 characters" in refused.text and "Leeds" in refused.text
    post("/ask/", **typed)
    (said,) = Run.objects.get().task.context["clarifications"]
    assert "Where?" in said and "Leeds" in said


@pytest.mark.parametrize(
    ("said", "shown"),
    [
        (reply([]), "“b” found no missing fact"),
        (error(500, "Out of order"), "Out of order"),
        (openai("It looks fine."), "Asking “b” failed"),
        (reply("none"), "not a list of questions"),
        (reply([{"why": "So"}]), "not a list of questions"),
    ],
)
def test_it_says_what_came_of_its_one_call(post, model, said, shown):
    model.play(said)
    response = post(**{"fact0-question": "Where?", "fact0-answer": "Leeds"})
    assert shown in response.text and "Leeds" in response.text
    assert ("Not checked" in response.text) != ("found no" in shown)
    assert len(model.requests) == Usage.objects.get().calls == 1


def test_it_says_why_it_calls_nobody(post, model, ring):
    assert "has no model" in post(ring=ring.pk).text
    assert "Choose a Ring" in post(ring="0").text
    assert "Write your question" in post(text=" ").text
    assert "up to 100,000" in post(text="x" * 100_001).text
    rates.QUESTION_CHECKS.spend(Team.default().members.get().pk, cost=20)
    assert "Too many checks" in post().text
    Team.objects.update(cap_usd=0)
    assert "reached its cap" in post().text
    assert not model.requests
