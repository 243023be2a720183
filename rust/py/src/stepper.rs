use std::sync::{Mutex, MutexGuard, PoisonError};

use corewars_mars::{self as mars, Battle, Breakpoints, Contact, Demise, Origin};
use pyo3::prelude::*;
use pyo3::sync::MutexExt;

use crate::play::{Plan, check_round, schedule, warriors};
use crate::program::{InstructionRow, Program, instruction_row};
use crate::rules::Rules;
use crate::watch::watched;

/// So few take less time than getting the GIL back would.
const BRIEF_CYCLES: u32 = 4096;

/// A warrior, and an offset in its listing.
type OriginRow = (u8, u16);

/// Cycle, warrior, pc, instruction, origin, foreign and used_foreign, addresses written, next
/// address, spawned.
type StepRow = (
    u32,
    usize,
    usize,
    InstructionRow,
    Option<OriginRow>,
    [bool; 2],
    Vec<usize>,
    Option<usize>,
    bool,
);

/// Warriors, pcs, offsets, marks and writes; the contact's cycle, warrior, address and other
/// warrior; and each demise's cycle, warrior, address, and last write's warrior and cycle.
type ReelRow = (
    [Vec<u8>; 5],
    Option<(u32, usize, usize, usize)>,
    Vec<(u32, usize, usize, Option<(usize, u32)>)>,
);

fn little_endian(numbers: &[u16]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

fn origin_row(origin: Option<Origin>) -> Option<OriginRow> {
    origin.map(|Origin { warrior, offset }| (warrior, offset))
}

#[pyclass(frozen, module = "corewars._core")]
pub struct Stepper {
    round: Mutex<mars::Stepper>,
    #[pyo3(get)]
    positions: Vec<u16>,
}

impl Stepper {
    fn round(&self, py: Python) -> MutexGuard<'_, mars::Stepper> {
        self.round.lock_py_attached(py).unwrap_or_else(PoisonError::into_inner)
    }
}

#[pymethods]
impl Stepper {
    #[new]
    fn new(
        py: Python,
        rules: &Rules,
        programs: Vec<Py<Program>>,
        plan: Plan,
        index: usize,
        earlier: usize,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<Self> {
        let (warriors, schedule) = (&warriors(&programs), &schedule(plan)?);
        let battle = Battle { rules: rules.engine, warriors, schedule };
        let positions = battle.placement(check_round(&battle, index)?).positions.to_vec();
        let round = watched(py, None, progress, 1, |crew| {
            mars::Stepper::new(&battle, index, earlier, crew)
        })?;
        Ok(Self { round: Mutex::new(round), positions })
    }

    fn step(&self, py: Python) -> Option<StepRow> {
        let mars::Step {
            turn,
            pc,
            instruction,
            origin,
            foreign,
            used_foreign,
            wrote,
            next,
            spawned,
        } = self.round(py).step()?;
        let (instruction, origin) = (instruction_row(&instruction), origin_row(origin));
        let foreign = [foreign, used_foreign];
        Some((turn.cycle(), turn.warrior(), pc, instruction, origin, foreign, wrote, next, spawned))
    }

    fn run_through(
        &self,
        py: Python,
        cycle: u32,
        addresses: Vec<usize>,
        lines: Vec<OriginRow>,
        watched: Vec<usize>,
    ) -> bool {
        let lines = lines.into_iter().map(|(warrior, offset)| Origin { warrior, offset }).collect();
        let round = &mut *self.round(py);
        let next = round.mars().upcoming();
        let brief = next.is_none_or(|(turn, _)| cycle < turn.cycle() + BRIEF_CYCLES);
        let run = || round.run_through(cycle, &Breakpoints { addresses, lines, watched });
        if brief { run() } else { py.detach(run) }
    }

    fn film(&self, py: Python, steps: usize, readable: Vec<usize>) -> ReelRow {
        let round = &mut *self.round(py);
        py.detach(|| {
            let reel = round.film(steps, &readable);
            let [pcs, offsets, writes] =
                [reel.pcs, reel.offsets, reel.writes].map(|numbers| little_endian(&numbers));
            let contact = reel.contact.map(|Contact { turn, address, other }| {
                (turn.cycle(), turn.warrior(), address, other)
            });
            let demises = reel.demises.into_iter().map(|Demise { turn, pc, written }| {
                let written = written.map(|write| (write.warrior(), write.cycle()));
                (turn.cycle(), turn.warrior(), pc, written)
            });
            ([reel.warriors, pcs, offsets, reel.marks, writes], contact, demises.collect())
        })
    }

    /// The next step's cycle, warrior and address.
    fn upcoming(&self, py: Python) -> Option<(u32, usize, usize)> {
        self.round(py).mars().upcoming().map(|(turn, pc)| (turn.cycle(), turn.warrior(), pc))
    }

    /// Survivors as bits, and the cycles.
    fn outcome(&self, py: Python) -> Option<(u64, u32)> {
        self.round(py).mars().outcome().map(|outcome| (outcome.survivors, outcome.cycles))
    }

    /// Instruction, origin, and the last write's warrior and cycle.
    fn cell(
        &self,
        py: Python,
        address: usize,
    ) -> (InstructionRow, Option<OriginRow>, Option<(usize, u32)>) {
        let round = self.round(py);
        let written = round.last_write(address).map(|turn| (turn.warrior(), turn.cycle()));
        (instruction_row(&round.mars().cell(address)), origin_row(round.origin(address)), written)
    }

    /// For each cell, 1 more than the index of the last warrior to write it, or 0.
    fn writers(&self, py: Python) -> Vec<u8> {
        let round = self.round(py);
        let writer = |address| round.last_write(address).map_or(0, |turn| turn.warrior() as u8 + 1);
        (0..round.mars().rules().core_size as usize).map(writer).collect()
    }

    /// Cells whose last write was in `cycle` or later, each with its writer.
    fn written_since(&self, py: Python, cycle: u32) -> Vec<(usize, usize)> {
        let round = self.round(py);
        let write = |address| {
            let turn = round.last_write(address).filter(|turn| turn.cycle() >= cycle)?;
            Some((address, turn.warrior()))
        };
        (0..round.mars().rules().core_size as usize).filter_map(write).collect()
    }

    fn heads(&self, py: Python, warrior: usize, limit: usize) -> (usize, Vec<u16>) {
        self.round(py).mars().heads(warrior, limit)
    }

    fn pspace(&self, py: Python, warrior: usize) -> Vec<u16> {
        self.round(py).pspace(warrior)
    }
}
