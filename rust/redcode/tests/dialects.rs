//! What each dialect accepts, and what it says of the rest.

mod common;

use common::{assert_code, assert_errors, errors, program, summary};
use corewars_redcode::{Dialect, Mode, Opcode, Settings, assemble};

#[test]
fn lite_code() {
    assert_code(
        "cw88lite",
        &[
            ("mov #1, 2 | mov 1, #2 | mov @1, <2", "MOV.AB #1, $2 | MOV.I $1, #2 | MOV.I @1, <2"),
            ("add #1, #2 | sub 1, #2 | add <1, 2", "ADD.AB #1, #2 | SUB.F $1, #2 | ADD.F <1, $2"),
            ("cmp #1, 2 | seq 1, #2", "CMP.AB #1, $2 | CMP.I $1, #2"),
            ("jmp #1 | jmz 1, #2 | djn 1", "JMP.B #1, $0 | JMZ.B $1, #2 | DJN.B $1, $0"),
            ("dat #7 | dat 1, @2 | mov 1", "DAT.F #7, $0 | DAT.F $1, @2 | MOV.I $1, $0"),
            ("x equ 1+2 | ;assert x*3 == 9 | dat x*3, 10-2*3-1", "DAT.F $9, $3"),
            ("jmp x | x equ top+1 | top dat x, x", "JMP.B $2, $0 | DAT.F $1, $1"),
            ("top | x equ 5 | dat top, x", "DAT.F $0, $5"),
            ("jmp past | past", "JMP.B $1, $0"),
            ("CORESIZE equ 10 | jmp CORESIZE", "JMP.B $10, $0"),
            (";assert CORESIZE == 8000 | org 0 | jmp 0 | end", "JMP.B $0, $0"),
        ],
    );
}

#[test]
fn lite_has_no_traps() {
    assert_errors(
        "cw88lite",
        &[
            ("jmp x", "1:5 unknown_label"),
            ("dat 1 2", "1:7 missing_comma"),
            ("jmp 1 <2", "1:7 missing_comma"),
            ("aa jmp 0 | aa jmp 0", "2:1 duplicate_label"),
            ("x equ 1 | x equ 2 | jmp x", "2:1 duplicate_label"),
            ("jpm away", "1:1 unknown_opcode"),
            ("equ 1 | jmp 0", "1:1 nameless_equ"),
            ("x equ | jmp x", "1:3 missing_operand"),
        ],
    );
}

#[test]
fn a_lone_dat_operand_is_ambiguous_unless_zero() {
    for (source, warnings) in [
        ("dat #7", "1:1 lone_dat_operand"),
        ("dat -1", "1:1 lone_dat_operand"),
        ("dat #0 | dat 0 | dat #0, #7", ""),
    ] {
        assert_eq!(summary(&program("cw88lite", source).warnings), warnings, "{source}");
    }
}

#[test]
fn larger_syntax_names_the_preset_that_accepts_it() {
    for (preset, source, accepting) in [
        ("cw88lite", "slt 1, 2", "88"),
        ("cw88lite", "i for 2 | x&i jmp i | rof", "88"),
        ("cw88lite", "jmp 5%2", "88"),
        ("cw88lite", "jmp CORESIZE", "88"),
        ("cw88lite", "jmp CURLINE", "88"),
        ("cw88lite", "imp equ mov 0, 1 | imp | top imp | jmp top", "88"),
        ("cw88lite", "four equ #4 | add four, 1", "88"),
        ("cw88lite", "mov.i 0, 1", "94nop"),
        ("cw88lite", "mov 0, >1", "94nop"),
        ("cw88lite", "mul 1, 2", "94nop"),
        ("cw88lite", "ldp.ab #0, 1", "94"),
        ("88", "org 0 | jmp 0", "94nop"),
        ("88", "pin 1 | jmp 0", "94"),
        ("88", "seq 1, 2", "94nop"),
        ("88", "mov *1, 2", "94nop"),
        ("88", "dat 1", "94nop"),
        ("88", "jmp #1", "94nop"),
        ("88", "mov 1, #2", "94nop"),
        ("88", "add 1, #2", "94nop"),
        ("94nop", "stp 1, 2", "94"),
    ] {
        let [error] = &errors(preset, source)[..] else { panic!("{source}: not one error") };
        assert!(error.message.contains(accepting), "{error:?}");
        assert!(
            error.fix.as_ref().unwrap().ends_with(&format!("ruleset {accepting}")),
            "{error:?}"
        );
        program(accepting, source);
    }
}

#[test]
fn icws88_code() {
    assert_code(
        "88",
        &[("slt 1, #2 | dat <1 | jmz 1, #2", "SLT.B $1, #2 | DAT.F #0, <1 | JMZ.B $1, #2")],
    );
}

#[test]
fn rules_can_ban_opcodes_and_modes() {
    let settings = Settings {
        banned_opcodes: vec![Opcode::Spl],
        banned_modes: vec![Mode::BIndirect],
        ..Settings::default()
    };
    let errors = assemble("spl 0\nmov 0, @1", &settings).unwrap_err();
    assert_eq!(summary(&errors), "1:1 banned, 2:8 banned");
}

#[test]
fn empty_cells() {
    assert_eq!(Dialect::Cw88Lite.empty_cell().to_string(), "DAT.F #0, #0");
    assert_eq!(Dialect::Icws88.empty_cell().to_string(), "DAT.F $0, $0");
    assert_eq!(Dialect::Icws94.empty_cell().to_string(), "DAT.F $0, $0");
}
