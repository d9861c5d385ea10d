"""The course of a review, and the standing that it gives each finding."""

import random
from collections import Counter, defaultdict

import pytest

from tests.tournaments.protocol.scripted import DECLINED, ring, seated, step_through
from tournaments.blindness import blindfold
from tournaments.protocol import Seat
from tournaments.protocol.replies import Draft, Examination, Gap, Pooling
from tournaments.protocol.rules3.review.course import play_from

ABSENT = Gap(gap="absent")
RUN = {
    "query": "python: print(1)",
    "result": "1",
    "found": {"mark": "lines", "rows": [{"cells": ["1"], "place": 1}]},
}


def finding(statement, line=1, fault="", **more):
    cited = {"file": "a.txt", "line": line, "quote": f"line {line}", "fault": fault}
    return {"statement": statement, "citations": [cited]} | more


def by_first_word(want):
    groups = defaultdict(list)
    for each in want.shown["findings"]:
        groups[each["statement"].split()[0]].append(each["id"])
    return Pooling(groups=[*groups.values()])


def saying(*verdicts, **more):
    """Examiner n gives the nth verdict on every finding."""

    def examine(want):
        said = verdicts[int(want.seat[1:])]
        if isinstance(said, Gap):
            return said
        given = {"verdict": said, "reason": f"{want.seat} says {said}"} | more
        return Examination(verdicts=[{"id": f["id"]} | given for f in want.shown["findings"]])

    return examine


def neurons(found, examine=None, pool=by_first_word):
    def reply(want):
        if want.work == "submit":
            own = found(want) if callable(found) else found.get(want.seat, [])
            return own if isinstance(own, Gap) else Draft(text="A review", findings=own)
        if want.work == "combine":
            return Draft(text="In short.")
        return pool(want) if want.work == "pool" else (examine or saying(*["holds"] * 5))(want)

    return reply


def review(found, examine=None, pool=by_first_word, spec=None):
    asked, reply = [], neurons(found, examine, pool)
    spec = spec or ring(5, answer_form="findings")
    return play_from(spec, lambda want: asked.append(want) or reply(want)).view, asked


def with_person(**settings):
    seats = [Seat(name=f"n{i}", person=i == 4) for i in range(5)]
    return seated(seats, answer_form="findings", **settings)


def asked_to(work, asked):
    return [want for want in asked if want.work == work]


ONE = {"n0": [finding("Leak here")]}
TWO = ONE | {"n1": [finding("Leak there", 2)]}


@pytest.mark.parametrize(
    ("found", "verdicts", "standing"),
    [
        (TWO, "wrong wrong wrong holds unsure", "refuted"),
        (TWO, "minor minor minor minor holds", "minor"),
        (TWO, "minor minor minor wrong wrong", "minor"),
        (TWO, "holds holds wrong wrong wrong", "confirmed"),
        (TWO, "unsure unsure unsure unsure unsure", "confirmed"),
        (ONE, "holds holds holds holds holds", "upheld"),
        (ONE, "holds holds holds wrong wrong", "open"),
        (ONE, "holds unsure unsure unsure unsure", "open"),
    ],
)
def test_standing(found, verdicts, standing):
    view, _ = review(found, saying(*verdicts.split()))
    assert [each.standing for each in view.findings] == [standing]


def test_a_review_of_five_takes_twelve_calls_in_four_waves():
    view, asked = review(TWO | {"n2": [finding("Race", 3, severity="high", fix="Lock it")]})
    assert (len(asked), view.waves, view.result.grade) == (12, 4, "firm")
    leak, race = view.findings
    assert (leak.found_by, leak.severity, len(leak.citations)) == (["n0", "n1"], "medium", 2)
    assert {each.statement for each in leak.raised} == {"Leak here", "Leak there"}
    assert (race.standing, race.severity, race.fix) == ("upheld", "high", "Lock it")
    summary = view.going_out(view.result.winner)
    assert summary.text == "In short."
    assert [each["certainty"] for each in summary.findings] == ["confirmed", "high"]


