"""The estimate beside the runs that it is an estimate of."""

from datetime import timedelta
from decimal import Decimal

import pytest
from django.db.models import F

from judging.estimates import estimate_runs
from rings.models import Neuron
from tests.support.driving import make_ring, play
from tests.support.panel import SEATS
from tests.support.visitors import flatten
from tournaments.intake.panels import freeze
from tournaments.models import Run


def estimate(ring, depth="standard", length=11, **task):
    return estimate_runs(freeze(ring, depth=depth), length, **task)


def two_camps(seat, request):
    labels = [each["label"] for each in sorted(request["solutions"], key=lambda s: s["text"])]
    return {"points": [], "camps": [{"labels": labels[:2]}, {"labels": labels[2:]}]}


@pytest.mark.parametrize("depth", ["quick", "standard", "thorough"])
def test_before_any_run_both_figures_are_within_a_fifth_of_the_real_ones(ring, panel, depth):
    expected = estimate(ring, depth)
    panel.agree()
    assert expected.agreeing.calls == pytest.approx(play(ring, depth=depth).calls, rel=0.2)
    panel.on("map", two_camps)
    panel.on("judge", lambda seat, r: {"verdict": "a" if r["a"]["text"] > r["b"]["text"] else "b"})
    assert expected.differing.calls == pytest.approx(play(ring, depth=depth).calls, rel=0.2)
    assert expected.agreeing.seconds > 0 and not expected.agreeing.runs


def test_ask_gives_both_figures_and_follows_the_answer_form(ring, owner, client):
    def forecast(**given):
        return client.post("/ask/forecast/", {"ring": ring.key, "text": "Why?", **given})

    said = flatten(forecast().text)
    assert "If the drafts agree" in said and "If they do not" in said and " seconds" in said
    assert forecast(answer_form="number").context["estimate"].agreeing.calls == 8
    assert len(estimate(ring, options=[5, 5, 5]).cases) == 1


def test_a_rings_own_runs_replace_the_guess_and_set_the_pace_of_the_other_case(ring, panel):
    guess = estimate(ring)
    panel.agree()
    play(ring)
    Run.objects.update(calls=14, cost=Decimal("1.4"), started_at=F("ended_at") - timedelta(hours=3))
    learned = estimate(ring)
    assert str(learned.agreeing) == "14 calls, $1.40 and 3 hours"
    assert learned.basis == "Going by 1 run like this."
    assert learned.differing.calls == guess.differing.calls
    assert float(learned.differing.cost) == pytest.approx(guess.differing.mean_calls / 10)
    assert learned.differing.seconds > learned.agreeing.seconds


def test_drafts_that_differ_are_never_said_to_be_quicker(ring, panel):
    play(ring)
    panel.agree()
    slow = Run.objects.filter(pk=play(ring).pk)
    slow.update(started_at=F("ended_at") - timedelta(hours=3))
    learned = estimate(ring)
    assert learned.differing.seconds == learned.agreeing.seconds == 3 * 3600


def test_a_depth_without_runs_is_scaled_from_one_with_runs(ring, panel, owner, client):
    panel.agree()
    play(ring)
    Run.objects.update(calls=5, started_at=F("ended_at") - timedelta(seconds=1))
    asked = {"ring": ring.key, "text": "Why?", "depth": "quick"}
    forecast = client.post("/ask/forecast/", asked)
    quick, standard, thorough = (each.agreeing for each in forecast.context["by_depth"].values())
    assert quick.calls < standard.calls == 5 < thorough.calls
    assert quick.seconds <= standard.seconds
    assert "Going by 1 run at standard depth." in forecast.text


def test_runs_of_another_sort_teach_nothing(ring, panel):
    play(ring)
    assert estimate(ring).differing.runs == 1
    for other in {"depth": "quick"}, {"form": "number"}, {"links": 1}, {"checked": True}:
        assert not estimate(ring, **other).differing.runs
    Run.objects.update(rules=2)
    assert not estimate(ring).differing.runs
    Run.objects.update(rules=3)
    assert not estimate(
        make_ring(panel.ring_file() | {"rings": {"panel": {"seats": SEATS[:3]}}})
    ).differing.runs
    ring = make_ring(panel.ring_file())
    assert estimate(ring).differing.runs == 1
    Neuron.objects.filter(name="ann").update(model="another")
    assert not estimate(ring).differing.runs
