import json
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

import corewars

from . import options
from .options import Format
from .output import fail, fail_bot, progress_bar, show_bot_line, show_json, show_table

if TYPE_CHECKING:
    from corewars import Series

_WORDS = {"true": True, "false": False, "none": None}


@click.command()
@click.argument("bots", nargs=2, metavar="A B")
@click.option("--games", default=20, metavar="N", help="In all; the sides swap after each.")
@options.seed_option
@options.set_option
@click.option("--timed", is_flag=True, help="Give every tick the same length.")
@click.option("--tick-ms", type=int, metavar="N", help="That length, by default 200.")
@click.option(
    "--deadline-ms",
    type=int,
    metavar="N",
    help="The time for a reply in lockstep, by default 1000.",
)
@click.option("--sandbox", is_flag=True, help="Apply a server's limits for hosted bots.")
@click.option("--record", type=options.PATH, metavar="FILE", help="Save each game, a line each.")
@click.option("--export", type=options.PATH, metavar="FILE", help="Save each tick, a line each.")
@options.format_option
def duel(
    bots: tuple[str, str],
    games: int,
    seed: int | None,
    overrides: tuple[str, ...],
    timed: bool,
    tick_ms: int | None,
    deadline_ms: int | None,
    sandbox: bool,
    record: Path | None,
    export: Path | None,
    output: Format,
) -> None:
    """Play two bots under fog of war. Each is a Python file or a house bot, such as sniper."""
    from corewars._duel.record import json_lines

    changes = dict(map(options.parse_override, overrides))
    rules = corewars.DuelRules.from_dict(
        {name: _WORDS.get(str(value).lower(), value) for name, value in changes.items()}
    )
    if sandbox and (timed or tick_ms is not None or deadline_ms is not None):
        raise click.UsageError("--sandbox counts fuel: drop --timed, --tick-ms and --deadline-ms")
    clock = None if sandbox else _clock(timed, tick_ms, deadline_ms)
    seed = corewars.random_seed() if seed is None else seed
    outputs = [path.resolve() for path in (record, export) if path]
    if len({*outputs} - {Path(bot).resolve() for bot in bots}) < len(outputs):
        raise click.UsageError("--record and --export each need a file of their own")
    for path in filter(None, (record, export)):
        # Tried now, so that a bad path costs no games; emptied only once there are some.
        _write(path, "a", ())
    try:
        with progress_bar(f"seed {seed}") as progress:
            series = corewars.duel(
                *bots,
                games=games,
                seed=seed,
                rules=rules,
                clock=clock,
                show=show_bot_line,
                progress=progress,
                sandbox=sandbox,
            )
    except corewars.BotError as error:
        fail_bot(error)
    if output == "json":
        _show_json(bots, series)
    else:
        _show_table(series)
    if record:
        _write(record, "w", (json.dumps(game) + "\n" for game in series.games))
    if export:
        _write(export, "w", (line for game in series.games for line in json_lines(game)))


def _clock(timed: bool, tick_ms: int | None, deadline_ms: int | None) -> "corewars.Clock":
    if not timed and tick_ms is None:
        lockstep = corewars.Clock.lockstep
        return lockstep() if deadline_ms is None else lockstep(deadline_ms)
    if deadline_ms is not None:
        raise click.UsageError("--deadline-ms is for lockstep; a timed game takes --tick-ms")
    return corewars.Clock.timed() if tick_ms is None else corewars.Clock.timed(tick_ms)


def _write(path: Path, mode: str, lines: Iterable[str]) -> None:
    try:
        with path.open(mode, encoding="utf-8") as file:
            file.writelines(lines)
    except OSError as error:
        fail(f"cannot write {path}: {error.strerror}")


def _show_json(bots: tuple[str, str], series: "Series") -> None:
    show_json(
        {
            "bots": [{"file": f, "name": name} for f, name in zip(bots, series.names, strict=True)],
            "rules": series.rules.to_dict(),
            "games": len(series.games),
            "seed": series.seed,
            "wins": series.wins,
            "draws": series.draws,
            "kills": series.kills,
            "passes": series.passes,
        }
    )


def _show_table(series: "Series") -> None:
    wins, kills, played = series.wins, series.kills, len(series.games)
    passes = [
        ", ".join(f"{count} {kind}" for kind, count in counts.items() if count) or "none"
        for counts in series.passes
    ]
    show_table(
        ("Bot", "Wins", "Losses", "Draws", "Kills", "Passes"),
        (
            (series.names[n], wins[n], wins[1 - n], series.draws, kills[n], passes[n])
            for n in (0, 1)
        ),
    )
    print(f"\n{played} game{'s' * (played > 1)}, seed {series.seed}")
