"""`corewars watch`: a stored round, replayed in the terminal."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager

import click

from corewars import Client
from corewars.replies import ReplayEnd, ReplayMeta

from .output import printable
from .remote import ID, with_client
from .screen import Screen

_SECONDS = 20
_NUMBER = click.IntRange(min=0)


@click.command()
@click.argument("match_id", type=ID)
@click.option("--round", "index", type=_NUMBER, default=0, metavar="N", help="Which, from 0.")
@click.option(
    "--cps",
    type=_NUMBER,
    metavar="N",
    help=f"Cycles a second; 0 is unpaced. By default a tie takes {_SECONDS} seconds.",
)
@click.option("--from-cycle", type=_NUMBER, default=0, metavar="N", help="Where to start.")
@with_client
def watch(client: Client, match_id: int, index: int, cps: int | None, from_cycle: int) -> None:
    """Replay a round of a match on an arena."""
    if not sys.stdout.isatty() or os.environ.get("TERM") == "dumb":
        # A start past the end gives the last frame alone.
        meta, *_, end = client.replay(match_id, index, from_cycle=2**31 - 1)
        assert meta["event"] == "meta" and end["event"] == "end"
        print(_ending(meta, end))
        return
    with closing(client.replay(match_id, index)) as events:
        meta = next(events)
    assert meta["event"] == "meta"
    can_draw = (sys.stdout.encoding or "").lower() == "utf-8"
    screen = Screen(meta, colour=can_draw and not os.environ.get("NO_COLOR"))
    pace = max(1, screen.max_cycles // _SECONDS) if cps is None else cps
    with _full_screen():
        for event in client.replay(match_id, index, cps=pace, from_cycle=from_cycle):
            if event["event"] == "frame":
                screen.show(event)
                # Every later frame is drawn once its log has come.
                if event["cycle"] == 0:
                    _draw(screen)
            elif event["event"] == "log":
                screen.log.extend(event["lines"])
                _draw(screen)
    assert event["event"] == "end"
    print(*_lines(screen), _ending(meta, event), sep="\n")


def _lines(screen: Screen) -> list[str]:
    columns, rows = shutil.get_terminal_size()
    # The last column stays free, or erasing the rest of a full line would take it.
    return screen.lines(max(2, columns - 1), rows)


def _draw(screen: Screen) -> None:
    """Over the last picture rather than on a cleared screen, which would flicker."""
    print("\x1b[H" + "\x1b[K\n".join(_lines(screen)) + "\x1b[J", end="", flush=True)


@contextmanager
def _full_screen() -> Iterator[None]:
    """The alternate screen, with no cursor, until the replay ends or is interrupted."""
    print("\x1b[?1049h\x1b[?25l", end="")
    try:
        yield
    finally:
        print("\x1b[m\x1b[?1049l\x1b[?25h", end="", flush=True)


def _ending(meta: ReplayMeta, end: ReplayEnd) -> str:
    winner, cycles = end["winner"], end["cycles"]
    result = "A tie" if winner is None else f"{printable(meta['names'][winner])} wins"
    if winner is None and (survivors := end.get("survivors")):
        *others, last = (printable(meta["names"][warrior]) for warrior in survivors)
        result = f"{', '.join(others)} and {last} tie"
    return f"{result} after {cycles:,} cycle{'s' * (cycles != 1)}"
