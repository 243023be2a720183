//! Sources in these tests are written on one line, with ` | ` between their lines.
#![allow(dead_code, reason = "each test binary uses its own share")]

pub mod promises;

use corewars_redcode::{Diagnostic, Dialect, Opcode, Program, Settings, assemble};

pub fn rules(preset: &str) -> Settings {
    let standard = Settings::default();
    match preset {
        "94" => standard,
        "94nop" => Settings { banned_opcodes: vec![Opcode::Ldp, Opcode::Stp], ..standard },
        "88" => Settings { dialect: Dialect::Icws88, ..standard },
        "cw88lite" => Settings { dialect: Dialect::Cw88Lite, max_processes: 64, ..standard },
        _ => panic!("no preset {preset}"),
    }
}

#[track_caller]
pub fn program(preset: &str, source: &str) -> Program {
    match assemble(&source.replace(" | ", "\n"), &rules(preset)) {
        Ok(program) => program,
        Err(errors) => panic!("{source}: {errors:#?}"),
    }
}

#[track_caller]
pub fn errors(preset: &str, source: &str) -> Vec<Diagnostic> {
    match assemble(&source.replace(" | ", "\n"), &rules(preset)) {
        Ok(program) => panic!("{source}: assembled to {}", code(&program)),
        Err(errors) => errors,
    }
}

pub fn code(program: &Program) -> String {
    program.instructions.iter().map(ToString::to_string).collect::<Vec<_>>().join(" | ")
}

/// Each diagnostic as `line:column code`.
pub fn summary(diagnostics: &[Diagnostic]) -> String {
    let each = diagnostics.iter().map(|d| format!("{}:{} {}", d.line, d.column, d.code));
    each.collect::<Vec<_>>().join(", ")
}

/// Checks the code that each source gives.
#[track_caller]
pub fn assert_code(preset: &str, cases: &[(&str, &str)]) {
    for (source, expected) in cases {
        assert_eq!(code(&program(preset, source)), *expected, "{source}");
    }
}

/// Checks the errors that each source gives.
#[track_caller]
pub fn assert_errors(preset: &str, cases: &[(&str, &str)]) {
    for (source, expected) in cases {
        assert_eq!(summary(&errors(preset, source)), *expected, "{source}");
    }
}
