from collections.abc import Callable, Sequence
from typing import Final, Literal, Self, TypeAlias, final

from . import _rules

__all__ = [
    "ENGINE_VERSION",
    "MAX_CORE_SIZE",
    "MAX_CYCLES",
    "MAX_LENGTH",
    "MAX_PROCESSES",
    "MAX_SOURCE_BYTES",
    "MAX_WARRIORS",
    "VERSION",
    "Duel",
    "Program",
    "Results",
    "Rules",
    "Stepper",
    "assemble",
    "build",
    "count_rounds",
    "declared_ruleset",
    "decode",
    "give_way",
    "inquire",
    "play",
    "play_batch",
]

ENGINE_VERSION: Final[int]
MAX_CORE_SIZE: Final[int]
MAX_CYCLES: Final[int]
MAX_LENGTH: Final[int]
MAX_PROCESSES: Final[int]
MAX_SOURCE_BYTES: Final[int]
MAX_WARRIORS: Final[int]
VERSION: Final[str]

_Instruction: TypeAlias = tuple[str, str, str, int, str, int]
_Diagnostic: TypeAlias = tuple[str, str, int, int, str, str | None]
_Death: TypeAlias = tuple[int, int, _Instruction, tuple[int, int] | None, bool, int | None]
_Forensics: TypeAlias = tuple[int, int, int, int, int, list[_Death]]
_Round: TypeAlias = tuple[
    int, tuple[int, ...], int, int | None, tuple[int, ...], int, list[_Forensics] | None
]
_Plan: TypeAlias = tuple[int, int] | list[tuple[list[int], int]] | None
_Origin: TypeAlias = tuple[int, int]
_Step: TypeAlias = tuple[
    int, int, int, _Instruction, _Origin | None, list[bool], list[int], int | None, bool
]
_Contact: TypeAlias = tuple[int, int, int, int]
_Demise: TypeAlias = tuple[int, int, int, tuple[int, int] | None]
_Reel: TypeAlias = tuple[list[bytes], _Contact | None, list[_Demise]]
_Seen: TypeAlias = tuple[int, Literal["me", "enemy"] | None, str]
_Harm: TypeAlias = tuple[int, int, bool, int | None, int]
_Line: TypeAlias = tuple[int, int, int, int, int, list[int], bool, bool, int, list[int]]
_Conduct: TypeAlias = tuple[
    list[int], list[int], list[_Line], int, int, _Harm | None, list[_Harm] | None, int | None
]

@final
class Rules:
    def __new__(cls, rules: _rules.Rules) -> Self: ...

@final
class Program:
    @property
    def name(self) -> str: ...
    @property
    def author(self) -> str: ...
    @property
    def strategy(self) -> str: ...
    @property
    def start(self) -> int: ...
    @property
    def pin(self) -> int | None: ...
    @property
    def length(self) -> int: ...
    @property
    def reads_match(self) -> bool: ...
    @property
    def uses_pspace(self) -> bool: ...
    def instructions(self) -> list[_Instruction]: ...
    def lines(self) -> list[int]: ...
    def labels(self) -> list[tuple[str, int]]: ...
    def warnings(self) -> list[_Diagnostic]: ...
    def listing(self) -> str: ...

@final
class Results:
    @property
    def core_size(self) -> int: ...
    def __len__(self) -> int: ...
    def survivals(self) -> tuple[tuple[int, ...], ...]: ...
    def round(self, row: int) -> _Round: ...

@final
class Stepper:
    def __new__(
        cls,
        rules: Rules,
        programs: Sequence[Program],
        plan: _Plan,
        index: int,
        earlier: int,
        progress: Callable[[int, int], object] | None,
    ) -> Self: ...
    @property
    def positions(self) -> list[int]: ...
    def step(self) -> _Step | None: ...
    def run_through(
        self, cycle: int, addresses: list[int], lines: list[_Origin], watched: list[int]
    ) -> bool: ...
    def film(self, steps: int, readable: list[int]) -> _Reel: ...
    def upcoming(self) -> tuple[int, int, int] | None: ...
    def outcome(self) -> tuple[int, int] | None: ...
    def cell(self, address: int) -> tuple[_Instruction, _Origin | None, tuple[int, int] | None]: ...
    def writers(self) -> bytes: ...
    def written_since(self, cycle: int) -> list[tuple[int, int]]: ...
    def heads(self, warrior: int, limit: int) -> tuple[int, list[int]]: ...
    def pspace(self, warrior: int) -> list[int]: ...

@final
class Duel:
    def __new__(cls, rules: Rules, programs: Sequence[Program], seed: int, first: int) -> Self: ...
    @property
    def positions(self) -> list[int]: ...
    def run_through(self, cycle: int) -> tuple[int, int] | None: ...
    def kills(self) -> list[int]: ...
    def processes(self, side: int) -> list[tuple[int, int]]: ...
    def owner(self, address: int) -> int | None: ...
    def owners(self) -> str: ...
    def look(self, side: int, view: list[tuple[int, int]]) -> list[_Seen]: ...
    def seen(self, side: int) -> list[_Seen]: ...
    def write(self, side: int, address: int, program: Program) -> None: ...
    def requeue(self, side: int, kept: list[tuple[int, int]], spawned: list[int]) -> None: ...

def assemble(
    source: str, rules: Rules, rounds: int, warriors: int
) -> Program | list[_Diagnostic]: ...
def build(
    code: Sequence[_Instruction],
    rules: Rules,
    name: str,
    author: str,
    start: int,
    pin: int | None,
    first_line: int,
) -> Program: ...
def count_rounds(rules: Rules, programs: Sequence[Program], plan: _Plan) -> int: ...
def decode(source: bytes) -> str: ...
def declared_ruleset(source: str) -> str | None: ...
def inquire(
    rules: Rules,
    programs: Sequence[Program],
    plan: _Plan,
    rounds: Sequence[int],
    cycles: int,
    lines: bool,
    threads: int | None,
    progress: Callable[[int, int], object] | None,
) -> list[tuple[tuple[int, int] | None, list[_Conduct]]]: ...
def play(
    rules: Rules,
    programs: Sequence[Program],
    plan: _Plan,
    only: tuple[int, int] | None,
    forensics: bool,
    threads: int | None,
    progress: Callable[[int, int], object] | None,
) -> Results: ...
def play_batch(
    rules: Rules,
    challengers: Sequence[Program],
    opponents: Sequence[Program] | None,
    plan: _Plan,
    threads: int | None,
    progress: Callable[[int, int], object] | None,
) -> list[list[list[int]]]: ...
def give_way(niceness: int) -> None: ...
