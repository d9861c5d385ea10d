import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from django.test import Client

from rings.models import Team, Token
from rings.security import rates
from rings.security.api_tokens import make_token
from tests.support import editing
from tests.support.driving import drain, play, start
from tests.support.panel import BEST, SEATS, down
from tests.support.visitors import Caller, member, ring_with
from tournaments.models import Run
from tournaments.reports import report, verification

QUESTION = {"ring": "panel", "task": "Which plan?"}


@pytest.fixture
def ada(ring):
    return member("ada")


@pytest.fixture
def api(ada):
    return Caller(ada)


def test_a_task_goes_in_and_the_report_of_the_commands_comes_out(api, ada, panel):
    names = [ring["name"] for ring in api.get("/rings").json()["rings"]]
    given = {"criteria": "Cheap", "answer_form": "text", "ref": "q1", "seed": 7, "budget_usd": 0.5}
    started = api.post("/runs", QUESTION | given)
    assert (names, started.status_code, started.json()["status"]) == (["panel"], 201, "running")
    run = drain(Run.objects.get(code=started.json()["run"]))
    assert (run.owner, run.seed, run.budget_usd) == (ada.user, 7, 0.5)
    assert panel.asked()[0]["task"] == {
        "text": "Which plan?",
        "criteria": "Cheap",
        "answer_form": "text",
    }

    reported = api.get(f"/runs/{run}").json()
    assert reported == json.loads(json.dumps(report.report(run)))
    assert (reported["solution"]["text"], reported["ref"]) == (BEST, "q1")
    assert verification.verify(api.get(f"/runs/{run}/export").json()) == "consensus"
    assert "\n## Answer\n" in api.get(f"/runs/{run}/export?format=markdown").text


def test_an_approval_takes_no_unknown_key(api):
    refused = api.post("/memory", {"run": "a", "finding": 1, "note": "Sure"})
    assert (refused.status_code, refused.json()["detail"][:5]) == (422, "note:")


def test_a_repeated_key_starts_no_second_run(api, ring):
    def ask(**given):
        try:
            return Caller(token=api.token).post("/runs", QUESTION | given, key="order-1")
        finally:
            connection.close()

    with ThreadPoolExecutor(6) as pool:
        answers = list(pool.map(lambda _: ask(), range(6)))
    assert sorted(each.status_code for each in answers) == [200] * 5 + [201]
    assert {each.json()["run"] for each in answers} == {Run.objects.get().code}
    assert ask(criteria="").status_code == 200
    assert ask(task="Another").status_code == 409
    assert api.post("/runs", QUESTION, key="order-2").status_code == 201
    assert api.post("/runs", QUESTION, key="x" * 256).status_code == 422


def test_a_refused_request_does_not_use_up_its_key(api):
    assert api.post("/runs", QUESTION | {"task": " "}, key="k").status_code == 422
    assert api.post("/runs", QUESTION, key="k").status_code == 201


def test_runs_are_listed_latest_first_by_pages_and_by_filters(api, ring):
    codes = [start(ring, ref=f"r{n % 2}").code for n in range(5)]
    api.post(f"/runs/{codes[0]}/cancel")
    listed, path = [], "/runs?limit=2"
    while path:
        page = api.get(path.removeprefix("/api/v1")).json()
        listed, path = [*listed, *(each["run"] for each in page["runs"])], page["next"]
        start(ring)  # which must not shift the pages
    assert listed == codes[::-1]
    found = api.get("/runs?ref=r0&status=running&ring=panel").json()["runs"]
    assert [each["run"] for each in found] == [codes[4], codes[2]]


