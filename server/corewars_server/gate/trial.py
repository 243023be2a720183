"""Who fights in a workbench call, and what the caller may choose and learn about it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import corewars

from ..errors import Invalid
from ..store.tables import Ruleset, Visibility, Warrior
from .stored import Gate

# A stored warrior, or source that the caller has just sent.
Fighter = Warrior | str


def source_of(fighter: Fighter) -> str:
    return fighter if isinstance(fighter, str) else fighter.source


def imposed_ruleset(
    gate: Gate, opponents: Sequence[Fighter], asked: Ruleset | None
) -> Ruleset | None:
    """A hidden warrior fights under its own rules: one could choose others to take it apart."""
    for opponent in opponents:
        if isinstance(opponent, Warrior) and not gate.is_open(opponent):
            asked = asked or opponent.ruleset
            if asked.id != opponent.ruleset_id:
                message = (
                    f"warrior {opponent.id} is hidden, so it fights only under its own ruleset, "
                    f"{opponent.ruleset.name}, and not under {asked.name}"
                )
                raise Invalid("ruleset_not_allowed", message)
    return asked


@dataclass(frozen=True)
class Trial:
    gate: Gate
    ruleset: Ruleset
    # Why this ruleset applies, for errors.
    reason: str
    opponents: Sequence[Fighter]

    def level(self, opponent: Fighter) -> Visibility:
        if isinstance(opponent, str):
            return Visibility.OPEN
        return self.gate.level(opponent, self.ruleset)

    @property
    def hidden(self) -> list[Warrior]:
        stored = (opponent for opponent in self.opponents if isinstance(opponent, Warrior))
        return [warrior for warrior in stored if not self.gate.is_open(warrior, self.ruleset)]

    def require_open_to_place(self, argument: str) -> None:
        for opponent in self.hidden:
            self.gate.require_open_to_place(opponent, argument, self.ruleset)

    def seed(self, chosen: int | None) -> int:
        if chosen is None:
            return corewars.random_seed()
        self.require_open_to_place("seed")
        return chosen

    def shown(self, seed: int | None) -> int | None:
        """All the opponents meet the same placements, so one hidden warrior hides the seed."""
        return None if self.hidden else seed

    @contextmanager
    def refusals(self) -> Iterator[None]:
        """Turn the library's errors into refusals that quote no hidden source."""
        try:
            yield
        except corewars.AssemblyError as error:
            lead = "a warrior does not assemble with this call's constants or value of ROUNDS"
            raise self.gate.assembly_error(error, lead, next(iter(self.hidden), None)) from None
        except corewars.SettingsError as error:
            raise Invalid("invalid_arguments", str(error)) from None
