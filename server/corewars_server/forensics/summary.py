"""Boils a match's forensics down to what an author can act on."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from statistics import fmean, median_low

import corewars
from corewars.internal import source_lines

from ..text import one_line

MAX_PATTERNS = 20


@dataclass(frozen=True)
class Pattern:
    """Rounds lost in the same way: the last process died at the same line, by the same hand."""

    rounds: int
    # The round whose fatal death came at the median cycle.
    example_round: int
    death: corewars.Death
    source_line: str | None

    @property
    def cause(self) -> str:
        writer, in_own_code = self.death.cell_written_by, self.death.line is not None
        if writer == "initial":
            return "ran into empty core"
        if writer == "opponent" and in_own_code:
            return "the opponent overwrote this line"
        if writer == "opponent":
            return "ran a cell that the opponent wrote, away from where it was loaded"
        if not in_own_code:
            return "ran a cell that it wrote itself, such as its own bomb or a broken copy"
        if self.death.written_at == 0:
            return "reached this line, which was fatal as loaded"
        return "overwrote or changed this line itself, then ran it"


@dataclass(frozen=True)
class Summary:
    max_processes: int
    cells_written: int
    cells_lost_to_opponent: int
    processes_died: float
    median_win_cycle: int | None
    median_loss_cycle: int | None
    example_win: int | None
    example_tie: int | None
    losses_by_writer: dict[str, int]
    patterns: list[Pattern]


def summarise(result: corewars.Match, seat: int, source: str) -> Summary:
    observed = [(one, one.forensics[seat]) for one in result.rounds if one.forensics]
    records = [record for _, record in observed]
    won = [one for one, _ in observed if one.winner == seat]
    tied = [one for one, record in observed if one.winner is None and not record.died]
    fatal = [(one.index, record.deaths[-1]) for one, record in observed if record.died]
    return Summary(
        max_processes=round(fmean(r.max_processes for r in records)),
        cells_written=round(fmean(r.cells_written for r in records)),
        cells_lost_to_opponent=round(fmean(r.cells_lost_to_opponent for r in records)),
        processes_died=round(fmean(r.death_count for r in records), 1),
        median_win_cycle=median_low(one.cycles for one in won) if won else None,
        median_loss_cycle=median_low(death.cycle for _, death in fatal) if fatal else None,
        example_win=won[0].index if won else None,
        example_tie=tied[0].index if tied else None,
        losses_by_writer=dict(Counter(death.cell_written_by for _, death in fatal)),
        patterns=_patterns(fatal, source),
    )


def _patterns(fatal: list[tuple[int, corewars.Death]], source: str) -> list[Pattern]:
    # Never grouped by the instruction's text: the counts would tell of a hidden opponent's bombs.
    groups: dict[tuple[str, int | None, bool], list[tuple[int, corewars.Death]]] = defaultdict(list)
    for index, death in sorted(fatal, key=lambda loss: loss[1].cycle):
        groups[death.cell_written_by, death.line, death.written_at == 0].append((index, death))
    lines = source_lines(source)
    patterns = []
    for group in sorted(groups.values(), key=len, reverse=True)[:MAX_PATTERNS]:
        index, death = group[(len(group) - 1) // 2]
        text = one_line(lines[death.line - 1], 60) if death.line else None
        patterns.append(Pattern(len(group), index, death, text))
    return patterns
