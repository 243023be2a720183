"""Many duels in one call, which crosses into the engine once and keeps every core busy."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import overload

from ._arguments import Progress, RoundsArgument, match_plan, match_rules
from ._errors import SettingsError
from ._execution.executor import ClusterArgument, executor_for
from ._execution.jobs import Grid
from ._results import score
from ._rules import Rules
from ._warrior import Warrior

MAX_MATCHES = 25_000_000

Row = tuple[int, ...]


@dataclass(frozen=True, repr=False)
class Matrix(Sequence[Row]):
    """Results with a row for each challenger and a column for each opponent, from the row's side.

    It is itself the sequence of the rows of `scores`. `numpy.array` and `pandas.DataFrame` take it,
    or any of its tables, as it is.
    """

    challengers: tuple[Warrior, ...]
    opponents: tuple[Warrior, ...]
    rules: Rules
    seed: int | None
    wins: tuple[Row, ...]
    losses: tuple[Row, ...]
    ties: tuple[Row, ...]

    @cached_property
    def scores(self) -> tuple[Row, ...]:
        """3 for a win and 1 for a tie."""
        win, tie = score((1, 0)), score((0, 1))
        return tuple(
            tuple([win * w + tie * t for w, t in zip(wins, ties, strict=True)])
            for wins, ties in zip(self.wins, self.ties, strict=True)
        )

    @property
    def totals(self) -> Row:
        """Each challenger's score against all its opponents."""
        return tuple(map(sum, self.scores))

    def __len__(self) -> int:
        return len(self.wins)

    @overload
    def __getitem__(self, index: int) -> Row: ...
    @overload
    def __getitem__(self, index: slice) -> tuple[Row, ...]: ...
    def __getitem__(self, index: int | slice) -> Row | tuple[Row, ...]:
        return self.scores[index]

    def __repr__(self) -> str:
        shape = f"{len(self.challengers)} x {len(self.opponents)}"
        return f"<Matrix {shape}, rules={self.rules.name}, seed={self.seed}>"


def round_robin(
    warriors: Iterable[Warrior],
    *,
    rules: Rules | str | None = None,
    rounds: RoundsArgument = 100,
    seed: int | None = None,
    threads: int | None = None,
    cluster: ClusterArgument = None,
    progress: Progress | None = None,
) -> Matrix:
    """Play a match between each two warriors. The diagonal is zero: nobody plays themselves.

    For `i < j`, cells `[i][j]` and `[j][i]` are the two sides of
    `battle(warriors[i], warriors[j])` with the same arguments.
    """
    return _play(tuple(warriors), None, rules, rounds, seed, threads, cluster, progress)


def gauntlet(
    challengers: Warrior | Iterable[Warrior],
    opponents: Warrior | Iterable[Warrior],
    *,
    rules: Rules | str | None = None,
    rounds: RoundsArgument = 100,
    seed: int | None = None,
    threads: int | None = None,
    cluster: ClusterArgument = None,
    progress: Progress | None = None,
) -> Matrix:
    """Play every challenger against every opponent, all on the same seed.

    Cell `[i][j]` is `battle(challengers[i], opponents[j])` with the same arguments.
    """
    rows, columns = ((w,) if isinstance(w, Warrior) else tuple(w) for w in (challengers, opponents))
    if not (rows and columns):
        raise SettingsError("a gauntlet needs at least one challenger and one opponent")
    return _play(rows, columns, rules, rounds, seed, threads, cluster, progress)


def _play(
    rows: tuple[Warrior, ...],
    columns: tuple[Warrior, ...] | None,
    rules: Rules | str | None,
    rounds: RoundsArgument,
    seed: int | None,
    threads: int | None,
    cluster: ClusterArgument,
    progress: Progress | None,
) -> Matrix:
    if len(rows) * len(columns or rows) > MAX_MATCHES:
        raise SettingsError(f"a matrix may have at most {MAX_MATCHES:,} cells")
    rules = match_rules(rows + (columns or ()), rules, 2)
    plan = match_plan(2, rules, rounds, seed)
    grid = Grid(rows, columns, rules, plan)
    with executor_for(threads, cluster) as executor:
        (tables,) = executor.play([grid], progress)
    wins, losses, ties = (tuple(map(tuple, table)) for table in tables)
    seed = plan[0] if isinstance(plan, tuple) else None
    return Matrix(rows, columns or rows, rules, seed, wins, losses, ties)
