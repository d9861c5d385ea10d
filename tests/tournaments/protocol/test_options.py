"""A given field: nobody writes, nothing merges, and the ballots rank it."""

from itertools import combinations

import pytest

from tests.tournaments.protocol.scripted import ring, seated
from tests.tournaments.protocol.writing import played
from tournaments.protocol import Seat
from tournaments.protocol.replies import Ballot
from tournaments.reports.tournament_data import result_report


def lowest(want):
    a, b = (want.solutions[side].text for side in "ab")
    return Ballot(verdict="a" if a < b else "b", same=True, explanation=f"{min(a, b)} is lower.")


@pytest.mark.parametrize("size", [2, 3, 5, 12])
def test_the_best_wins_and_no_place_claims_more_than_the_ballots_show(size):
    bids = [f"Bid {(n * 7) % 13:02}" for n in range(1, size + 1)]
    for seed in range(15):
        view, asked = played(ring(options=bids, seed=seed), judge=lowest)
        reported = result_report(view)
        assert {want.work for want in asked} == {"judge"}
        assert (reported["solution"]["text"], reported["solution"]["author"]) == (min(bids), None)
        assert sorted(each["text"] for each in reported["ranking"]) == sorted(bids)
        assert reported["ranking"][0]["arguments"] == [f"{min(bids)} is lower."]
        for one, two in combinations(reported["ranking"], 2):
            assert one["text"] < two["text"] or (one["place"] == two["place"] and one["tied"])
        assert (reported["grade"], reported["first_drafts"]) == ("likely", None)


def test_a_rejection_has_a_ranking_that_separates_nothing_it_cannot():
    reported = result_report(played(ring(options=["X", "Y", "Z"]), judge=Ballot(verdict="a"))[0])
    assert [(each["place"], each["tied"]) for each in reported["ranking"]] == [(1, True)] * 3


def test_peoples_votes_stand_beside_the_models():
    def judge(want):
        ballot = lowest(want)
        opposite = Ballot(verdict="b" if ballot.verdict == "a" else "a")
        return opposite if want.seat == "ada" else ballot

    seats = [*(Seat(name=f"n{i}") for i in range(4)), Seat(name="ada", person=True)]
    view, _ = played(seated(seats, options=["X", "Y"]), judge=judge)
    votes = result_report(view)["ranking"][0]["votes"]
    assert votes == {"models": {"for": 8, "against": 0}, "people": {"for": 0, "against": 1}}


def test_options_that_share_a_place_and_never_met_play_one_more_match_each_at_most():
    played_off = 0
    for seed in range(15):
        view, _ = played(ring(options=[*"ABCDEF"], seed=seed), judge=lowest)
        extra = [m for m in view.matches() if m.kind == "placing"]
        pairs = [{m.a.position, m.b.position} for m in view.matches()]
        assert all(pairs.count({m.a.position, m.b.position}) == 1 for m in extra)
        assert len({c.position for m in extra for c in (m.a, m.b)}) == 2 * len(extra)
        played_off += len(extra)
    assert played_off >= 15


def test_an_objection_to_the_winning_option_stays_open():
    def judge(want):
        return lowest(want).model_copy(update={"objection": "Illegal." * (want.seat == "n0")})

    view, asked = played(ring(options=["X", "Y"]), judge=judge)
    assert [(c.text, c.outcome) for c in view.result.challenges] == [("Illegal.", "open")]
    assert (view.result.grade, {want.work for want in asked}) == ("contested", {"judge"})
