"""The Rings page, its editor, and the ready Rings."""

import re
from datetime import timedelta
from decimal import Decimal
from html import unescape

import pytest
from django.db.models import F

from judging.outbox.mail import letters
from rings.config import ring_file
from rings.config.connected_ring import BIASES
from rings.config.ready_rings import ready_rings
from rings.experts import give_up_seat
from rings.models import Neuron, Provider, Ring, Seat, Team
from tests.judging.providers.shapes import openai
from tests.support.driving import drain, make_ring, play
from tests.support.panel import first_shown
from tests.support.visitors import member, ring_with
from tournaments.models import Run
from verdion_site.pages.rings.forms import RingForm


@pytest.fixture
def admin(db):
    return member("boss", "admin")


@pytest.fixture
def home(db):
    return f"/teams/{Team.default().pk}/rings/"


def connect(server, *models):
    """Each costs more than the one before."""
    neurons = {
        model: {"provider": "p", "model": model, "input_price": n, "output_price": 5 * n}
        for n, model in enumerate(models, 1)
    }
    hosts = {"p": {"api": "openai", "base_url": server.url}}
    ring_file.apply(Team.default(), {"providers": hosts, "neurons": neurons})


def as_served(client, address):
    """What a browser would send for the editor, untouched."""
    form = client.get(address).context["form"]
    fields = [*form, *(field for row in form.rows if row.is_taken for field in row)]
    given = {field.html_name: field.value() for field in fields}
    given["ring"] = form.instance.pk
    return {name: value for name, value in given.items() if value not in (None, False)}


def seat(number, neuron, **changes):
    found = Neuron.objects.get(name=neuron)
    given = {"who": f"{found.kind}-{found.pk}", "job": "both", "weight": 1, **changes}
    return {f"seat{number}-{name}": value for name, value in given.items()}


def seated(ring):
    return [(seat.neuron.model, seat.neuron.bias) for seat in ring.seating()]


def words(response):
    return " ".join(unescape(response.text).split())


def test_a_name_is_all_that_a_new_ring_needs(admin, home, server):
    connect(server, "wise", "swift")
    admin.post(f"{home}new/", as_served(admin, f"{home}new/") | {"name": "mine"})
    assert seated(Ring.objects.get(name="mine")) == [
        *(("wise", ""), ("swift", "conservative")),
        *(("wise", "creative"), ("swift", "consistency-focused"), ("wise", BIASES[-1])),
    ]
    assert Neuron.objects.get(name="swift conservative").input_price == 2
    listed = words(admin.get(home))
    assert "<bdi>wise</bdi>" in listed and "×2" in listed and "If the drafts agree" in listed


def test_a_ring_that_is_only_begun_is_not_called_faulty(admin, home):
    given = as_served(admin, f"{home}new/")
    shown = admin.post(f"{home}figures/", given).text
    assert "Fill at least 3 seats" in shown and "error" not in shown
    assert "This one has 0" in admin.post(f"{home}new/", given | {"name": "mine"}).text


def test_the_page_leads_to_admin_for_a_stack_and_back(admin, home, ring):
    assert "Stacks and Clusters" not in member("ann").get(home).text
    links = dict(re.findall(r'href="/admin/rings/(\w+)/add/(.*?)"', admin.get(home).text))
    assert [*links] == ["stack", "cluster"]
    given = {"team": ring.team_id, "name": "twice", "returns": 2, "inherits": 24_000}
    given |= {"budget_usd": 5, "budget_calls": 500, "steps-0-ring": ring.pk}
    given |= {"steps-1-ring": ring.pk, "steps-TOTAL_FORMS": 2, "steps-INITIAL_FORMS": 0}
    assert admin.post(f"/admin/rings/stack/add/{links['stack']}", given).url == f"{home}#flows"
    assert "Stack: panel → panel" in admin.get(home).text
    elsewhere = "/admin/rings/stack/add/?next=https://example.com/"
    assert admin.post(elsewhere, given | {"name": "again"}).url == "/"


def test_a_new_bias_changes_no_other_ring(admin, home, server):
    connect(server, *"abc")
    ring = make_ring({"rings": {name: {"seats": [*"abc"]} for name in ("one", "two")}})
    address = f"{home}{ring.pk}/"
    given = as_served(admin, address) | {"seat1-bias": "Lawyer: Mind the terms.", "race": "3 of 5"}
    admin.post(address, given | seat(4, "a"))
    ring.refresh_from_db()
    assert [str(each) for each in ring.seating()] == ["a lawyer", "b", "c", "a"]
    assert (ring.wins, ring.rounds) == (3, 5)
    assert seated(Ring.objects.get(name="two")) == [("a", ""), ("b", ""), ("c", "")]


