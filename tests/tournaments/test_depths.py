import json

import pytest
from django.utils import timezone

from benchmarks.depth import DRAFTS, mean_work, ring_of
from judging import uploads
from rings.errors import BadInput
from rings.experts import Invitee
from rings.models import Ring, Team
from tests.support.driving import drain, make_ring, play, start
from tests.support.panel import down, first_shown
from tests.support.visitors import Caller, member
from tests.tournaments.kinds.flows.scenes import flows_file, make_flow
from tournaments.actions import runs, settlements
from tournaments.depths import LESS_FIRM, at_depth
from tournaments.kinds.convergence.rerun_plan import Plan
from tournaments.kinds.evaluation import start_evaluation
from tournaments.protocol import RULES, Seat, Spec
from tournaments.reports.records import export
from tournaments.reports.report import in_words, markdown, report
from tournaments.reports.verification import Mismatch, verify
from verdion_site.cli.batches import Batch


def quick(*seats, models="", **rules):
    spec = Spec(seats=seats, rules=RULES, **rules)
    named = dict(zip((seat.name for seat in seats), models or "abcdefgh", strict=False))
    return at_depth(spec, "quick", named)


def jobs(spec):
    return ["".join(seat.name for seat in seats) for seats in (spec.submitters, spec.judges)]


def seats(names):
    return [Seat(name=name) for name in names]


def record_of(run):
    return json.loads(json.dumps(export(run)))


def test_a_quick_run_has_three_seats_and_two_in_reserve():
    for names, reserves in ("abc", ""), ("abcd", "d"), ("abcdefgh", "de"):
        spec = quick(*seats(names))
        assert jobs(spec) == ["abc", "abc"]
        assert "".join(seat.name for seat in spec.reserves) == reserves


def test_it_picks_the_heaviest_seats_and_then_different_models():
    heavy = Seat(name="e", weight=3000)
    assert jobs(quick(*seats("abcd"), heavy)) == ["abe", "abe"]
    assert jobs(quick(*seats("abcd"), heavy, self_judging="recused")) == ["abe", "cde"]
    assert jobs(quick(*seats("abcde"), models="xxxyx"))[0] == "abd"


def test_people_and_the_auditor_keep_their_seats():
    spec = quick(*seats("abcdefg"), Seat(name="p", person=True), auditor="g")
    assert jobs(spec) == ["abcp", "abcp"]
    assert "g" in [seat.name for seat in spec.seats]


