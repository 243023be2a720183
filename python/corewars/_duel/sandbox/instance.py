"""One bot, for one game, in a WebAssembly instance of the runner.

The system's WASI is never linked. The few calls that Python needs are answered here, from
nothing but the game so far, and every other call ends the instance.
"""

import random
from collections.abc import Callable
from functools import partial
from types import SimpleNamespace
from typing import Any

from wasmtime import Store, WasmtimeError
from wasmtime.component import Component, Linker

from . import limits, runner

# A call out of the instance burns no fuel by itself, yet takes about as long as this much.
_CALL_FUEL = 200_000
_BYTE_FUEL = 5_000
_TRAPS = {
    "all fuel consumed": limits.FUEL,
    "call stack exhausted": limits.STACK,
    "wasi:sockets/": limits.NETWORK,
    "wasi:clocks/": limits.SLEEP,
    "wasi:io/poll": limits.SLEEP,
    "wasi:": "a bot has no files, and cannot call on the system",
}


class Stopped(Exception):
    """The instance cannot go on. The message says why."""


class Sandbox:
    """Holds one instance at a time. `show` gets what the bot prints, and `report` its faults."""

    def __init__(self, show: Callable[[str], object], report: Callable[[str], object]) -> None:
        self._show, self._report = show, report
        self._engine = runner.engine()
        self._component = Component.deserialize_file(self._engine, str(runner.location()))
        self._store = Store(self._engine)
        self._linker = self._link()

    def load(self, source: str, filename: str) -> str:
        """Run a source in a fresh instance. Gives its `join`, or an `error`."""
        self._store.close()
        store = self._store = Store(self._engine)
        store.set_limits(memory_size=limits.MAX_MEMORY_BYTES)
        store.set_fuel(limits.LOAD_FUEL)
        self._instance = self._linker.instantiate(store, self._component)
        self._dice = random.Random(0)
        self._granted = limits.LOAD_FUEL
        self._printed = self._reported = 0
        return self._call("load", limits.LOAD_FUEL, source, filename)

    def seed(self, seed: int) -> None:
        """Seed what stands in for the system's entropy."""
        self._dice.seed(f"entropy {seed}")

    def handle(self, message: str) -> str:
        return self._call("handle", limits.TICK_FUEL, message)

    def _call(self, name: str, fuel: int, *arguments: str) -> str:
        store = self._store
        self._granted += fuel - store.get_fuel()
        store.set_fuel(fuel)
        function = self._instance.get_func(store, name)
        assert function
        try:
            return str(function(store, *arguments))
        except WasmtimeError as error:
            cause = str(error).rpartition("Caused by:")[2]
            known = (reason for sign, reason in _TRAPS.items() if sign in cause)
            raise Stopped(next(known, "the interpreter crashed")) from None

    def _link(self) -> Linker:
        answers: dict[str, dict[str, Callable[..., Any]]] = {
            "wasi:cli/environment": {
                "get-environment": list,
                "get-arguments": list,
                "initial-cwd": lambda: None,
            },
            "wasi:filesystem/preopens": {"get-directories": list},
            "wasi:clocks/monotonic-clock": {"now": self._nanoseconds, "resolution": lambda: 1},
            "wasi:clocks/wall-clock": {"now": self._date},
            "wasi:random/random": {
                "get-random-bytes": self._entropy,
                "get-random-u64": lambda: self._dice.getrandbits(64),
            },
        }
        linker = Linker(self._engine)
        linker.allow_shadowing = True
        with linker.root() as root:
            root.add_func("printed", lambda _, text: self._print(text))
            root.add_func("report", partial(self._answer, self._fault))
            root.add_func("stop", partial(self._answer, _stop))
            for name in self._component.type.imports(self._engine):
                if functions := answers.get(name.partition("@")[0]):
                    with root.add_instance(name) as interface:
                        for function, answer in functions.items():
                            interface.add_func(function, partial(self._answer, answer))
        linker.define_unknown_imports_as_traps(self._component)
        return linker

    def _answer(self, answer: Callable[..., Any], _: object, *arguments: object) -> Any:
        self._burn(_CALL_FUEL)
        return answer(*arguments)

    def _burn(self, fuel: int) -> None:
        left = self._store.get_fuel() - fuel
        if left < 0:
            raise Stopped(limits.FUEL)
        self._store.set_fuel(left)

    def _nanoseconds(self) -> int:
        """The bot's clock runs on fuel, at such a rate that a tick's lasts to its deadline."""
        burnt = self._granted - self._store.get_fuel()
        return burnt * limits.DEADLINE_MS * 10**6 // limits.TICK_FUEL

    def _date(self) -> SimpleNamespace:
        seconds, nanoseconds = divmod(self._nanoseconds(), 10**9)
        return SimpleNamespace(seconds=seconds, nanoseconds=nanoseconds)

    def _entropy(self, size: int) -> bytes:
        self._burn(size * _BYTE_FUEL)
        return self._dice.randbytes(size)

    def _print(self, text: str) -> bool:
        data, room = text.encode(), limits.MAX_PRINTED_BYTES - self._printed
        if room < 0 or not data:
            self._burn(_CALL_FUEL + len(data) * _BYTE_FUEL)
            return room >= 0
        self._printed += len(data)
        self._show(data[:room].decode(errors="ignore"))
        if len(data) > room:
            self._report(limits.OUTPUT)
        return len(data) <= room

    def _fault(self, text: str) -> None:
        """Tracebacks have an allowance of their own, so that printing cannot hide them."""
        self._burn(len(text) * _BYTE_FUEL)
        room = limits.MAX_PRINTED_BYTES - self._reported
        self._reported += len(text) + 1
        if room > 0:
            self._report(explained(text[:room]))


def explained(traceback: str) -> str:
    """Names the limit behind a MemoryError."""
    if traceback.rpartition("\n")[2].startswith("MemoryError"):
        return f"{traceback}\n{limits.MEMORY}"
    return traceback


def _stop(reason: str) -> None:
    raise Stopped(explained(reason[:1000]))
