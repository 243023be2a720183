import pickle

import numpy
import pandas
import pytest

import corewars
from corewars import SettingsError, assemble, battle, gauntlet, house, round_robin

# Dies in the round after it has won one.
MODEST = "ldp #0, 3\nsne #1, 2\ndat 0\njmp 0"


def cell(matrix, row, column):
    return tuple(t[row][column] for t in (matrix.wins, matrix.losses, matrix.ties, matrix))


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize(
    ("preset", "rounds"), [("nano", 1), ("nano", 3000), ("nano", "all"), ("tiny", 41), ("94", 7)]
)
def test_each_cell_is_that_pairs_battle(preset, rounds, threads):
    field = [*house(preset)[:4], assemble(MODEST, preset)]
    options = {"rounds": rounds, "seed": 5}
    table = round_robin(field, threads=threads, **options)
    run = gauntlet(field[1:], field[:3], threads=threads, **options)
    for i, first in enumerate(field):
        assert cell(table, i, i) == (0, 0, 0, 0)
        for j, second in enumerate(field):
            match = battle(first, second, **options)
            if i < j:
                assert cell(table, i, j) == (*match.wins, match.ties, match.scores[0])
                assert cell(table, j, i) == (*match.wins[::-1], match.ties, match.scores[1])
            if i > 0 and j < 3:
                assert cell(run, i - 1, j) == (*match.wins, match.ties, match.scores[0])


@pytest.mark.parametrize("forensics", [False, True])
def test_repeated_placements_give_what_playing_each_would(forensics):
    pair = house("nano")[:2]
    seen = []
    match = battle(
        *pair, rounds=500, seed=2, forensics=forensics, progress=lambda *n: seen.append(n)
    )
    placements = [(r.positions, r.first) for r in match.rounds]
    assert len(set(placements)) < 150
    assert battle(*pair, rounds=placements, forensics=forensics).rounds == match.rounds
    assert seen[-1] == (500, 500)


def test_numpy_and_pandas_take_a_matrix():
    matrix = gauntlet(house("nano")[:2], house("nano")[:3], rounds=numpy.int64(20), seed=1)
    array = numpy.array(matrix)
    assert (array.shape, array.dtype.kind) == ((2, 3), "i")
    assert (array == 3 * numpy.array(matrix.wins) + matrix.ties).all()
    assert tuple(pandas.DataFrame(matrix).sum(axis=1)) == matrix.totals
    assert pickle.loads(pickle.dumps(matrix)) == matrix


def test_a_batch_can_be_stopped():
    imps = [assemble("mov 0, 1")] * 200
    with pytest.raises(ZeroDivisionError):
        round_robin(imps, rounds=1000, progress=lambda done, total: 1 / 0)


def test_impossible_batches_are_named():
    imp = corewars.assemble("mov 0, 1")
    with pytest.raises(SettingsError, match="at least 2"):
        round_robin([imp])
    with pytest.raises(SettingsError, match="one opponent"):
        gauntlet([imp, imp], [])
    with pytest.raises(SettingsError, match="25,000,000"):
        round_robin([imp] * 5001)
