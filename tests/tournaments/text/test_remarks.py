"""What readers see of a judge's words."""

import pytest

from tournaments.protocol.replies import MAX_NOTE, Ballot
from tournaments.text.remarks import relabelled

NAMES = {"a": "position C", "b": "position A"}


def read(said, names=NAMES):
    return relabelled(Ballot(verdict="a", explanation=said), names).explanation


@pytest.mark.parametrize(
    ("said", "shown"),
    [
        ("@1 beats @2. @2's sum is off.", "Position C beats position A. Position A's sum is off."),
        ("Solution @2 is safer than @1.", "Position A is safer than position C."),
        ("Bei @2 fehlt der Test.", "Bei position A fehlt der Test."),
        ("我认为@1更好", "我认为position C更好"),
        ("The first solution (@1) is right.", "Position C is right."),
        ("First solution: wrong. Solution 2: right.", "Position C: wrong. Position A: right."),
        ("Solution A beats Solution B.", "Position C beats position A."),
        ("I prefer the second one.", "I prefer position A."),
        ("The second is clearer than the first.", "Position A is clearer than position C."),
        ("The first misses the second step.", "Position C misses the second step."),
        ("The former is safer than the latter.", "Position C is safer than position A."),
        ("@2 beats @1: the latter is off.", "Position A beats position C: position C is off."),
        ("Solutions 1 and 2 agree.", "Position C and position A agree."),
        ("The first and second solutions agree.", "Position C and position A agree."),
    ],
)
def test_a_place_on_the_ballot_becomes_a_name(said, shown):
    assert read(said) == shown


@pytest.mark.parametrize(
    "said",
    [
        "The first step and the second paragraph are wrong.",
        "It checks the second step but not the first.",
        "It weighs rent and purchase, and picks the latter.",
        "The former CEO chose the first option.",
        "Pin react@1, pay @1.50 or @20, and run `echo @1`.",
        "It gives the solution 2.5, and calls that solution a success.",
        "A safety-first solution needs a second draft.",
    ],
)
def test_other_firsts_and_seconds_are_left_alone(said):
    assert read(said) == said


def test_options_are_named_too():
    names = {"a": "option B", "b": "option A"}
    assert read("Option @1 beats the second option.", names) == "Option B beats option A."


def test_every_remark_is_rewritten_and_the_vote_is_kept():
    said = dict.fromkeys(("explanation", "insight", "errors_a", "errors_b"), "@2 errs.")
    names = {"a": "the combined text", "b": "the winning draft"}
    shown = dict.fromkeys(said, "The winning draft errs.")
    ballot = relabelled(Ballot(verdict="a", same=True, **said), names)
    assert ballot == Ballot(verdict="a", same=True, **shown)


def test_a_remark_that_grows_stays_within_its_limit():
    assert len(read("@1 " * MAX_NOTE)) == MAX_NOTE
