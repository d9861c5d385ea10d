"""What was stored under rules 2 opens whole, and carries on as that release would have.

bf086bc.sql is a dump of a database that that commit made with scripted neurons. Only the password's
hash and one run's code were set, the sessions dropped, and the deadlines moved to 2100. Never
regenerate it.

A paused run such as `stack1` has a twin, `stack0`, which the release played to its end with the
same seed and the replies in scripts.py.
"""

import json
import re

import httpx
import pytest

from tests.support.visitors import HTMX, PASSWORD
from tests.support.waiting import wait_until
from tests.verdion_site.releases import scripts
from tests.verdion_site.releases.test_data_folder import post
from tournaments.reports.verification import verify

RELEASE = "bf086bc"
TOKEN = "vrd_19f1a69418f1bab3813b7dae27990920272c7f9f"
ADAS_LINK = "/enter/585f71a56958b2446ef7b8cf90787d9c37149fbb/"
SHARE_LINK = "/shared/1545f96a924658cc8b11e4780509c63c963f5e0e/"
TWINS = {
    "round": "consensus",
    "check": "consensus",
    "stack": "consensus",
    "cluster": "consensus",
    "converge": "converged",
    "evaluate": "evaluation",
}


class Site:
    def __init__(self, released):
        self.url = released.serve().url
        self.owner = self.browser()
        self.owner.get("/sign-in/")
        post(self.owner, "/sign-in/", username="owner@example.com", password=PASSWORD)
        self.api = self.browser("/api/v1", authorization=f"Bearer {TOKEN}")

    def browser(self, path="", **headers):
        return httpx.Client(base_url=self.url + path, headers=headers, trust_env=False, timeout=60)

    def report(self, run):
        return self.api.get(f"/runs/{run}").raise_for_status().json()

    def act(self, run, action, **given):
        self.api.post(f"/runs/{run}/{action}", json=given).raise_for_status()

    def verified_end(self, run):
        wait_until(lambda: self.report(run)["status"] == "finished")
        record = self.api.get(f"/runs/{run}/export").json()
        assert record["rules"] == 2
        return verify(record)


@pytest.fixture
def site(released):
    yield Site(released)
    assert "Traceback" not in released.log()


def test_every_run_opens_as_a_page_a_report_and_an_export(released, site):
    runs = released.query("SELECT code, status, result, parent_id FROM tournaments_run")
    assert len(runs) == 88
    for run, status, result, parent in runs:
        for path in "", "export.md":
            assert site.owner.get(f"/runs/{run}/{path}").status_code == 200, run
        assert site.report(run)["status"] == status, run
        record = site.owner.get(f"/runs/{run}/export.json").raise_for_status().json()
        if status == "finished" and not parent:
            assert verify(record) == (result or record["kind"]), run

    assert "A comment to keep." in site.owner.get("/runs/finished/").text
    assert "Something has to be done" in site.browser().get(SHARE_LINK).text
    assert site.report("settled")["settlement"]["note"] == "It is cheaper."
    assert site.report("broken")["settlement"]["by"] == "Tia"
    assert {c["check"] for c in site.report("checked")["checks"]} == {"passed", "failed", "not_run"}
    assert "== 8642" not in site.api.get("/runs/hidden/export").text


def asked_in(released, run):
    rows = released.query(
        "SELECT part.key, asked.key, asked.brief FROM tournaments_assignment asked "
        "JOIN tournaments_run part ON part.id = asked.run_id "
        f"WHERE asked.family = (SELECT id FROM tournaments_run WHERE code = '{run}')"
    )
    return {(part, key): json.loads(brief) for part, key, brief in rows}


def test_every_open_run_ends_as_the_release_would_have_ended_it(released, site, panel):
    scripts.carry_on(panel)
    for name, result in TWINS.items():
        paused, twin = f"{name}1", asked_in(released, f"{name}0")
        assert asked_in(released, paused).keys() < twin.keys()
        site.act(paused, "resume")
        assert site.verified_end(paused) == result
        assert asked_in(released, paused) == twin

    site.act("failed", "resume")
    site.act("budget", "resume", budget_calls=100)
    site.act("disputed", "rule", way="pass_on")
    for run in "failed", "budget", "disputed":
        assert site.verified_end(run) == "consensus"

    ada = site.browser()
    ada.get(ADAS_LINK)
    post(ada, ADAS_LINK)

    def ada_has_ended(run, **said):
        desk = ada.get(f"/runs/{run}/desk/", headers=HTMX).text
        if form := re.search(r'hx-post="(\S+/desk/\d+/)"', desk):
            post(ada, form[1], **said)
        return site.report(run)["status"] == "finished"

    wait_until(lambda: ada_has_ended("waiting", verdict="tie"))
    assert site.verified_end("waiting") == "consensus"
    wait_until(lambda: ada_has_ended("tiebreak", verdict="a", explanation="It is safer."))
    assert (site.verified_end("tiebreak"), site.verified_end("tied")) == ("tiebreak", "rejection")
    assert site.report("tied")["settlement"]["note"] == "It is safer."
