"""Asking again, and a follow-up among the runs before and after it."""

import pytest

from judging import prompts
from judging.contract import read_request
from judging.uploads import store
from rings.config import ring_file
from tests.support.driving import drain, play, start
from tests.support.panel import BEST, SEATS, first_shown
from tests.support.visitors import member
from tests.tournaments.kinds.flows.scenes import flows_of
from tournaments.actions.deletion import delete_run
from tournaments.actions.runs import asked_in
from tournaments.actions.settlements import rerun
from tournaments.actions.share_links import share_run
from tournaments.kinds.convergence.rerun_plan import Plan
from tournaments.models import Run

pytestmark = pytest.mark.usefixtures("owner")


def sent_as_shown(client, query, **changed):
    shown = client.get("/ask/", query).context
    given = {"file": [each.code for each in shown["attached"]]}
    given |= {"option": [row.typed for row in shown["options"]], "answer_form": "open"} | query
    given |= {name: value for name, value in shown["form"].initial.items() if value}
    assert client.post("/ask/", given | changed).status_code == 302
    return Run.objects.filter(parent=None).last()


def thread(client, first, *texts):
    runs = [first]
    for text in texts:
        runs.append(drain(sent_as_shown(client, {"follows": runs[-1].code}, text=text)))
    return runs


def test_ask_again_brings_back_all_of_the_task(ring, client):
    task = {"criteria": "Cheap", "answer_form": "text", "options": ["Tea", "Coffee"]}
    task["option_names"] = ["tea.txt", ""]
    files = [store(ring.team, None, "a.log", b"A line")]
    was = start(ring, task=task, files=files, depth="thorough", test=Plan("3", expects="agree"))
    run = sent_as_shown(client, {"again": was.code}, text="Which drink?")
    assert {name: getattr(run.task, name) for name in task} == task
    assert (run.task.text, run.task.files, run.depth) == (
        "Which drink?",
        was.task.files,
        "thorough",
    )
    assert (len(run.frozen_spec["runs"]), run.frozen_spec["expects"]) == (3, "agree")
    assert (run.follows_up, run.task.context) == (None, {})


def test_a_step_of_a_flow_is_asked_again_as_the_whole(ring, client):
    ring_file.apply(ring.team, flows_of("panel"))
    was = start(ring.team.flow_set.get(shape="stack"))
    run = sent_as_shown(client, {"again": was.children.first().code})
    assert (run.ring_name, run.task.context) == (was.ring_name, {})


def test_a_ring_that_is_gone_is_pointed_out(ring, client):
    run = start(ring)
    ring_file.apply(ring.team, {"rings": {"other": {"seats": SEATS}}})
    ring.delete()
    assert "“panel” no longer exists" in client.get("/ask/", {"again": run.code}).text


def test_what_is_renamed_keeps_its_record_and_is_asked_again(ring, client):
    ring_file.apply(ring.team, flows_of("panel"))
    for asked in ring, ring.team.flow_set.get(shape="stack"):
        run = play(asked)
        asked.name += " renamed"
        asked.save()
        page = client.get("/ask/", {"again": run.code})
        assert page.context["chosen"] == asked == asked_in(run) and "no longer" not in page.text
    cards = client.get(f"/teams/{ring.team_id}/rings/").context["flows"]
    assert [card["runs"] for card in cards if card["asked"] == asked] == [1]


def test_a_clarification_stays_with_its_turn(ring, panel, client, owner):
    panel.on("judge", first_shown)
    clarified = drain(rerun(play(ring, "Which plan? " * 500), owner, "Only under 5 kg."))
    last = clarified
    for text in "And then?", "At what cost?":
        _, last = thread(client, last, text)
        prompt = prompts.wording(read_request(panel.asked("submit")[-1]), "", "secret").user
        assert prompt.count("Clarification: Only under 5 kg.") == 1
        assert "Only under 5 kg." in client.get(f"/runs/{last}/").text


def test_neurons_and_readers_get_the_whole_thread(ring, panel, client):
    first, second, third = thread(client, play(ring), "And then?", "At what cost?")
    prompt = prompts.wording(read_request(panel.asked("submit")[-1]), "", "secret").user
    places = [prompt.index(s) for s in ("Which plan?", BEST, "And then?", "At what cost?")]
    assert places == sorted(places)

    turns = client.get(f"/runs/{third}/").context["thread"]["turns"]
    assert [(t.asked, t.gist, t.run) for t in turns] == [
        ("Which plan?", BEST, first),
        ("And then?", BEST, second),
    ]
    branch = sent_as_shown(client, {"again": second.code}, text="Or else?")
    assert branch.task.context == second.task.context
    later = client.get(f"/runs/{first}/").context["later_runs"]
    assert [(each["run"], each["follows"]) for each in later] == [
        (second, None),
        (third, None),
        (branch, first),
    ]

    shared = member("ada").get(share_run(second, second.owner)).text
    assert "Which plan?" not in shared and "At what cost?" not in shared
    delete_run(second)
    turns = client.get(f"/runs/{third}/").context["thread"]["turns"]
    assert [(t.asked, t.run) for t in turns] == [("Which plan?", None), ("And then?", None)]


def test_a_long_chat_shows_each_of_its_last_turns_once(ring, client):
    roles = ["user", "assistant"] * 25
    turns = [{"role": role, "text": f"Said {n} <b>."} for n, role in enumerate(roles)]
    page = client.get(f"/runs/{start(ring, task={'context': {'conversation': turns}})}/").text
    assert [page.count(f"Said {n} &lt;b&gt;.") for n in (8, 10, 44, 46, 48)] == [0, 1, 1, 1, 1]
    assert "18 earlier turns" in page and "5 turns before these" in page


@pytest.mark.process
def test_ask_again_keeps_a_hidden_check_hidden(ring, client):
    task = {"check_source": "assert answer", "hide_check": True}
    was = start(ring, task=task | {"answer_form": "number", "tolerance": "0.5%"})
    run = sent_as_shown(client, {"again": was.code})
    assert run.task.check_as_asked() == was.task.check_as_asked()
