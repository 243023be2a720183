//! Watching a round.

use corewars_redcode::Opcode;

use crate::cell::{Cell, Field};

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
    /// This whole instruction was copied from an address.
    Copy(usize, Cell),
    /// A field was moved or computed from one at an address.
    Field(usize, Field),
    /// A field was incremented or decremented.
    Count(Field),
}

/// Why a cell was read. An operand whose address and value are both unused reads nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Read {
    /// To find an address or a value. No field means the whole instruction.
    Use(Option<Field>),
    /// To decide on a jump or a skip, leaving the cell as it is.
    Test(Option<Field>),
}

/// Told of each event as it happens. Calls are inlined, so an empty method costs nothing.
#[allow(unused_variables)]
pub trait Observer {
    /// Whether the engine has to keep count of turns.
    const WATCHING: bool = true;

    /// Whether it wants `read` for the operands' values. Optimising those calls away is slow.
    const READS: bool = false;

    /// Whether this observer is worth a set of specialised handlers, which is slow to compile.
    const HOT: bool = false;

    #[inline(always)]
    fn execute(&mut self, turn: Turn, pc: usize, opcode: Opcode) {}

    #[inline(always)]
    fn write(&mut self, turn: Turn, address: usize, write: Write) {}

    #[inline(always)]
    fn read(&mut self, turn: Turn, address: usize, read: Read) {}

    /// The process lives, and will run `next`.
    #[inline(always)]
    fn proceed(&mut self, turn: Turn, next: usize) {}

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
