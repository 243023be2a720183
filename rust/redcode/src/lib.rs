//! Redcode: its instructions and its assembler.

mod instruction;
mod program;

pub use instruction::{Instruction, Mode, Modifier, Opcode};
pub use program::{Diagnostic, Dialect, Program, Settings};
