use corewars_mars::{self as mars, Battle, Death, Forensics, Placement, Played, Schedule, Warrior};
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;

use crate::program::{InstructionRow, Program, instruction_row};
use crate::rules::Rules;
use crate::watch::watched;

/// `(seed, rounds)`, a list of `(positions, first)`, or `None` for all placements.
#[derive(FromPyObject)]
pub enum Plan {
    Seeded(u64, usize),
    Given(Vec<(Vec<u16>, usize)>),
}

pub fn schedule(plan: Option<Plan>) -> Schedule {
    match plan {
        None => Schedule::All,
        Some(Plan::Seeded(seed, rounds)) => Schedule::Seeded { seed, rounds },
        Some(Plan::Given(rows)) => Schedule::Given(
            rows.into_iter().map(|(positions, first)| Placement { positions, first }).collect(),
        ),
    }
}

/// Cycle, pc, instruction, the last write's warrior and cycle, and whether the text is foreign.
type DeathRow = (u32, u16, InstructionRow, Option<(usize, u32)>, bool);

type ForensicsRow = (u32, u32, u32, u32, u32, Vec<DeathRow>);

/// The rounds of a match, kept compact. Placements are worked out again when they are asked for.
#[pyclass(frozen, module = "corewars._core")]
pub struct Results {
    rules: mars::Rules,
    programs: Vec<Py<Program>>,
    schedule: Schedule,
    first_round: usize,
    played: Played,
}

fn warriors(programs: &[Py<Program>]) -> Vec<&Warrior> {
    programs.iter().map(|program| &program.get().warrior).collect()
}

/// Plays a whole match, or with `only` that one round of it.
#[pyfunction]
#[allow(clippy::too_many_arguments)]
pub fn play(
    py: Python,
    rules: &Rules,
    programs: Vec<Py<Program>>,
    plan: Option<Plan>,
    only: Option<usize>,
    forensics: bool,
    threads: Option<usize>,
    progress: Option<Py<PyAny>>,
) -> PyResult<Results> {
    let (rules, schedule) = (rules.engine, schedule(plan));
    let battle = Battle { rules, warriors: &warriors(&programs), schedule: &schedule };
    let rounds = match (only, battle.rounds()) {
        (None, rounds) => 0..rounds,
        (Some(index), rounds) if index < rounds => index..index + 1,
        (Some(index), rounds) => {
            let message = format!("no round {index}: the match has rounds 0 to {}", rounds - 1);
            return Err(PyIndexError::new_err(message));
        }
    };
    let first_round = rounds.start;
    let played =
        watched(py, threads, progress, rounds.len(), |crew| battle.play(rounds, forensics, crew))?;
    Ok(Results { rules, programs, schedule, first_round, played })
}

#[pymethods]
impl Results {
    fn __len__(&self) -> usize {
        self.played.outcomes.len()
    }

    /// For each warrior, the rounds that it survived with 1, 2, ... warriors alive.
    fn survivals(&self) -> Vec<Vec<u64>> {
        self.played.survivals(self.programs.len())
    }

    /// The round's index in its match, positions, first mover, survivors as bits, and cycles.
    fn round(&self, row: usize) -> (usize, Vec<u16>, usize, u64, u32) {
        let (index, outcome) = (self.first_round + row, self.played.outcomes[row]);
        let placement = self.schedule.placement(&self.rules, &warriors(&self.programs), index);
        (index, placement.positions, placement.first, outcome.survivors, outcome.cycles)
    }

    fn forensics(&self, row: usize) -> Option<Vec<ForensicsRow>> {
        let reports = self.played.forensics.chunks(self.programs.len()).nth(row)?;
        Some(reports.iter().map(forensics_row).collect())
    }
}

fn forensics_row(report: &Forensics) -> ForensicsRow {
    let death_row = |death: &Death| {
        let written = death.written.map(|turn| (turn.warrior(), turn.cycle()));
        (death.cycle, death.pc, instruction_row(&death.instruction), written, death.foreign)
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
