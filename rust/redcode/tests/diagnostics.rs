//! Errors and warnings: one for each mistake, where it is, with a fix.

mod common;

use common::{assert_errors, errors, program, summary};
use corewars_redcode::Diagnostic;

#[test]
fn an_error_in_full() {
    let expected = Diagnostic {
        code: "unknown_label",
        message: r#"unknown label "ptr2" (did you mean "ptr"?)"#.into(),
        line: 2,
        column: 9,
        source_line: " mov 0, ptr2 ; é".into(),
        fix: Some(r#"write "ptr", or define "ptr2""#.into()),
    };
    assert_eq!(errors("94", "ptr dat 0 | \u{a0}mov 0, ptr2 ; é"), [expected]);
}

#[test]
fn each_error() {
    assert_errors(
        "94",
        &[
            ("", "1:1 no_instructions"),
            ("dat 0 | ;redcode | x equ 1", "2:1 no_instructions"),
            ("mov.q 0, 1", "1:4 unknown_modifier"),
            ("m equ i | mov.m 0, 1", "2:4 unknown_modifier"),
            ("mov 1", "1:1 missing_operand"),
            ("nop", "1:1 missing_operand"),
            ("dat 1,", "1:6 missing_operand"),
            ("dat 1, #", "1:8 missing_operand"),
            ("for | dat 0 | rof", "1:1 missing_operand"),
            ("dat 1, 2, 3", "1:9 extra_operand"),
            ("mov 1 2", "1:7 missing_comma"),
            ("mov 0 -1", "1:7 missing_comma"),
            ("dat #0 #0", "1:8 missing_comma"),
            ("aa jmp aa 1", "1:11 missing_comma"),
            ("dat 1+", "1:6 bad_expression"),
            ("dat 1=1", "1:6 bad_expression"),
            ("i for 1 | dat 1&i | rof", "2:6 bad_expression"),
            ("dat (1 | dat 1)", "1:5 unbalanced_bracket, 2:6 unbalanced_bracket"),
            ("dat 1%0", "1:6 division_by_zero"),
            ("dat 2^3", "1:6 unexpected_character"),
            ("dat \u{2212}1", "1:5 unexpected_character"),
            ("10 dat 0", "1:1 unexpected_text"),
            ("aa : jmp aa", "1:4 detached_colon"),
            ("a b c d e f g h dat 0", "1:15 too_many_labels"),
            ("CORESIZE equ 1 | dat 0", "1:1 reserved_name"),
            ("x equ 1 | x equ 2 | dat x", "2:1 duplicate_label"),
            ("x equ 1 | x | dat 0", "2:1 misplaced_equ"),
            ("dat 0 | rof", "2:1 stray_rof"),
            ("dat here | here equ CURLINE", "2:10 late_curline"),
            ("for many | dat 0 | rof | many equ 2", "1:5 unknown_label"),
            ("jmp past | past", "1:5 unknown_label"),
            (";assert CORESIZE == 800 | dat 0", "1:9 assertion_failed"),
            ("dat 1+\\ | oops", "2:1 unknown_label"),
        ],
    );
}

#[test]
fn one_error_for_each_mistake() {
    assert_errors(
        "94",
        &[
            (
                "jmp gone | mvo 0, 1 | mov 1 2",
                "1:5 unknown_label, 2:1 unknown_opcode, 3:7 missing_comma",
            ),
            ("mov here, there", "1:5 unknown_label, 1:11 unknown_label"),
            ("loop mvo ptr, 1 | jmp loop | ptr dat 0", "1:6 unknown_opcode"),
            ("ptr dat 0 | copy ptr, 1", "2:1 unknown_opcode"),
            ("top dat 0 | jpm top", "2:1 unknown_opcode"),
            ("jpm done | done dat 0", "1:1 unknown_opcode"),
            ("i fro 2 | dat i | rof", "1:3 unknown_opcode"),
            ("step = 4 | add #step, 1", "1:6 unexpected_text"),
            ("jmp end | end: dat 0", "2:1 reserved_name"),
            ("sub mov 0, 1 | jmp sub", "1:1 reserved_name"),
            ("mov 0, 1 // an imp", "1:11 bad_expression"),
            ("mov 0, 1 an imp", "1:10 bad_expression"),
            ("i for 9 | dat gone&i | rof", "2:5 unknown_label"),
            ("bad equ 1/0 | dat bad | dat bad+1", "1:10 division_by_zero"),
            ("xx equ yy | yy equ xx | dat xx | dat yy", "1:1 recursive_equ"),
            ("xx equ dat 0 | equ xx | xx", "1:1 recursive_equ"),
            ("i dat 0 | i for 2 | dat 0 | rof", "2:1 duplicate_label"),
        ],
    );
}

#[test]
fn hints() {
    for (source, message) in [
        ("mvo 0, 1", r#"unknown opcode "mvo" (did you mean "mov"?)"#),
        ("split 0", r#"unknown opcode "split" (did you mean "spl"?)"#),
        ("step eq 4", r#"unknown opcode "eq" (did you mean "equ"?)"#),
        ("halt 0", r#"unknown opcode "halt""#),
        ("dat coresize", r#"unknown label "coresize" (did you mean "CORESIZE"?)"#),
        ("bomb dat bomb123", r#"unknown label "bomb123" (did you mean "bomb"?)"#),
        ("bomb dat bomb1234", r#"unknown label "bomb1234""#),
    ] {
        assert_eq!(errors("94", source)[0].message, message);
    }
}

#[test]
fn echoed_text_is_short_and_printable() {
    let [error] = &errors("94", "dat \u{1b}[31m")[..] else { panic!() };
    assert_eq!(error.message, "unexpected character U+001B");
    assert_eq!(error.source_line, "dat \u{fffd}[31m");

    let [error] = &errors("94", &format!("dat {}", "x".repeat(4000)))[..] else { panic!() };
    assert!(error.message.len() < 100 && error.source_line.len() < 250);

    let many = errors("94", &"mvo 0\n".repeat(500));
    assert_eq!((many.len(), many[50].code), (51, "too_many_errors"));
}

#[test]
fn each_warning() {
    for (source, warning, in_message, in_fix) in [
        ("dat 10-2*3-1", "1:7 subtracted_product", "is 5, not 3", "10-(2*3)-1"),
        ("x equ 1+2 | dat x*3 | dat -x", "1:1 equ_needs_brackets", "is 7, not 9", "x equ (1+2)"),
        ("aa dat 1 | aa dat 2", "2:1 duplicate_label", "dropped", "another name"),
        ("for 3 | aa dat 1 | rof", "2:1 duplicate_label", "dropped", "aa&i"),
        ("dat 1 ;\\ | dat 2", "1:7 comment_joins_line", "not assembled", "remove the backslash"),
        ("jmp x", "1:5 unset_register", "worth 0", "define \"x\""),
        ("dat 1 2", "1:7 joined_numbers", "run together", "comma"),
        ("jmp 1 <2", "1:7 missing_comma", "comparison", "1, <2"),
        ("dat #, 1", "1:5 missing_operand", "#0", "#0"),
        ("jpm away | dat 0", "1:1 opcode_as_label", "\"jmp\"", "\"jmp\""),
        ("top | x equ 1 | jmp top", "1:1 label_before_equ", "another name", "move"),
        ("dat 0 | equ 1", "2:1 nameless_equ", "no name", "NAME equ"),
        ("dat 0 | last", "2:1 trailing_label", "dropped", "end"),
        ("for 2 | dat 0", "1:1 missing_rof", "once", "rof"),
        ("for 65537 | dat 0 | rof", "1:1 count_wraps", "taken as 1", "65536"),
        ("dat 0 | end 5", "2:1 start_outside_code", "5", "label"),
        ("org 1 | dat 0 | dat 0 | dat 0 | end 2", "5:1 conflicting_start", "ignored", "once"),
        (";assert it works | dat 0", "1:9 bad_assertion", "ignored", ";assert"),
    ] {
        let warnings = program("94", source).warnings;
        assert_eq!(summary(&warnings), warning, "{source}");
        assert!(warnings[0].message.contains(in_message), "{warnings:?}");
        assert!(warnings[0].fix.as_ref().unwrap().contains(in_fix), "{warnings:?}");
    }
}

#[test]
fn harmless_code_gets_no_warnings() {
    for source in [
        "mov 0, 1",
        "dat 10-2*3 | dat 10-(2*3)-1 | dat 10-2*3-0",
        "x equ 1+2 | y equ (1+2) | dat x+1, y*3",
        "dat q=2, q",
        "; /\\ | ; \\/ | dat 0",
        "i for 2 | dat 9i | rof",
        "org go | dat 0 | go jmp go -1 | end go",
    ] {
        assert_eq!(summary(&program("94", source).warnings), "", "{source}");
    }
}
