from typing import NamedTuple


class Instruction(NamedTuple):
    """One cell of the core. In a warrior, `a` and `b` run from 0 to the core size less one."""

    opcode: str
    modifier: str
    a_mode: str
    a: int
    b_mode: str
    b: int

    def __str__(self) -> str:
        return f"{self.opcode}.{self.modifier} {self.a_mode}{self.a}, {self.b_mode}{self.b}"


def signed(field: int, core_size: int) -> int:
    """A field as people read it: -1, not 7999."""
    return field - core_size if field > core_size // 2 else field
