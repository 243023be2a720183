"""The house bots, which ship with the package."""

from pathlib import Path


def house_bots() -> dict[str, str]:
    """The source of each example bot, by the name of its file."""
    package = Path(__file__).parents[1]
    # A wheel has them inside the package; a checkout has them among its examples.
    bots = package / "bots" if (package / "bots").is_dir() else package.parents[1] / "examples/bots"
    return {path.stem: path.read_text(encoding="utf-8") for path in sorted(bots.glob("*.py"))}
