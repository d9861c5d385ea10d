"""A run's page in each of its states."""

import json
import re

import pytest

from tests.support.driving import drain, make_ring, play, start
from tests.support.panel import BEST, SEATS, down, first_shown
from tests.support.visitors import flatten
from tournaments.models import Run
from tournaments.reports.verification import verify

pytestmark = pytest.mark.usefixtures("owner")


def page(client, run, part=""):
    response = client.get(f"/runs/{run}/{part}")
    assert response.status_code == 200
    return flatten(response.text)


def steer(client, run, **given):
    return client.post(f"/runs/{run}/steer/", given, follow=True).text


def settle(client, run, **given):
    return client.post(f"/runs/{run}/settle/", given, follow=True).text


@pytest.fixture
def rejected(ring, panel):
    panel.on("judge", first_shown)
    return play(ring)


def test_a_position_is_chosen_by_its_answer_and_not_its_letter_alone(rejected, client):
    choices = re.findall(r'name="position".*?>(Plan \d)</span> ?</label>', page(client, rejected))
    assert sorted(choices) == [f"Plan {n}" for n in range(4)]


def test_a_result_leads_with_the_answer_and_how_firmly_it_won(ring, client):
    shown = page(client, play(ring))
    order = [BEST, "How far to trust it", "Won 2 of 2 rounds", "Round 1", "Round 2"]
    assert sorted(order, key=shown.index) == order


def test_a_match_opens_to_both_solutions_and_every_ballot_with_its_order(ring, client):
    run = play(ring)
    final = run.rounds.first().record["stages"][-1][0]
    shown = page(client, run, f"matches/{final['id']}/")
    assert len(set(re.findall(r"Plan \d", shown))) == 2
    for side in "ab":
        assert shown.count(f"Shown {final[side]['position']} first") == len(final["votes"])
    assert client.get(f"/runs/{run}/matches/9.9.9/").status_code == 404


def test_a_revision_shows_what_changed(ring, panel, client):
    panel.on("revise", {"action": "revise", "text": "Plan 9"}, seats=["ann"])
    run = play(ring)
    link = re.search(r'(solutions/\w+/)" data-panel> ?see what changed', page(client, run))[1]
    assert "Plan<del> 0</del><ins> 9</ins>" in page(client, run, link)


def test_a_position_with_no_answer_is_listed_by_its_opening_words(ring, panel, client):
    panel.on("submit", {"text": "## **Go** by train\n\nIt is quicker."}, seats=["ann"])
    assert '<span class="task-line" dir="auto">Go by train</span>' in page(client, play(ring))


@pytest.mark.parametrize("size", [3, 5, 7, 12])
def test_every_match_has_its_place_in_a_bracket(db, panel, client, size):
    names = [f"n{n}" for n in range(size)]
    panel.on("submit", lambda seat, _: {"text": f"Plan {seat}"}, seats=names)
    panel.on("judge", first_shown, seats=names)
    neurons = {name: {"kind": "http", "url": f"{panel.server.url}/{name}"} for name in names}
    rules = {"seats": names, "wins": 1, "rounds": 1}
    run = play(make_ring({"neurons": neurons, "rings": {"wide": rules}}))
    assert page(client, run).count('id="match-') == size - 1


def test_the_downloads_are_the_report_and_a_record_that_verifies(ring, client):
    run = play(ring)
    assert verify(json.loads(page(client, run, "export.json"))) == "consensus"
    assert page(client, run, "export.md").startswith(f"# Which plan? ## Answer {BEST}")


def test_pause_resume_and_cancel(ring, client):
    run = start(ring)
    assert "Paused by hand" in steer(client, run, pause="")
    assert "First drafts" in steer(client, run)
    assert "This run has no result" in steer(client, run, cancel="")
    assert "already cancelled" in steer(client, run)


