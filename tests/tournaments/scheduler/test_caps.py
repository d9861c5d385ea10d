"""Monthly caps, and the Usage page."""

import re
from datetime import date
from decimal import Decimal

import pytest

from judging import tasks
from judging.worker.attempts import attempt
from rings.errors import BadInput
from rings.models import Team
from tests.judging.providers.shapes import openai
from tests.support.driving import drain, make_ring, play, start
from tests.support.visitors import member
from tournaments.actions.deletion import delete_run
from tournaments.actions.runs import resume_run
from tournaments.models import Run, Usage
from tournaments.scheduler import queue
from tournaments.scheduler.usage import this_month

pytestmark = pytest.mark.usefixtures("owner")
AT_ONCE = 4


def models_file(server, priced=True):
    """Each call costs ten cents."""
    reply = openai('{"text": "Four", "key_points": [], "verdict": "tie"}')
    server.play(reply | {"usage": {"prompt_tokens": 1000, "completion_tokens": 0}})
    prices = {"input_price": 100, "output_price": 0} if priced else {}
    return {
        "providers": {"p": {"api": "openai", "base_url": server.url, "max_concurrency": AT_ONCE}},
        "neurons": {n: {"provider": "p", "model": f"model-{n}", **prices} for n in "abcd"},
        "rings": {"models": {"seats": list("abcd")}},
    }


@pytest.fixture
def models(server, owner):
    return make_ring(models_file(server))


def spent():
    return sum(Usage.objects.values_list("cost", flat=True))


def test_runs_side_by_side_overshoot_by_no_more_than_the_calls_in_flight(models, server):
    Team.objects.update(cap_usd=1)
    runs = [start(models) for _ in range(10)]
    lane = runs[0].member("a").lane
    in_flight = [queue.claim(lane) for _ in range(AT_ONCE)]
    while in_flight:
        attempt(in_flight.pop(0))
        in_flight += filter(None, [queue.claim(lane)])
    # The tenth call to end reaches the cap, while three others are under way.
    assert (len(server.requests), spent()) == (13, Decimal("1.3"))
    assert set(Run.objects.values_list("pause", flat=True)) == {"cap"}


def test_past_the_cap_nothing_starts_until_it_is_raised(models, owner, mail):
    Team.objects.update(cap_usd=Decimal("0.3"))
    run = play(models, owner=owner)
    assert (run.pause, run.calls) == ("cap", 3)
    assert "cap of $0.30" in mail.collect(owner.email)[0].text
    for act in lambda: start(models), lambda: resume_run(run):
        with pytest.raises(BadInput, match="reached its cap"):
            act()
    Team.objects.update(cap_usd=10)
    resume_run(run)
    assert drain(run).result == "consensus"


def test_deleting_runs_frees_nothing_and_a_new_month_does(models):
    delete_run(play(models))
    Team.objects.update(cap_usd=spent())
    with pytest.raises(BadInput, match="reached its cap"):
        start(models)
    Usage.objects.update(month=date(2020, 1, 1))
    assert start(models).status == "running"


def test_calls_of_unknown_price_have_a_cap_of_their_own(server):
    Team.objects.update(cap_usd=1, cap_unpriced_calls=5)
    run = play(make_ring(models_file(server, priced=False)))
    assert run.calls == 5 and "5 calls of unknown price" in run.cause


def test_a_cap_holds_neither_programs_nor_another_team(ring, server):
    Team.objects.update(cap_usd=0)
    assert play(ring).result == "consensus"
    other = make_ring(models_file(server), Team.objects.create(name="other"))
    assert play(other).result == "consensus"


def test_usage_is_shown_by_month_member_ring_and_model(models, client):
    play(models)
    Usage.objects.update(month=date(2020, 1, 1))
    mine, theirs = play(models, owner=member("ada").user), play(models)
    page = client.get(f"/teams/{models.team_id}/usage/")
    tables = {
        title: {row["name"]: row["usd"] for row in rows}
        for title, rows in page.context["tables"].items()
    }
    total = mine.cost + theirs.cost
    assert tables["Member"] == {"Ada": mine.cost, "Commands": theirs.cost}
    assert tables["Ring"] == {"models": total} and sum(tables["Model"].values()) == total
    assert f"${total:.2f}" in page.text and "January 2020" in page.text
    earlier = client.get(f"/teams/{models.team_id}/usage/?month=2020-01")
    assert earlier.context["total"]["usd"] == spent() - total


def test_a_run_paused_at_a_cap_says_when_there_is_room_again(models, client):
    Team.objects.update(cap_usd=Decimal("0.15"))
    run = play(models)
    page = client.get(f"/runs/{run}/").text
    assert "$0.15" in page and "See the usage and caps" in page
    Team.objects.update(cap_usd=50)
    assert "which now has room" in client.get(f"/runs/{run}/").text
    for cap, cause in (50, "It can be resumed."), (Decimal("0.16"), "its cap of $0.16 "):
        Team.objects.update(cap_usd=cap)
        tasks.tend()
        run.refresh_from_db()
        assert cause in run.cause


def test_a_cost_past_the_budget_is_said_to_be_so(models, client):
    run = play(models, budget_usd=Decimal("0.05"))
    assert run.cost > run.budget_usd
    assert "took it past the budget of $0.05." in client.get(f"/runs/{run}/").text


def test_a_column_of_spend_has_one_number_of_decimals(owner, client):
    team = Team.default()
    for name, cost in ("a", "0.1"), ("b", "0.08"):
        team.usage_set.create(month=this_month(), ring=name, model=name, calls=1, cost=cost)
    page = client.get(f"/teams/{team.pk}/usage/").text
    assert "$0.1000" in page and "$0.0800" in page


def test_a_failed_call_does_not_make_a_model_of_unknown_price_look_free(owner, client):
    team = Team.default()
    team.usage_set.create(month=this_month(), ring="a", model="a", calls=9, unpriced_calls=8)
    assert re.search(r"<td>\s*Unknown\s*</td>", client.get(f"/teams/{team.pk}/usage/").text)


def test_a_budget_of_one_call_is_worded_as_one(ring):
    assert play(ring, budget_calls=1).cause == "The budget of 1 call is spent."