def test_thorough_is_playable_and_never_easier():
    for rounds in range(1, 10):
        for wins in range(rounds // 2 + 1, rounds + 1):
            deeper = at_depth(Spec(seats=seats("abc"), wins=wins, rounds=rounds), "thorough", {})
            assert Spec.model_validate(deeper.model_dump()).wins == min(wins + 1, 9)


@pytest.mark.parametrize("drafts", DRAFTS)
@pytest.mark.parametrize("size", [3, 4, 6])
def test_quick_never_costs_more_even_than_the_shortest_preset(size, drafts):
    form, camps = DRAFTS[drafts]
    ring = ring_of(size, "2 of 2", form)
    shallow = at_depth(ring, "quick", {seat.name: seat.name for seat in ring.seats})
    assert mean_work(shallow, camps)[1] <= mean_work(ring, camps)[1]


@pytest.mark.parametrize("failure", [down, {"text": ""}])
def test_a_quick_run_with_an_author_down_finishes_without_a_pause(ring, panel, client, failure):
    panel.on("submit", failure, seats=["ann"])
    run = start(ring, depth="quick")
    while not drain(run).ended and run.status == "running":
        run.assignments.update(due_at=timezone.now())
    assert (run.result, run.pause) == ("consensus", "")
    assert report(run)["solution"]["author"] == "dee"
    assert [gap["neuron"] for gap in report(run)["gaps"] if gap["work"] == "submit"] == ["ann"]
    assert not panel.asked("judge", "ann") and panel.asked("judge", "dee")
    assert verify(record_of(run)) == "consensus"


def test_a_quick_result_says_everywhere_that_it_is_less_firm_and_verifies(ring, owner, client):
    run, standard = play(ring, depth="Quick"), play(ring)
    assert run.result == "consensus" and run.calls < standard.calls
    assert (report(run)["depth"], report(run)["depth_note"]) == ("quick", LESS_FIRM)
    for tell in in_words, markdown, lambda each: client.get(each.get_absolute_url()).text:
        assert LESS_FIRM in tell(run)
        assert "less firm" not in tell(standard)
    again = client.get("/ask/", {"again": run.code, "depth": "standard"}).context["form"]
    assert (again["text"].value(), again["depth"].value()) == (run.task.text, "standard")
    record = record_of(run)
    assert verify(record) == "consensus"
    record["report"]["depth"] = "standard"
    with pytest.raises(Mismatch, match=r"report\.depth"):
        verify(record)


def test_equal_drafts_are_tested_in_one_order_and_can_still_be_turned_down(ring, panel):
    panel.on("submit", {"text": "Plan 1"})
    run = play(ring, depth="quick")
    assert (run.result, run.calls, verify(record_of(run))) == ("consensus", 6, "consensus")
    panel.on("judge", {"verdict": "neither"})
    assert play(ring, depth="quick").result == "rejection"


def test_judges_who_go_by_the_order_decide_no_quick_run_and_a_rerun_stays_quick(ring, panel):
    panel.on("judge", first_shown)
    run = play(ring, depth="quick")
    assert run.result == "rejection"
    assert settlements.rerun(run, None, "Think of cost.").depth == "quick"


def test_a_thorough_run_needs_one_more_win(ring):
    run = play(ring, depth="thorough")
    assert (report(run)["solution"]["rounds_won"], run.depth) == ([1, 2, 3], "thorough")
    assert verify(record_of(run)) == "consensus"


def test_a_guest_sits_in_a_quick_run(ring):
    run = start(ring, depth="quick", guests=[Invitee("eve@example.com")])
    assert run.assignments.filter(seat="eve", work="submit").exists()


def test_every_ring_of_a_stack_and_of_a_test_is_quick(db, panel):
    ring = make_ring(panel.ring_file() | {"stacks": {"two": {"steps": ["panel", "panel"]}}})
    stack = play(Team.default().called("two"), depth="quick")
    panel.on("relate", {"relation": "same"})
    test = play(ring, depth="quick", test=Plan("2"))
    check = drain(runs.recheck(play(ring, depth="quick"), Plan("2")))
    for run in stack, test, check:
        assert {child.spec.rounds for child in run.children.all()} == {1}
        assert LESS_FIRM in in_words(run)
        assert verify(record_of(run)) == run.result


def test_a_cluster_plays_quickly_at_fewer_calls(db, panel):
    cluster = make_flow("cluster", flows_file(panel))
    Ring.objects.update(wins=2, rounds=3)
    quick, standard = play(cluster, depth="quick"), play(cluster)
    assert verify(record_of(quick)) == standard.result == "consensus"
    assert quick.calls < standard.calls


@pytest.mark.process
def test_a_quick_run_holds_its_drafts_to_the_check(ring):
    run = play(ring, depth="quick", task={"check_source": "assert text == 'Plan 0'"})
    assert report(run)["solution"]["text"] == "Plan 0"
    assert verify(record_of(run)) == "consensus"


def test_the_api_takes_a_depth(ring):
    caller = Caller(member("ann"))
    asked = {"ring": "panel", "task": "Which?", "depth": "quick"}
    assert caller.post("/runs", asked).json()["depth_note"] == LESS_FIRM
    refused = caller.post("/runs", asked | {"depth": "deep"})
    assert refused.status_code == 422
    assert "thorough" in refused.text


def test_ask_gives_figures_for_each_depth_and_starts_the_chosen_one(db, panel, owner, client):
    ring = make_ring(panel.ring_file() | {"stacks": {"two": {"steps": ["panel", "panel"]}}})
    for asked in ring, Team.default().called("two"):
        given = {"ring": asked.key, "text": "Why?", "answer_form": "open", "depth": "quick"}
        forecast, luck = client.post("/ask/forecast/", given), client.post("/ask/luck/", given)
        by_depth = forecast.context["by_depth"]
        assert forecast.context["estimate"] == by_depth["quick"]
        for case in "agreeing", "differing":
            quick, standard, thorough = (getattr(each, case).calls for each in by_depth.values())
            assert quick < standard < thorough
        every = client.post("/ask/luck/?every", given).context["by_depth"]
        coins = [each.coin.percent for each in every.values()]
        assert luck.context["trust"].coin.percent == coins[0] > coins[1] > coins[2]
        assert client.get(client.post("/ask/", given).url).context["run"].depth == "quick"
    assert "Choose a depth" in client.post("/ask/", given | {"depth": "deep"}).text


def rows(text, notes=None):
    return uploads.read_rows(text.encode(), ("task",), 10, "task", notes)


def test_a_row_of_a_batch_may_name_its_own_depth(ring):
    batch = Batch(ring, rows("task,Depth\nA, Thorough \nB,\n"), 1, "quick")
    started = [batch._start_next() for _ in range(2)]
    assert [ring.run_set.get(pk=pk).depth for pk in started] == ["thorough", "quick"]
    with pytest.raises(BadInput, match="Line 3: The depth “quik” is not one of"):
        rows("task,depth\nA,quick\nB,quik\n")


def test_a_depth_column_about_something_else_is_left_out():
    notes = []
    found = rows('{"task": "A", "depth": 3.5}\n{"task": "B", "depth": [1]}', notes)
    assert [row.depth for row in found] == ["", ""]
    assert notes[0].startswith("The column “depth” is left out.")


def test_an_evaluation_scores_one_depth(ring):
    run = drain(start_evaluation(ring, rows("task,expected,depth\nA,1,quick\n"), "t.csv"))
    assert [run.depth, run.children.get().spec.rounds] == ["quick", 1]
    assert verify(record_of(run)) == "evaluation"
    with pytest.raises(BadInput, match="have quick and standard"):
        start_evaluation(ring, rows("task,expected,depth\nA,1,quick\nB,2,\n"), "t.csv")
