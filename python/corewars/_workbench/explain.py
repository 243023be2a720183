"""Why a warrior loses, and why its ties tie."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any, TypeVar

from .._arguments import Progress, match_seed, thread_count
from .._errors import whole_number
from .._results import Match
from .._rules import Rules
from .._warrior import Warrior
from .inquest import inquire
from .lines import line_of, source_line
from .opponents import Opponents, Subject, as_opponents, as_warrior, names
from .sampling import Meter
from .seeds import opponent_seed
from .style import style
from .verdicts import Culprit, Fate, Loss, Tie, TieReason, judge_loss, judge_tie

GROUPS_SHOWN = 5
MAX_ROUNDS_EXPLAINED = 10_000


@dataclass(frozen=True)
class RoundRef:
    """A round to replay. `seed`, `rounds` and `index` are arguments of `trace` and `replay`."""

    opponent: int
    seed: int | None
    rounds: int
    index: int


@dataclass(frozen=True)
class Group:
    rounds: int
    line: int | None
    source_line: str | None
    cycle: int | None
    """When the line was damaged, in the example."""
    message: str
    opponents: tuple[int, ...]
    """Those against which it happened, commonest first."""
    example: RoundRef
    """Against the commonest of them, the round in which the damage came at the median time."""


@dataclass(frozen=True)
class LossGroup(Group):
    """Rounds lost in the same way, after the same line was the first whose damage mattered."""

    fate: Fate
    by: Culprit


@dataclass(frozen=True)
class TieGroup(Group):
    reason: TieReason


@dataclass(frozen=True, repr=False)
class Explanation:
    wins: int
    losses: int
    ties: int
    rounds: int
    """Against each opponent."""
    seed: int
    opponents: tuple[str, ...]
    loss_groups: tuple[LossGroup, ...]
    tie_groups: tuple[TieGroup, ...]

    def __repr__(self) -> str:
        return f"<Explanation of {self.losses} losses and {self.ties} ties, seed={self.seed}>"

    def __str__(self) -> str:
        lines = [f"won {self.wins}, lost {self.losses}, tied {self.ties} (seed {self.seed})"]
        fates: Counter[str] = Counter()
        for loss in self.loss_groups:
            fates[loss.fate.replace("_", " ")] += loss.rounds
        losses = "Losses: " + ", ".join(f"{count} {fate}" for fate, count in fates.most_common())
        for title, groups in ((losses, self.loss_groups), ("Ties", self.tie_groups)):
            lines += ["", title] * bool(groups)
            for group in groups[:GROUPS_SHOWN]:
                lines.append(f"{group.rounds:5}  {group.message}")
                if group.source_line:
                    lines.append(f"       {group.line} | {group.source_line}")
                first, *others = (self.opponents[index] for index in group.opponents[:3])
                ref, also = group.example, f"; also {', '.join(others)}" if others else ""
                lines.append(
                    f"       against {first} (trace --seed {ref.seed} --rounds {ref.rounds} "
                    f"--round {ref.index}){also}"
                )
            if rest := groups[GROUPS_SHOWN:]:
                lines.append(f"{sum(group.rounds for group in rest):5}  in {len(rest)} other ways")
        return "\n".join(lines)


V = TypeVar("V", Loss, Tie)
Cases = list[tuple[V, RoundRef]]


def explain(
    warrior: Subject,
    opponents: Opponents = None,
    *,
    rules: Rules | str | None = None,
    rounds: int | None = None,
    seed: int | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Explanation:
    """Play `rounds` against each opponent, and group the losses and the ties by their causes.

    By default the opponents share 100 rounds, with at least 20 each.
    """
    warrior = as_warrior(warrior, rules)
    field = as_opponents(opponents, warrior.rules)
    rounds = max(20, 100 // len(field)) if rounds is None else rounds
    rounds, seed = whole_number("rounds", rounds, 1, MAX_ROUNDS_EXPLAINED), match_seed(seed)
    threads = thread_count(threads)
    losses: Cases[Loss] = []
    ties: Cases[Tie] = []
    meter = Meter(progress, rounds * len(field))
    for index, opponent in enumerate(field):
        plan, rules = (opponent_seed(seed, index), rounds), warrior.rules
        its_style = style(as_warrior(opponent, rules))
        pair, report = (warrior, opponent), meter.within
        for inquiry in inquire(pair, rules, plan, range(rounds), threads=threads, progress=report):
            ref = RoundRef(index, plan[0], rounds, inquiry.index)
            if inquiry.died[0]:
                losses.append((judge_loss(inquiry), ref))
            elif not inquiry.died[1]:
                ties.append((judge_tie(inquiry, its_style), ref))
        meter.advance(rounds)
    return Explanation(
        wins=rounds * len(field) - len(losses) - len(ties),
        losses=len(losses),
        ties=len(ties),
        rounds=rounds,
        seed=seed,
        opponents=names(field),
        loss_groups=_loss_groups(warrior, losses),
        tie_groups=_tie_groups(warrior, ties),
    )


def main_loss(match: Match, sample: int = 5, threads: int | None = None) -> LossGroup | None:
    """The commonest way in which a duel's first warrior lost, among its first few lost rounds."""
    if not match.losses[0]:
        return None
    lost = (played.index for played in match.rounds if played.winner == 1)
    played = len(match.rounds)
    plan = None if match.seed is None else (match.seed, played)
    inquiries = inquire(match.warriors, match.rules, plan, [*islice(lost, sample)], threads=threads)
    cases = [(judge_loss(one), RoundRef(0, match.seed, played, one.index)) for one in inquiries]
    return _loss_groups(as_warrior(match.warriors[0], match.rules), cases)[0]


def _loss_groups(warrior: Warrior, cases: Cases[Loss]) -> tuple[LossGroup, ...]:
    return tuple(
        LossGroup(**common, fate=loss.fate, by=loss.by) for loss, common in _groups(warrior, cases)
    )


def _tie_groups(warrior: Warrior, cases: Cases[Tie]) -> tuple[TieGroup, ...]:
    return tuple(TieGroup(**common, reason=tie.reason) for tie, common in _groups(warrior, cases))


def _groups(warrior: Warrior, cases: Cases[V]) -> Iterator[tuple[V, dict[str, Any]]]:
    """The largest first: a typical verdict, with the fields that all groups have."""
    alike: dict[object, Cases[V]] = defaultdict(list)
    for verdict, ref in sorted(cases, key=lambda case: case[0].cycle or 0):
        alike[verdict.kind(warrior)].append((verdict, ref))
    for group in sorted(alike.values(), key=len, reverse=True):
        counts = Counter(ref.opponent for _, ref in group)
        typical = [case for case in group if case[1].opponent == counts.most_common(1)[0][0]]
        verdict, ref = typical[(len(typical) - 1) // 2]
        line = line_of(warrior, verdict.offset)
        common = {
            "rounds": len(group),
            "line": line,
            "source_line": None if line is None else source_line(warrior, line),
            "cycle": verdict.cycle,
            "message": verdict.message(warrior),
            "opponents": tuple(index for index, _ in counts.most_common()),
            "example": ref,
        }
        yield verdict, common
