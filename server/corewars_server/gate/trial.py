"""Who fights in a workbench call, and what the caller may choose and learn about it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

import corewars

from ..errors import Invalid
from ..store.tables import Ruleset, Visibility, Warrior
from ..views.workbench import Example
from .replays import Replay, Sealer
from .stored import Gate

# A stored warrior, or source that the caller has just sent.
Fighter = Warrior | str


def imposed_ruleset(
    gate: Gate, opponents: Sequence[Fighter], asked: Ruleset | None
) -> Ruleset | None:
    """A hidden warrior fights under its own rules: one could choose others to take it apart."""
    for opponent in opponents:
        if isinstance(opponent, Warrior) and not gate.is_open(opponent):
            if not opponent.ruleset.listed:
                message = f"warrior {opponent.id} belongs to a season, and fights only there"
                raise Invalid("season_warrior", message)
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
    sealer: Sealer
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

    @property
    def closed(self) -> bool:
        return any(self.level(opponent) is Visibility.CLOSED for opponent in self.opponents)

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

    def example(
        self,
        seat: int,
        seed: int | None,
        rounds: int | Literal["all"],
        index: int,
        subject: corewars.Warrior,
    ) -> Example:
        """How `trace` is to name a round between the subject and opponent `seat`."""
        opponent = self.opponents[seat]
        id = opponent.id if isinstance(opponent, Warrior) else None
        if not self.hidden:
            return Example(opponent_id=id, seed=seed, rounds=rounds, index=index)
        replay = Replay(self.ruleset.id, id or 0, rounds, index)
        return Example(replay=self.sealer.seal(replay, seed or 0, _code(subject, opponent)))

    def replay_seed(self, handle: str, subject: corewars.Warrior) -> int:
        """Of a round against this trial's one opponent. It must not be shown."""
        return self.sealer.seed(handle, _code(subject, *self.opponents))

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


def _code(subject: corewars.Warrior, opponent: Fighter) -> str:
    """What a handle is bound to. A stored opponent is named in the handle, and never changes."""
    return subject.hash + (opponent if isinstance(opponent, str) else "")
