"""Reading the cause of a loss or a tie from an inquest. Ours is the first warrior."""

from typing import Literal, NamedTuple

from .._warrior import Warrior
from .inquest import Activity, Conduct, Harm, Inquiry
from .lines import line_of
from .style import Style

Fate = Literal["killed", "stunned", "captured", "killed_itself"]
Culprit = Literal["opponent", "self"]
TieReason = Literal[
    "overrun_by_imp",
    "imp_survives",
    "stunned",
    "opponent_stunned",
    "replicator_survives",
    "only_imps_left",
    "never_hit",
    "opponent_survives",
]

# Stray processes run a few of the rival's instructions in most rounds, with no harm done.
_A_WHILE = 30

_TIES: dict[TieReason, str] = {
    "overrun_by_imp": "no defence against imps: one ran over us, and we ended as an imp too",
    "imp_survives": "no defence against imps: the opponent's were still running at the end",
    "stunned": "we were stunned, and did no more, but the opponent did not finish us",
    "opponent_stunned": "the opponent was stunned, but no DAT sweep finished it",
    "replicator_survives": "the opponent made copies faster than we destroyed them",
    "only_imps_left": "only our imps were left, and imps do not kill",
    "never_hit": "nothing that we wrote ever harmed the opponent",
    "opponent_survives": "we damaged the opponent, but it ran on",
}


class Loss(NamedTuple):
    fate: Fate
    by: Culprit
    offset: int | None
    cycle: int | None
    harm: Harm | None
    died_at: int

    def kind(self, warrior: Warrior) -> object:
        return self.fate, self.by, self.harm is None, line_of(warrior, self.offset)

    def message(self, warrior: Warrior) -> str:
        harm, end = self.harm, f"dead at {self.died_at}"
        line = None if self.offset is None else f"line {line_of(warrior, self.offset)}"
        if harm is None and self.by == "opponent":
            return f"{self.fate}: ran into the opponent's code; {end}"
        if harm is None:
            where = "starts on a DAT"
            if self.offset is not None:
                last = warrior.instructions[min(self.offset, len(warrior) - 1)]
                where = f"ran from {line} into a DAT or empty core"
                if last.opcode in ("DIV", "MOD"):
                    where = f"divided by zero on {line}, or ran on into a DAT"
            return f"killed itself: {where}; {end}"
        if self.by == "self":
            return f"killed itself: {self_bombing(warrior, harm)}; {end}"
        damage = "overwrote" if harm.whole else "changed a field of"
        return f"{self.fate}: the opponent {damage} {line} at cycle {harm.cycle}; {end}"


class Tie(NamedTuple):
    reason: TieReason
    offset: int | None = None
    cycle: int | None = None

    def kind(self, warrior: Warrior) -> object:
        return self.reason

    def message(self, warrior: Warrior) -> str:
        if self.offset is None:
            return _TIES[self.reason]
        return f"{_TIES[self.reason]} (line {line_of(warrior, self.offset)} hit at {self.cycle})"


def self_bombing(warrior: Warrior, harm: Harm) -> str:
    culprit = (
        "a stray process" if harm.culprit is None else f"line {line_of(warrior, harm.culprit)}"
    )
    return f"{culprit} overwrote line {line_of(warrior, harm.offset)} at cycle {harm.cycle}"


def judge_loss(inquiry: Inquiry) -> Loss:
    ours, end = inquiry.conduct[0], inquiry.cycles
    did, harm = ours.activity, ours.harm
    if harm or did.astray >= _A_WHILE:
        offset, cycle = (harm.offset, harm.cycle) if harm else (None, None)
        return Loss(_fate(did), "opponent", offset, cycle, harm, end)
    if ours.self_harm:
        harm = ours.self_harm[-1]
        return Loss("killed_itself", "self", harm.offset, harm.cycle, harm, end)
    return Loss("killed_itself", "self", ours.last_line, None, None, end)


def _fate(did: Activity) -> Fate:
    if did.astray < _A_WHILE:
        return "killed"
    if did.bitten and did.astray > 2 * did.overrun:
        return "captured"
    return "captured" if did.overrun > did.stunned else "stunned"


def judge_tie(inquiry: Inquiry, opponent: Style) -> Tie:
    ours, theirs = inquiry.conduct
    we, they = ours.endgame, theirs.endgame
    hit = (ours.harm.offset, ours.harm.cycle) if ours.harm else ()
    # Replicators' bombs often act as imps, so against one it is the copies that explain a tie.
    breeding = opponent == "replicator"
    if we.overrun > we.steps / 2:
        return Tie("replicator_survives") if breeding else Tie("overrun_by_imp", *hit)
    if _is_stunned(ours):
        return Tie("stunned", *hit)
    if not breeding and they.as_imp > they.steps / 2:
        return Tie("imp_survives")
    if not breeding and we.as_imp > we.steps / 2:
        return Tie("only_imps_left")
    if _is_stunned(theirs):
        return Tie("opponent_stunned")
    if breeding:
        return Tie("replicator_survives")
    return Tie("opponent_survives" if theirs.harm else "never_hit")


def _is_stunned(conduct: Conduct) -> bool:
    """A process on an SPL bomb spends every other turn dying in the cell after it."""
    return conduct.endgame.astray - conduct.endgame.overrun > conduct.endgame.steps / 3
