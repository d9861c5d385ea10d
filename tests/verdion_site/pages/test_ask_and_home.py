from decimal import Decimal
from html import escape

import pytest

from judging.estimates import price_warning
from judging.uploads import store
from rings.config.programs import installed_programs
from rings.models import Neuron, Seat
from tests.support.driving import drain, make_ring, play, start
from tests.support.panel import first_shown
from tests.support.visitors import member
from tournaments.actions import settlements
from tournaments.actions.ring_copies import stack_from
from tournaments.actions.runs import pause_run
from tournaments.models import Run
from tournaments.scheduler.stored_runs import view_of
from verdion_site.cli import batches
from verdion_site.pages.home import PAGE

pytestmark = pytest.mark.usefixtures("owner")


def asking(ring, **changes):
    return {"ring": ring.pk, "text": "Which <plan>?", "answer_form": "open"} | changes


def listed(response, section="page"):
    return list(response.context[section])


def test_asking_starts_a_run_as_typed(ring, client, owner):
    given = asking(ring, text=" One\r\nTwo", criteria="Cheap", budget_usd="1.5")
    response = client.post("/ask/", given | {"answer_form": "number"})
    run = Run.objects.get()
    assert response.url == run.get_absolute_url()
    assert run.task.as_sent() == {"text": " One\nTwo", "criteria": "Cheap", "answer_form": "number"}
    assert (run.owner, run.budget_usd, run.budget_calls) == (owner, Decimal("1.5"), 1000)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"text": "Long <one> " * 10_000}, "up to 100,000 characters"),
        ({"budget_usd": "lots"}, "Enter a number"),
        ({"ring": ""}, "Choose a Ring"),
    ],
)
def test_a_refused_task_comes_back_whole(ring, client, changes, message):
    given = asking(ring, criteria="My criteria") | changes
    page = client.post("/ask/", given).text
    assert message in page and escape(given["text"]) in page and "My criteria" in page
    assert not Run.objects.exists()


def test_files_outlive_a_reload_and_those_removed_stay_away(ring, client):
    old, new = (store(ring.team, None, name, b"A line") for name in ("a.log", "b.log"))
    again = f"/ask/?again={start(ring, files=[old])}"
    for query, files in ("", [old]), ("&file=", []), (f"&file=&file={new.code}", [new]):
        assert listed(client.get(again + query), "attached") == files


def test_the_starter_ring_gives_way_to_a_connected_model(ring, server, owner, client):
    ring.example = "Order these stops."
    ring.save()
    start(ring, owner=owner)
    document = {
        "providers": {"local": {"api": "openai", "base_url": server.url}},
        "neurons": {n: {"provider": "local", "model": f"model-{n}"} for n in "abc"},
        "rings": {"connected": {"seats": list("abc")}},
    }
    connected = make_ring(document)
    assert client.get("/ask/").context["chosen"] == connected


def test_a_newcomer_is_not_offered_a_stacks_step_first(ring, client):
    stack_from(ring)
    assert client.get("/ask/").context["chosen"] == ring


def test_a_ring_that_would_turn_a_task_away_says_so_before_it_is_passed_on(ring, client):
    planners = {name: {"kind": "python", "program": name} for name in [*installed_programs()][:3]}
    make_ring({"neurons": planners, "rings": {"routes": {"seats": [*planners]}}})
    given = {"like": start(ring).code, "ring": ring.team.ring_set.get(name="routes").pk}
    assert "no list of stops" in client.post("/ask/forecast/", given).text


def test_someone_in_no_team_is_not_sent_in_a_circle(db):
    ann = member("ann")
    ann.membership.delete()
    assert "Go to the start" in ann.get("/ask/").text
    assert "Go to the start" not in (shown := ann.get("/").text) and "not in a team" in shown


def test_a_ring_that_cannot_run_says_why(ring, client):
    Seat.objects.update(submits=False)
    for path in "/ask/", "/ask/forecast/":
        assert "at least 2 seats that submit" in client.post(path, asking(ring)).text


def test_the_forecast_gives_calls_cost_luck_and_who_sees_the_text(db, client, server):
    prices = {"input_price": 1, "output_price": 2}
    document = {
        "providers": {"local": {"api": "openai", "base_url": server.url}},
        "neurons": {n: {"provider": "local", "model": f"model-{n}", **prices} for n in "abcd"},
        "rings": {"priced": {"seats": list("abcd")}},
    }
    ring = make_ring(document)
    short, long = (client.post("/ask/forecast/", asking(ring, text="x" * n)) for n in (1, 50_000))
    assert 0 < short.context["estimate"].agreeing.cost < long.context["estimate"].agreeing.cost
    luck = client.post("/ask/luck/", asking(ring)).context["trust"].coin
    assert 2 < luck.percent < 10 < short.context["estimate"].differing.calls
    assert server.url.removeprefix("http://") in short.text and not server.requests
    document["neurons"]["d"] = {"provider": "local", "model": "model-d"}
    unpriced = client.post("/ask/forecast/", asking(make_ring(document)))
    warning = "No price is known for model-d, so calls count at a cautious $10 for a million"
    assert warning in unpriced.text and "Pauses at $5.00 or 1,000 calls" in unpriced.text
    assert "No price" not in short.text and "Pauses at $5.00 or 1,000 calls" in short.text
    run = start(ring)
    again = client.post("/ask/forecast/", {"like": run.code, "ring": ring.pk})
    assert warning in again.text and warning in price_warning(run)
    assert warning in batches.Batch(ring, batches.read(b"task\nWhy?"), None).warn_of_prices()
    Neuron.objects.update(input_price=None, output_price=None)
    assert client.post("/ask/forecast/", asking(ring)).context["estimate"].agreeing.cost > 0


