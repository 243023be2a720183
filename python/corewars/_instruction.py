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