def test_pause_resume_and_cancel(api, ring, panel):
    panel.on("submit", down, seats=["dee"])
    run = play(ring)
    assert "The disk is full" in api.get(f"/runs/{run}").json()["cause"]
    assert api.post(f"/runs/{run}/resume", {"without": ["dee"]}).json()["status"] == "running"
    assert api.post(f"/runs/{run}/pause").json()["status"] == "paused"
    assert api.post(f"/runs/{run}/resume").json()["status"] == "running"
    assert api.post(f"/runs/{run}/cancel").json()["status"] == "cancelled"
    again = api.post(f"/runs/{run}/resume")
    assert (again.status_code, again.json()) == (409, {"detail": "This run is already cancelled."})


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (QUESTION | {"ring": "pannel"}, 422, "There are: panel"),
        (QUESTION | {"task": "x" * 100_001}, 422, "up to 100,000 characters"),
        (QUESTION | {"budget": 1}, 422, "budget: Extra inputs"),
        (QUESTION | {"budget_usd": 0}, 422, "budget_usd"),
        (QUESTION | {"budget_calls": True}, 422, "budget_calls"),
        (QUESTION | {"seed": 2**70}, 422, "A seed is a whole number"),
        (QUESTION | {"answer_form": "poem"}, 422, "answer_form"),
        ({"ring": "panel"}, 422, "task: Field required"),
        ([], 422, "The body"),
        ("", 422, "The body"),
        ("{", 400, "not readable JSON"),
        pytest.param("[" * 100_000, 400, "not readable JSON", id="nested"),
        pytest.param(" " * 10_000_001, 413, "10 MB", id="huge"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_bad_input_is_answered_in_json_with_its_cause(api, body, status, cause):
    answer = api.post("/runs", body)
    assert (answer.status_code, Run.objects.count()) == (status, 0)
    assert cause in answer.json()["detail"]


def test_characters_that_no_database_holds_are_no_error(api):
    reported = api.post("/runs", QUESTION | {"task": "a\0b\ud800", "ref": "\0"}).json()
    assert (reported["title"], reported["ref"]) == ("a\ufffdb\ufffd", "\ufffd")
    assert api.get("/runs/%00").status_code == api.get("/runs?ref=%00").status_code == 400
    assert api.get(f"/runs?before={10**30}").status_code == 200
    assert "no such route" in api.get("/runs/").json()["detail"]


def test_a_token_opens_its_own_team_alone_with_its_members_rights(api, ada, ring):
    other = Team.objects.create(name="other")
    elsewhere = Caller(member("ada", "owner", other))
    run = start(ring, owner=member("ben").user)
    assert elsewhere.get(f"/runs/{run}").status_code == 404
    assert elsewhere.get("/runs").json()["runs"] == elsewhere.get("/rings").json()["rings"] == []
    assert api.get(f"/runs/{run}").status_code == 200
    assert api.post(f"/runs/{run}/cancel").status_code == 403
    assert Caller(member("boss", "admin")).post(f"/runs/{run}/cancel").status_code == 200


def test_a_token_of_someone_with_a_seat_is_as_blind_as_they_are(db, panel):
    ring = ring_with(panel, {"ada": {"submits": False}}, on_failure="continue")
    seated, other = Caller(member("ada")), Caller(member("ben"))
    assert "seed would tell" in seated.post("/runs", QUESTION | {"seed": 1}).json()["detail"]
    panel.on("submit", down, seats=["ann"])
    run = play(ring, seed=987654321)
    assert "987654321" in other.get(f"/runs/{run}").text and "ann" in other.get("/runs").text
    for path in f"/runs/{run}", "/runs":
        assert not re.search(
            "|".join(["987654321", *(f'"{s}"' for s in SEATS)]), seated.get(path).text
        )
    assert seated.get(f"/runs/{run}/export").status_code == 403


def test_a_token_is_shown_once_stored_as_a_hash_and_revoked_from_the_page(ada):
    page = f"/teams/{ada.membership.team_id}/api/"
    secret = re.search(r'id="token">(\S+)<', ada.post(page, {"name": "Nightly"}).text)[1]
    api, token = Caller(token=secret), Token.objects.get()
    assert secret not in ada.get(page).text + str(Token.objects.values().get())
    assert api.get("/rings").status_code == 200 and "last used" in ada.get(page).text

    ben = member("ben")
    assert "Nightly" not in ben.post(page, {"revoke": token.pk}, follow=True).text
    assert api.get("/rings").status_code == 200
    member("boss", "admin").post(page, {"revoke": token.pk})
    refused = api.get("/rings")
    assert (refused.status_code, refused["WWW-Authenticate"]) == (401, "Bearer")
    assert "was revoked" in refused.json()["detail"]
    assert "Authorization: Bearer" in ben.get("/api/v1/rings").json()["detail"]


def test_a_token_ends_with_its_members_account_or_membership(api, ada):
    ada.user.is_active = False
    ada.user.save()
    assert api.get("/rings").status_code == 401
    ben = member("ben")
    token = make_token(ben.membership, "Mine")
    ben.membership.delete()
    assert Caller(token=token).get("/rings").status_code == 401


def test_past_the_rate_the_answer_says_when_to_come_back(api, ada):
    rates.API_RUNS.spend(ada.user.pk, cost=1000)
    refused = api.post("/runs", QUESTION)
    assert refused.status_code == 429 and 3500 < int(refused["Retry-After"]) <= 3600
    rates.API_REQUESTS.spend(Token.objects.get().pk, cost=1199)
    assert api.get("/rings").status_code == 429


def test_the_description_is_open_and_lists_every_route(db):
    described = Client().get("/api/v1/openapi.json").json()
    assert sum(map(len, described["paths"].values())) == 22
    parameters = described["paths"]["/api/v1/runs"]["post"]["parameters"]
    assert [each["name"] for each in parameters] == ["Idempotency-Key"]
    assert {"400", "413"} <= described["paths"]["/api/v1/runs"]["post"]["responses"].keys()
    exported = described["paths"]["/api/v1/runs/{run}/export"]["get"]["responses"]["200"]
    assert exported["content"].keys() == {"application/json", "text/markdown"}


def test_options_go_in_and_a_ranking_comes_out(api):
    assert "2 to 12" in api.post("/runs", QUESTION | {"options": ["Tea"]}).json()["detail"]
    code = api.post("/runs", QUESTION | {"options": ["Tea", "Coffee"]}).json()["run"]
    run = drain(Run.objects.get(code=code))
    reported = api.get(f"/runs/{run}").json()
    assert (reported["solution"]["text"], reported["solution"]["author"]) == ("Tea", None)
    assert [(each["place"], each["text"]) for each in reported["ranking"]] == [
        (1, "Tea"),
        (2, "Coffee"),
    ]
    assert verification.verify(api.get(f"/runs/{run}/export").json()) == "consensus"


def test_a_combined_answer_and_its_map_come_out_as_in_the_report(api, ring, panel):
    editing.agree(panel)
    run = play(ring)
    reported = api.get(f"/runs/{run}").json()
    assert reported == json.loads(json.dumps(report.report(run)))
    assert reported["solution"]["combined"] and len(reported["map"]["agreed"][0]["for"]) == 4


def test_a_wrong_method_is_refused_in_json(db):
    refused = Caller(member("ida")).client.put("/api/v1/runs")
    assert (refused.status_code, refused.json()["detail"][:16]) == (405, "This route takes")
