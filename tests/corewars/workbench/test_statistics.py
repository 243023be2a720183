import random
from math import comb

import pytest

from corewars._workbench.sampling import shuffled
from corewars._workbench.statistics import (
    Sample,
    estimate_difference,
    estimate_score,
    student,
)


def sample(values, **settings):
    result = Sample(**settings)
    result.extend(values)
    return result


@pytest.mark.parametrize("rounds", [1, 5, 20, 100])
@pytest.mark.parametrize("chance", [0.01, 0.05, 0.2, 0.5, 0.9, 0.99])
def test_coverage_with_few_rounds_and_lopsided_results(rounds, chance):
    covered = 0
    for wins in range(rounds + 1):
        low, high = estimate_score([sample([300] * wins + [0] * (rounds - wins))]).interval
        if low <= 300 * chance <= high:
            covered += comb(rounds, wins) * chance**wins * (1 - chance) ** (rounds - wins)
    assert covered > 0.92


@pytest.mark.parametrize("points", [0, 100, 300])
def test_twenty_results_alike_still_leave_doubt(points):
    estimate = estimate_score([sample([points] * 20)])
    low, high = estimate.interval
    assert 0 <= low <= points <= high <= 300
    assert high - low > 40
    assert not estimate.exact


def test_differences_between_opponents_are_not_noise():
    low, high = estimate_score([sample([0] * 250), sample([300] * 250)]).interval
    assert 145 < low < 150 < high < 155


def test_a_whole_population_is_exact():
    estimate = estimate_difference([sample([300, 0, -100, 0], population=4)])
    assert (estimate.mean, estimate.interval, estimate.exact) == (50, (50, 50), True)


def test_half_a_population_halves_the_variance():
    values = [300, -300] * 50
    endless = estimate_difference([sample(values)]).interval[1]
    half = estimate_difference([sample(values, population=200)]).interval[1]
    assert half**2 == pytest.approx(endless**2 / 2)


def test_five_whole_matches_cover_as_stated():
    gauss, covered = random.Random(1).gauss, 0
    for _ in range(2000):
        matches = sample([gauss(150, 30) for _ in range(5)], unit=250)
        low, high = estimate_score([matches]).interval
        covered += low <= 150 <= high
    assert 0.935 < covered / 2000 < 0.965


def test_five_matches_that_lean_one_way_prove_nothing():
    assert estimate_difference([sample([100] * 5, unit=100)], z=3).interval[0] < 0
    assert estimate_difference([sample([100] * 12, unit=100)], z=3).interval[0] > 0


@pytest.mark.parametrize(("z", "freedom", "t"), [(1.96, 4, 2.776), (1.96, 30, 2.042), (3, 4, 6.62)])
def test_student_agrees_with_the_tables(z, freedom, t):
    assert student(z, freedom) == pytest.approx(t, rel=0.011)


def test_shuffled_gives_every_order():
    orders = {tuple(shuffled(4, seed)) for seed in range(300)}
    assert len(orders) == 24
    assert all(sorted(order) == [0, 1, 2, 3] for order in orders)
