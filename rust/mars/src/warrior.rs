use corewars_redcode::{Instruction, Opcode};

use crate::cell::Cell;

/// Code that is ready to load into a core of one size.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warrior {
    pub(crate) cells: Vec<Cell>,
    pub(crate) core_size: u32,
    pub(crate) start: u16,
    pub(crate) pin: Option<i64>,
    uses_pspace: bool,
}

impl Warrior {
    /// Reduces every field modulo `core_size`, so that the simulator can trust them.
    pub fn new(code: &[Instruction], start: u16, pin: Option<i64>, core_size: u32) -> Self {
        let reduce = |field: u16| (u32::from(field) % core_size) as u16;
        let cell = |&i: &Instruction| Cell { a: reduce(i.a), b: reduce(i.b), ..Cell::new(i) };
        Self {
            cells: code.iter().map(cell).collect(),
            core_size,
            start: reduce(start),
            pin,
            uses_pspace: code.iter().any(|i| matches!(i.opcode, Opcode::Ldp | Opcode::Stp)),
        }
    }

    pub fn length(&self) -> usize {
        self.cells.len()
    }

    /// Opcodes are only ever copied, so without LDP or STP in a listing none can ever run.
    pub fn uses_pspace(&self) -> bool {
        self.uses_pspace
    }
}
