import json

import pytest
from django.test import Client

from rings.experts import Invitee
from rings.models import Expert, Letter, Neuron
from tests.support.driving import drain, play
from tests.support.listening import first_message
from tests.support.panel import SEATS
from tests.support.visitors import Caller, Person, copied_link, member, pass_hours, play_out
from tests.tournaments.kinds.flows.scenes import asked, flows_file, make_flow, split_in
from tournaments.actions.rulings import rule
from tournaments.people.run_letters import write_due_letters


def with_ada(panel, name, *rings, **seat):
    document = flows_file(panel)
    document["neurons"]["ada"] = {"kind": "human", "email": "ada@example.com"}
    for ring in rings:
        document["rings"][ring]["seats"] = [*SEATS, {"neuron": "ada", **seat}]
    return make_flow(name, document)


def at_desk(run, client=None):
    return Person(run.children.get(ended_at=None), "ada", client)


def test_a_person_reviews_and_is_blind_to_the_whole_flow_until_it_ends(db, panel):
    ada = member("ada", "admin")
    run = play(with_ada(panel, "stack", "ideas", submits=False, weight=5))
    first, desk = run.children.first(), at_desk(run, ada)
    assert desk.asked() == "review"
    seen = [
        ada.get(f"/runs/{run}/").text,
        first_message(f"/live/runs/{run}/", ada),
        json.dumps(Caller(ada).get(f"/runs/{run}").json()),
    ]
    assert "It is your turn" in seen[0]
    assert not any("facts say" in text or "Mind the" in text for text in seen)
    for path in f"/runs/{first}/", f"/runs/{first}/solutions/s1/", f"/runs/{run}/export.json":
        assert ada.get(path).status_code == 403
    assert first_message(f"/live/runs/{first}/", ada) is None
    assert ada.get("/admin/judging/call/").context["cl"].result_count == 0
    assert ada.get("/").context["needs"] == [run]

    assert "Say why you refuse" in desk.send(decision="refuse")
    desk.send(decision="refuse", reason="No source.")
    assert asked(panel, "submit", "facts")[-1]["context"]["refusals"][0]["reason"] == "No source."
    at_desk(run, ada).send(decision="accept")
    play_out(run, judging := at_desk(run, ada))
    assert drain(run).result == "consensus"
    assert "Written by" in ada.get(f"/runs/{run}/").text
    assert (
        ada.get(f"/runs/{judging.run}/").status_code
        == ada.get(f"/runs/{first}/").status_code
        == 200
    )
    write_due_letters()
    assert Letter.objects.filter(content__subject__startswith="The outcome").count() == 1


def test_a_person_writes_a_plan_in_a_form(db, panel):
    run = play(with_ada(panel, "cluster", "planners", judges=False))
    desk = at_desk(run)
    typed = {"text": "Zoom in", "task1": "Price it", "topic1": "markets", "needs1": "3"}
    typed |= {"task3": "Is it allowed?", "topic3": "law"}
    answer = desk.send(**typed, needs3="1")
    assert "wait for each other" in answer
    assert "Is it allowed?" in answer
    desk.send(**typed)
    assert drain(run).result == "consensus"
    assert (
        asked(panel, "submit", "analysts")[0]["context"]["handoffs"][0]["brief"] == "Is it allowed?"
    )


def test_a_person_whose_solution_won_frames_it(db, panel):
    run = play(with_ada(panel, "stack", "facts", judges=False))
    (writing := at_desk(run)).send(text="Zebras")
    assert "This part is done" in writing.desk().text
    assert "By ada" not in writing.client.get(f"/runs/{writing.run}/").text
    at_desk(run).send(text="Counted twice.")
    assert (
        asked(panel, "submit", "ideas")[0]["context"]["handoffs"][0]["framing"] == "Counted twice."
    )


@pytest.mark.parametrize("how", ["deadline", "declined", "removed"])
def test_whoever_drops_out_is_not_waited_for_in_later_steps(db, panel, how):
    run = play(with_ada(panel, "stack", "ideas", "verdict"))
    if how == "deadline":
        pass_hours(25)
    elif how == "declined":
        at_desk(run).attend()
    else:
        Expert.objects.get().delete()
    assert drain(run).result == "consensus"


def test_declining_one_subtask_declines_those_beside_it(db, panel):
    run = play(with_ada(panel, "cluster", "clerks", "lawyers"))
    Person(run.children.get(key="1/1"), "ada").attend()
    assert (drain(run).result, run.declined, run.without) == ("consensus", ["ada"], {})


def test_a_seated_owner_can_reach_whoever_another_step_awaits(db, panel):
    stack, ada = with_ada(panel, "stack", "verdict"), member("ada")
    eve = Neuron.objects.create(team=stack.team, name="eve", kind="human", email="eve@example.com")
    for ring, hours in ("facts", 72), ("ideas", 1):
        stack.team.called(ring).seats.create(neuron=eve, deadline_hours=hours)
    run = play(stack, owner=ada.user)
    assert run.children.get().participants.get().deadline_hours == 72
    assert "Awaited: 1 first draft" in member("al", "admin").get(f"/runs/{run}/").text
    assert "Awaited" not in ada.get(f"/runs/{run}/").text
    link = ada.post(f"/runs/{run}/people/{run.participants.get(seat='eve').pk}/", {"copy": ""})
    assert "It is your turn" in Client().post(copied_link(link), follow=True).text
    ada.post(f"/runs/{run}/people/", {"go_on": ""})
    assert at_desk(drain(run), ada).asked() == "review"


def test_guests_sit_only_in_the_last_step_and_one_removed_meanwhile_is_not_awaited(db, panel):
    document = flows_file(panel)
    document["stacks"]["stack"]["steps"] = ["facts", "facts"]
    split_in(panel, "facts")
    run = play(make_flow("stack", document), guests=[Invitee("ada@example.com")])
    assert run.result == "rejection"
    Expert.objects.get().delete()
    rule(run, None, "choose", position="A")
    assert drain(run).ended


def test_a_plan_to_revise_is_filled_in(db, panel):
    cluster = with_ada(panel, "cluster", "planners", judges=False)
    cluster.team.ring_set.update(wins=2, rounds=3)
    desk = at_desk(play(cluster))
    desk.send(text="Zoom in", task1="Price it", topic1="markets", revises="on")
    form = desk.desk().context["form"]
    assert [form[name].value() for name in ("text", "task1", "topic1")] == [
        "Zoom in",
        "Price it",
        "markets",
    ]
