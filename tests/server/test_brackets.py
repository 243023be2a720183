"""Pairing and ranking, for every size of field, on seeded results."""

import random
from collections import Counter
from itertools import combinations

import pytest

from corewars_server.brackets import Format, Game, pairs, stages, standings
from corewars_server.settings import MAX_ENTRANTS


def tournaments(format):
    """Wins, draws and failed matches at random."""
    for size in range(2, MAX_ENTRANTS + 1):
        for seed in range(5):
            choose, games = random.Random(f"{size} {seed}").choice, []
            for stage in range(1, stages(format, size) + 1):
                for first, second in pairs(format, size, stage, games):
                    scores = None if second is None else choose([(3, 0), (0, 3), (1, 1), None])
                    games.append(Game(stage, first, second, scores))
            yield size, games


def playing(games, stage):
    sides = (one for game in games if game.stage == stage for one in (game.first, game.second))
    return sorted(one for one in sides if one is not None)


@pytest.mark.parametrize("format", [Format.ROUND_ROBIN, Format.SWISS])
def test_everyone_plays_each_stage_with_no_rematch_and_no_second_bye(format):
    for size, games in tournaments(format):
        for stage in range(1, stages(format, size) + 1):
            assert playing(games, stage) == list(range(size))
        assert max(Counter(frozenset((g.first, g.second)) for g in games).values()) == 1
        assert sum(g.second is None for g in games) == size % 2 * stages(format, size)


def test_in_a_round_robin_everyone_meets_everyone():
    for size, games in tournaments(Format.ROUND_ROBIN):
        met = sorted((g.first, g.second) for g in games if g.second is not None)
        assert met == list(combinations(range(size), 2))


def test_an_elimination_leaves_one_who_never_lost_and_ranks_the_finalists_first():
    for size, games in tournaments(Format.ELIMINATION):
        alive = list(range(size))
        for stage in range(1, games[-1].stage + 1):
            assert playing(games, stage) == alive
            alive = sorted(game.survivor for game in games if game.stage == stage)
        first, second, *_ = standings(Format.ELIMINATION, size, games)
        assert (alive, first.losses) == ([first.entrant], 0)
        assert {first.entrant, second.entrant} == {games[-1].first, games[-1].second}
        byes = sorted((game.stage, game.first) for game in games if game.second is None)
        assert byes == [(1, one) for one in range(2 ** games[-1].stage - size)]


def test_swiss_pairs_leaders_together_and_gives_the_last_the_bye():
    games = [Game(1, 4, None), Game(1, 0, 1, (0, 3)), Game(1, 2, 3, (0, 6))]
    assert pairs(Format.SWISS, 5, 2, games) == [(2, None), (1, 3), (0, 4)]


@pytest.mark.parametrize(
    ("results", "order"),
    [
        pytest.param([(0, 1, 0, 1), (2, 3, 9, 9)], [1, 2, 3, 0], id="points, then the draw"),
        pytest.param([(0, 1, 9, 0), (2, 3, 0, 1), (1, 2, 0, 1)], [3, 2, 0, 1], id="buchholz"),
        pytest.param([(0, 1, 0, 1), (0, 2, 9, 0), (1, 2, 0, 0)], [1, 0, 2, 3], id="a draw counts"),
        pytest.param(
            [(0, 2, 0, 1), (0, 3, 9, 0), (1, 2, 1, 0), (1, 3, 0, 1), (2, 3, 1, 0)],
            [2, 3, 1, 0],
            id="sonneborn-berger",
        ),
        pytest.param([(0, 1, 5, 1), (2, 3, 6, 2)], [2, 0, 3, 1], id="score"),
    ],
)
def test_tie_breaks(results, order):
    games = [Game(1, first, second, (a, b)) for first, second, a, b in results]
    assert [record.entrant for record in standings(Format.SWISS, 4, games)] == order