def test_finding_nothing_is_a_review_and_hearing_nothing_is_not():
    view, asked = review({})
    assert (view.result.kind, view.findings, len(asked)) == ("consensus", [], 5)
    for lone in ({}, {"n0": []}):
        view, _ = review(lambda want, lone=lone: lone.get(want.seat, Gap(gap="spoiled")))
        assert view.result.pattern == "too_few_solutions"


def test_an_invented_quote_refutes_whoever_shares_it_unless_another_is_true():
    invented = {seat: [finding("Audit is off", fault="Not there")] for seat in ("n0", "n1")}
    view, asked = review(invented)
    assert [(f.standing, f.grounds) for f in view.findings] == [("refuted", "quotes")]
    assert not asked_to("examine", asked)
    view, _ = review(invented | {"n2": [finding("Audit is disabled", 7)]})
    assert (view.findings[0].standing, view.findings[0].statement) == (
        "confirmed",
        "Audit is disabled",
    )


def test_one_seat_cannot_confirm_by_repeating_itself():
    view, _ = review({"n0": [finding("Leak one"), finding("Leak two")], "n1": [finding("Race")]})
    assert [each.standing for each in view.findings] == ["upheld", "upheld"]


def test_each_finding_is_in_exactly_one_group_whatever_the_pooler_says():
    found = {f"n{i}": [finding(f"Problem {i}", i + 1)] for i in range(4)}
    view, _ = review(found, pool=lambda _: Pooling(groups=[["r1", "r2", "r9"], ["r2", "r3"], []]))
    assert [each.found_by for each in view.findings] == [["n0", "n1"], ["n2"], ["n3"]]


@pytest.mark.parametrize("failure", [ABSENT, Pooling(groups=[["r1", "r2", "r3", "r4"]])])
def test_another_neuron_pools_if_the_first_fails_or_lumps_everything(failure):
    found = TWO | {"n0": [finding("Leak here"), finding("Race", 3), finding("Typo", 4)]}
    replies = iter([lambda _: failure, by_first_word])
    view, asked = review(found, pool=lambda want: next(replies)(want))
    assert len({want.seat for want in asked_to("pool", asked)}) == 2
    assert Counter(each.standing for each in view.findings) == {"confirmed": 1, "upheld": 2}
    assert [gap.work for gap in view.gaps] == ["pool"]


def test_what_was_not_tested_lowers_the_grade():
    for options, doubt in [
        ({"pool": lambda _: DECLINED}, "unpooled"),
        ({"examine": lambda _: DECLINED}, "unexamined"),
        ({"examine": saying("wrong", "wrong", "holds", ABSENT, "unsure")}, "missing_judge"),
    ]:
        result = review(TWO, **options)[0].result
        assert (result.grade, result.doubts[0]) == ("contested", doubt)
    assert review(TWO, saying(*["holds"] * 4, ABSENT))[0].result.grade == "firm"


def test_examiners_learn_neither_finders_nor_counts():
    found = {f"n{i}": [finding(f"Leak {i}", i + 1), finding(f"Own{i}", 9)] for i in range(5)}
    view, asked = review(found)
    lists = [want.brief()["findings"] for want in asked_to("examine", asked)]
    assert all(len(each["citations"]) == 1 and len(each) == 3 for own in lists for each in own)
    assert len({tuple(each["id"] for each in own) for own in lists}) > 1
    blindfold(view)
    assert (view.findings, view.solutions) == ([], {})


def test_a_split_goes_round_once_more_and_escalates_only_if_it_is_high():
    split = saying("holds", "holds", "holds", "wrong", "wrong")
    view, asked = review(ONE, split)
    again = asked_to("examine", asked)[5:]
    reasons = again[0].brief()["findings"][0]["reasons"]
    assert [each["verdict"] for each in reasons] == ["holds", "holds", "wrong", "wrong"]
    assert (len(again), view.result.grade, view.findings[0].split) == (5, "likely", True)

    high = {"n0": [finding("Leak", severity="high"), finding("Typo", 2)]}
    view, _ = review(high, split)
    assert (view.result.pattern, len(view.findings)) == ("split_findings", 2)

    persuaded = saying(*["wrong"] * 5)
    view, _ = review(high, lambda want: (persuaded if want.context else split)(want))
    assert (view.result.kind, view.findings[0].standing) == ("consensus", "refuted")
    assert view.findings[0].verdicts[0].at_first == "holds"


