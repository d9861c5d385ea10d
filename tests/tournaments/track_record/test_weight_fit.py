import random

import pytest

from tournaments.track_record.odds import Share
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
    ("hits", "of", "shown"), [(8, 10, "80% (49–94)"), (0, 20, "0% (0–16)"), (0, 0, "–")]
)
def test_a_share_has_its_wilson_interval(hits, of, shown):
    assert str(Share(hits, of)) == shown


def test_fixing_a_good_judge_neither_starves_nor_crowns_the_others():
    pairs = known([0.97, 0.75, 0.75, 0.75], 200)
    distrusted, *rest = fit(judges(4, j0={"configured": 100, "fixed": True}), pairs)
    assert (distrusted, min(rest) > 600) == (100, True)
    kept, *rest = fit(judges(4, j0={"fixed": True}), pairs)
    assert kept == 1000 > 1.5 * max(rest)
