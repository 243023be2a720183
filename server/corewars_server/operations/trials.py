"""From a workbench call's arguments to assembled warriors, within the limits on work."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, Literal, TypeVar

from pydantic import Field
from sqlmodel import Session

import corewars
from corewars.internal.execution import Executor

from ..errors import Invalid
from ..gate.trial import Fighter, Trial, imposed_ruleset
from ..runner.lane import Leash
from ..settings import MAX_LISTED_OPPONENTS, MAX_WORKBENCH_CYCLES, MAX_WORKBENCH_ROUNDS
from ..store import standings, warriors
from ..store.lookup import by_id, by_name
from ..store.tables import Hill, Ruleset, Warrior
from .arguments import Arguments, Id, Name, Text
from .registry import Call
from .warriors import assemble, check_size, choose_ruleset, refuse_if_ambiguous

# A round that is watched counts as this many plain ones.
OBSERVED_COST = 5

T = TypeVar("T")
Listed = Annotated[list[T], Field(min_length=1, max_length=MAX_LISTED_OPPONENTS)]


class Subject(Arguments):
    source: Text | None = Field(default=None, description="Redcode. Give this or warrior_id.")
    warrior_id: Id | None = Field(default=None, description="A warrior whose source you may read.")


class Ruled(Arguments):
    ruleset: Name | None = Field(
        default=None,
        description="Default: the hill's or opponent's, else the warrior's own or its "
        ";redcode-NAME line's, else cw88lite.",
    )


class Against(Ruled):
    hill: Name | None = Field(
        default=None, description="Fight its residents. With no opponents named: the house."
    )
    opponent_ids: Listed[Id] | None = None
    opponent_sources: Listed[Text] | None = None


@dataclass(frozen=True)
class Bench:
    """A trial that is ready to run."""

    call: Call
    trial: Trial
    subjects: Sequence[corewars.Warrior]
    opponents: Sequence[corewars.Warrior]

    @classmethod
    async def of(cls, call: Call, trial: Trial, *subjects: Fighter) -> "Bench":
        ruleset, reason = trial.ruleset, trial.reason
        parts = ["the source"] if len(subjects) == 1 else ["the old source", "the new source"]
        parts += [f"opponent #{place}" for place in range(1, len(trial.opponents) + 1)]
        fighters = zip((*subjects, *trial.opponents), parts, strict=True)
        code = [await assemble(call, one, ruleset, reason, what) for one, what in fighters]
        for subject, assembled in zip(subjects, code, strict=False):
            if isinstance(subject, str):
                refuse_if_ambiguous(call, assembled, reason)
        return cls(call, trial, code[: len(subjects)], code[len(subjects) :])

    @property
    def cluster(self) -> Executor | None:
        return self.call.arena.engine.venue.cluster

    async def run(self, work: Callable[[Leash], T]) -> T:
        with self.trial.refusals(), self.call.arena.engine.venue.refusals():
            return await self.call.arena.experiment(self.call.caller, work)

    def afford(self, name: str, asked: int | None, default: int, *, cost: int) -> int:
        """`asked`, when each unit costs `cost` plain rounds; else `default`, shrunk to fit.

        A default takes at most half the limit, so that it ends in time on a busy server.
        """
        ruleset = self.trial.ruleset
        allowed = min(MAX_WORKBENCH_ROUNDS, MAX_WORKBENCH_CYCLES // ruleset.rules.max_cycles)
        limit = allowed // cost
        if (asked or 1) > limit:
            count = len(self.opponents)
            message = (
                f"{name} may be at most {limit} under {ruleset.name} "
                f"against {count} opponent{'s' * (count != 1)}"
            )
            raise Invalid("too_many_rounds", message, limit=limit)
        return asked or min(default, max(1, limit // 2))

    def rounds(
        self, asked: int | Literal["all"] | None, default: int | None, *, cost: int
    ) -> int | Literal["all"]:
        """As `afford`. A `default` of None is every placement."""
        if asked == "all" and self.trial.ruleset.rounds is not None:
            self.trial.require_open_to_place('rounds="all"')
        rules = self.trial.ruleset.rules
        every = 2 * rules.distances
        rounds = self.afford(
            "rounds", every if asked == "all" else asked, default or every, cost=cost
        )
        return "all" if rounds == every and (asked or default or "all") == "all" else rounds


async def subject(call: Call, source: str | None, id: int | None, prefix: str = "") -> Fighter:
    if source is not None and id is None:
        check_size(source)
        return source
    if source is not None or id is None:
        message = f"give either {prefix}source or {prefix}warrior_id"
        raise Invalid("invalid_arguments", message)
    warrior = await call.arena.read(lambda session: by_id(session, Warrior, id))
    call.gate.require_readable(warrior)
    return warrior


async def against(call: Call, args: Against, subject: Fighter) -> Trial:
    """The subject's trial against a hill, a list or the house."""
    listed = [*(args.opponent_ids or ()), *(args.opponent_sources or ())]
    if args.hill is not None:
        if listed:
            raise Invalid("invalid_arguments", "give a hill or a list of opponents, not both")
        name = args.hill
        trial = await call.arena.read(
            lambda session: _on_hill(call, session, name, args.ruleset, subject)
        )
    else:
        trial = await with_listed(call, args.ruleset, subject, listed)
        if not listed:
            ruleset = trial.ruleset
            house = await call.arena.read(lambda session: warriors.of_house(session, ruleset))
            trial = call.trial(ruleset, trial.reason, house)
    if not trial.opponents:
        raise Invalid("no_opponents", "there is nobody to fight there: give opponent_ids")
    return trial


async def with_listed(
    call: Call, ruleset_name: str | None, subject: Fighter, listed: Sequence[int | str]
) -> Trial:
    """The subject's trial against warriors given by id or as source, or against nobody."""
    for source in listed:
        if isinstance(source, str):
            check_size(source)
    opponents: list[Fighter] = await call.arena.read(
        lambda session: [
            one if isinstance(one, str) else by_id(session, Warrior, one) for one in listed
        ]
    )
    stored = next((one for one in (*opponents, subject) if isinstance(one, Warrior)), None)
    ruleset: Ruleset
    if ruleset_name is None and stored is not None:
        ruleset = imposed_ruleset(call.gate, opponents, None) or stored.ruleset
        reason = "the warrior's own ruleset" if stored is subject else "the opponent's ruleset"
    else:
        source = subject if isinstance(subject, str) else ""
        ruleset, reason = await choose_ruleset(call, ruleset_name, source)
        imposed_ruleset(call.gate, opponents, ruleset)
    return call.trial(ruleset, reason, opponents)


def _on_hill(
    call: Call, session: Session, name: str, ruleset_name: str | None, subject: Fighter
) -> Trial:
    hill = by_name(session, Hill, name)
    if hill.melee:
        message = (
            f"{hill.name} is a melee hill and this tool plays duels: call challenge with the "
            "residents as opponent_ids for a melee, or pass opponent_ids here to fight each in turn"
        )
        raise Invalid("melee_hill", message)
    if ruleset_name is not None and ruleset_name.lower() != hill.ruleset.name:
        message = f"the hill {hill.name} plays {hill.ruleset.name}: omit ruleset"
        raise Invalid("invalid_arguments", message)
    itself = subject.id if isinstance(subject, Warrior) else None
    residents = [row.warrior for row in standings.residents(session, hill)]
    others = [warrior for warrior in residents if warrior.id != itself]
    return call.trial(hill.ruleset, "the hill's ruleset", others)
