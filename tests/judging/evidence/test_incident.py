import json
import threading

import pytest

from judging.uploads import store
from rings.config import ring_file
from tests.judging.evidence import investigators
from tests.judging.evidence.incident import incident
from tests.judging.evidence.investigators import (
    POLICY,
    SCANNING,
    blinkered,
    by_search,
    by_sql,
    finding,
)
from tests.support.driving import play
from tests.support.panel import first_shown
from tests.support.waiting import wait_until
from tournaments.kinds.convergence.rerun_plan import Plan
from tournaments.reports import records, verification
from tournaments.reports.report import in_words, markdown, report
from tournaments.scheduler.stored_runs import view_of


def attach(team, megabytes):
    made = incident(megabytes)
    return made, [
        store(team, None, "auth.log", made.log),
        store(team, None, "changes.csv", made.changes),
    ]


@pytest.fixture
def small(ring):
    return attach(ring.team, 0.2)


@pytest.mark.long
def test_paths_through_a_30_mb_incident_yield_each_verdict(ring, panel):
    made, files = attach(ring.team, 30)
    panel.on("relate", investigators.relate)

    def test(*paths):
        for seat, path in zip(("ann", "bob", "cy"), paths, strict=False):
            panel.on("submit", path, seats=[seat])
        run = play(ring, "What caused it?", files=files, test=Plan(str(len(paths)), alone=True))
        assert verification.verify(json.loads(json.dumps(records.export(run)))) == run.result
        assert "Failed its check" not in markdown(run)
        return report(run)

    reported = test(by_search, by_search)
    assert (reported["verdict"], reported["evidence_overlap"]) == ("converged", 100)
    (counted,) = reported["convergent"][0]["citations"][2]["found"]["rows"]
    assert counted["cells"] == [f"Lines that match: {made.expired}"]
    reported = test(by_search, by_sql)
    assert (reported["verdict"], reported["evidence_overlap"], reported["convergent"]) == (
        "complementary",
        0,
        [],
    )
    assert [row["statement"] for row in reported["divergent"]] == [POLICY, SCANNING]
    assert reported["divergent"][1]["citations"][0]["result"] == str(made.scanned)
    reported = test(by_sql, blinkered)
    assert (reported["verdict"], reported["divergent"][0]["contradicts"]) == ("contradictory", [2])
    assert test(by_search, by_sql, by_search)["verdict"] == "majority"

    # A Ring whose members took different paths, and whose judges cannot choose, concludes nothing.
    panel.on("submit", blinkered, seats=["cy", "dee"])
    panel.on("judge", first_shown)
    reported = report(play(ring, files=files, test=Plan("2")))
    assert reported["verdict"] == "inconclusive"
    assert {POLICY, SCANNING} < {each["statement"] for each in reported["union"] if each["lost"]}


def test_a_made_up_quote_and_count_go_back_once_and_then_stay_flagged(
    ring, panel, small, owner, client
):
    made, files = small
    count = "SELECT COUNT(*) FROM lines WHERE text LIKE '%unknown_user%'"
    lies = [
        finding("Root got in.", {"file": "auth.log", "quote": "user=root result=ok", "fault": ""}),
        finding("It was a flood.", {"query": count, "result": "9,999", "output": "9999"}),
        finding("There were 9,999 probes.", {"query": count, "result": made.scanned}),
    ]
    panel.on("submit", {"text": "Plan 9", "findings": lies}, seats=["dee"])
    honest = {
        "text": "Plan 1",
        "findings": [finding("Probes.", {"query": count, "result": made.scanned})],
    }
    panel.on("submit", {"text": "Plan 1", "findings": lies}, honest, seats=["bob"])
    run = play(ring, files=files)
    first, second = panel.asked("submit", "dee")
    assert first["id"] != second["id"]
    assert second["context"]["returned"]["faults"].count("\n") == 1
    assert second["context"]["returned"]["solution"]["text"] == "Plan 9"

    shown = {s["text"]: s.get("findings") for r in panel.asked("judge") for s in (r["a"], r["b"])}
    quote, flood, probes = shown["Plan 9"]
    assert quote["citations"][0]["fault"] == "“user=root result=ok” is not in auth.log."
    assert flood["citations"][0]["fault"] == "“9,999” is not a row of the output."
    assert flood["citations"][0]["output"] == f"COUNT(*)\n{made.scanned}"
    assert probes["citations"][0]["found"]["rows"][0]["cells"] == [str(made.scanned)]
    assert shown["Plan 1"][0]["citations"][0]["fault"] == ""
    assert markdown(run).count("Failed its check") == 2

    panel.on("submit", {"text": "Plan 9", "findings": lies})
    run = play(ring, files=files)
    head = "The evidence cited for 2 of the 3 findings of this answer failed its check."
    for shown in client.get(f"/runs/{run}/").text, markdown(run), in_words(run):
        assert head in shown and shown.index(" concern") < shown.index("Root got in.")
    assert in_words(run).count("certainty: high") == 1

    panel.on("relate", investigators.relate)
    test = play(ring, files=files, test=Plan("2", alone=True))
    assert "Of 3 findings, 1 converged." in report(test)["summary"]
    assert client.get(f"/runs/{test}/").text.count("Convergent</span>") == 1


def test_steps_are_bounded_(ring, panel, small):
    ring.steps = 3
    panel.on("submit", {"tool": "list"}, seats=["ann"])
    run = play(ring, files=small[1])
    assert [r["context"]["steps_left"] for r in panel.asked("submit", "ann")] == [3, 2, 1, 0, 0]
    assert "ann failed: No step is left" in run.cause


def test_the_auditors_objections_stand_on_the_result(ring, panel, small, owner, client):
    ring_file.apply(
        ring.team,
        {
            "neurons": {"eve": {"kind": "http", "url": f"{panel.server.url}/eve"}},
            "rings": panel.ring_file(auditor="eve")["rings"],
        },
    )
    panel.on("submit", by_sql)
    panel.on("audit", {"objections": ["The policy change was never looked at."]}, seats=["eve"])
    ring.refresh_from_db()
    run = play(ring, files=small[1])
    assert (run.result, view_of(run).result.objections) == ("consensus", report(run)["objections"])
    (asked,) = panel.asked(seat="eve")
    assert asked["solution"]["findings"][0]["statement"] == SCANNING
    assert "never looked at" in client.get(f"/runs/{run}/").text
    assert verification.verify(json.loads(json.dumps(records.export(run)))) == "consensus"


def test_a_crash_resumes_from_the_last_step(verdion, panel):
    verdion.apply(panel.ring_file())
    made, release = incident(0.2), threading.Event()
    (verdion.folder / "auth.log").write_bytes(made.log)

    def slow(seat, request):
        if len(request["context"]["steps"]) == 2:
            release.wait(30)
        return by_sql(seat, request)

    panel.on("submit", slow)
    asking = verdion.start("ask", "panel", "Why?", "--file", "auth.log", "--alone", "--runs", "2")
    wait_until(lambda: len(panel.asked()) == 6)
    asking.kill()
    release.set()
    reported = verdion.report("resume")
    assert (
        reported["verdict"],
        [len(run["solution"]["findings"]) for run in reported["runs"]],
    ) == (
        "converged",
        [1, 1],
    )
    assert [len(r["context"]["steps"]) for r in panel.asked(seat="ann")] == [0, 1, 2, 2, 3]
    kept = json.loads(verdion.run("memory", "--approve", reported["run"], 1).stdout)
    assert kept["statement"] == SCANNING
    assert "auth.log" in verdion.run("memory", "scanned").stdout
