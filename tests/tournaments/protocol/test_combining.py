"""An editor's text goes out only if code lets it through and the judges prefer it."""

import pytest

from tests.tournaments.protocol.scripted import ring
from tests.tournaments.protocol.writing import DECLINED, drafts, fuller, gather, of, played
from tournaments.protocol.sealed import Seat, Spec
from tournaments.protocol.sealed.replies import Audit, Ballot, Draft, Gap
from tournaments.protocol.sealed.rules2 import editors
from tournaments.reports.tournament_data import result_report


def combined_final(ballot):
    """Judges as usual, but for the combined text. `ballot` gets the side on which that is."""

    def judge(want):
        if want.match != "combined":
            return fuller(want)
        return ballot("a" if want.solutions["a"].id == "combined" else "b", want)

    return judge


def test_agreeing_drafts_become_one_answer_with_every_point():
    view, asked = played()
    reported = result_report(view)
    won = view.text_of(view.result.winner)
    assert reported["solution"]["text"].count("Only ") == 4
    assert reported["solution"]["combined"]
    assert (reported["solution"]["draft"], reported["solution"]["author"]) == (won.text, won.author)
    assert reported["combining"] == {"editor": won.author, "fate": "won"}
    assert (reported["dissent"], len(reported["agreeing"])) == ([], 3)
    # Three shows of hands, and a final that also confirms.
    assert len(of(asked, "judge")) == 3 * 4 + 6


def test_rules_1_ask_for_none_of_it():
    view, asked = played(ring())
    assert {want.work for want in asked} == {"submit", "judge"}
    assert "combined" not in result_report(view)["solution"]


@pytest.mark.parametrize(
    ("ballot", "fate"),
    [
        (lambda side, _: Ballot(verdict="tie"), "lost"),
        (lambda side, _: Ballot(verdict="a"), "lost"),
        (lambda side, _: Ballot(verdict="b" if side == "a" else "a"), "lost"),
        (lambda side, want: Ballot(verdict=side if want.seat == "n0" else "tie"), "lost"),
        (lambda side, _: Ballot(verdict="neither"), "lost"),
        (lambda side, _: Gap(gap="absent"), "lost"),
        (lambda side, _: Ballot(verdict=side, same=False), "different"),
    ],
)
def test_without_a_clear_win_the_winning_text_goes_out_word_for_word(ballot, fate):
    view, _ = played(judge=combined_final(ballot))
    solution = result_report(view)["solution"]
    assert view.combining.fate == fate
    assert not solution["combined"]
    assert solution["text"] in [draft.text for draft in view.drafts()]


def test_judges_who_prefer_another_conclusion_still_have_to_confirm_the_draft():
    def judge(want):
        if want.match == "combined":
            return Ballot(verdict="a" if want.solutions["a"].id == "combined" else "b", same=False)
        return Ballot(verdict="neither")

    view, _ = played(ring(rules=2, answer_form="text"), judge=judge)
    assert (view.result.kind, view.result.pattern) == ("rejection", "nothing_acceptable")


FAILED = {"statement": "It broke.", "certainty": "high"}
FAILED["citations"] = [{"file": "a.log", "quote": "never there", "fault": "Not found."}]


@pytest.mark.parametrize(
    ("reply", "fate"),
    [
        (Draft(text="7\nBetter.\nBy.\nFar.", answer="7"), "answer_differs"),
        (Draft(text="5\nBetter.\nBy.\nFar."), "answer_differs"),
        (Draft(text="5\nBetter.\nBy.\nFar.", answer="5.0"), "won"),
        (Draft(text="5\nBetter.\nBy.\nFar.", answer="5", findings=[FAILED]), "citation_failed"),
        (Draft(text="5" + "\nMore." * 700, answer="5"), "too_long"),
        (lambda want: Draft(**want.shown["solution"]), "unchanged"),
        (Gap(gap="absent", cause="Down"), "failed"),
    ],
)
def test_code_turns_a_text_away_before_any_judge_sees_it(reply, fate):
    spec = ring(rules=2, answer_form="number")
    view, asked = played(spec, submit=drafts(*"5555"), combine=reply)
    assert (view.result.kind, view.combining.fate) == ("consensus", fate)
    assert any(want.match == "combined" for want in asked) == (fate == "won")
    assert [gap.work for gap in view.gaps] == (["combine"] if fate == "failed" else [])


def test_the_editor_is_the_rings_then_the_author_then_the_heaviest_who_is_willing():
    seats = [Seat(name=f"n{i}", weight=1000 + i) for i in range(4)]
    seats.append(Seat(name="ed", submits=False, judges=False))
    view, asked = played(Spec(seats=seats, rules=2, editor="ed"), combine=DECLINED)
    line = [want.seat for want in of(asked, "combine")][:5]
    assert line[0] == "ed"
    assert line[2:] == sorted({"n0", "n1", "n2", "n3"} - {line[1]}, reverse=True)
    assert of(asked, "combine")[1].shown["solution"]["text"].endswith(f"{line[1]} saw this.")
    assert (view.combining, view.gaps, view.result.kind) == (None, [], "consensus")


def test_people_confirm_but_neither_edit_nor_vote_again():
    seats = [Seat(name=f"n{i}", person=i == 3) for i in range(4)]
    view, asked = played(Spec(seats=seats, rules=2, answer_form="text"))
    assert view.combining.fate == "won"
    assert [want.match for want in of(asked, "judge") if want.seat == "n3"] == ["1.1.1"]
    assert view.combining.editor != "n3"


ONLY_PEOPLE_JUDGE = [Seat(name=f"n{i}", person=i > 1, judges=i > 1) for i in range(5)]


@pytest.mark.parametrize(
    ("spec", "replies"),
    [
        (ring(rules=2, combine=False), {}),
        (ring(rules=2), {"submit": Draft(text="The same")}),
        (Spec(seats=ONLY_PEOPLE_JUDGE, rules=2), {}),
    ],
)
def test_nobody_is_asked_where_nothing_could_come_of_it(spec, replies):
    view, asked = played(spec, **replies)
    assert view.result.kind == "consensus"
    assert not of(asked, "combine")


def test_the_editor_and_the_mapper_read_a_bounded_amount_and_are_told_of_cuts():
    _, asked = played(ring(12, rules=2), submit=lambda w: Draft(text=f"No\n{w.seat * 50_000}"))
    combine, mapping = of(asked, "combine")[0].shown, of(asked, "map")[0].shown
    for shown in [combine["solution"], *combine["others"]], mapping["solutions"]:
        assert len(shown) == 12
        assert sum(len(each["text"]) for each in shown) < editors.ROOM + 12 * 100
        assert all("Cut here" in each["text"] for each in shown)


def test_the_editor_hears_what_judges_faulted_and_the_auditor_reads_what_goes_out():
    def faulting(want):
        return fuller(want).model_copy(update={"errors_a": "No date.", "errors_b": "No date."})

    spec = ring(rules=2, auditor="n0")
    view, asked = played(spec, judge=faulting, combine=gather, audit=Audit(objections=()))
    assert [each["text"] for each in of(asked, "combine")[0].context["criticisms"]] == ["No date."]
    assert of(asked, "audit")[0].solutions["solution"] is view.solutions["combined"]
