use std::borrow::Cow;

use corewars_mars::Warrior;
use corewars_redcode::{
    self as redcode, Diagnostic, Dialect, Instruction, Mode, Modifier, Opcode, Settings,
};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::rules::{Rules, parse};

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
    core_size: u32,
    pub warrior: Warrior,
}

impl Program {
    fn new(program: redcode::Program, &Settings { dialect, core_size, .. }: &Settings) -> Self {
        let warrior = Warrior::new(&program.instructions, program.start, program.pin, core_size);
        Self { program, dialect, core_size, warrior }
    }

    pub fn code(&self) -> &[Instruction] {
        &self.program.instructions
    }

    /// The source line that is loaded at `address`, if the warrior loads at `position`.
    pub fn line(&self, position: u16, address: u16) -> Option<u32> {
        let offset = (u32::from(address) + self.core_size - u32::from(position)) % self.core_size;
        self.program.lines.get(offset as usize).copied()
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

/// A program made of instructions, whose source will have one on each line from `first_line` on.
#[pyfunction]
pub fn build(
    code: Vec<Bound<PyAny>>,
    rules: &Rules,
    name: String,
    author: String,
    start: u16,
    pin: Option<i64>,
    first_line: u32,
) -> PyResult<Program> {
    let settings = &rules.assembler;
    let read = |(index, row): (usize, &Bound<PyAny>)| {
        instruction(row, settings).map_err(|error| {
            PyValueError::new_err(format!("instruction {index}: {}", error.value(row.py())))
        })
    };
    let program = redcode::Program {
        name,
        author,
        strategy: String::new(),
        instructions: code.iter().enumerate().map(read).collect::<PyResult<_>>()?,
        start,
        pin,
        lines: (first_line..).take(code.len()).collect(),
        labels: vec![],
        warnings: vec![],
        reads_match: false,
    };
    Ok(Program::new(program, settings))
}

fn instruction(row: &Bound<PyAny>, settings: &Settings) -> PyResult<Instruction> {
    let parts = row.extract::<[Bound<PyAny>; 6]>();
    let [opcode, modifier, a_mode, a, b_mode, b] =
        parts.map_err(|_| PyValueError::new_err(format!("{row:?} is not an Instruction")))?;
    let field = |value: Bound<PyAny>| {
        let error = |_| PyValueError::new_err("a field must be a whole number of up to 64 bits");
        value.extract::<i64>().map_err(error)
    };
    let (a, b) = (field(a)?, field(b)?);
    let reduce = |field: i64| field.rem_euclid(settings.core_size.into()) as u16;
    let instruction = Instruction {
        opcode: parse(&opcode, "opcode", Opcode::parse)?,
        modifier: parse(&modifier, "modifier", Modifier::parse)?,
        a_mode: parse(&a_mode, "mode", Mode::parse)?,
        a: reduce(a),
        b_mode: parse(&b_mode, "mode", Mode::parse)?,
        b: reduce(b),
    };
    if !settings.accepts(instruction) {
        return Err(PyValueError::new_err(format!("these rules do not allow {instruction}")));
    }
    Ok(instruction)
}

#[pyfunction]
pub fn decode(source: &[u8]) -> Cow<'_, str> {
    redcode::decode(source)
}

#[pyfunction]
pub fn declared_ruleset(source: &str) -> Option<&str> {
    redcode::declared_ruleset(source)
}
