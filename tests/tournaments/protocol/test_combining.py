"""An editor's text goes out only if code lets it through and the judges prefer it."""

import pytest

from tests.tournaments.protocol.scripted import DECLINED, ring, seated
from tests.tournaments.protocol.writing import drafts, fuller, gather, of, played
from tournaments.protocol import Seat
from tournaments.protocol.replies import Audit, Draft, Gap
from tournaments.protocol.rules3.ring import editors

FAILED = {"statement": "It broke.", "certainty": "high"}
FAILED["citations"] = [{"file": "a.log", "quote": "never there", "fault": "Not found."}]


@pytest.mark.parametrize(
    ("reply", "fate"),
    [
        (Draft(text="5\nBetter.\nBy.\nFar.", answer="5.0"), "won"),
        (Draft(text="5\nBetter.\nBy.\nFar.", answer="5", findings=[FAILED]), "citation_failed"),
        (Draft(text="5" + "\nMore." * 700, answer="5"), "too_long"),
        (lambda want: Draft(**want.shown["solution"]), "unchanged"),
        (Gap(gap="absent", cause="Down"), "failed"),
    ],
)
def test_code_turns_a_text_away_before_any_judge_sees_it(reply, fate):
    view, asked = played(submit=drafts(*"5555"), combine=reply)
    assert (view.result.kind, view.combining.fate) == ("consensus", fate)
    assert any(s.id == "combined" for want in asked for s in want.solutions.values()) == (
        fate == "won"
    )
    assert [gap.work for gap in view.gaps] == (["combine"] if fate == "failed" else [])


def test_the_editor_is_the_rings_then_the_author_then_the_heaviest_who_is_willing():
    seats = [Seat(name=f"n{i}", weight=1000 + i) for i in range(4)]
    seats.append(Seat(name="ed", submits=False, judges=False))
    view, asked = played(seated(seats, editor="ed"), combine=DECLINED)
    line = [want.seat for want in of(asked, "combine")][:5]
    assert line[0] == "ed"
    assert line[2:] == sorted({"n0", "n1", "n2", "n3"} - {line[1]}, reverse=True)
    assert of(asked, "combine")[1].shown["solution"]["text"].endswith(f"{line[1]} saw this.")
    assert (view.combining, view.gaps, view.result.kind) == (None, [], "consensus")


@pytest.mark.parametrize(
    ("spec", "replies"),
    [
        (ring(combine=False), {}),
        (ring(), {"submit": Draft(text="The same")}),
        (ring(answer_form="text"), {}),
        (seated([Seat(name=f"n{i}", person=True) for i in range(3)]), {}),
    ],
)
def test_nobody_is_asked_where_nothing_could_come_of_it(spec, replies):
    view, asked = played(spec, **replies)
    assert view.result.kind == "consensus"
    assert not of(asked, "combine")


def test_the_editor_and_the_mapper_read_a_bounded_amount_and_are_told_of_cuts():
    _, asked = played(ring(12), submit=lambda w: Draft(text=f"No\n{w.seat * 50_000}"))
    combine, mapping = of(asked, "combine")[0].shown, of(asked, "map")[0].shown
    for shown in [combine["solution"], *combine["others"]], mapping["solutions"]:
        assert len(shown) == 12
        assert sum(len(each["text"]) for each in shown) < editors.ROOM + 12 * 100
        assert all("Cut here" in each["text"] for each in shown)


def test_the_editor_hears_what_judges_faulted_in_every_draft_and_the_auditor_reads_what_goes_out():
    def faulting(want):
        faults = {f"errors_{side}": f"{want.solutions[side].answer} has no date." for side in "ab"}
        return fuller(want).model_copy(update=faults)

    given = {"submit": drafts("Yes", "Yes", "No"), "audit": Audit(objections=())}
    view, asked = played(ring(3, auditor="n0"), judge=faulting, combine=gather, **given)
    context = of(asked, "combine")[0].context
    assert [each["text"] for each in context["criticisms"]] == ["Yes has no date."]
    assert [(o["agrees"], [c["text"] for c in o["criticisms"]]) for o in context["others"]] == [
        (True, []),
        (False, ["No has no date."]),
    ]
    assert of(asked, "audit")[0].solutions["solution"] is view.solutions["combined"]


def test_the_editor_has_room_for_all_that_the_drafts_say():
    def long(want):
        return Draft(text=f"No\n{want.seat * 2_000}")

    assert played(submit=long)[0].combining.fate == "won"
