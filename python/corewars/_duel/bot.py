"""The bot's side of a duel: `Bot`, the `Game` it sees, and the `Driver` that speaks for it.

One module on the standard library alone, so that a sandbox can load it as it is.
"""

import json
import linecache
import random
import sys
import traceback
from bisect import bisect_right
from collections.abc import Callable
from functools import lru_cache
from operator import index
from types import ModuleType, SimpleNamespace
from typing import Any, Final, NamedTuple

VERSION: Final = 1
MAX_REPLY_BYTES: Final = 64 * 1024
_BLANK = "DAT.F $0, $0"


class Instruction(NamedTuple):
    """What a cell holds. `a` and `b` run from 0 to the core size less one."""

    opcode: str
    modifier: str
    a_mode: str
    a: int
    b_mode: str
    b: int

    def __str__(self) -> str:
        return f"{self.opcode}.{self.modifier} {self.a_mode}{self.a}, {self.b_mode}{self.b}"


@lru_cache(maxsize=4096)
def _parse(text: str) -> Instruction:
    operation, a, b = text.split()
    opcode, modifier = operation.split(".")
    return Instruction(opcode, modifier, a[0], int(a[1:-1]), b[0], int(b[1:]))


class Cell(NamedTuple):
    """A visible cell. `owner` is "me", "enemy" or None; `text` is like `MOV.I $0, $1`."""

    address: int
    owner: str | None
    text: str

    @property
    def mine(self) -> bool:
        return self.owner == "me"

    @property
    def enemy(self) -> bool:
        return self.owner == "enemy"

    @property
    def opcode(self) -> str:
        return self.text[:3]

    @property
    def instruction(self) -> Instruction:
        return _parse(self.text)


class Process(NamedTuple):
    """One of the bot's processes. Its id lasts the whole game."""

    id: int
    address: int


class Refusal(NamedTuple):
    """An order of the last tick, as it was sent, and why it was not carried out."""

    action: dict[str, Any]
    reason: str


class Result(NamedTuple):
    """How a game ended. `result` is "win", "loss" or "draw"."""

    result: str
    reason: str
    tick: int
    kills: int
    enemy_kills: int
    seed: int


