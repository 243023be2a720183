//! The memory that a warrior keeps from round to round.

use crate::{Outcome, Rules, Warrior};

#[derive(Default)]
pub(crate) struct PSpaces {
    size: usize,
    /// One block for each warrior; those with equal PINs all use the first one's.
    cells: Vec<u16>,
    blocks: Vec<usize>,
}

impl PSpaces {
    pub fn reset(&mut self, rules: &Rules, warriors: &[&Warrior]) {
        self.size = rules.pspace_size as usize;
        self.cells.clear();
        self.blocks.clear();
        if !warriors.iter().any(|warrior| warrior.uses_pspace()) {
            return;
        }
        self.cells.resize(self.size * warriors.len(), 0);
        for (index, warrior) in warriors.iter().enumerate() {
            let same_pin = |other: &&Warrior| other.pin.is_some() && other.pin == warrior.pin;
            self.blocks.push(warriors.iter().position(same_pin).unwrap_or(index));
            *self.cell(index, 0) = (rules.core_size - 1) as u16;
        }
    }

    pub fn in_play(&self) -> bool {
        !self.blocks.is_empty()
    }

    #[inline(always)]
    pub fn cell(&mut self, warrior: usize, index: usize) -> &mut u16 {
        let index = (index as u32 % self.size as u32) as usize;
        // Cell 0 holds the warrior's own last result, so it is never shared.
        let block = if index == 0 { warrior } else { self.blocks[warrior] };
        &mut self.cells[block * self.size + index]
    }

    pub fn record(&mut self, outcome: Outcome, core_size: u32) {
        let survivors = (outcome.survivors.count_ones() % core_size) as u16;
        for warrior in 0..self.blocks.len() {
            *self.cell(warrior, 0) = if outcome.survived(warrior) { survivors } else { 0 };
        }
    }
}
