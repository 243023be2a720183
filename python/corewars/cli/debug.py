"""`corewars debug`: a terminal debugger on top of `Simulation`."""

import cmd
import sys
from contextlib import suppress
from pathlib import Path

import click

from corewars import Cell, CorewarsError, SettingsError, Simulation
from corewars._workbench.trace import SEATS, describe

from . import options
from .options import parse_rounds
from .output import printable
from .workbench_options import load_field, match_rounds_option, round_option

_QUEUE_SHOWN = 12


@click.command()
@click.argument("files", type=options.PATH, nargs=-1, required=True)
@options.rules_option
@options.set_option
@options.seed_option
@match_rounds_option
@round_option
def debug(
    files: tuple[Path, ...],
    rules: str | None,
    overrides: tuple[str, ...],
    seed: int | None,
    rounds: str | None,
    index: int,
) -> None:
    """Step through a round of one or more warriors, with breakpoints. Type help for commands."""
    field = load_field(files, rules, overrides, "table")
    count = None if rounds is None else parse_rounds(rounds)
    debugger = Debugger(Simulation(*field, seed=seed, rounds=count, index=index))
    while True:
        with suppress(KeyboardInterrupt):
            return debugger.cmdloop()
        print()


def say(text: str) -> None:
    print(printable(text))


def number(text: str) -> int:
    try:
        return int(text)
    except ValueError:
        raise SettingsError(f"{text!r:.40} is not a number") from None


class Debugger(cmd.Cmd):
    """Each command's docstring is its help."""

    def __init__(self, simulation: Simulation) -> None:
        super().__init__()
        self.round = simulation
        self.prompt = "(mars) " if sys.stdin.isatty() else ""
        for seat, warrior, position in zip(
            SEATS, simulation.warriors, simulation.positions, strict=False
        ):
            say(f"{seat}: {warrior.name}, loaded at {position}")
        seed = "" if simulation.seed is None else f"Seed {simulation.seed}. "
        say(f"{seed}Type help for commands.")

    def preloop(self) -> None:
        self.where()

    def onecmd(self, line: str) -> bool:
        try:
            return super().onecmd(line)
        except CorewarsError as error:
            say(f"error: {error}")
            return False

    def default(self, line: str) -> bool:  # type: ignore[override]
        """Any unambiguous start of a command will do, and `s`, `c` and `q` always do."""
        word, _, rest = line.partition(" ")
        names = {"s": ["step"], "c": ["continue"], "q": ["quit"], "EOF": ["quit"]}.get(word)
        names = names or self.completenames(word)
        if len(names) != 1:
            raise SettingsError(f"{word!r:.40} is not one command; type help")
        return self.onecmd(f"{names[0]} {rest}")

    def do_help(self, arg: str) -> None:
        """help: this list. An empty line repeats the last command"""
        for name in self.completenames(arg):
            usage, _, effect = getattr(self, f"do_{name}").__doc__.partition(": ")
            say(f"  {usage:<28}{effect}")

    def do_step(self, arg: str) -> None:
        """step [N]: run one instruction, or N"""
        for _ in range(max(1, number(arg or "1"))):
            if (step := self.round.step()) is None:
                break
            say(describe(step))
        if self.round.over:
            self.where()

    def do_continue(self, arg: str) -> None:
        """continue: run to a breakpoint, or to the end"""
        self.round.run()
        self.where()

    def do_goto(self, arg: str) -> None:
        """goto CYCLE: go forwards or back to the start of a cycle, past any breakpoints"""
        cycle = number(arg)
        if cycle <= self.round.cycle:
            self.round.restart()
        while self.round.run(max(cycle, 1) - 1):
            pass
        self.where()

    def do_break(self, arg: str) -> None:
        """break [B:]LINE|LABEL|@ADDR: stop before A's line (or B's) runs, in any copy"""
        seat, _, where = arg.rpartition(":")
        if where.startswith("@"):
            self.round.break_at_address(number(where[1:]))
        else:
            line = number(where) if where.isdecimal() else where
            self.round.break_at(line, self.seat(seat or "A"))

    def do_watch(self, arg: str) -> None:
        """watch ADDR|LABEL: stop after a cell is written"""
        self.round.watch(self.address(arg))

    def do_delete(self, arg: str) -> None:
        """delete: remove all breakpoints and watches"""
        self.round.clear_breakpoints()

    def do_list(self, arg: str) -> None:
        """list [ADDR|LABEL] [N]: show N cells around an address, or the next process"""
        where, _, count = arg.partition(" ")
        upcoming = self.round.upcoming
        centre = self.address(where) if where else upcoming[1] if upcoming else 0
        cells = min(number(count or "9"), self.round.rules.core_size)
        queues = [set(queue) for queue in self.round.queues]
        for address in range(centre - cells // 2, centre - cells // 2 + cells):
            cell = self.round.cell(address)
            here = "".join(SEATS[seat] for seat, queue in enumerate(queues) if cell.pc in queue)
            say(f"{here:>3} {self.describe(cell)}")

    def do_queues(self, arg: str) -> None:
        """queues: show each warrior's processes, the next to run first"""
        for seat, queue in zip(SEATS, self.round.queues, strict=False):
            shown = [*map(str, queue[:_QUEUE_SHOWN]), *["..."] * (len(queue) > _QUEUE_SHOWN)]
            say(f"{seat} has {len(queue)}: {' '.join(shown)}")

    def do_pspace(self, arg: str) -> None:
        """pspace [B]: show the cells of a warrior's p-space that are not zero"""
        cells = enumerate(self.round.pspace(self.seat(arg or "A")))
        say(" ".join(f"[{index}]={value}" for index, value in cells if value) or "all zero")

    def do_quit(self, arg: str) -> bool:
        """quit: leave"""
        return True

    def seat(self, letter: str) -> int:
        seats = list(SEATS[: len(self.round.warriors)])
        if letter.upper() not in seats:
            raise SettingsError(f"the warriors are {', '.join(seats)}")
        return seats.index(letter.upper())

    def address(self, text: str) -> int:
        """A number, or where a label was loaded."""
        letter, _, name = text.lstrip("@").rpartition(":")
        seat = self.seat(letter or "A")
        labels = self.round.warriors[seat].labels
        return self.round.positions[seat] + labels[name] if name in labels else number(name)

    def describe(self, cell: Cell) -> str:
        notes = []
        if cell.code_of is not None:
            notes.append(f"{SEATS[cell.code_of]}:{cell.line} {cell.source_line}")
        if cell.written_by is not None and cell.written_at:
            notes.append(f"(written by {SEATS[cell.written_by]} at {cell.written_at})")
        return f"{cell.pc:5}  {cell.instruction:<22} {' '.join(notes)}".rstrip()

    def where(self) -> None:
        if upcoming := self.round.upcoming:
            seat, pc = upcoming
            say(f"cycle {self.round.cycle}, {SEATS[seat]} at {self.describe(self.round.cell(pc))}")
        else:
            alive = [seat for seat, queue in zip(SEATS, self.round.queues, strict=False) if queue]
            say(f"over in cycle {self.round.cycle}; alive: {', '.join(alive) or 'nobody'}")