class Game:
    """What a bot sees at this tick, and where it gives its orders.

    Addresses count from the bot's own load address. Any whole number will do for one: it is
    taken modulo the core size.
    """

    def __init__(self, rules: dict[str, Any]) -> None:
        self.rules = SimpleNamespace(**rules)
        self.core_size: int = rules["core_size"]
        self.tick = 0
        self.deadline_ms = 0
        self.radius = 0
        self.visible: list[range] = []
        self.processes: list[Process] = []
        self.enemies: list[int] = []
        self.kills = 0
        self.refused: list[Refusal] = []
        self.passed: str | None = None
        self.result: Result | None = None
        self._allowed = 0
        self._actions: list[dict[str, Any]] = []
        self._edges: list[int] = []
        # Rows stay as they came until a bot asks for them: most are never looked at.
        self._rows: dict[int, list[Any]] = {}
        self._news: list[list[Any]] = []

    @property
    def orders_left(self) -> int:
        """How many more orders will count in this tick."""
        return max(0, self._allowed - len(self._actions))

    def sees(self, address: int) -> bool:
        return bisect_right(self._edges, address % self.core_size) % 2 == 1

    def cell(self, address: int) -> Cell | None:
        """The cell at an address, or None if it is in the fog."""
        address %= self.core_size
        if not self.sees(address):
            return None
        row = self._rows.get(address)
        return Cell._make(row) if row else Cell(address, None, _BLANK)

    def owns(self, address: int) -> bool:
        """Whether a cell is visible and the bot's own, so that it can take an order."""
        cell = self.cell(address)
        return cell is not None and cell.mine

    @property
    def cells(self) -> list[Cell]:
        """Every visible cell, by address."""
        rows = self._rows
        return [
            Cell._make(rows.get(address) or (address, None, _BLANK))
            for span in self.visible
            for address in span
        ]

    @property
    def my_cells(self) -> list[Cell]:
        """The visible cells that are the bot's own, by address."""
        return self._cells_of("me")

    @property
    def enemy_cells(self) -> list[Cell]:
        """The visible cells that are the enemy's, by address."""
        return self._cells_of("enemy")

    @property
    def changed(self) -> list[Cell]:
        """The visible cells that have changed or come into view. Blank ones may be left out."""
        return list(map(Cell._make, self._news))

    def offset(self, origin: int, target: int) -> int:
        """The shortest way round the core from one address to another, negative if backwards."""
        half = self.core_size // 2
        return (target - origin + half) % self.core_size - half

    def distance(self, origin: int, target: int) -> int:
        return abs(self.offset(origin, target))

    def write(self, address: int, instruction: str | tuple[str, str, str, int, str, int]) -> None:
        """Put an instruction, such as "dat #0, #0", into an own cell."""
        text = instruction if isinstance(instruction, str) else str(Instruction(*instruction))
        self._actions.append({"op": "write", "address": self._fold(address), "instruction": text})

    def spawn(self, address: int) -> None:
        """Start a process at an own cell. It joins the back of the queue."""
        self._actions.append({"op": "spawn", "address": self._fold(address)})

    def redirect(self, process: Process | int, address: int) -> None:
        """Move an own process to an own cell."""
        self._actions.append(
            {"op": "redirect", "process": _id(process), "address": self._fold(address)}
        )

    def end(self, process: Process | int) -> None:
        """End an own process."""
        self._actions.append({"op": "end", "process": _id(process)})

    def _fold(self, address: int) -> int:
        return index(address) % self.core_size

    def _cells_of(self, owner: str) -> list[Cell]:
        edges = self._edges
        rows = [r for r in self._rows.values() if r[1] == owner and bisect_right(edges, r[0]) & 1]
        rows.sort()
        return list(map(Cell._make, rows))

    def _observe(self, obs: dict[str, Any]) -> None:
        sent, self._actions = self._actions, []
        self.refused = [
            Refusal(sent[refusal["index"]], refusal["reason"])
            for refusal in obs["refused"]
            if refusal["index"] < len(sent)
        ]
        if obs["full"]:
            self._rows.clear()
        self._news = obs["cells"]
        self._rows.update({row[0]: row for row in self._news})
        self._edges = [edge for span in obs["visible"] for edge in span]
        self._allowed = obs["orders_left"]
        self.visible = [range(*span) for span in obs["visible"]]
        self.processes = list(map(Process._make, obs["processes"]))
        self.tick = obs["tick"]
        self.deadline_ms = obs["deadline_ms"]
        self.radius = obs["radius"]
        self.enemies = obs["enemies"]
        self.kills = obs["kills"]
        self.passed = obs["passed"]


def _id(process: Process | int) -> int:
    return process.id if isinstance(process, Process) else index(process)


class Bot:
    """Commands a warrior in a duel. Every game gets a new object and a freshly seeded `random`."""

    warrior: str
    """The Redcode that is loaded for this bot."""

    name: str = ""
    """The class's name, if left out."""

    def on_start(self, game: Game) -> None:
        """Called before the first tick. Only `game.rules` is known yet."""

    def on_tick(self, game: Game) -> None:
        """Look at the game and give orders."""

    def on_end(self, game: Game) -> None:
        """Called when the game is over, with `game.result` set."""


class LoadError(Exception):
    """A source that is not a bot. The message is for its author."""


