//! An instruction as the core stores it.

use corewars_redcode::{Instruction, Mode, Modifier, Opcode};

/// Opcode, modifier and both modes as one dense number, always below [`Kind::COUNT`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Kind(u16);

/// A [`Kind`] taken apart.
#[derive(Clone, Copy)]
pub(crate) struct Parts {
    pub opcode: Opcode,
    pub modifier: Modifier,
    pub a_mode: Mode,
    pub b_mode: Mode,
}

impl Kind {
    #[cfg(threaded)]
    pub const COUNT: usize = Opcode::ALL.len() * Modifier::ALL.len() * 64;

    pub const fn new(Parts { opcode, modifier, a_mode, b_mode }: Parts) -> Self {
        let operation = opcode as u16 * Modifier::ALL.len() as u16 + modifier as u16;
        Self(operation << 6 | (a_mode as u16) << 3 | b_mode as u16)
    }

    #[cfg(threaded)]
    pub const fn from_index(index: usize) -> Self {
        assert!(index < Self::COUNT);
        Self(index as u16)
    }

    pub const fn index(self) -> usize {
        self.0 as usize
    }

    pub const fn parts(self) -> Parts {
        let operation = self.index() >> 6;
        Parts {
            opcode: Opcode::ALL[operation / Modifier::ALL.len()],
            modifier: Modifier::ALL[operation % Modifier::ALL.len()],
            a_mode: Mode::ALL[self.index() >> 3 & 7],
            b_mode: Mode::ALL[self.index() & 7],
        }
    }
}

/// Converts to an [`Instruction`]. Cells of 4 bytes and of 16 are both slower, by 7 to 9%.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C, align(8))]
pub struct Cell {
    pub(crate) a: u16,
    pub(crate) b: u16,
    pub(crate) kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    A,
    B,
}

impl Cell {
    pub(crate) const fn new(
        Instruction { opcode, modifier, a_mode, a, b_mode, b }: Instruction,
    ) -> Self {
        Self { a, b, kind: Kind::new(Parts { opcode, modifier, a_mode, b_mode }) }
    }

    #[inline(always)]
    pub(crate) fn get(self, field: Field) -> usize {
        match field {
            Field::A => self.a.into(),
            Field::B => self.b.into(),
        }
    }
}

impl From<Cell> for Instruction {
    fn from(Cell { a, b, kind }: Cell) -> Self {
        let Parts { opcode, modifier, a_mode, b_mode } = kind.parts();
        Self { opcode, modifier, a_mode, a, b_mode, b }
    }
}
