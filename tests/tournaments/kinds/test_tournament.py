"""Combining and mapping in a real run: they add to a result, and never stand in its way."""

import json
from unittest.mock import patch

import pytest

from judging import uploads
from rings.errors import BadInput
from tests.support import editing
from tests.support.driving import drain, make_ring, play, start
from tests.support.panel import down
from tests.support.server import Reply
from tournaments.actions.runs import cancel_run, resume_run
from tournaments.reports.records import export
from tournaments.reports.report import markdown, report
from tournaments.reports.verification import Mismatch, verify


@pytest.fixture(autouse=True)
def _agreeing(panel):
    editing.agree(panel)


def record_of(run):
    return json.loads(json.dumps(export(run)))


def test_the_report_reads_answer_then_trust_then_map_then_record(ring):
    run = play(ring, "# May we **sublet**?")
    reported, written = report(run), markdown(run)
    assert reported["firmness"] == "All four reached this answer on their own"
    assert reported["solution"]["text"].count("Only ") == 4
    assert reported["solution"]["text"] in run.answer
    assert [len(point["for"]) for point in reported["map"]["agreed"]] == [4]
    assert written.startswith("# May we sublet?\n")
    parts = [
        f"## Answer\n\n**No**\n\n{editing.SHARED}",
        "**Firm.**",
        "(4 of 4 drafts)",
        "## Record",
    ]
    assert sorted(parts, key=written.index) == parts
    assert verify(record_of(run)) == "consensus"


@pytest.mark.parametrize(
    "tamper",
    [
        lambda record: record["report"]["map"]["agreed"][0].update(statement="Invented."),
        lambda record: record["report"]["solution"].update(draft="Another"),
        lambda record: record["report"]["camps"][0]["holders"].pop(),
        lambda record: record["report"].update(grade="contested"),
        lambda record: record["report"]["first_drafts"].update(of=9),
        lambda record: record["report"].update(waves=1),
        lambda record: record.update(rules=1),
    ],
)
def test_what_the_map_and_the_grade_add_to_a_record_is_verified_too(ring, tamper):
    tamper(record := record_of(play(ring)))
    with pytest.raises(Mismatch):
        verify(record)


def test_a_run_under_way_at_the_upgrade_finishes_under_rules_1(ring, panel):
    with patch("tournaments.intake.new_runs.RULES", 1):
        run = start(ring)
    for key in "rules", "options", "editor", "combine":
        del run.frozen_spec[key]
    run.save(update_fields=["frozen_spec"])
    reported = report(drain(run))
    assert (reported["rules"], reported["basis"], reported["map"], reported["firmness"]) == (
        1,
        "merged",
        None,
        None,
    )
    assert {request["kind"] for request in panel.asked()} == {"submit", "judge"}
    assert verify(record_of(run)) == "consensus"


@pytest.mark.parametrize(
    ("reply", "gaps"),
    [(down, 3), (Reply("Unknown kind", 400), 3), ({"verdict": "a"}, 3), (Reply("", 501), 0)],
)
def test_a_program_that_knows_neither_kind_leaves_the_winning_text(ring, panel, reply, gaps):
    for kind in "combine", "map":
        panel.on(kind, reply)
    run = play(ring)
    reported = report(run)
    assert (run.result, run.without, reported["map"]) == ("consensus", {}, None)
    assert reported["solution"]["text"].count("Only ") == 1
    assert [gap["work"] for gap in reported["gaps"]] == ["map", "map", "combine"][:gaps]


def test_a_rings_editor_needs_no_seat_and_the_next_in_line_stands_in(db, panel):
    document = panel.ring_file(editor="ed", on_failure="continue")
    document["neurons"]["ed"] = {"kind": "http", "url": f"{panel.server.url}/ed"}
    panel.on("combine", editing.gather, seats=["ed"])
    panel.on("map", Reply("", 501), seats=["ed"])
    reported = report(play(make_ring(document)))
    assert [request["kind"] for request in panel.asked(seat="ed")] == ["map", "combine"]
    assert reported["combining"]["editor"] == "ed" != reported["map"]["by"]