def test_saving_untouched_keeps_all_that_the_editor_does_not_show(admin, home, panel):
    ring = ring_with(panel, {"ada": {"deadline_hours": 3, "submits": False}}, wins=3, rounds=4)
    ring.seats.filter(neuron__name="ann").update(fixed=True, fixed_at=2500)
    address = f"{home}{ring.pk}/"
    before = RingForm(ring, None).stored_version
    assert admin.post(address, as_served(admin, address)).status_code == 302
    assert RingForm(Ring.objects.get(), None).stored_version == before
    assert ring.seating()[0].given_weight == 2500
    admin.post(address, as_served(admin, address) | {"seat1-weight": "1.5"})
    assert ring.seating()[0].given_weight == 1500


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"seat1-who": "", "seat2-who": "", "seat4-who": ""}, "This one has 2"),
        ({"seat2-weight": "lots"}, "Seat 2. Weight: Enter a number."),
        ({"seat2-who": "model-999"}, "no longer there"),
        ({"seat1-bias": "x" * 4001}, "at most 4000 characters"),
        ({"name": "taken"}, "already has this name"),
        ({"race": "1 of 3"}, "not one of the available choices"),
        ({"budget_usd": "0"}, "greater than or equal to 0.01"),
    ],
)
def test_a_refusal_names_its_cause_and_loses_nothing(admin, home, server, changes, cause):
    connect(server, *"abc")
    make_ring({"rings": {"taken": {"seats": [*"abc"]}}})
    typed = {"name": "mine", "criteria": "Be exact.", "seat3-bias": "Think of <b>cost</b>."}
    answer = admin.post(f"{home}new/", as_served(admin, f"{home}new/") | typed | changes)
    assert cause in words(answer)
    assert "Be exact." in answer.text and "Think of &lt;b&gt;cost" in answer.text
    assert (Ring.objects.count(), Neuron.objects.count()) == (1, 3)


def test_another_teams_neuron_cannot_be_seated(admin, home, ring):
    Neuron.objects.create(team=Team.objects.create(name="other"), name="theirs", kind="http")
    address = f"{home}{ring.pk}/"
    assert "theirs" not in admin.get(address).text
    assert (
        "no longer there" in admin.post(address, as_served(admin, address) | seat(5, "theirs")).text
    )


def test_a_change_or_removal_by_someone_else_is_not_undone_in_silence(admin, home, ring):
    address = f"{home}{ring.pk}/"
    given = as_served(admin, address) | {"purpose": "Mine"}
    for meanwhile, cause in (ring.seats.last(), "has changed since"), (ring, "has been removed"):
        meanwhile.delete()
        refused = admin.post(address, given)
        assert cause in refused.text
        given["version"] = refused.context["form"]["version"].value()
        assert admin.post(address, given).status_code == 302
        assert (Ring.objects.get().purpose, Seat.objects.count()) == ("Mine", 4)


def test_the_figures_follow_the_form_and_store_nothing(admin, home, server):
    connect(server, *"abcd")
    ring = make_ring({"rings": {"one": {"seats": [*"abcd"]}}})
    given = as_served(admin, f"{home}{ring.pk}/")

    def figures(query="", **changes):
        return admin.post(f"{home}figures/{query}", given | changes)

    assert figures().context["advice"] == []
    dearer = figures(**seat(1, "d", bias="creative")).context
    assert dearer["now"].agreeing.cost > dearer["was"].agreeing.cost > 0
    luck = figures("?luck", race="1 of 1").context
    assert luck["now"]["coin"] > luck["was"]["coin"] < luck["was"]["taste"] < luck["now"]["taste"]
    one_model = {name: value for n in (2, 3, 4) for name, value in seat(n, "a").items()}
    for changes, advice in (
        (one_model, "All judges are one model"),
        (one_model, "a has the same bias in several seats"),
        (seat(2, "a") | {"seat3-job": "judge", "seat4-job": "judge"}, "writes every draft"),
        ({"seat1-weight": 7}, "“a” weighs so much"),
        ({"race": "1 of 1"}, "a single lucky final"),
        ({"budget_calls": 5}, "would pause at the budget"),
        ({"seat1-who": "", "seat2-who": ""}, "This one has 2"),
    ):
        assert advice in words(figures(**changes))
    assert Neuron.objects.count() == 4


def test_the_list_gives_what_standard_runs_took_and_how_they_ended(ring, panel, home):
    usual = play(ring)
    Run.objects.update(started_at=F("ended_at") - timedelta(minutes=3), cost=Decimal("0.25"))
    panel.on("judge", first_shown)
    play(ring, depth="quick")
    listed = words(member("ann").get(home))
    for figure in "$0.25", f"{usual.calls} calls", "3 minutes", "Consensus in 1 of 2 runs":
        assert figure in listed
    assert "Remove" not in listed and "Build a Ring" not in listed


