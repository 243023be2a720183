"""Where pMARS loads the warriors in each round, and who moves first."""

from collections.abc import Iterator, Sequence
from itertools import cycle

from corewars import Rules, _core

Placement = tuple[list[int], int]

_MODULUS = 2**31 - 1
_REDRAWS = 20
_RESTARTS = 4

# The numbers that the parts of an instruction add to the seed of `-f`.
_OPCODES = (
    *("MOV", "ADD", "SUB", "MUL", "DIV", "MOD", "JMZ", "JMN", "DJN", "CMP"),
    *("SLT", "SPL", "DAT", "JMP", "SEQ", "SNE", "NOP", "LDP", "STP"),
)
_MODIFIERS = ("A", "B", "AB", "BA", "F", "X", "I")
_MODES = {"#": 0, "$": 1, "@": 2, "<": 3, ">": 4, "*": 130, "{": 131, "}": 132}


def count_placements(rules: Rules) -> int:
    """For two warriors: every distance, with each moving first."""
    return 2 * _span(rules)


def position_seed(position: int, rules: Rules, permute: bool) -> int:
    """The seed of `-F`, with which a duel's first round has the second warrior at `position`."""
    return (position - rules.min_separation) * (2 if permute else 1)


def code_seed(programs: Sequence[_core.Program]) -> int:
    """The seed of `-f`."""
    parts = (
        part
        for program in programs
        for opcode, modifier, a_mode, a, b_mode, b in program.instructions()
        for part in (
            8 * _OPCODES.index(opcode) + _MODIFIERS.index(modifier),
            _MODES[a_mode],
            _MODES[b_mode],
            a,
            b,
        )
    )
    return _after(sum(part ^ place for place, part in enumerate(parts)))


def placements(rules: Rules, warriors: int, seed: int, permute: bool) -> Iterator[Placement]:
    """One for each round, without end."""
    if permute:
        return _permuted(rules, _series(seed))
    if warriors == 2:
        draws = _series(seed)
        return (([0, _address(rules, next(draws))], first) for first in cycle(range(2)))
    draws = _series(_after(seed))
    return (
        (_scattered(rules, warriors, draws) or _packed(rules, warriors, draws), first)
        for first in cycle(range(warriors))
    )


def _after(number: int) -> int:
    """Park and Miller's minimal standard generator."""
    return 16807 * number % _MODULUS


def _series(seed: int) -> Iterator[int]:
    while True:
        yield seed
        seed = _after(seed)


def _span(rules: Rules) -> int:
    return rules.distances


def _address(rules: Rules, draw: int) -> int:
    """One that is clear of the first warrior, which is always at 0."""
    return rules.min_separation + draw % _span(rules)


def _permuted(rules: Rules, draws: Iterator[int]) -> Iterator[Placement]:
    deck: list[int] = []
    for draw in draws:
        deck = deck or list(range(count_placements(rules)))
        index = draw % len(deck)
        deck[index], deck[-1] = deck[-1], deck[index]
        offset, first = divmod(deck.pop(), 2)
        yield [0, _address(rules, offset)], first


def _scattered(rules: Rules, warriors: int, draws: Iterator[int]) -> list[int] | None:
    """Addresses drawn one by one, or None if too many of them clash."""
    positions, clashes = [0], 0
    while len(positions) < warriors:
        address = _address(rules, next(draws))
        near = [abs(address - other) < rules.min_separation for other in positions]
        if not any(near):
            positions.append(address)
            continue
        clashes += 1
        if clashes > _RESTARTS * (_REDRAWS + 1):
            return None
        if clashes % (_REDRAWS + 1) == 0:
            del positions[near.index(True) :]
    return positions


def _packed(rules: Rules, warriors: int, draws: Iterator[int]) -> list[int]:
    """For a crowded core: share out the spare cells, then shuffle who gets which address."""
    spare = rules.core_size - warriors * rules.min_separation
    shifts = sorted(next(draws) % (spare + 1) for _ in range(1, warriors))
    positions = [seat * rules.min_separation + shift for seat, shift in enumerate([0, *shifts])]
    for seat in range(1, warriors):
        other = seat + next(draws) % (warriors - seat)
        positions[seat], positions[other] = positions[other], positions[seat]
    return positions
