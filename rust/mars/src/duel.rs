//! A round of two that can be edited between cycles, and that knows whose everything is.

use std::collections::VecDeque;

use corewars_redcode::{Instruction, Opcode};

use crate::cell::Cell;
use crate::observer::{Observer, Turn, Write};
use crate::{Mars, Outcome, Placement, Rules, Warrior};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Process {
    /// Counted for each side, from 0, in order of birth. At an SPL the parent keeps its own.
    pub id: u32,
    pub pc: u16,
}

/// A cell, and the side that last loaded or wrote the whole of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Holding {
    pub cell: Cell,
    pub owner: Option<u8>,
}

struct Ledger {
    owners: Vec<Option<u8>>,
    /// In step with the engine's queues.
    ids: [VecDeque<u32>; 2],
    born: [u32; 2],
    kills: [u32; 2],
}

impl Ledger {
    fn bear(&mut self, side: usize) {
        self.ids[side].push_back(self.born[side]);
        self.born[side] += 1;
    }
}

impl Observer for Ledger {
    fn write(&mut self, turn: Turn, address: usize, write: Write) {
        if matches!(write, Write::Load | Write::Copy(..)) {
            self.owners[address] = Some(turn.warrior() as u8);
        }
    }

    fn proceed(&mut self, turn: Turn, _: usize) {
        let ids = &mut self.ids[turn.warrior()];
        if let Some(id) = ids.pop_front() {
            ids.push_back(id);
        }
    }

    fn spawn(&mut self, turn: Turn) {
        self.bear(turn.warrior());
    }

    fn death(&mut self, turn: Turn, pc: usize, instruction: Cell) {
        let rival = 1 - turn.warrior();
        self.ids[turn.warrior()].pop_front();
        if instruction.kind.parts().opcode == Opcode::Dat && self.owners[pc] == Some(rival as u8) {
            self.kills[rival] += 1;
        }
    }
}

/// Checks no orders: what a side may see and do is for the caller to say.
pub struct Duel {
    mars: Mars,
    ledger: Ledger,
}

impl Duel {
    pub fn new(rules: Rules, warriors: [&Warrior; 2], placement: &Placement) -> Self {
        let mut ledger = Ledger {
            owners: vec![None; rules.core_size as usize],
            ids: [[0].into(), [0].into()],
            born: [1; 2],
            kills: [0; 2],
        };
        let mut mars = Mars::new(rules);
        mars.begin_match(&warriors);
        mars.load(&warriors, placement, &mut ledger);
        Self { mars, ledger }
    }

    pub fn mars(&self) -> &Mars {
        &self.mars
    }

    pub fn advance_through(&mut self, cycle: u32) -> Option<Outcome> {
        self.mars.advance_through(cycle, &mut self.ledger)
    }

    /// For each side, how many of its rival's processes have run a DAT that it owned.
    pub fn kills(&self) -> [u32; 2] {
        self.ledger.kills
    }

    pub fn holding(&self, address: usize) -> Holding {
        Holding { cell: self.mars.cells()[address], owner: self.ledger.owners[address] }
    }

    /// What every cell is until it is written.
    pub fn blank(&self) -> Holding {
        Holding { cell: Cell::new(self.mars.rules().dialect.empty_cell()), owner: None }
    }

    /// A side's processes, the next to run first.
    pub fn processes(&self, side: usize) -> Vec<Process> {
        let queue = self.ledger.ids[side].iter().zip(self.mars.queue(side));
        queue.map(|(&id, pc)| Process { id, pc }).collect()
    }

    /// Panics as [`Mars::set_cell`] does.
    pub fn write(&mut self, side: usize, address: usize, instruction: Instruction) {
        self.mars.set_cell(address, instruction);
        self.ledger.owners[address] = Some(side as u8);
    }

    /// Leaves a side the `kept` processes, and behind them a new one at each of `spawned`. Panics
    /// as [`Mars::set_queue`] does.
    pub fn requeue(&mut self, side: usize, kept: &[Process], spawned: &[u16]) {
        let queue = kept.iter().map(|process| process.pc).chain(spawned.iter().copied());
        self.mars.set_queue(side, &queue.collect::<Vec<_>>());
        self.ledger.ids[side] = kept.iter().map(|process| process.id).collect();
        spawned.iter().for_each(|_| self.ledger.bear(side));
    }
}
