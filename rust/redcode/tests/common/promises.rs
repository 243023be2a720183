//! What holds for any source under any settings. `rust/fuzz` checks it too.

use corewars_redcode::{Diagnostic, MAX_LENGTH, Program, Settings, assemble, listing};

pub fn check_source(source: &str, settings: &Settings) {
    let text = source.strip_prefix('\u{feff}').unwrap_or(source);
    let text = text.replace("\r\r\n", "\r\n").replace("\r\n", "\n");
    let lines: Vec<_> = text.split(['\n', '\r']).collect();
    let diagnostics = match assemble(source, settings) {
        Ok(program) => {
            check_program(&program, settings, lines.len());
            check_listing(&program, settings);
            check_other_match(&program, source, settings);
            program.warnings
        }
        Err(errors) => {
            assert!(!errors.is_empty());
            errors
        }
    };
    assert!(diagnostics.len() <= 51);
    for diagnostic in &diagnostics {
        check_diagnostic(diagnostic, &lines);
    }
}

fn check_program(program: &Program, settings: &Settings, lines: usize) {
    let length = program.instructions.len();
    assert!((1..=MAX_LENGTH.min(settings.max_length as usize)).contains(&length));
    assert!(u32::from(program.start) < settings.core_size);
    for &instruction in &program.instructions {
        assert!(settings.accepts(instruction), "the rules forbid {instruction}");
        assert!(u32::from(instruction.a.max(instruction.b)) < settings.core_size);
    }
    assert_eq!(program.lines.len(), length);
    assert!(program.lines.iter().all(|&line| (1..=lines).contains(&(line as usize))));
    assert!(program.labels.iter().all(|&(_, offset)| offset as usize <= length));
}

pub fn check_listing(program: &Program, settings: &Settings) {
    let Program { instructions, start, pin, .. } = program;
    let text = listing(instructions, *start, *pin, settings.dialect, settings.core_size);
    let again = assemble(&text, settings).unwrap_or_else(|errors| panic!("{text}{errors:#?}"));
    assert_eq!((&again.instructions, &again.start, &again.pin), (instructions, start, pin));
}

/// Callers reuse a warrior from match to match unless it says that it reads the match.
fn check_other_match(program: &Program, source: &str, settings: &Settings) {
    if !program.reads_match {
        let (rounds, warriors) = (settings.rounds + 1, settings.warriors + 1);
        let other = assemble(source, &Settings { rounds, warriors, ..settings.clone() });
        assert_eq!(other.as_ref(), Ok(program));
    }
}

fn check_diagnostic(diagnostic: &Diagnostic, lines: &[&str]) {
    let Diagnostic { message, line, column, source_line, fix, .. } = diagnostic;
    for text in [message, source_line, fix.as_ref().unwrap()] {
        assert!(!text.contains(char::is_control), "{diagnostic:?}");
        assert!(text.chars().count() <= 500, "{diagnostic:?}");
    }
    let written = lines[*line as usize - 1];
    assert!((1..=written.chars().count() + 1).contains(&(*column as usize)), "{diagnostic:?}");
    let mut quoted = written.chars().zip(source_line.chars()).take(240);
    assert!(quoted.all(|(was, is)| was == is || !was.is_ascii_graphic()), "{diagnostic:?}");
}
