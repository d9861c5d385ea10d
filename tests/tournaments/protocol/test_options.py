"""A given field: nobody writes, nothing merges, and the ballots rank it."""

from itertools import combinations

import pytest

from tests.tournaments.protocol.scripted import ring
from tests.tournaments.protocol.writing import played
from tournaments.protocol.sealed import Seat, Spec
from tournaments.protocol.sealed.replies import Ballot
from tournaments.reports.firmness import firmness
from tournaments.reports.shape import Found
from tournaments.reports.tournament_data import result_report


def lowest(want):
    a, b = (want.solutions[side].text for side in "ab")
    return Ballot(verdict="a" if a < b else "b", same=True, explanation=f"{min(a, b)} is lower.")


@pytest.mark.parametrize("size", [2, 3, 5, 12])
def test_the_best_wins_and_no_place_claims_more_than_the_ballots_show(size):
    bids = [f"Bid {(n * 7) % 13:02}" for n in range(1, size + 1)]
    for seed in range(15):
        view, asked = played(ring(rules=2, options=bids, seed=seed), judge=lowest)
        reported = result_report(view)
        assert {want.work for want in asked} == {"judge"}
        assert (reported["solution"]["text"], reported["solution"]["author"]) == (min(bids), None)
        assert sorted(each["text"] for each in reported["ranking"]) == sorted(bids)
        assert reported["ranking"][0]["arguments"] == [f"{min(bids)} is lower."]
        for one, two in combinations(reported["ranking"], 2):
            assert one["text"] < two["text"] or (one["place"] == two["place"] and one["tied"])
        assert (
            firmness(Found(**reported)) == f"The judges chose “{min(bids)}”, with no vote against"
        )


def test_a_rejection_has_a_ranking_that_separates_nothing_it_cannot():
    reported = result_report(
        played(ring(rules=2, options=["X", "Y", "Z"]), judge=Ballot(verdict="a"))[0]
    )
    assert [(each["place"], each["tied"]) for each in reported["ranking"]] == [(1, True)] * 3
    assert (
        firmness(Found(**reported)) == "No agreement: the judges do not separate options A, B and C"
    )


def test_peoples_votes_stand_beside_the_models():
    def judge(want):
        ballot = lowest(want)
        opposite = Ballot(verdict="b" if ballot.verdict == "a" else "a")
        return opposite if want.seat == "ada" else ballot

    seats = [*(Seat(name=f"n{i}") for i in range(4)), Seat(name="ada", person=True)]
    view, _ = played(Spec(seats=seats, rules=2, options=["X", "Y"]), judge=judge)
    votes = result_report(view)["ranking"][0]["votes"]
    assert votes == {"models": {"for": 8, "against": 0}, "people": {"for": 0, "against": 1}}
