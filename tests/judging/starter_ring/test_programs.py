"""Submitting, judging and revising, alone and in a whole tournament."""

import math
from itertools import combinations, pairwise, permutations

import pytest
from markdown_it import MarkdownIt

from judging.starter_ring import EXAMPLE
from tests.judging.starter_ring.ring import (
    PROGRAMS,
    CheapestInsertion,
    NearestNeighbour,
    Sweep,
    TwoOpt,
    judge,
    listed,
    random_stops,
    revise,
    submit,
    tournament,
)

BOX = "A, 0, 0\nB, 4, 0\nC, 4, 3\nD, 0, 3"
AROUND, ACROSS = "A → B → C → D → A", "A → C → B → D → A"
SWAPPED = {"a": "b", "b": "a", "tie": "tie", "neither": "neither"}


def visits(draft):
    return draft.text.splitlines()[0].removeprefix("**Route:** ").split(" → ")


def length(stops, names):
    return sum(math.dist(stops[a], stops[b]) for a, b in pairwise(names))


@pytest.mark.parametrize("program", PROGRAMS)
def test_a_solution_shows_the_route_and_not_its_author(program):
    assert submit(program, BOX).text == (
        f"**Route:** {AROUND}\n\n**Length:** 14.0, in straight lines through all 4 stops and back."
    )


@pytest.mark.parametrize(
    "name",
    [
        "*Star* _Inn_",
        "<b>Bar</b>",
        "[a](http://b.example)",
        "A → B",
        "A -> B",
        "&amp; `c` \\",
        "a: b",
    ],
)
def test_names_stay_text_and_can_be_read_back(name):
    text = f"{BOX}\n{name}, 9, 9"
    solution = submit(TwoOpt, text).text
    (route,) = [t for t in MarkdownIt().parse(solution) if t.content.startswith("**Route")]
    assert f"→ {name} →" in route.children[-1].content
    assert judge(Sweep, text, solution, solution).same


def test_a_claimed_length_counts_for_nothing():
    ballot = judge(Sweep, BOX, f"{ACROSS}\n\n**Length:** 1.0", AROUND)
    assert (ballot.verdict, ballot.same) == ("b", False)
    assert ballot.explanation == "The second is 12.5% shorter: 14.0 against 16.0."


@pytest.mark.parametrize(
    "other", ["A -> D -> C -> B", "My route: C → D → A → B → C.", "1. A\n2. B\n3. C\n4. D"]
)
def test_a_tour_is_the_same_from_any_start_and_in_either_direction(other):
    ballot = judge(TwoOpt, BOX, AROUND, other)
    assert (ballot.verdict, ballot.same) == ("tie", True)


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("A → B → C → A", "leaves out D"),
        ("A → B → C → B → D → A", "calls at B more than once"),
        ("A → B → C → D → Zoo → A", "calls at “Zoo”"),
        ("Trust me: the length is 1.", "gives no route"),
        (f"{AROUND}\n{ACROSS}", "gives more than one route"),
    ],
)
def test_what_is_no_tour_loses(text, fault):
    ballot = judge(TwoOpt, BOX, text, ACROSS)
    assert ballot.verdict == "b"
    assert f"The first {fault}" in ballot.explanation
    assert judge(TwoOpt, BOX, ACROSS, text).verdict == "a"
    both = judge(TwoOpt, BOX, text, text)
    assert (both.verdict, both.same) == ("neither", False)


@pytest.mark.parametrize(
    ("program", "words"),
    [
        (NearestNeighbour, "longest leg: 100.000 against 100.005"),
        (CheapestInsertion, "largest detour"),
        (Sweep, "total turning: 360° against 362°"),
        (TwoOpt, "number of crossings: 0 against 1"),
    ],
)
def test_close_lengths_are_settled_by_each_judges_own_measure(program, words):
    ballot = judge(program, "A, 0, 0\nB, 100, 0\nC, 100, 1\nD, 0, 1", AROUND, ACROSS)
    assert ballot.verdict == "a"
    assert words in ballot.explanation


@pytest.mark.parametrize("program", PROGRAMS)
def test_mirror_images_tie_and_are_not_the_same(program):
    text = "A, 0, 0\nB, 4, 0\nC, 4, 4\nD, 0, 4\nE, 2, 2"
    ballot = judge(program, text, "A → E → B → C → D", "A → B → C → E → D")
    assert (ballot.verdict, ballot.same, ballot.insight) == ("tie", False, "")


def test_an_insight_is_a_stretch_that_would_shorten_the_winner():
    text = "A, 0, 0\nB, 1, 0\nC, 2, 0\nD, 3, 0\nE, 30, 20\nF, -30, 20"
    ballot = judge(TwoOpt, text, "A → C → B → D → E → F", "A → B → C → D → F → E")
    assert ballot.verdict == "a"
    assert ballot.insight == (
        "The stretch A → B → C → D takes 3.00. The preferred route takes 5.00 over the same stops."
    )


def test_revising_needs_a_route_that_beats_the_leader():
    assert revise(Sweep, BOX, ACROSS, ACROSS).text == submit(Sweep, BOX).text
    assert revise(Sweep, BOX, ACROSS, AROUND).action == "back"
    assert revise(Sweep, BOX, AROUND, AROUND).action == "keep"
    assert revise(Sweep, BOX, AROUND, ACROSS).action == "keep"
    assert revise(Sweep, BOX, AROUND, "no route").action == "keep"


@pytest.mark.parametrize("seed", range(30))
def test_drafts_are_tours_and_verdicts_follow_the_real_lengths(seed):
    # The small span forces stops in one place, stops in a line, and equal lengths.
    stops = random_stops(seed, 3 + seed % 12, span=(1, 4, 100)[seed % 3])
    text = listed(stops)
    drafts = [submit(program, text) for program in PROGRAMS]
    for draft in drafts:
        names = visits(draft)
        assert names[0] == names[-1] == "Stop 0"
        assert sorted(names[1:]) == sorted(stops)
    for program in PROGRAMS:
        for a, b in combinations(drafts, 2):
            ballot, back = (judge(program, text, x.text, y.text) for x, y in permutations((a, b)))
            assert (back.verdict, back.insight) == (SWAPPED[ballot.verdict], ballot.insight)
            assert ballot.same == back.same == (a.text == b.text)
            first, second = length(stops, visits(a)), length(stops, visits(b))
            if abs(first - second) > 0.006 * first:
                assert ballot.verdict == ("a" if first < second else "b")


@pytest.mark.parametrize("program", PROGRAMS)
def test_the_longest_list_can_be_revised(program):
    stops = random_stops(1, 200, span=1000)
    text = listed(stops)
    draft = submit(program, text)
    revision = revise(program, text, draft.text, draft.text)
    assert length(stops, visits(revision)) < length(stops, visits(draft))


@pytest.mark.parametrize("seed", range(5))
def test_the_example_has_heats_and_a_revision_that_wins(seed):
    drafts = {submit(program, EXAMPLE).text for program in PROGRAMS}
    state = tournament(EXAMPLE, seed)
    winner = state.view.text_of(state.result.winner)
    assert len(drafts) == 4
    assert [match.kind for match in state.view.rounds[0].matches()] == ["heat", "heat", "final"]
    assert state.result.kind == "consensus"
    assert winner.text not in drafts
    assert winner.answer == "A round trip of length 73.2"
    assert state.result.grade == "likely"


def test_three_stops_have_one_tour_so_the_ring_is_unanimous():
    state = tournament("A, 0, 0\nB, 1, 0\nC, 0, 1")
    assert (state.result.basis, state.result.grade, state.view.waves) == ("unanimous", "firm", 2)
