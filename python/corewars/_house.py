"""The house warriors, which ship with the package."""

from functools import cache

from ._rules import as_rules
from ._source import declared_ruleset
from ._warrior import Warrior, assemble


@cache
def house(ruleset: str = "94") -> tuple[Warrior, ...]:
    """The house warriors of a preset, in the order of their file names."""
    from pathlib import Path  # slow to import, and seldom needed

    rules = as_rules(ruleset)
    package = Path(__file__).parent
    # A wheel has them inside the package; a checkout has them at its top.
    seeds = package / "seeds" if (package / "seeds").is_dir() else package.parents[1] / "seeds"
    wanted = {rules.name, "94nop"} if rules.name == "94" else {rules.name}
    sources = (path.read_bytes() for path in sorted(seeds.rglob("*.red")))
    return tuple(assemble(text, rules) for text in sources if declared_ruleset(text) in wanted)