def load(source: str, filename: str = "bot.py") -> type[Bot]:
    """Run a bot's source, and return the one subclass of `Bot` that it defines."""
    module = sys.modules["__bot__"] = ModuleType("__bot__")
    module.__file__ = filename
    # Tracebacks then quote the source, even where there are no files.
    linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)
    random.seed(0)
    try:
        exec(compile(source.removeprefix("\ufeff"), filename, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        raise LoadError(f"{filename} does not load:\n{_traceback(error)}") from None
    bots = {
        value
        for value in vars(module).values()
        if isinstance(value, type) and issubclass(value, Bot) and value.__module__ == "__bot__"
    }
    leaves = [bot for bot in bots if not any(bot in other.__mro__[1:] for other in bots)]
    if not leaves:
        raise LoadError(f"{filename} defines no bot: write `class MyBot(corewars.Bot):`")
    if len(leaves) > 1:
        names = ", ".join(sorted(bot.__name__ for bot in leaves))
        raise LoadError(f"{filename} defines several bots ({names}): keep one in a file")
    if not isinstance(getattr(leaves[0], "warrior", None), str):
        raise LoadError(f"{filename}: {leaves[0].__name__}.warrior must be a string of Redcode")
    for hook in ("on_start", "on_tick", "on_end"):
        for name in vars(leaves[0]).keys() - {hook}:
            if name.lower().replace("_", "") == hook.replace("_", "") and name[0] != "_":
                raise LoadError(f"{filename}: {name} is never called; did you mean {hook}?")
    return leaves[0]


class Driver:
    """Speaks the protocol for a bot, over any number of games: text in, text out.

    `report` gets the traceback of each exception that the bot raises, once in a game.
    """

    def __init__(self, bot: type[Bot], report: Callable[[str], object] | None = None) -> None:
        self._class = bot
        self._report = report or (lambda text: print(text, file=sys.stderr))
        self._bot: Bot | None = None
        self._seed: int | None = None
        self._reply = ""
        self._reported: set[str] = set()
        self.game: Game | None = None

    def join(self) -> str:
        name = str(self._class.name or self._class.__name__)
        return _encode("join", name=name, warrior=self._class.warrior)

    def handle(self, text: str | bytes) -> str | None:
        """The reply to a message, if it needs one: an `act`, or an `error` if the bot raised."""
        message = json.loads(text)
        game = self.game
        if message["type"] == "start":
            # The same start again, in mid-game, is a reconnection.
            if game is None or game.result or message["seed"] != self._seed:
                self._start(message)
        elif game and message["type"] == "obs":
            return self._tick(game, message)
        elif game and message["type"] == "end":
            game.result = Result._make(message[field] for field in Result._fields)
            if bot := self._bot:
                self._attempt("at the end", lambda: bot.on_end(game))
        return None

    def _start(self, start: dict[str, Any]) -> None:
        game = self.game = Game(start["rules"])
        self._bot, self._seed, self._reply = None, start["seed"], ""
        self._reported.clear()
        random.seed(self._seed)

        def begin() -> None:
            bot = self._class()
            bot.on_start(game)
            self._bot = bot

        self._attempt("at the start", begin)

    def _tick(self, game: Game, obs: dict[str, Any]) -> str:
        if self._reply and obs["tick"] == game.tick:
            # Asked again after a reconnection: the bot has made up its mind already.
            kept = game._actions, game.refused
            game._observe(obs)
            game._actions, game.refused = kept
            return self._reply
        game._observe(obs)
        bot, tick = self._bot, game.tick
        for action, reason in game.refused:
            # The other refusals are part of play.
            if reason == "bad_instruction" and reason not in self._reported:
                self._reported.add(reason)
                self._report(f"refused: {action['instruction']!r:.110} is not an instruction")
        if bot and self._attempt(f"in tick {tick}", lambda: bot.on_tick(game)):
            # One order too many is sent, so that the referee can say that the rest were cut off.
            self._reply = _encode("act", tick=tick, actions=game._actions[: game._allowed + 1])
        else:
            self._reply = _encode("error", code="exception", message="the bot raised", tick=tick)
        return self._reply

    def _attempt(self, when: str, call: Callable[[], object]) -> bool:
        try:
            call()
        except Exception as error:
            if (text := _traceback(error)) not in self._reported:
                self._reported.add(text)
                self._report(f"{self._class.__name__} raised {when}:\n{text}")
            return False
        return True


def _encode(kind: str, **fields: object) -> str:
    return json.dumps({"v": VERSION, "type": kind, **fields}, separators=(",", ":"))


def _traceback(error: BaseException) -> str:
    """The traceback from the bot's own first frame on."""
    frames = error.__traceback__
    while frames and frames.tb_frame.f_globals is globals():
        frames = frames.tb_next
    return "".join(traceback.format_exception(type(error), error, frames)).rstrip()