def test_a_failure_shows_its_cause_and_later_its_gap(ring, panel, client):
    panel.on("submit", down, seats=["ann"])
    run = play(ring)
    assert "The disk is full" in page(client, run) and "Go on without ann" in page(client, run)
    steer(client, run, without="ann")
    assert "ann: 1 first draft missing" in page(client, drain(run))


def test_the_button_on_a_spent_budget_lets_the_run_go_on(ring, client):
    run = play(ring, budget_calls=30)
    offer = dict(re.findall(r'form="steer" name="(\w+)" value="(.*?)"', page(client, run)))
    steer(client, run, **offer)
    assert drain(run).result == "consensus"


def test_an_escalation_leads_with_the_disagreement(rejected, client):
    shown = page(client, rejected)
    order = ["changed their minds with the order", "The sides", "Four ways forward"]
    assert sorted(order, key=shown.index) == order


def test_choosing_a_position(rejected, client):
    shown = settle(client, rejected, way="choose", position="B", reason="Cheapest")
    assert "Owner chose B" in shown and "Four ways forward" not in shown


def test_passing_it_to_another_ring(rejected, client):
    other = make_ring({"rings": {"other": {"seats": SEATS}}})
    shown = settle(client, rejected, way="pass", ring=other.pk, clarification="Mind the cost")
    assert "a disagreement in panel" in shown and "Mind the cost" in shown
    assert Run.objects.last().ring == other


def test_no_ring_is_chosen_for_a_rejection_until_someone_chooses(rejected, client):
    make_ring({"rings": {"other": {"seats": SEATS}}})
    offered = re.search('id="other-ring".*?</select>', page(client, rejected))[0]
    assert re.search('<option value="(.*?)"', offered)[1] == "" and "selected" not in offered
    assert client.post("/ask/forecast/", {"like": rejected.code, "ring": ""}).text == ""
    assert "Pick the Ring" in settle(client, rejected, way="pass", ring="")


def test_running_again(rejected, client):
    assert "Say what" in settle(client, rejected, way="rerun", clarification=" ")
    shown = settle(client, rejected, way="rerun", clarification="Combine A and B")
    assert "Clarification:</strong> Combine A and B" in shown


def test_a_clarification_is_a_draft_in_the_browser_until_it_is_sent(rejected, client):
    draft = re.search('data-draft="(settle/.*?)"', page(client, rejected))[1]
    assert "data-as-served" in settle(client, rejected, way="rerun")
    assert f'data-stored="{draft}"' in settle(client, rejected, way="rerun", clarification="Less")


def test_typed_text_survives_a_refused_or_late_decision(rejected, client):
    shown = settle(client, rejected, way="choose", reason="My reasons")
    assert "Pick one of the positions" in shown and "My reasons" in shown
    shown = settle(client, rejected, way="rerun", clarification="x" * 10_001)
    assert 'role="alert">Clarification: Ensure' in shown and "x" * 10_001 in shown
    settle(client, rejected, way="choose", position="A")
    shown = settle(client, rejected, way="rerun", clarification="My late words")
    assert "already settled" in shown and "My late words" in shown


def test_text_from_users_and_neurons_stays_text_on_every_page(db, panel, client):
    tag = '"><blink hx-get="/x">'
    panel.on("submit", lambda seat, _: {"text": seat + tag, "answer": tag, "key_points": [tag]})
    panel.on("judge", {"verdict": "a", "explanation": tag, "insight": tag})
    document = panel.ring_file(purpose=tag)
    document["neurons"][tag] = document["neurons"]["ann"]
    document["rings"] = {tag: document["rings"]["panel"] | {"seats": [tag, *SEATS[1:]]}}
    run = play(make_ring(document), tag, task={"criteria": tag})
    pages = [page(client, run, part) for part in ("", "matches/1.1.1/", "solutions/s1/")]
    pages += [client.get(path).text for path in ("/", "/ask/", "/admin/judging/call/")]
    pages.append(settle(client, run, way="rerun", clarification=tag))
    for shown in pages:
        assert "<blink" not in shown and "&lt;blink" in shown