def test_a_person_cannot_be_the_editor(db, panel):
    document = panel.ring_file(editor="ada")
    document["neurons"]["ada"] = {"kind": "human", "email": "ada@example.com"}
    with pytest.raises(BadInput, match="An editor is one of the team's models or programs"):
        make_ring(document)


def test_an_editor_who_miscopies_a_citation_is_told_once_and_then_turned_away(ring, panel):
    def citing(quote, script):
        cited = [{"file": "lease.txt", "quote": quote}]
        found = [{"statement": "It is barred.", "certainty": "high", "citations": cited}]
        return lambda *asked: script(*asked) | {"findings": found}

    panel.on("submit", citing("No subletting", editing.agreeing))
    panel.on("combine", citing("Never ever sublet", editing.gather))
    reported = report(
        play(ring, files=[uploads.store(ring.team, None, "lease.txt", b"No subletting")])
    )
    assert ["returned" in asked["context"] for asked in panel.asked("combine")] == [False, True]
    assert reported["combining"]["fate"] == "citation_failed"


def test_readers_get_labels_in_place_of_an_order_that_they_never_saw(ring, panel):
    panel.on("judge", lambda *asked: editing.fuller(*asked) | {"same": False})
    reported = report(play(ring))
    argued = [
        (case["position"], text) for case in reported["dissent"] for text in case["arguments"]
    ]
    assert argued
    assert all(text == f"Position {label} says more." for label, text in argued)
    assert not any("names" in request for request in panel.asked())


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["One"], "2 to 12 options, not 1"),
        ([*"abcdefghijklm"], "not 13"),
        (["One", " \n"], "Option 2 is empty"),
        (["One", "Two", "One "], "Options 1 and 3 are the same"),
        (["One", "x" * 200_001], "Option 2 may have up to 200,000"),
    ],
)
def test_options_that_cannot_be_a_field_start_nothing(ring, options, cause):
    with pytest.raises(BadInput, match=cause):
        start(ring, task={"options": options})


def test_judges_who_fail_in_the_test_pause_the_run_and_no_untested_text_goes_out(ring, panel):
    def judge(seat, request):
        combined = max(request[side]["text"].count("Only ") for side in "ab") > 1
        return Reply("Too long", 413) if combined else editing.fuller(seat, request)

    panel.on("judge", judge)
    run = play(ring)
    assert (run.status, run.pause, report(run)["solution"]) == ("paused", "failure", None)


@pytest.mark.parametrize("calls", [4, 5, 7])
def test_a_budget_that_runs_out_before_the_test_pauses_the_run_and_skips_no_step(
    ring, panel, calls
):
    panel.on("map", lambda seat, request: {"points": [], "camps": [{"labels": [*"1234"]}]})
    run = play(ring, budget_calls=calls)
    assert (run.pause, run.calls) == ("budget", calls)
    resume_run(run, budget_calls=10)
    reported = report(drain(run))
    assert (reported["grade"], reported["calls"], reported["waves"]) == ("firm", 10, 4)
    assert (reported["solution"]["combined"], reported["gaps"]) == (True, [])


def test_a_test_in_which_all_judges_but_one_decline_is_no_consensus(ring, panel):
    panel.on("map", lambda seat, request: {"points": [], "camps": [{"labels": [*"1234"]}]})
    panel.on("judge", Reply("", 501), seats=["ann", "bob", "cy"])
    run = play(ring)
    assert (run.pause, run.result) == ("too_few", "")
    assert "one opinion is no Consensus" in run.cause


def test_a_run_without_matches_has_no_record_heading(ring):
    cancel_run(run := start(ring))
    assert "## Record" not in markdown(drain(run))
