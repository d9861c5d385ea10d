import pytest

from tests.tournaments.protocol.scripted import (
    by_text,
    finish,
    prefer,
    ring,
    script,
    seated,
    step_through,
    winning_text,
)
from tests.tournaments.protocol.test_scenarios import for_x, judges, two_authors_and
from tournaments.protocol import Seat
from tournaments.protocol.replies import Ballot, Draft, Gap, Revision
from tournaments.protocol.rules3.answers import read_answer
from tournaments.protocol.rules3.luck import luck
from tournaments.protocol.rules3.workload import count_most_calls, imagine_workload


@pytest.mark.parametrize(
    ("form", "one", "two", "equal"),
    [
        ("number", "$1,200.00", "1200", True),
        ("number", "1.200,50 €", "1200.5", True),
        ("number", "1 200", "**1200**.", True),
        ("number", "12,00,000", "1'200'000", True),
        ("number", "0,125", "1/8", True),
        ("number", "−$5", "-5.0", True),
        ("number", ".5", "0.50", True),
        ("number", "1,200 KM", "1200km", True),
        ("number", "١٢", "12", True),
        ("number", "5", "-5", False),
        ("number", "1,5", "15", False),
        ("number", "1 1/2", "11/2", False),
        ("number", "5 million", "5", False),
        ("number", "50%", "50", False),
        ("number", "$5", "€5", False),
        ("number", "10²", "102", False),
        ("number", "1/0", "0", False),
        ("number", "9007199254740993", "9007199254740992", False),
        ("text", " New  York.", "new york", True),
        ("text", "Straße", "STRASSE", True),
        ("text", "C++", "C", False),
        ("text", "`Paris`", "**Paris.**", True),
        ("text", "A*", "A", False),
        ("text", "*.py", ".py", False),
        ("text", "**kwargs", "kwargs", False),
        ("number", "3, 4", "3.4", False),
        ("number", "1, 200", "1200", False),
    ],
)
def test_equal_answers(form, one, two, equal):
    assert read_answer(one, form).equals(read_answer(two, form)) is equal


def test_open_tasks_group_by_text_alone():
    state = finish(ring(), by_text, lambda want: Draft(text=want.seat, answer="yes"))
    assert len(state.view.positions) == 4


def test_a_judge_who_follows_the_order_abstains():
    state = finish(ring(), lambda _: Ballot(verdict="a"))
    assert (state.result.kind, state.result.pattern) == ("rejection", "order_flips")
    assert {m.ending for m in state.view.matches()} == {"lot", "undecided"}
    assert len(state.view.rounds) == 2


def test_each_judge_gives_one_ballot_a_heat_and_two_a_final_and_a_stage_is_one_wave():
    state = finish(ring(), by_text)
    assert [len([*match.ballots()]) for match in state.view.matches()] == [4, 4, 8] * 2
    assert {"".join(sorted(b.first for b in m.ballots())) for m in state.view.matches()} == {
        "aabb",
        "aaaabbbb",
    }
    assert state.view.waves == 6  # The drafts, two stages in each of two rounds, and revising.
    assert winning_text(state) == "by n3"
    assert len(state.result.cases) == 3
    assert state.result.decided_by is None


def test_recused_authors_never_see_their_own_text():
    _, asked = step_through(ring(5, self_judging="recused"), script(by_text))
    judged = [want for want in asked if want.work == "judge"]
    assert judged
    assert not any(s.author == want.seat for want in judged for s in want.solutions.values())


def test_a_judge_of_weight_zero_is_not_asked():
    spec = two_authors_and(*judges(3), Seat(name="mute", submits=False, weight=0))
    _, asked = step_through(spec, script(lambda _: Ballot(verdict="tie")))
    assert "mute" not in {want.seat for want in asked}


@pytest.mark.parametrize(("gap", "kind"), [("absent", "rejection"), ("declined", "consensus")])
def test_the_absent_stay_in_the_total_and_the_declining_leave(gap, kind):
    state = finish(
        two_authors_and(*judges(6)),
        lambda want: for_x(want) if want.seat in ("j0", "j1") else Gap(gap=gap),
    )
    assert state.result.kind == kind
    assert bool(state.view.gaps) == (gap == "absent")


def test_the_result_names_a_judge_whose_weight_decided_it():
    spec = two_authors_and(*judges(2), Seat(name="verifier", submits=False, weight=5000))
    state = finish(spec, lambda w: prefer(w, lambda s: (s.author == "x") == (w.seat == "verifier")))
    assert (winning_text(state), state.result.decided_by) == ("by x", "verifier")


