use std::borrow::Cow;

use corewars_mars::Warrior;
use corewars_redcode::{self as redcode, Diagnostic, Dialect, Instruction, Settings};
use pyo3::prelude::*;

use crate::rules::Rules;

/// The fields of `corewars.Instruction`.
pub type InstructionRow = (&'static str, &'static str, &'static str, u16, &'static str, u16);

/// The fields of `corewars.Diagnostic`.
type DiagnosticRow = (&'static str, String, u32, u32, String, Option<String>);

pub fn instruction_row(i: &Instruction) -> InstructionRow {
    (i.opcode.as_str(), i.modifier.as_str(), i.a_mode.as_str(), i.a, i.b_mode.as_str(), i.b)
}

fn diagnostic_rows(diagnostics: Vec<Diagnostic>) -> Vec<DiagnosticRow> {
    let row = |d: Diagnostic| (d.code, d.message, d.line, d.column, d.source_line, d.fix);
    diagnostics.into_iter().map(row).collect()
}

/// An assembled warrior. Python objects are made for its parts only when they are asked for.
#[pyclass(frozen, module = "corewars._core")]
pub struct Program {
    program: redcode::Program,
    dialect: Dialect,
    pub core_size: u32,
    pub warrior: Warrior,
}

impl Program {
    fn new(program: redcode::Program, &Settings { dialect, core_size, .. }: &Settings) -> Self {
        let warrior = Warrior::new(&program.instructions, program.start, program.pin, core_size);
        Self { program, dialect, core_size, warrior }
    }
}

#[pymethods]
impl Program {
    #[getter]
    fn name(&self) -> &str {
        &self.program.name
    }

    #[getter]
    fn author(&self) -> &str {
        &self.program.author
    }

    #[getter]
    fn strategy(&self) -> &str {
        &self.program.strategy
    }

    #[getter]
    fn start(&self) -> u16 {
        self.program.start
    }

    #[getter]
    fn pin(&self) -> Option<i64> {
        self.program.pin
    }

    #[getter]
    fn length(&self) -> usize {
        self.warrior.length()
    }

    #[getter]
    fn reads_match(&self) -> bool {
        self.program.reads_match
    }

    #[getter]
    fn uses_pspace(&self) -> bool {
        self.warrior.uses_pspace()
    }

    fn instructions(&self) -> Vec<InstructionRow> {
        self.program.instructions.iter().map(instruction_row).collect()
    }

    fn lines(&self) -> &[u32] {
        &self.program.lines
    }

    fn labels(&self) -> &[(String, u32)] {
        &self.program.labels
    }

    fn warnings(&self) -> Vec<DiagnosticRow> {
        diagnostic_rows(self.program.warnings.clone())
    }

    fn listing(&self) -> String {
        let redcode::Program { instructions, start, pin, .. } = &self.program;
        redcode::listing(instructions, *start, *pin, self.dialect, self.core_size)
    }
}

#[derive(IntoPyObject)]
#[allow(clippy::large_enum_variant)]
pub enum Assembled {
    Program(Program),
    Errors(Vec<DiagnosticRow>),
}

#[pyfunction]
pub fn assemble(py: Python, source: &str, rules: &Rules, rounds: u32, warriors: u32) -> Assembled {
    let settings = Settings { rounds, warriors, ..rules.assembler.clone() };
    py.detach(|| match redcode::assemble(source, &settings) {
        Ok(program) => Assembled::Program(Program::new(program, &settings)),
        Err(errors) => Assembled::Errors(diagnostic_rows(errors)),
    })
}

#[pyfunction]
pub fn decode(source: &[u8]) -> Cow<'_, str> {
    redcode::decode(source)
}

#[pyfunction]
pub fn declared_ruleset(source: &str) -> Option<&str> {
    redcode::declared_ruleset(source)
}