def test_a_run_of_code_confirms_only_if_its_output_was_found():
    for cited, standing in (RUN, "confirmed"), (RUN | {"found": None, "fault": "No"}, "upheld"):
        view, _ = review(ONE, saying(*["holds"] * 5, citations=[cited]))
        assert view.findings[0].standing == standing
    own = {"n0": [finding("Leak", citations=[RUN])]}
    assert review(own)[0].findings[0].grounds == "code"
    assert review(own, saying(*["unsure"] * 5))[0].findings[0].standing == "open"


def test_a_person_is_asked_once_and_confirms_what_they_show():
    def examine(want):
        given = saying("holds", "wrong", "wrong", "holds", "holds")(want)
        return Examination(verdicts=given.verdicts, findings=[finding(f"Missed by {want.seat}")])

    found = {"n0": [finding("Leak", severity="high")]}
    view, asked = review(found, examine, spec=with_person())
    assert (view.result.kind, len(asked_to("examine", asked))) == ("consensus", 5)
    assert [(f.statement, f.standing, f.grounds) for f in view.findings] == [
        ("Leak", "confirmed", "person"),
        ("Missed by n4", "confirmed", "person"),
    ]


def test_a_recused_judge_does_not_examine_its_own_finding():
    view, _ = review(TWO, spec=ring(5, answer_form="findings", self_judging="recused"))
    assert [each.by for each in view.findings[0].verdicts] == ["n2", "n3", "n4"]


def test_long_lists_go_out_in_several_requests_at_once():
    found = {f"n{i}": [finding(f"P{i}.{n}", n + 1) for n in range(50)] for i in range(5)}
    view, asked = review(found, spec=with_person(rooms={"n0": 2_000}))
    examining = asked_to("examine", asked)
    requests = Counter(want.seat for want in examining)
    assert (view.waves, requests["n1"], requests["n4"]) == (4, 5, 1)
    assert requests["n0"] > 10
    assert all(len(each.verdicts) == 5 for each in view.findings)


def test_a_list_that_is_too_long_to_pool_at_once_is_cut_between_places():
    def found(want):
        own = int(want.seat[1:])
        return [finding(f"P{n} by {own}", 10 * n + own + 1) for n in range(30)]

    rooms = {f"n{i}": 3_000 for i in range(5)}
    view, asked = review(found, spec=ring(5, answer_form="findings", rooms=rooms))
    assert len(asked_to("pool", asked)) > 5
    assert [len(each.found_by) for each in view.findings] == [5] * 30


def test_parts_are_read_side_by_side_and_one_that_nobody_read_is_owned_up_to():
    halves = [[{"file": "a.txt", "first": n, "last": n}] for n in (1, 2)]
    spec = ring(3, answer_form="findings", parts={f"n{i}": halves for i in range(3)})

    def read(want):
        line = want.context["part"]["spans"][0]["first"]
        return [finding(f"Line{line} by {want.seat}", line)]

    view, _ = review(read, spec=spec)
    assert ([each.standing for each in view.findings], view.waves) == (["confirmed"] * 2, 4)
    view, _ = review(lambda want: ABSENT if want.key.endswith("/2") else read(want), spec=spec)
    assert (view.result.grade, "unread_part" in view.result.doubts) == ("contested", True)


@pytest.mark.parametrize("seed", range(8))
def test_the_order_of_replies_does_not_matter_and_no_finding_is_lost(seed):
    def found(want):
        dice = random.Random(f"{seed} {want.key}")
        return [finding(f"P{n} {want.seat}", n + 1) for n in range(6) if dice.random() < 0.4]

    def examine(want):
        dice = random.Random(f"{seed} {want.key}")
        return saying(*dice.choices(["holds", "wrong", "minor", "unsure", ABSENT], k=5))(want)

    spec = ring(5, answer_form="findings", seed=seed)
    state, asked = step_through(spec, neurons(found, examine), random.Random(seed).choice)
    assert state.view == review(found, examine, spec=spec)[0]
    given = [each["statement"] for want in asked_to("submit", asked) for each in found(want)]
    assert sorted(given) == sorted(r.statement for f in state.view.findings for r in f.raised)