def test_a_merged_final_still_has_to_beat_a_rival():
    def judge(want):
        good = [want.solutions[side].author in ("n0", "n1") for side in "ab"]
        return prefer(want, lambda s: s.author in ("n0", "n1"), same=all(good))

    rounds = [finish(ring(seed=seed), judge).view.rounds[0] for seed in range(10)]
    replayed = [r for r in rounds if r.stages[1][0].ending == "merged"]
    assert replayed
    for round_ in replayed:
        heat, last = round_.stages[0][-1], round_.stages[2][0]
        assert (last.kind, last.ending, last.winner) == ("final", "won", "a")
        assert last.b == (heat.b if heat.winner == "a" else heat.a)


def test_merged_positions_pool_their_rounds():
    def judge(want):
        favourite = {"1": "x", "2": "y"}.get(want.match[0])
        if favourite:
            return prefer(want, lambda solution: solution.author == favourite)
        authors = {solution.author for solution in want.solutions.values()}
        return prefer(want, lambda s: s.author != "z", same=authors == {"x", "y"})

    spec = two_authors_and(Seat(name="z", judges=False), *judges(3))
    state = finish(spec, judge)
    assert state.view.positions[state.result.winner].won == [1, 2, 3]


def test_judges_cannot_merge_different_numbers():
    state = finish(
        ring(answer_form="number"),
        lambda _: Ballot(verdict="tie", same=True),
        lambda want: Draft(text=want.seat, answer=want.seat[1]),
    )
    assert (state.result.kind, len(state.view.standing())) == ("rejection", 4)


@pytest.mark.parametrize(("text", "basis"), [("Same", "unanimous"), ("by {}", "merged")])
def test_only_matching_first_drafts_are_unanimous(text, basis):
    state = finish(
        ring(),
        lambda _: Ballot(verdict="a", same=True),
        lambda want: Draft(text=text.format(want.seat)),
    )
    assert (state.result.kind, state.result.basis) == ("consensus", basis)


def test_the_test_picks_the_text_or_rejects_both():
    def drafts(want):
        return Draft(text=f"by {want.seat}", answer="7")

    for seed in range(6):
        spec = two_authors_and(*judges(3), answer_form="number", seed=seed)
        assert winning_text(finish(spec, for_x, drafts)) == "by x"
    refused = finish(spec, lambda _: Ballot(verdict="neither"), drafts)
    assert refused.result.pattern == "nothing_acceptable"


def test_a_revision_inherits_no_wins_and_the_winner_stays():
    state = finish(
        ring(), by_text, revise=lambda want: Revision(action="revise", text=f"new {want.seat}")
    )
    wins = {state.view.text_of(p.label).text: p.won for p in state.view.standing() if p.won}
    assert wins == {"by n3": [1], "new n3": [2, 3]}
    assert sum(p.status == "withdrawn" for p in state.view.positions.values()) == 2


@pytest.mark.parametrize(
    ("settings", "occasions"),
    [
        ({}, {"revise/1"}),
        ({"wins": 3, "rounds": 5}, {"revise/1", "revise/2"}),
        ({"revision": False}, set()),
        ({"wins": 3, "rounds": 3}, set()),
    ],
)
def test_revision_stops_when_a_newcomer_could_not_win(settings, occasions):
    _, asked = step_through(ring(**settings), script(by_text))
    assert {want.wave for want in asked if want.work == "revise"} == occasions


def test_a_reviser_gets_the_leader_and_the_criticisms_of_its_own():
    def judge(want):
        worse = min(solution.text for solution in want.solutions.values())
        return prefer(want, lambda s: s.text, explanation=f"{worse} is weak", insight=f"{worse}!")

    _, asked = step_through(ring(), script(judge))
    brief = next(want for want in asked if want.key == "revise/1/n0").brief()
    assert (brief["own"]["text"], brief["leader"]["text"]) == ("by n0", "by n3")
    assert [each["text"] for each in brief["context"]["criticisms"]] == ["by n0 is weak"]
    assert sorted(brief["context"]["insights"]) == ["by n0!", "by n1!", "by n2!"]
    opening = [want for want in asked if want.match.startswith("1.1.")]
    assert {len(want.context["insights"]) for want in opening} == {0}


def test_rotating_winners_are_rejected():
    state = finish(ring(), lambda want: prefer(want, lambda s: s.author[1] == want.match[0]))
    assert (state.result.pattern, state.result.winner) == ("rotating_winners", None)


