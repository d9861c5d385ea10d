import random

import pytest

from tournaments.track_record.odds import Share, mean, tail
from tournaments.track_record.regression import regress
from tournaments.track_record.weight_fit import Judge, fit


def known(skills, pairs, seed=0):
    dice = random.Random(seed)
    return [
        {str(n): 1 if dice.random() < skill else -1 for n, skill in enumerate(skills)}
        for _ in range(pairs)
    ]


def judges(number, **special):
    plain = {"configured": 1000}
    return [Judge(str(n), **plain | special.get(f"j{n}", {})) for n in range(number)]


def test_the_judge_who_is_right_outweighs_those_who_guess():
    weights = fit(judges(4), known([0.95, 0.5, 0.5, 0.3], 100))
    assert weights[0] > 3000
    assert weights[3] == 0
    assert sum(weights) == pytest.approx(4000, abs=2)


def test_few_outcomes_move_weights_only_a_little():
    moved = [(fit(judges(4), known([1, 0, 0, 0], n)) or [1000])[0] for n in (1, 5, 8, 20, 40)]
    assert moved == [1000, 1000, 1600, 2500, 4000]


def test_judges_who_guess_are_seldom_taken_for_better():
    fooled = sum(bool(fit(judges(5), known([0.5] * 5, 50, seed))) for seed in range(300))
    assert fooled <= 15


def test_judges_who_err_together_share_one_weight():
    pairs = [pair | {"2": pair["1"], "3": pair["1"]} for pair in known([0.8, 0.8], 400)]
    alone, *copies = fit(judges(4), pairs)
    assert sum(copies) == pytest.approx(alone, rel=0.35)


def test_a_fixed_weight_stays_and_so_does_that_of_a_judge_never_heard():
    weights = fit(judges(4, j1={"fixed": True}), known([0.95, 0.2, 0.2], 60))
    assert weights[1:] == [1000, 0, 1000]


def test_a_judge_of_weight_zero_can_earn_one_unless_it_is_fixed_there():
    pairs = known([0.97, 0.8, 0.5, 0.5], 100)
    assert fit(judges(4, j0={"configured": 0}), pairs)[0] > 1000
    barred = fit(judges(4, j0={"configured": 0, "fixed": True}), pairs)
    assert barred[0] == 0
    assert barred[1] > 2000


def test_a_needed_judge_keeps_a_little():
    assert 0 < fit(judges(3, j2={"needed": True}), known([0.95, 0.2, 0.2], 60))[2] < 300


@pytest.mark.parametrize(
    ("hits", "of", "shown"),
    [(8, 10, "80% (49–94)"), (5, 8, "63% (31–86)"), (0, 20, "0% (0–16)"), (0, 0, "–")],
)
def test_a_share_has_its_wilson_interval(hits, of, shown):
    assert str(Share(hits, of)) == shown


def test_fixing_a_good_judge_neither_starves_nor_crowns_the_others():
    pairs = known([0.97, 0.75, 0.75, 0.75], 200)
    distrusted, *rest = fit(judges(4, j0={"configured": 100, "fixed": True}), pairs)
    assert (distrusted, min(rest) > 600) == (100, True)
    kept, *rest = fit(judges(4, j0={"fixed": True}), pairs)
    assert kept == 1000 > 1.5 * max(rest)


@pytest.mark.parametrize("pairs", [20, 40, 200])
@pytest.mark.parametrize("good", [1, 3, 6])
@pytest.mark.parametrize("votes", [[-1], [0], [1, -1], [1, 1, 1, -1, -1, 1, -1, 1, -1, -1, 1]])
def test_a_judge_no_better_than_chance_falls_to_zero_beside_better_ones(votes, good, pairs):
    rows = enumerate(known([1] * good, pairs))
    *better, poor = fit(judges(good + 1), [p | {str(good): votes[n % len(votes)]} for n, p in rows])
    assert (poor, min(better) > 1000) == (0, True)


def test_a_few_bad_votes_do_not_yet_cost_a_judge_its_seat():
    pairs = known([1, 1], 40)
    pairs[0]["2"] = pairs[1]["2"] = -1
    assert fit(judges(3), pairs)[2] == 950


def test_the_least_bad_judges_stay_where_a_ring_needs_so_many():
    weights = fit(judges(5), known([1, 0, 0.4, 0.1, 0.3], 80), fewest=3)
    assert [bool(weight) for weight in weights] == [True, False, True, False, True]


def test_the_statistics_match_their_tables():
    assert [tail(0, 0), tail(8, 10), tail(40, 40)] == pytest.approx([1, 56 / 1024, 2**-40])
    for n, t in (2, 12.70620), (3, 4.30265), (10, 2.26216), (31, 2.04227), (1001, 1.96234):
        values = [101, 99] + [100] * (n - 2)
        error = (2 / (n - 1) / n) ** 0.5
        assert (mean(values)["high"] - 100) / error == pytest.approx(t, abs=1e-5)


def test_the_regression_finds_the_lowest_point_of_its_loss():
    """The figures are those of SciPy's L-BFGS-B."""
    votes = [(1, 1, -1)] * 30 + [(1, -1, 0)] * 12 + [(-1, 1, 1)] * 5 + [(0, -1, 1)] * 3
    assert regress(votes, [1000, 2000, 1000]) == pytest.approx(
        [3.029526, 2.005378, 2.063911], abs=1e-5
    )
