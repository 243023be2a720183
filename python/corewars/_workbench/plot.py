"""A round as a picture: the core from left to right, and time downwards."""

import colorsys
from collections.abc import Sequence
from typing import TYPE_CHECKING

from .._arguments import RoundsArgument
from .._errors import whole_number
from .._rules import Rules
from .._warrior import Warrior
from .simulation import Simulation

if TYPE_CHECKING:
    from PIL.Image import Image

Colour = tuple[int, int, int]

_BACKGROUND, _INK = (12, 12, 14), (215, 215, 215)
# Okabe and Ito's colours, which the colour-blind can tell apart.
_COLOURS = [(230, 159, 0), (86, 180, 233), (0, 158, 115), (204, 121, 167), (240, 228, 66)]
_LEFT, _RIGHT, _BOTTOM, _LINE = 64, 24, 44, 20


def plot(
    *warriors: Warrior,
    rules: Rules | str | None = None,
    positions: Sequence[int] | None = None,
    seed: int | None = None,
    rounds: RoundsArgument | None = None,
    index: int = 0,
    width: int = 1000,
    height: int = 600,
) -> "Image":
    """Draw the round that `Simulation` would play. A notebook shows the image, and it has `save`.

    A cell has the dim colour of the warrior that wrote it last. Processes are bright.
    """
    from PIL import Image  # slow to import, and seldom needed

    size = whole_number("width", width, 200, 8000), whole_number("height", height, 100, 8000)
    simulation = Simulation(
        *warriors, rules=rules, positions=positions, seed=seed, rounds=rounds, index=index
    )
    simulation.run()
    cycles, winner = simulation.cycle, simulation.winner
    simulation.restart()

    colours = [_colour(seat) for seat in range(len(warriors))]
    dim = [_BACKGROUND, *((r * 2 // 5, g * 2 // 5, b * 2 // 5) for r, g, b in colours)]
    rows, core_size = min(height, cycles), simulation.rules.core_size
    owners = bytearray()
    processes = Image.new("RGBA", (min(width, core_size), rows))
    for row in range(rows):
        simulation.run(cycles * (row + 1) // rows)
        owners += simulation.writers()
        for colour, queue in zip(colours, simulation.queues, strict=True):
            for column in {address * processes.width // core_size for address in set(queue)}:
                processes.putpixel((column, row), (*colour, 255))
    core = Image.frombytes("P", (core_size, rows), bytes(owners))
    core.putpalette([channel for colour in dim for channel in colour])
    picture = core.convert("RGBA").resize(processes.size, Image.Resampling.BOX)
    picture = Image.alpha_composite(picture, processes).resize(size, Image.Resampling.NEAREST)
    return _frame(picture, simulation, colours, cycles, winner)


def _colour(seat: int) -> Colour:
    if seat < len(_COLOURS):
        return _COLOURS[seat]
    r, g, b = colorsys.hsv_to_rgb(seat * 0.618 % 1, 0.55, 1)
    return round(255 * r), round(255 * g), round(255 * b)


def _frame(
    picture: "Image", simulation: Simulation, colours: list[Colour], cycles: int, winner: int | None
) -> "Image":
    """Add a legend and the axes."""
    from PIL import Image, ImageDraw, ImageFont

    across = max(1, picture.width // 250)
    top = _LINE * -(-len(colours) // across) + 16
    size = _LEFT + picture.width + _RIGHT, top + picture.height + _BOTTOM
    page = Image.new("RGB", size, _BACKGROUND)
    page.paste(picture, (_LEFT, top))
    draw, font = ImageDraw.Draw(page), ImageFont.load_default(13)
    draw.rectangle(
        (_LEFT - 1, top - 1, _LEFT + picture.width, top + picture.height), outline="#555"
    )
    for seat, (warrior, colour) in enumerate(zip(simulation.warriors, colours, strict=True)):
        x, y = _LEFT + 250 * (seat % across), 8 + _LINE * (seat // across)
        draw.rectangle((x, y + 2, x + 11, y + 13), colour)
        name = "".join(c if c.isprintable() else "?" for c in warrior.name[:24])
        draw.text((x + 18, y), name + " (wins)" * (seat == winner), _INK, font)
    for tick in range(5):
        x, y = _LEFT + picture.width * tick // 4, top + picture.height * tick // 4
        address = simulation.rules.core_size * tick // 4
        draw.text((x, top + picture.height + 5), str(address), _INK, font, anchor="ma")
        draw.text((_LEFT - 6, y), str(cycles * tick // 4), _INK, font, anchor="rm")
    seed = "" if simulation.seed is None else f", seed {simulation.seed}"
    caption = f"address across, cycle down; bright marks are processes{seed}"
    draw.text((_LEFT + picture.width // 2, size[1] - 6), caption, _INK, font, anchor="md")
    return page
