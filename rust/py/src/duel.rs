use std::sync::{Mutex, MutexGuard, PoisonError};

use corewars_mars::{self as mars, Holding, Placement, Process, Schedule, Sight};
use corewars_redcode::Instruction;
use pyo3::exceptions::PyValueError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::MutexExt;
use pyo3::types::{PyList, PyString};

use crate::program::Program;
use crate::rules::Rules;

struct State {
    duel: mars::Duel,
    sights: [Sight; 2],
}

/// Addresses count from the core's start, but in `look` and `seen` from the side's load address.
#[pyclass(frozen, module = "corewars._core")]
pub struct Duel {
    state: Mutex<State>,
    #[pyo3(get)]
    positions: [u16; 2],
}

impl Duel {
    fn state(&self, py: Python) -> MutexGuard<'_, State> {
        self.state.lock_py_attached(py).unwrap_or_else(PoisonError::into_inner)
    }
}

/// Address, owner and text, as the protocol has them.
fn cell_rows(py: Python, side: usize, cells: Vec<(usize, Holding)>) -> PyResult<Bound<PyList>> {
    // Neighbours are mostly alike, and can share their text.
    let mut last = None;
    let row = |(address, Holding { cell, owner }): (usize, Holding)| {
        last.take_if(|(previous, _)| *previous != cell);
        let text = || (cell, PyString::new(py, &Instruction::from(cell).to_string()));
        let owner = owner.map(|owner| {
            if usize::from(owner) == side { intern!(py, "me") } else { intern!(py, "enemy") }
        });
        (address, owner, last.get_or_insert_with(text).1.clone())
    };
    PyList::new(py, cells.into_iter().map(row))
}

#[pymethods]
impl Duel {
    /// Placed as round 0 of a match with this seed, with `first` in the first warrior's place.
    #[new]
    fn new(rules: &Rules, programs: [Py<Program>; 2], seed: u64, first: usize) -> Self {
        let warriors = [0, 1].map(|side| &programs[side].get().warrior);
        let schedule = Schedule::Seeded { seed, rounds: 1 };
        let mut positions = schedule.placement(&rules.engine, &warriors, 0).positions;
        positions.rotate_right(first);
        let placement = Placement { positions, first };
        let duel = mars::Duel::new(rules.engine, warriors, &placement);
        let positions = [0, 1].map(|side| placement.positions[side]);
        let sights = positions.map(|origin| Sight::new(&duel, origin.into()));
        Self { state: Mutex::new(State { duel, sights }), positions }
    }

    /// Survivors as bits, and the cycles, once the round is over.
    fn run_through(&self, py: Python, cycle: u32) -> Option<(u64, u32)> {
        let duel = &mut self.state(py).duel;
        py.detach(|| duel.advance_through(cycle)).map(|outcome| (outcome.survivors, outcome.cycles))
    }

    fn kills(&self, py: Python) -> [u32; 2] {
        self.state(py).duel.kills()
    }

    /// Id and address, the next to run first.
    fn processes(&self, py: Python, side: usize) -> Vec<(u32, u16)> {
        let processes = self.state(py).duel.processes(side);
        processes.into_iter().map(|Process { id, pc }| (id, pc)).collect()
    }

    fn owner(&self, py: Python, address: usize) -> Option<u8> {
        self.state(py).duel.holding(address).owner
    }

    /// A character for each cell: its owner's digit, or a dot.
    fn owners(&self, py: Python) -> String {
        let duel = &self.state(py).duel;
        let mark = |address| duel.holding(address).owner.map_or('.', |side| (b'0' + side).into());
        (0..duel.mars().rules().core_size as usize).map(mark).collect()
    }

    fn look<'py>(
        &self,
        py: Python<'py>,
        side: usize,
        view: Vec<(usize, usize)>,
    ) -> PyResult<Bound<'py, PyList>> {
        let State { duel, sights } = &mut *self.state(py);
        let view = view.into_iter().map(|(start, stop)| start..stop).collect();
        cell_rows(py, side, sights[side].look(duel, view))
    }

    fn seen<'py>(&self, py: Python<'py>, side: usize) -> PyResult<Bound<'py, PyList>> {
        let State { duel, sights } = &*self.state(py);
        cell_rows(py, side, sights[side].all(duel))
    }

    /// Writes the one instruction of a program.
    fn write(&self, py: Python, side: usize, address: usize, program: &Program) -> PyResult<()> {
        let &[instruction] = program.code() else {
            return Err(PyValueError::new_err("a write takes one instruction"));
        };
        self.state(py).duel.write(side, address, instruction);
        Ok(())
    }

    fn requeue(&self, py: Python, side: usize, kept: Vec<(u32, u16)>, spawned: Vec<u16>) {
        let kept: Vec<_> = kept.into_iter().map(|(id, pc)| Process { id, pc }).collect();
        self.state(py).duel.requeue(side, &kept, &spawned);
    }
}
