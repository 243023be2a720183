//! Redcode: its instructions and its assembler.
//!
//! ```
//! use corewars_redcode::{Settings, assemble};
//!
//! let imp = assemble(";name Imp\nimp mov imp, imp+1", &Settings::default()).unwrap();
//! assert_eq!(imp.instructions[0].to_string(), "MOV.I $0, $1");
//!
//! let errors = assemble("mvo 0, 1", &Settings::default()).unwrap_err();
//! assert_eq!(errors[0].message, r#"unknown opcode "mvo" (did you mean "mov"?)"#);
//! ```
//!
//! The stages are `source` (lines), `token`, `preprocess` (FOR, EQU, labels), `substitute`
//! (names within operands), `value` (expressions) and `encode`. None of them recurses.
//!
//! # The quirks of pMARS 0.9.2 that the ICWS dialects keep
//!
//! - The first `;redcode` line discards the code above it, and a second ends the file.
//! - A final backslash joins the next line, even in a comment.
//! - Any unknown word before an opcode is a label. Reusing a label drops its whole line.
//! - A subtracted product takes the rest of the sum with it: `10-2*3-1` is 5.
//! - Blanks between digits vanish: `dat 1 2` is `dat 12`.
//! - An undefined single letter is a register, 0 until `q=expr` sets it; `w` and `s` begin as
//!   the number of warriors. FOR counts and assertions are evaluated before any operand.
//! - EQU substitutes text, with no brackets, and takes any labels that stand alone above it.
//! - The last label before FOR is its counter, even from the line above. Counts wrap at 65,536.
//! - A skipped FOR block may hold any text, but `for` after plain words opens another level.
//! - An `;assert` directly after an EQU is skipped.
//! - The last ORG wins, and END's value is used only if the start is still 0.
//! - `dat 5` fills the B-field, and NOP's default modifier is `.F`.

mod assembly;
mod dialect;
mod encode;
mod expression;
mod file_checks;
mod hints;
mod instruction;
mod limits;
mod listing;
mod preprocess;
mod program;
mod report;
mod source;
mod substitute;
mod symbols;
mod token;
mod traps;
mod value;

pub use instruction::{Instruction, Mode, Modifier, Opcode};
pub use limits::{MAX_LENGTH, MAX_SOURCE_BYTES};
pub use listing::listing;
pub use program::{Diagnostic, Dialect, Program, Settings};
pub use source::{declared_ruleset, decode};

use assembly::Assembly;
use report::Report;
use source::Source;

/// Assembles a warrior, or gives every error in it, in source order.
pub fn assemble(source: &str, settings: &Settings) -> Result<Program, Vec<Diagnostic>> {
    if source.len() > MAX_SOURCE_BYTES {
        return Err(vec![file_checks::source_too_large()]);
    }
    let source = Source::read(source);
    let mut report = Report::new(&source.lines);
    file_checks::check_lines(&source, &mut report);
    if report.stopped() {
        return Err(report.finish().err().unwrap_or_default());
    }

    let mut assembly = Assembly::new(&source, settings, report);
    let preprocess::Expanded { statements, labels } = preprocess::preprocess(&mut assembly);
    let encode::Code { instructions, lines, start, pin } = assembly.encode(&statements);

    let Assembly { mut report, reads_match, .. } = assembly;
    if instructions.is_empty() && !report.has_errors() {
        file_checks::report_no_instructions(&source, &mut report);
    }
    let warnings = report.finish()?;
    let Source { name, author, strategy, .. } = source;
    Ok(Program {
        name,
        author,
        strategy,
        instructions,
        start,
        pin,
        lines,
        labels,
        warnings,
        reads_match,
    })
}
