"""The workbench's results, cut to what the caller may see and to what an agent can afford."""

import corewars

from ..store.tables import Ruleset, Visibility, Warrior
from ..store.warriors import NAME_LENGTH
from ..text import one_line
from ..views.workbench import (
    BenchmarkView,
    CandidateView,
    CheckView,
    ComparisonView,
    ExplanationView,
    FindingView,
    GroupView,
    Interval,
    MatchupView,
    TuningView,
)
from .stored import Gate
from .trial import Trial

BRIEF_MISTAKES = 3
BRIEF_LINES = 12
BRIEF_OPPONENTS = 25
BRIEF_LOSS_GROUPS = 3
BRIEF_TIE_GROUPS = 2
BRIEF_NAMES = 2
BRIEF_NAME_LENGTH = 16


def check(gate: Gate, ruleset: Ruleset, result: corewars.Check, *, detail: bool) -> CheckView:
    """Of source that the caller may read."""
    shown = None if detail else BRIEF_MISTAKES
    errors, warnings = gate.mistakes(result.errors), gate.mistakes(result.warnings)
    findings = [FindingView(code=f.code, line=f.line, message=f.message) for f in result.findings]
    view = CheckView(
        ruleset=ruleset.name,
        ok=not errors,
        errors=errors[:shown] or None,
        warnings=warnings[:shown] or None,
        more=sum(len(each) - len(each[:shown]) for each in (errors, warnings, findings)) or None,
    )
    if view.ok:
        view.findings, view.style, view.died_at = findings[:shown], result.style, result.died_at
        view.max_processes, view.reach = result.max_processes, round(result.reach, 3)
        view.never_run = list(result.never_run[: None if detail else BRIEF_LINES]) or None
        view.copies = result.copies
    return view


def benchmark(trial: Trial, result: corewars.Benchmark, *, detail: bool) -> BenchmarkView:
    view = BenchmarkView(
        ruleset=trial.ruleset.name,
        score=round(result.score, 1),
        interval=_rounded(result.interval) if result.interval else None,
        exact=result.exact,
        rounds=result.rounds,
        seed=trial.shown(result.seed),
    )
    matchups, rows = [], []
    for opponent, one in zip(trial.opponents, result.opponents, strict=True):
        closed = trial.level(opponent) is Visibility.CLOSED
        loss = None if closed else one.main_loss
        matchup = MatchupView(
            id=opponent.id if isinstance(opponent, Warrior) else None,
            name=one_line(one.name, NAME_LENGTH),
            wins=one.wins,
            losses=one.losses,
            ties=one.ties,
            score=round(one.score, 1),
            style=None if closed else one.style,
            main_loss=loss.message if loss else None,
            main_loss_line=loss.line if loss else None,
        )
        matchups.append(matchup)
        rows.append((one.score, _row(matchup, loss)))
    if detail:
        view.opponents = matchups
    else:
        hardest = [row for _, row in sorted(rows)[:BRIEF_OPPONENTS]]
        view.table = ["id name|style|wins-losses-ties|main loss", *hardest]
        view.more = len(rows) - len(hardest) or None
    return view


def _row(one: MatchupView, loss: corewars.LossGroup | None) -> str:
    how = "" if loss is None else loss.fate + (f" line {loss.line}" if loss.line else "")
    name = one_line(one.name, BRIEF_NAME_LENGTH)
    return f"{one.id or '-'} {name}|{one.style or ''}|{one.wins}-{one.losses}-{one.ties}|{how}"


def comparison(trial: Trial, result: corewars.Comparison) -> ComparisonView:
    old, new = (s if s is None else round(s, 1) for s in (result.old_score, result.new_score))
    return ComparisonView(
        ruleset=trial.ruleset.name,
        verdict=result.verdict,
        difference=round(result.difference, 1),
        interval=_rounded(result.interval),
        old_score=old,
        new_score=new,
        exact=result.exact,
        rounds=_rounds_played(trial, result.rounds),
        seed=trial.shown(result.seed),
    )


def explanation(
    trial: Trial,
    result: corewars.Explanation,
    subject: corewars.Warrior,
    *,
    detail: bool,
) -> ExplanationView:
    view = ExplanationView(
        ruleset=trial.ruleset.name,
        wins=result.wins,
        losses=result.losses,
        ties=result.ties,
        seed=trial.shown(result.seed),
    )
    if trial.closed:
        view.note = "an opponent is closed, so only results are shown"
        return view

    def group(one: corewars.LossGroup | corewars.TieGroup) -> GroupView:
        at = one.example
        met = list(dict.fromkeys([at.opponent, *one.opponents]))
        length = NAME_LENGTH if detail else BRIEF_NAME_LENGTH
        names = [one_line(result.opponents[k], length) for k in met]
        if not detail and len(names) > BRIEF_NAMES + 1:
            names[BRIEF_NAMES:] = [f"{len(names) - BRIEF_NAMES} more"]
        shown = GroupView(
            rounds=one.rounds,
            message=one.message,
            line=one.line,
            source_line=one.source_line and one_line(one.source_line, 200),
            against=names,
            example=trial.example(at.opponent, at.seed, at.rounds, at.index, subject),
        )
        if isinstance(one, corewars.LossGroup):
            shown.fate, shown.by = one.fate, one.by if detail else None
        else:
            shown.reason = one.reason
        if detail:
            shown.cycle = one.cycle
            opponent = trial.opponents[at.opponent]
            shown.opponent_id = opponent.id if isinstance(opponent, Warrior) else None
        return shown

    losses = result.loss_groups[: None if detail else BRIEF_LOSS_GROUPS]
    ties = result.tie_groups[: None if detail else BRIEF_TIE_GROUPS]
    view.loss_groups, view.tie_groups = list(map(group, losses)), list(map(group, ties))
    view.more = len(result.loss_groups) + len(result.tie_groups) - len(losses) - len(ties) or None
    return view


def tuning(trial: Trial, result: corewars.Tuning, *, detail: bool) -> TuningView:
    return TuningView(
        ruleset=trial.ruleset.name,
        best=[
            CandidateView(
                constants=one.constants,
                score=round(one.score, 1),
                gain=round(one.gain, 1),
                gain_interval=_rounded(one.gain_interval),
            )
            for one in result.best
        ],
        baseline=round(result.baseline, 1),
        exact=result.exact,
        candidates=result.candidates,
        rounds=_rounds_played(trial, result.rounds),
        seed=trial.shown(result.seed),
        source=result.source if detail else None,
        note=None
        if any(one.gain_interval[0] > 0 for one in result.best)
        else "none is shown to beat the original: keep it, or try fewer constants at a time",
    )


def _rounded(interval: Interval) -> Interval:
    return round(interval[0], 1), round(interval[1], 1)


def _rounds_played(trial: Trial, rounds: int) -> int:
    """In cw88lite, the number of placements gives away an opponent's length."""
    return round(rounds, -3) if trial.hidden and rounds > 5000 else rounds
