use corewars_mars::{self as mars, Battle, Death, Forensics, Placement, Played, Schedule, Warrior};
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::program::{InstructionRow, Program, instruction_row};
use crate::rules::Rules;
use crate::watch::watched;

/// `(seed, rounds)`, a list of `(positions, first)`, or `None` for all placements.
pub type Plan<'py> = Option<Bound<'py, PyAny>>;

pub fn schedule(plan: Plan) -> PyResult<Schedule> {
    let Some(plan) = plan else { return Ok(Schedule::All) };
    if plan.is_instance_of::<PyTuple>() {
        let (seed, rounds) = plan.extract()?;
        return Ok(Schedule::Seeded { seed, rounds });
    }
    let rows: Vec<(Vec<u16>, usize)> = plan.extract()?;
    let placement = |(positions, first): (Vec<u16>, usize)| Placement {
        positions: positions.into_iter().collect(),
        first,
    };
    Ok(Schedule::Given(rows.into_iter().map(placement).collect()))
}

/// Cycle, pc, instruction, the last write's warrior and cycle, whether the text is foreign, line.
type DeathRow = (u32, u16, InstructionRow, Option<(usize, u32)>, bool, Option<u32>);

type ForensicsRow = (u32, u32, u32, u32, u32, Vec<DeathRow>);

/// The fields of `corewars.Round`.
type RoundRow<'py> = (
    usize,
    Bound<'py, PyTuple>,
    usize,
    Option<usize>,
    Bound<'py, PyTuple>,
    u32,
    Option<Vec<ForensicsRow>>,
);

/// The rounds of a match, kept compact. Placements are worked out again when they are asked for.
#[pyclass(frozen, module = "corewars._core")]
pub struct Results {
    rules: mars::Rules,
    programs: Vec<Py<Program>>,
    schedule: Schedule,
    first_round: usize,
    played: Played,
}

pub fn warriors(programs: &[Py<Program>]) -> Vec<&Warrior> {
    programs.iter().map(|program| &program.get().warrior).collect()
}

pub fn check_round(battle: &Battle, index: usize) -> PyResult<usize> {
    match battle.rounds() {
        rounds if index < rounds => Ok(index),
        rounds => {
            let message = format!("no round {index}: the match has rounds 0 to {}", rounds - 1);
            Err(PyIndexError::new_err(message))
        }
    }
}

/// How many rounds a match has.
#[pyfunction]
pub fn count_rounds(rules: &Rules, programs: Vec<Py<Program>>, plan: Plan) -> PyResult<usize> {
    Ok(schedule(plan)?.rounds(&rules.engine, &warriors(&programs)))
}

/// Plays a whole match, or with `only` its rounds from the first of those to the last.
#[pyfunction]
#[allow(clippy::too_many_arguments)]
pub fn play(
    py: Python,
    rules: &Rules,
    programs: Vec<Py<Program>>,
    plan: Plan,
    only: Option<(usize, usize)>,
    forensics: bool,
    threads: Option<usize>,
    progress: Option<Py<PyAny>>,
) -> PyResult<Results> {
    let (rules, schedule) = (rules.engine, schedule(plan)?);
    let battle = Battle { rules, warriors: &warriors(&programs), schedule: &schedule };
    let rounds = match only {
        None => 0..battle.rounds(),
        Some((first, last)) => first..check_round(&battle, last)? + 1,
    };
    let first_round = rounds.start;
    let played =
        watched(py, threads, progress, rounds.len(), |crew| battle.play(rounds, forensics, crew))?;
    Ok(Results { rules, programs, schedule, first_round, played })
}

#[pymethods]
impl Results {
    #[getter]
    fn core_size(&self) -> u32 {
        self.rules.core_size
    }

    fn __len__(&self) -> usize {
        self.played.outcomes.len()
    }

    /// For each warrior, the rounds that it survived with 1, 2, ... warriors alive.
    fn survivals<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let rows = self.played.survivals(self.programs.len());
        let rows = rows.into_iter().map(|row| PyTuple::new(py, row));
        PyTuple::new(py, rows.collect::<PyResult<Vec<_>>>()?)
    }

    fn round<'py>(&self, py: Python<'py>, row: usize) -> PyResult<RoundRow<'py>> {
        let (index, outcome) = (self.first_round + row, self.played.outcomes[row]);
        let count = self.programs.len();
        let Placement { positions, first } =
            self.schedule.placement(&self.rules, &warriors(&self.programs), index);
        let survivors: Vec<_> = (0..count).filter(|&warrior| outcome.survived(warrior)).collect();
        let reports = self.played.forensics.chunks(count).nth(row).map(|reports| {
            let seats = reports.iter().zip(&self.programs).zip(&positions);
            seats.map(|((report, program), &at)| forensics_row(report, program.get(), at)).collect()
        });
        let (positions, survivors) = (PyTuple::new(py, positions)?, PyTuple::new(py, survivors)?);
        Ok((index, positions, first, outcome.winner(), survivors, outcome.cycles, reports))
    }
}

fn forensics_row(report: &Forensics, program: &Program, position: u16) -> ForensicsRow {
    let death_row = |death: &Death| {
        let written = death.written.map(|turn| (turn.warrior(), turn.cycle()));
        let (instruction, line) =
            (instruction_row(&death.instruction), program.line(position, death.pc));
        (death.cycle, death.pc, instruction, written, death.foreign, line)
    };
    (
        report.max_processes,
        report.cells_written,
        report.cells_lost_to_opponent,
        report.spawned,
        report.death_count,
        report.deaths.iter().map(death_row).collect(),
    )
}