def test_a_lone_solution_is_no_consensus():
    state = finish(
        ring(), by_text, lambda w: Draft(text="x") if w.seat == "n0" else Gap(gap="absent")
    )
    assert state.result.pattern == "too_few_solutions"


def test_a_person_judges_one_order_of_finals_and_their_ballot_carries_over():
    spec = seated([*ring(3).seats, Seat(name="ada", person=True)], seed=3)

    def judge(want):
        return prefer(want, lambda solution: (solution.author in ("n0", "n1"), solution.text))

    def draft(want):
        return Draft(text="by n0" if want.seat in ("n0", "n2", "ada") else "by n1")

    state, asked = step_through(spec, script(judge, draft))
    assert [want.work for want in asked if want.seat == "ada"] == ["submit", "judge"]
    votes = [vote for match in state.view.matches() for vote in match.votes if vote.seat == "ada"]
    assert [vote.carried for vote in votes] == [False, True]
    assert {
        state.view.solutions[m.corner(m.winner).solution].text for m in state.view.matches()
    } == {"by n1"}


@pytest.mark.parametrize(("people", "in_heats"), [(1, False), (4, True)])
def test_people_judge_heats_when_nobody_else_does(people, in_heats):
    spec = seated([Seat(name=f"n{i}", person=i < people) for i in range(4)])
    heat = next(finish(spec, by_text).view.matches())
    assert ("n0" in heat.panel) is in_heats


def test_luck_is_low_and_falls_with_more_rounds():
    assert 3 < luck(ring()).percent < 9
    assert luck(ring(wins=3, rounds=5)).percent < 3
    assert luck(ring(wins=1, rounds=1)).percent > 20


def test_the_call_estimate_brackets_real_runs():
    agreeing, differing = (sum(imagine_workload(ring(), n).calls.values()) for n in (1, 2))
    _, quickest = step_through(ring(), script(by_text, lambda _: Draft(text="Same")))
    _, all_ties = step_through(ring(), script(lambda _: Ballot(verdict="tie")))
    assert len(quickest) < agreeing < differing < count_most_calls(ring())
    assert len(all_ties) <= count_most_calls(ring())


def test_a_judge_who_could_carry_a_heat_alone_sees_both_orders():
    spec = seated([*ring().seats, Seat(name="heavy", submits=False, weight=2100)])
    heat = next(finish(spec, by_text).view.matches())
    assert {each.seat for each in heat.votes if len(each.ballots) == 2} == {"heavy"}


def test_the_next_rounds_judges_read_a_rebuttal_beside_the_text_that_it_defends():
    def rebut(want):
        return Revision(action="keep", rebuttal=f"{want.solutions['own'].text} is right")

    _, asked = step_through(two_authors_and(*judges(3)), script(for_x, revise=rebut))
    first, second = ([w.brief() for w in asked if w.match == f"{n}.1.1"] for n in (1, 2))
    assert first and not any("rebuttals" in brief["context"] for brief in first)
    assert len(second) == 6
    for brief in second:
        assert brief["context"]["rebuttals"] == [
            {"for": side, "text": f"{brief[side]['text']} is right"} for side in "ab"
        ]


def test_one_author_speaks_for_a_camp_that_has_just_won():
    def draft(want):
        return Draft(text=f"by {want.seat}", answer="1" if want.seat == "n0" else "2")

    judge = script(lambda want: prefer(want, lambda solution: solution.answer), draft)
    _, asked = step_through(ring(5, answer_form="number"), judge)
    leading = [want.context["leading"] for want in asked if want.work == "revise"]
    assert sorted(leading) == [False, True]


@pytest.mark.parametrize("failing", [["n0"], ["n0", "r0"]])
def test_a_reserve_takes_over_both_jobs_of_an_author_who_fails(failing):
    spec = seated([*ring(3).seats, *(Seat(name=f"r{n}", reserve=True) for n in range(2))])

    def draft(want):
        return Gap(gap="absent") if want.seat in failing else Draft(text="Same")

    state, asked = step_through(spec, script(by_text, draft))
    assert {w.seat for w in asked if w.work == "judge"} == {"n1", "n2", f"r{len(failing) - 1}"}
    assert (state.result.grade, len(state.view.gaps)) == ("firm", len(failing))
    _, asked = step_through(spec, script(by_text))
    assert {want.seat for want in asked} == {"n0", "n1", "n2"}
