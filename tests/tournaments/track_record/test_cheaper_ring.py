"""Which choice of seats and depth an evaluation names, and the Ring that is made of it."""

import json

import pytest

from judging.uploads import read_tasks
from rings.errors import Conflict
from rings.models import Ring
from tests.support.driving import drain, play
from tournaments.actions.ring_copies import make_cheaper_ring
from tournaments.kinds.evaluation import start_evaluation
from tournaments.reports import records, verification
from tournaments.reports.report import markdown
from tournaments.reports.shape import Cheaper
from tournaments.track_record import cheaper_ring
from tournaments.track_record.cheaper_ring_text import word_advice

PRICES = {"a": 1, "b": 2, "c": 3, "d": 4, "e": 10}


def row(wrong="", ring=True):
    spent = {"alone": {seat: [1, usd] for seat, usd in PRICES.items()}, "ring": [15, 60]}
    alone = {seat: seat not in wrong for seat in PRICES}
    return {"scored": True, "ring": ring, "alone": alone, "spent": spent}


def find(rows, depth="standard"):
    found = Cheaper.model_validate(cheaper_ring.find_cheaper([*PRICES], depth, rows))
    assert word_advice(found, depth).headline
    return found


def named(rows):
    found = find(rows)
    return found.outcome, "".join(found.seats), found.depth


def test_where_all_are_right_the_three_cheapest_do_at_quick_depth():
    found = find([row()] * 40)
    assert (found.outcome, found.seats, found.depth) == ("found", [*"abc"], "quick")
    # Three drafts for $6, then four calls at the Ring's $4, by seats that cost half its average.
    assert (found.choice.calls, found.choice.cost_usd) == (7, pytest.approx(14))
    assert (found.judged_on, found.ring.cost_usd) == (20, 60)
    assert "the worse one on up to 16%" in word_advice(found, "standard").grounds


def test_a_seat_that_errs_is_left_out_or_else_takes_a_contest():
    assert named([row(), row("c")] * 20) == ("found", "abd", "quick")
    assert named([*map(row, "abcde")] * 12) == ("found", "abc", "standard")


def test_a_wrong_answer_in_place_of_none_is_not_as_good():
    assert named([row(), row("abcde", ring=None)] * 20)[0] == "none"


def test_no_cheaper_ring_is_named_if_only_the_judges_of_the_whole_found_the_answer():
    assert named([row(), row("abcd")] * 20)[0] == "none"


def test_a_choice_is_judged_only_on_rows_that_it_was_not_chosen_on():
    """A row that only the Ring gets right is in one half or the other, and never gives `found`."""
    outcomes = [named([row("abcd" * (n == odd)) for n in range(40)])[0] for odd in range(40)]
    assert sorted(outcomes) == ["failed"] * 20 + ["none"] * 20


def test_too_little_is_not_judged():
    assert named([row()] * 39)[0] == named([row("abcde", ring=False)] * 40)[0] == "too_few"
    assert named([row() | {"alone": {}}] * 40)[0] == "unknown"


def test_the_named_ring_is_made_and_runs_and_the_export_verifies(ring, panel, monkeypatch):
    monkeypatch.setattr(cheaper_ring, "LEAST_TASKS", 10)
    panel.on("submit", lambda seat, _: {"text": f"By {seat}", "answer": "7"})
    rows = read_tasks(b"task,expected\n" + b"Sum,7\n" * 10)
    run = drain(start_evaluation(ring, rows, "sums.csv", seed=1))
    assert "A cheaper Ring should do: ann, bob and cy" in markdown(run)
    record = json.loads(json.dumps(records.export(run)))
    assert verification.verify(record) == "evaluation"
    assert "report.cheaper" in verification.unchecked(record)

    run.facts["cheaper"]["depth"] = "quick"
    made, _ = make_cheaper_ring(run)
    assert [str(seat) for seat in made.seating()] == ["ann", "bob", "cy"]
    assert (made.wins, made.rounds, made.combine) == (1, 1, False) and ring.seats.count() == 4
    assert play(made).result == "consensus"
    ring.seats.filter(neuron__name="bob").delete()
    with pytest.raises(Conflict, match="have changed since"):
        make_cheaper_ring(run)
    assert Ring.objects.count() == 2
