use corewars_mars::{Activity, Battle, Conduct, Harm, Inquiry, LineRecord};
use pyo3::prelude::*;

use crate::play::{Plan, check_round, schedule, warriors};
use crate::program::Program;
use crate::rules::Rules;
use crate::watch::watched;

// These are the fields of the named tuples in `corewars._workbench.inquest`.
type HarmRow = (u16, u32, bool, Option<u16>, u32);
type LineRow = (u32, u32, u32, u32, u32, [u32; 2], bool, bool, u32, [u32; 2]);
type ConductRow = (
    [u32; 10],
    [u32; 10],
    Vec<LineRow>,
    u32,
    u32,
    Option<HarmRow>,
    Option<[HarmRow; 2]>,
    Option<u16>,
);
/// Survivors as bits with the cycles, if the round ended, and each warrior's conduct.
type InquiryRow = (Option<(u64, u32)>, Vec<ConductRow>);

#[pyfunction]
#[allow(clippy::too_many_arguments)]
pub fn inquire(
    py: Python,
    rules: &Rules,
    programs: Vec<Py<Program>>,
    plan: Plan,
    rounds: Vec<usize>,
    cycles: u32,
    lines: bool,
    threads: Option<usize>,
    progress: Option<Py<PyAny>>,
) -> PyResult<Vec<InquiryRow>> {
    let battle =
        Battle { rules: rules.engine, warriors: &warriors(&programs), schedule: &schedule(plan)? };
    check_round(&battle, rounds.last().copied().unwrap_or(0))?;
    let found = watched(py, threads, progress, rounds.len(), |crew| {
        battle.inquire(&rounds, cycles, lines, crew)
    })?;
    let row = |Inquiry { outcome, conduct }| {
        (outcome.map(|o| (o.survivors, o.cycles)), conduct.into_iter().map(conduct_row).collect())
    };
    Ok(found.into_iter().map(row).collect())
}

fn conduct_row(c: Conduct) -> ConductRow {
    let harm = |h: Harm| (h.offset, h.cycle, h.whole, h.culprit, h.mattered);
    let activity = |a: Activity| {
        let Activity { steps, as_imp, scans, throws, sweeps, fangs, .. } = a;
        [steps, as_imp, scans, throws, sweeps, fangs, a.astray, a.stunned, a.bitten, a.overrun]
    };
    let line = |l: LineRecord| {
        let LineRecord { ran, used, copies_run, jumped, scanned, met, .. } = l;
        (
            ran,
            used,
            copies_run,
            jumped,
            scanned,
            met,
            l.original_ran,
            l.followed,
            l.present,
            l.missing,
        )
    };
    (
        activity(c.activity),
        activity(c.endgame),
        c.lines.into_iter().map(line).collect(),
        c.reach,
        c.max_processes,
        c.harm.map(harm),
        c.self_harm.map(|pair| pair.map(harm)),
        c.last_line,
    )
}
