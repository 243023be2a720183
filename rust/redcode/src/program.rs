//! What the assembler is given, and what it gives back.

use crate::{Instruction, Mode, Opcode};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Cw88Lite,
    Icws88,
    Icws94,
}

/// The parts of a match's rules that a source can read or break.
#[derive(Clone, Debug)]
pub struct Settings {
    pub dialect: Dialect,
    /// From 2 to 65,536.
    pub core_size: u32,
    pub max_cycles: u32,
    pub max_processes: u32,
    pub max_length: u32,
    pub min_separation: u32,
    pub pspace_size: u32,
    pub rounds: u32,
    pub warriors: u32,
    pub banned_opcodes: Vec<Opcode>,
    pub banned_modes: Vec<Mode>,
}

impl Default for Settings {
    /// The standard '94 hill, for one round between two warriors.
    fn default() -> Self {
        Self {
            dialect: Dialect::Icws94,
            core_size: 8000,
            max_cycles: 80_000,
            max_processes: 8000,
            max_length: 100,
            min_separation: 100,
            pspace_size: 500,
            rounds: 1,
            warriors: 2,
            banned_opcodes: Vec::new(),
            banned_modes: Vec::new(),
        }
    }
}

/// An assembled warrior.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Program {
    pub name: String,
    pub author: String,
    /// The `;strategy` lines, joined by newlines.
    pub strategy: String,
    /// At least one, and at most `max_length`.
    pub instructions: Vec<Instruction>,
    /// The offset of the first instruction to run, reduced modulo the core size.
    pub start: u16,
    pub pin: Option<i64>,
    /// The source line of each instruction, from 1.
    pub lines: Vec<u32>,
    /// Each label with the offset that it names, in source order.
    pub labels: Vec<(String, u32)>,
    pub warnings: Vec<Diagnostic>,
    /// Whether the source read ROUNDS or WARRIORS, so that another match may need other code.
    pub reads_match: bool,
}

/// One mistake, or one trap, at a place in the source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// A stable snake_case name, such as `unknown_label`.
    pub code: &'static str,
    pub message: String,
    /// From 1.
    pub line: u32,
    /// From 1, in characters.
    pub column: u32,
    pub source_line: String,
    pub fix: Option<String>,
}
