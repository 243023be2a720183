//! Watching a round.

use corewars_redcode::Opcode;

use crate::cell::Cell;

/// Whose instruction is running, and in which cycle: from 1, with 0 for loading.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Turn(u32);

impl Turn {
    pub(crate) const fn new(warrior: usize, cycle: u32) -> Self {
        Self(cycle << 6 | warrior as u32)
    }

    pub(crate) const fn next_cycle(self) -> Self {
        Self(self.0 + (1 << 6))
    }

    /// The warrior's place in the caller's order.
    pub const fn warrior(self) -> usize {
        (self.0 & 63) as usize
    }

    pub const fn cycle(self) -> u32 {
        self.0 >> 6
    }
}

/// How a cell was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Write {
    Load,
    /// The whole instruction was copied from an address.
    Copy(usize),
    /// One or both fields were moved or computed from those at an address.
    Fields(usize),
    /// A field was incremented or decremented.
    Count,
}

/// Told of each event as it happens. Calls are inlined, so an empty method costs nothing.
#[allow(unused_variables)]
pub trait Observer {
    /// Whether the engine has to keep count of turns.
    const WATCHING: bool = true;

    /// Whether this observer is worth a set of specialised handlers, which is slow to compile.
    const HOT: bool = false;

    #[inline(always)]
    fn execute(&mut self, turn: Turn, pc: usize, opcode: Opcode) {}

    #[inline(always)]
    fn write(&mut self, turn: Turn, address: usize, write: Write) {}

    /// An SPL found room for a new process.
    #[inline(always)]
    fn spawn(&mut self, turn: Turn) {}

    /// `instruction` is the cell as it was before its operands were resolved.
    #[inline(always)]
    fn death(&mut self, turn: Turn, pc: usize, instruction: Cell) {}
}

/// Nobody is watching.
impl Observer for () {
    const WATCHING: bool = false;
    const HOT: bool = true;
}
