"""What was stored with a release opens whole, and carries on.

e23299e.sql is a dump of a database that that commit made with the scripted panel. Only the runs'
codes were changed, and the deadlines moved to 2100. Never regenerate it.
"""

import re
import sqlite3
from contextlib import closing

import httpx

from tests.support.visitors import HTMX, PASSWORD
from tests.support.waiting import wait_until
from tournaments.reports.verification import verify

RELEASE = "e23299e"
TOKEN = "vrd_0305cc9624744587477c8c46c02141c0b9fc2221"
ADAS_LINK = "/enter/6a9c985b21e7d11e7634ae057c6f4ed2ebaa6300/"


def post(browser, path, **given):
    sent = given | {"csrfmiddlewaretoken": browser.cookies["verdion_csrf"]}
    assert browser.post(path, data=sent, headers=HTMX).status_code < 400


def test_a_folder_of_the_first_release_opens_and_everything_in_it_works(released, panel):
    url = released.serve().url
    owner, ada = (httpx.Client(base_url=url, trust_env=False, timeout=60) for _ in range(2))
    bearer = {"authorization": f"Bearer {TOKEN}"}
    api = httpx.Client(base_url=f"{url}/api/v1", headers=bearer, trust_env=False, timeout=60)

    def ended(run):
        wait_until(lambda: api.get(f"/runs/{run}").json()["status"] == "finished")
        record = api.get(f"/runs/{run}/export").json()
        return verify(record), record["rules"]

    # The account, and every run's page.
    owner.get("/sign-in/")
    post(owner, "/sign-in/", username="owner@example.com", password=PASSWORD)
    for (code,) in released.query("SELECT code FROM tournaments_run WHERE id < 12"):
        assert owner.get(f"/runs/{code}/").status_code == 200
    assert "A comment to keep." in owner.get("/runs/finished/").text
    assert ended("finished") == ("consensus", 1)
    assert (ended("converged"), ended("calibration")) == (("converged", 1), ("calibration", 1))

    # The paused run, whose neuron can still look into its files.
    query = {"tool": "sql", "query": "SELECT SUM(price) FROM sums"}
    search = {"tool": "search", "query": "disk"}
    panel.on("submit", query, search, {"text": "Plan 3"}, seats=["dee"])
    assert api.post("/runs/paused/resume", json={}).status_code == 200
    assert ended("paused") == ("consensus", 1)
    summed, found = panel.asked("submit", "dee")[-1]["context"]["steps"]
    assert summed["output"].split()[-1] == "5" and "the disk filled up" in found["output"]

    # The flow that waits for a ruling.
    assert released.query("SELECT flow_id FROM tournaments_run WHERE code = 'flow'") != [(None,)]
    assert released.query("SELECT words FROM tournaments_run WHERE code = 'finished'") != [("",)]
    assert api.post("/runs/flow/rule", json={"way": "choose", "position": "A"}).status_code == 200
    assert ended("flow") == ("consensus", 1)

    # The expert who was sent a link.
    ada.get(ADAS_LINK)
    post(ada, ADAS_LINK)

    def ada_has_voted():
        desk = ada.get("/runs/waiting/desk/", headers=HTMX).text
        if form := re.search(r'hx-post="(\S+/desk/\d+/)"', desk):
            post(ada, form[1], verdict="tie")
        return api.get("/runs/waiting").json()["status"] == "finished"

    wait_until(ada_has_voted)
    votes = "SELECT 1 FROM tournaments_assignment WHERE seat = 'ada' AND reply LIKE '%tie%'"
    assert ended("waiting") == ("consensus", 1) and released.query(votes)

    # A new run has the weights and the memory, under today's rules.
    asked = {"ring": "taught", "task": "Why did the disk fail?", "use_memory": True}
    run = api.post("/runs", json=asked).json()["run"]
    assert ended(run) == ("consensus", 3)
    weights = api.get(f"/runs/{run}").json()["weights"]
    assert weights == {"ann": 2.2, "bob": 0.6, "cy": 0.6, "dee": 0.6}
    (recalled,) = panel.asked("submit")[-1]["context"]["memory"]
    assert recalled["statement"] == "The disk filled up"

    key = released.run("shell", "-v0", "-c", "print(Provider.objects.get().key())").stdout
    assert key.strip() == "a key for tests"
    assert "Traceback" not in released.log()


def test_settlements_of_the_first_release_become_searchable_and_lead_somewhere(released):
    with closing(sqlite3.connect(released.home / "verdion.sqlite3")) as database, database:
        database.executemany(
            "INSERT INTO tournaments_settlement (run_id, way, position, note, at) "
            "VALUES (?, ?, ?, ?, '2026-01-01')",
            [(4, "chosen", "A", ""), (1, "rerun", "", "Its next run is gone.")],
        )
    released.run("check")
    assert released.query("SELECT run_id FROM tournaments_settlement") == [(4,)]
    assert released.query("SELECT 1 FROM tournaments_event WHERE detail = 'Its next run is gone.'")
    ((answer,),) = released.query("SELECT answer FROM tournaments_run WHERE id = 4")
    assert answer.strip() == "Plan 2"


def test_only_a_cap_that_nobody_chose_is_left_to_the_models_profile(released):
    with closing(sqlite3.connect(released.home / "verdion.sqlite3")) as database, database:
        database.execute("UPDATE rings_neuron SET max_tokens = 900 WHERE id = 1")
    released.run("check")
    caps = released.query("SELECT max_tokens FROM rings_neuron ORDER BY id LIMIT 2")
    assert caps == [(900,), (None,)]