def test_a_luck_figure_is_not_worked_out_again_after_a_restart(ring, client, monkeypatch):
    first = client.post("/ask/luck/", asking(ring)).context["trust"]
    monkeypatch.delattr("tournaments.protocol.rules3.luck._luck")
    assert client.post("/ask/luck/", asking(ring)).context["trust"] == first


def test_home_puts_first_what_needs_me(ring, panel, client):
    agreed = play(ring)
    panel.on("judge", first_shown)
    rejected, paused, running = play(ring), start(ring), start(ring)
    pause_run(paused)
    home = client.get("/")
    assert listed(home, "needs") == [paused, rejected]
    assert listed(home) == [running, paused, rejected, agreed]


def test_home_is_searched_and_paged(ring, client):
    oldest, *_ = [start(ring, f"Question {n} of 100%") for n in range(PAGE + 1)]
    wanted = start(ring, "Rollback plan for the DATABASE")
    assert listed(client.get("/?q=database+rollback")) == [wanted]
    assert listed(client.get("/?page=2"))[-1] == oldest
    assert "No run matches" in client.get("/?q=%25%25&page=x").text


@pytest.mark.parametrize("typed", ["“frugal”", "frugal, please!", "Plan 2?", '"it\'s"'])
def test_search_finds_criteria_and_a_chosen_position_whatever_the_punctuation(
    ring, panel, client, typed
):
    panel.on("judge", first_shown)
    run = play(ring, "Which?", task={"criteria": "It\u2019s frugal please"})
    view = view_of(run)
    label = next(each for each in view.positions if view.text_of(each).text == "Plan 2")
    settlements.choose_position(run, None, label, "")
    start(ring, "Other")
    assert listed(client.get("/", {"q": typed})) == [run]


def test_search_finds_whatever_is_on_a_runs_page(ring, panel, client):
    def found(words):
        return listed(client.get("/", {"q": words}))

    task = {"options": ["Tea", "Crème brûlée"], "option_names": ["", "dessert.md"]}
    run = start(ring, task=task, files=[store(ring.team, None, "ledger.csv", b"a,b\n1,2")])
    assert found("CRÈME ledger.csv") == [run]
    assert not found("dessert")  # A judge is not to know it yet.
    panel.on("judge", first_shown)
    again = drain(settlements.rerun(drain(run), None, "Mind the allergies."))
    settlements.choose_position(again, None, "A", "Cheaper overall.")
    assert found("dessert allergies") == [again, run] and found("cheaper") == [again]
    panel.mend()
    panel.on("submit", {"text": "A losing zebra. " * 400}, seats=["ann"])
    lost = play(ring)
    assert "zebra" not in lost.answer and found("zebra") == [lost]
    assert not found("holders") and not found("sha256")


def test_budget_and_criteria_carry_over(ring, panel, client):
    panel.on("judge", first_shown)
    run = play(ring, task={"criteria": "Frugal"}, budget_usd=Decimal(7), budget_calls=321)
    told = client.post("/ask/forecast/", {"like": run.code, "ring": ring.pk}).text
    assert "It takes about" in told and "$7.00 or 321 calls" in told
    again = settlements.rerun(run, None, "Again")
    assert (again.budget_usd, again.budget_calls) == (7, 321)
    panel.mend()
    assert "Frugal" in client.get("/ask/", {"follows": drain(again).code}).text


def test_comments_are_paged(ring, client, owner):
    run = play(ring)
    for number in range(45):
        run.comments.create(user=owner, text=f"Remark {number}.")
    page = client.get(f"/runs/{run}/").text
    assert "Remark 44." in page and "Remark 24." not in page and "25 earlier comments" in page
    pages = [client.get(f"/runs/{run}/comments/", {"page": n}).text for n in (1, 2, 3)]
    assert [each.count("Remark ") for each in pages] == [20, 20, 5]


@pytest.mark.parametrize("changes", [{"guest1-email": "gia@example"}, {"budget_usd": "lots"}])
def test_a_fault_far_down_the_form_is_announced_at_its_top(ring, client, changes):
    top = client.post("/ask/", asking(ring, **changes)).text.partition("<textarea")[0]
    assert 'role="alert">The run has not started.' in top
    assert "has not started" not in client.get("/ask/").text
