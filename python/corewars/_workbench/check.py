"""What is wrong with a warrior, before it meets a real opponent."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from .._battle import run_round
from .._errors import AssemblyError, Diagnostic
from .._rules import Rules
from .._warrior import Warrior, assemble
from .inquest import Conduct, Inquiry, LineRecord, alone, inquire
from .lines import ranges
from .opponents import Subject, as_warrior
from .style import Style, opening, replicates, style_of
from .verdicts import judge_loss, self_bombing

_SPARRING_ROUNDS = 12
_IMP_ROUNDS = 20
# A test that ran fewer times than this had little chance to fire.
_OFTEN = 3 * _SPARRING_ROUNDS

Runs = Sequence[Sequence[LineRecord]]
"""For each instruction, its record in each run."""


@dataclass(frozen=True)
class Finding:
    code: Literal[
        "bombs_itself",
        "kills_itself",
        "incomplete_copy",
        "scan_never_fires",
        "never_runs",
        "short_reach",
        "no_imp_defence",
        "reads_match",
    ]
    line: int | None
    message: str


@dataclass(frozen=True, repr=False)
class Check:
    """If there are errors, nothing was run."""

    errors: tuple[Diagnostic, ...] = ()
    warnings: tuple[Diagnostic, ...] = ()
    findings: tuple[Finding, ...] = ()
    style: Style | None = None
    died_at: int | None = None
    """The cycle in which it dies with the core to itself, if it does."""
    max_processes: int = 0
    reach: float = 0.0
    """The share of the core that it writes or scans."""
    never_run: tuple[int, ...] = ()
    """Lines, other than DATs and bombs, that ran neither alone nor against a sitting target."""
    copies: Literal["none", "complete", "incomplete"] = "none"

    def __repr__(self) -> str:
        codes = [d.code for d in self.errors + self.warnings] + [f.code for f in self.findings]
        return f"<Check: {', '.join(codes) or 'nothing found'}>"

    def __str__(self) -> str:
        lines = [f"error: {error}" for error in self.errors]
        lines += [f"warning: {warning}" for warning in self.warnings]
        if not self.errors:
            end = "survives" if self.died_at is None else f"dies in cycle {self.died_at}"
            processes = (
                f"up to {self.max_processes} processes" if self.max_processes > 1 else "1 process"
            )
            copies = "" if self.copies == "none" else f"; its copies are {self.copies}"
            lines.append(
                f"Style: {self.style}. Alone it {end}, with {processes}, "
                f"and reaches {self.reach:.0%} of the core{copies}."
            )
        return "\n".join(lines + [f"- {finding.message}" for finding in self.findings])


def check(warrior: Subject, *, rules: Rules | str | None = None) -> Check:
    """Assemble a warrior, then run it alone, against a sitting target and against an imp."""
    try:
        warrior = as_warrior(warrior, rules)
    except AssemblyError as error:
        return Check(errors=error.errors)
    if warrior.rules.banned_opcodes or warrior.rules.banned_modes:
        # The bans are for players, and it has passed them. Its sparring partners need not.
        warrior = as_warrior(warrior, warrior.rules.replace(banned_opcodes=(), banned_modes=()))
    solo = alone(warrior)
    conduct = solo.conduct[0]
    # A scanner's attack needs something to find.
    pair = warrior, _target(warrior.rules)
    sparring = [
        inquire(pair, warrior.rules, (seed, 1), lines=True)[0] for seed in range(_SPARRING_ROUNDS)
    ]
    runs = list(zip(*(one.conduct[0].lines for one in (solo, *sparring)), strict=True))

    # Later on, copies overwrite each other and processes turn up anywhere.
    early = opening(warrior)
    style = style_of(early)
    gaps = list(_incomplete_copies(warrior, early.lines, runs))
    idle = _never_run(warrior, runs)
    reach = conduct.reach / warrior.rules.core_size
    findings = [*gaps[:1], *_self_harm(warrior, solo), *_dead_scans(warrior, runs, early)]
    if idle:
        verb = "lines {} never run" if len(idle) > 1 else "line {} never runs"
        pit = ", unless a fang bites" if style == "vampire" else ""
        findings.append(Finding("never_runs", idle[0], verb.format(ranges(idle)) + pit))
    if not solo.died[0] and reach < 0.05:
        message = f"writes or scans only {reach:.1%} of the core, so most opponents are never hit"
        findings.append(Finding("short_reach", None, message))
    if style != "imp" and not (style == "idle" and solo.died[0]):
        findings += _imp_defence(warrior)
    if warrior.reads_match:
        findings.append(Finding("reads_match", None, "was checked with ROUNDS 1 and WARRIORS 2"))
    copied = sum(line.copies_run > 0 for line in early.lines) > 1
    return Check(
        warnings=warrior.warnings,
        findings=tuple(findings),
        style=style,
        died_at=solo.cycles if solo.died[0] else None,
        max_processes=conduct.max_processes,
        reach=round(reach, 4),
        never_run=idle,
        copies="incomplete" if gaps else "complete" if copied else "none",
    )


def _target(rules: Rules) -> Warrior:
    """Harmless, as long as the rules allow, and with no two cells alike for a scan to miss.

    Its process moves out, so that the round goes on after an attack on its body.
    """
    away = rules.core_size // 3
    code = [f"mov 2, {away}", f"jmp {away - 1}, 1", "jmp 0, 1"]
    code += [f"dat #{2 * n + 1}, #{2 * n + 2}" for n in range(3, rules.max_length)]
    return assemble("\n".join(code if rules.max_length >= 3 else code[-1:]), rules)


def _self_harm(warrior: Warrior, solo: Inquiry) -> Iterator[Finding]:
    conduct = solo.conduct[0]
    if solo.died[0]:
        loss = judge_loss(solo)
        line = warrior.lines[warrior.start if loss.offset is None else loss.offset]
        message = loss.message(warrior).replace("killed", "kills", 1)
        yield Finding("bombs_itself" if loss.harm else "kills_itself", line, message)
    # A replicator's copies are bound to land on each other, and an imp on its launcher.
    elif (
        conduct.self_harm
        and not replicates(conduct)
        and conduct.endgame.throws >= conduct.endgame.as_imp
    ):
        harm = conduct.self_harm[0]
        message = f"bombs itself: {self_bombing(warrior, harm)}, and it lives on"
        yield Finding("bombs_itself", warrior.lines[harm.offset], message)


def _incomplete_copies(warrior: Warrior, lines: list[LineRecord], runs: Runs) -> Iterator[Finding]:
    jumped_to = {
        (offset + instruction.a) % warrior.rules.core_size
        for offset, instruction in enumerate(warrior.instructions)
        if instruction.opcode in ("JMP", "JMZ", "JMN", "DJN")
        and instruction.a_mode == "$"
        and lines[offset].present
    }
    for offset, (line, instruction) in enumerate(zip(lines, warrior.instructions, strict=True)):
        run, used = line.missing
        beside = [lines[n] for n in (offset - 1, offset + 1) if 0 <= n < len(lines)]
        copies = max((other.copies_run for other in beside), default=0)
        # A line belongs in the copy if the original needs it there too, or if nothing else does.
        # Otherwise it is start-up code or another part, left behind on purpose.
        orphan = not any(record.ran or record.used for record in runs[offset])
        if instruction.opcode == "DAT":
            # Empty core does for a place to die, and for a zero.
            needed = used if instruction.a or instruction.b else 0
            belongs = any(other.original_ran and other.copies_run for other in beside)
        else:
            needed = run + used
            if copies:
                belongs = line.followed and lines[offset - 1].present > 0
            else:
                belongs = line.original_ran and instruction.opcode != "JMP"
        missed = (orphan or belongs or offset in jumped_to) and needed > line.present
        # With its first line left behind, a copy starts one line late and misses nothing.
        second = lines[offset + 1] if offset + 1 < len(lines) else line
        beheaded = orphan and instruction.opcode != "DAT" and second.copies_run > 0
        if (missed and 2 * needed >= copies) or (beheaded and not second.original_ran):
            number = warrior.lines[offset]
            message = f"its copies lack line {number}"
            yield Finding("incomplete_copy", number, message)


def _never_run(warrior: Warrior, runs: Runs) -> tuple[int, ...]:
    code = {
        n for n, i in zip(warrior.lines, warrior.instructions, strict=True) if i.opcode != "DAT"
    }
    for number, records in zip(warrior.lines, runs, strict=True):
        if any(record.ran or record.used for record in records):
            code.discard(number)
    return tuple(sorted(code))


def _dead_scans(warrior: Warrior, runs: Runs, early: Conduct) -> Iterator[Finding]:
    dead, fired = [], False
    for offset, (records, instruction) in enumerate(zip(runs, warrior.instructions, strict=True)):
        ran, jumped = sum(r.ran for r in records), sum(r.jumped for r in records)
        if instruction.opcode not in ("JMZ", "JMN", "CMP", "SEQ", "SNE") or ran < _OFTEN:
            continue
        # Where it goes when it finds nothing, as in its first runs alone.
        first = early.lines[offset]
        usual = 2 * first.jumped > first.ran if first.ran else 2 * jumped > ran
        cut_off = not any(r.ran for r in runs[_other_way(warrior, offset, usual)])
        # A test in a loop that bombs is that loop's way out, not a scan.
        waiting = early.activity.throws < early.activity.steps / 16
        if sum(record.scanned for record in records) > ran / 2:
            fired |= any(record.met[not usual] for record in records)
            met = any(record.met[usual] for record in records)
            if waiting or cut_off:
                dead.append(
                    (offset, "passes over an opponent" if met else "never looks at an opponent")
                )
        elif waiting and cut_off and jumped in (0, ran):
            dead.append((offset, "always goes the same way"))
    if dead and not fired:
        line, why = warrior.lines[dead[0][0]], dead[0][1]
        yield Finding("scan_never_fires", line, f"the scan on line {line} never fires: it {why}")


def _other_way(warrior: Warrior, offset: int, usually_jumps: bool) -> int:
    """Where a test would go if it fired, or the test itself if that is outside the warrior."""
    test = warrior.instructions[offset]
    hop = 1 if usually_jumps else test.a if test.opcode in ("JMZ", "JMN") else 2
    other = (offset + hop) % warrior.rules.core_size
    return other if other < len(warrior) else offset


def _imp_defence(warrior: Warrior) -> Iterator[Finding]:
    imp = assemble("mov 0, 1", warrior.rules)
    wins = sum(run_round(warrior, imp, seed=seed).winner == 0 for seed in range(_IMP_ROUNDS))
    if wins < _IMP_ROUNDS / 2:
        message = f"no defence against imps, or a weak one: beats an imp in {wins} of {_IMP_ROUNDS}"
        yield Finding("no_imp_defence", None, message)
