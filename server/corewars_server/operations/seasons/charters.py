"""What each seat is there to do, and the constitution that binds them all."""

from importlib.resources import files
from string import Template

from pydantic import BaseModel, Field

from ...seasons.changes import BOUNDS
from ...seasons.events import Bias, Part
from ...views.stored import optional
from ..arguments import Arguments
from ..registry import ANYONE, Call, operation
from .seat import SEATS, look

# The first rules of the constitution, which no later edition may alter.
FIXED_RULES = 2


class Charter(BaseModel):
    seat: str = Field(description="Your name in this season.")
    role: Part
    bias: Bias | None = optional("A player's.")
    charter: str


class Article(BaseModel):
    number: int
    text: str
    fixed: bool


class Constitution(BaseModel):
    rules: list[Article]


@operation("GET /api/me/season/charter", SEATS)
async def get_charter(call: Call, args: Arguments) -> Charter:
    """Read your role in the season: what you do, with which tools, and what you may not do.
    Call this first."""
    _, seat = await look(call)
    kinds = "; ".join(f"{kind}: {bounds}" for kind, bounds in BOUNDS.items())
    text = "\n".join(_page(name) for name in ("seat", seat.role, seat.bias) if name)
    charter = Template(text).substitute(kinds=f"The kinds, with their values. {kinds}.")
    return Charter(seat=seat.name, role=seat.role, bias=seat.bias, charter=charter)


@operation("GET /api/constitution", ANYONE | SEATS, offered_to=SEATS)
async def get_constitution(call: Call, args: Arguments) -> Constitution:
    """Read the ten rules by which the Judge of a season approves or rejects a change."""
    lines = enumerate(_page("constitution").splitlines(), start=1)
    return Constitution(
        rules=[Article(number=n, text=text, fixed=n <= FIXED_RULES) for n, text in lines]
    )


def _page(name: str) -> str:
    page = files("corewars_server").joinpath("primers", "season", f"{name}.md")
    return page.read_text(encoding="utf-8").strip()