def test_a_ring_is_cloned_stacked_and_removed(admin, home, ring):
    run = play(ring, depth="quick")

    def do(verb, pk):
        return words(admin.post(f"{home}{pk}/change/", {verb: ""}, follow=True))

    assert "Change <bdi>panel copy" in do("clone", ring.pk)
    assert "Stack: panel analysis → panel synthesis → panel evaluation" in do("stack", ring.pk)
    step = Ring.objects.get(name="panel analysis")
    assert "is part of the Stack “panel proposal”" in do("remove", step.pk)
    assert "is removed" in do("remove", ring.pk)
    assert "already been removed" in do("remove", ring.pk)
    assert admin.get(run.get_absolute_url()).status_code == 200


def test_a_ring_that_cannot_run_is_listed_with_the_reason(admin, home, ring):
    ring.seats.filter(neuron__name__in=["ann", "bob"]).delete()
    assert "This one has 2" in admin.get(home).text
    assert admin.get(f"{home}{ring.pk}/").status_code == 200


def test_ready_rings_say_what_to_do_with_no_model_or_one(admin, home, server):
    assert "it has none yet" in admin.get(home).text
    refused = admin.post(f"{home}ready/try/", {"ready": "incident"}, follow=True)
    assert "needs a model to seat" in refused.text
    connect(server, "wise")
    assert "Your team has one model" in admin.get(home).text
    ann = member("ann")
    assert (
        "An admin has to add"
        in ann.post(f"{home}ready/try/", {"ready": "incident"}, follow=True).text
    )
    for _ in range(2):
        admin.post(f"{home}ready/add/", {"ready": "incident"})
    assert seated(Ring.objects.get()) == [("wise", b) for b in ready_rings()["incident"].biases]
    assert ann.post(f"{home}ready/try/", {"ready": "incident"}).url.startswith("/runs/")


def test_a_ready_ring_takes_its_models_from_each_provider_in_turn(admin, home, server):
    connect(server, *"abcdef")
    other = Provider.objects.create(team=Team.default(), name="q", api="openai")
    Neuron.objects.filter(name="f").update(provider=other)
    admin.post(f"{home}ready/add/", {"ready": "choosing"})
    assert [model for model, _ in seated(Ring.objects.get())] == [*"afbcd"]


@pytest.mark.parametrize("name", ready_rings())
def test_one_click_plays_a_ready_rings_example(admin, home, server, name):
    connect(server, "wise", "swift")
    server.play(openai('{"text": "No", "key_points": [], "verdict": "tie"}'))
    ready, answer = ready_rings()[name], admin.post(f"{home}ready/try/", {"ready": name})
    run = drain(Run.objects.get())
    assert (answer.url, run.status) == (run.get_absolute_url(), "finished")
    assert (run.task.options, [file["name"] for file in run.task.files]) == (
        ready.options,
        [*ready.files],
    )
    sent = str(server.requests[0].body["messages"])
    assert ready.criteria[:60] in sent and any(bias[:30] in sent for bias in ready.biases)


def test_a_rings_criteria_give_way_to_a_tasks_own(db, panel):
    ring = make_ring(panel.ring_file(criteria="Be brief."))
    assert play(ring, depth="quick").task.criteria == "Be brief."
    assert play(ring, depth="quick", task={"criteria": "Be exact."}).task.criteria == "Be exact."


def test_a_person_is_invited_in_place_and_again_after_giving_up_the_seat(admin, home, ring, mail):
    address = f"{home}{ring.pk}/"

    def save(**row):
        row = {f"seat9-{name}": value for name, value in row.items()}
        saved = admin.post(address, as_served(admin, address) | row)
        letters.deliver_due()
        return saved

    new = {"who": "human-new", "job": "judge", "weight": 1, "deadline_hours": 48}
    assert "Seat 5. E-mail" in words(save(**new))
    save(**new, email="Ada@example.com", name="Ada")
    save()
    (first,) = mail.to("ada@example.com")
    assert "“panel”" in first.text and "within 48 hours" in " ".join(first.text.split())
    give_up_seat(ada := ring.seats.get(neuron__name="Ada", deadline_hours=48))
    save(**new | {"who": f"human-{ada.neuron_id}", "deadline_hours": 72, "email": "unfinished"})
    _, second = mail.to("ada@example.com")
    assert "within 72 hours" in " ".join(second.text.split())


def test_admin_names_what_keeps_a_thing_from_deletion(admin, ring):
    ring_file.apply(ring.team, {"stacks": {"line": {"steps": ["panel", "panel"]}}})
    neuron = ring.seats.first().neuron_id
    assert "Ring: panel" in admin.get(f"/admin/rings/neuron/{neuron}/delete/").text
    assert "Stack: line" in admin.get(f"/admin/rings/ring/{ring.pk}/delete/").text
