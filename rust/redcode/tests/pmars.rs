//! The ICWS dialects give the code that pMARS 0.9.2 gives.

mod common;

use common::{assert_code, program};

/// Checks the B-field of each instruction, as a signed number.
#[track_caller]
fn assert_fields(cases: &[(&str, &[i32])]) {
    for (source, expected) in cases {
        let fields = program("94", source).instructions.into_iter().map(|cell| i32::from(cell.b));
        let signed: Vec<_> = fields.map(|b| if b > 4000 { b - 8000 } else { b }).collect();
        assert_eq!(signed, *expected, "{source}");
    }
}

#[test]
fn default_modifiers_and_operands() {
    assert_code(
        "94",
        &[
            ("dat 5", "DAT.F #0, $5"),
            ("nop 1 | jmp #1 | spl <1", "NOP.F $1, $0 | JMP.B #1, $0 | SPL.B <1, $0"),
            ("mov #1, 2 | mov 1, #2 | mov 1, 2", "MOV.AB #1, $2 | MOV.B $1, #2 | MOV.I $1, $2"),
            ("mul #1, 2 | sub 1, #2 | mod 1, 2", "MUL.AB #1, $2 | SUB.B $1, #2 | MOD.F $1, $2"),
            ("slt #1, 2 | ldp 1, 2 | stp 1, 2", "SLT.AB #1, $2 | LDP.B $1, $2 | STP.B $1, $2"),
            ("cmp 1, 2 | seq 1, 2 | djn #1, 2", "CMP.I $1, $2 | SEQ.I $1, $2 | DJN.B #1, $2"),
            ("MoV . x *1, }2 | mov.i#1,2 | dat#9", "MOV.X *1, }2 | MOV.I #1, $2 | DAT.F #0, #9"),
            ("jmp 1 <2", "JMP.B $1, $0"),
            ("dat #, 1", "DAT.F #0, $1"),
        ],
    );
}

#[test]
fn labels() {
    assert_fields(&[
        ("hello there | dat 0 | dat hello | dat there", &[0, -1, -2]),
        ("aa: bb:dat cc | cc end | dat 5", &[1]),
        ("aa dat 1 | aa dat 2 | dat aa", &[1, -1]),
        ("aa dat 1 | bb aa dat 2 | dat bb", &[1, 0]),
        ("aa dat 1 | aa is prose, really | dat 2", &[1, 2]),
        ("aa | aa dat aa", &[0]),
        ("top top | dat top", &[0]),
        ("aa dat AA | AA dat aa", &[1, -1]),
        ("a b c d e f g dat g", &[0]),
    ]);
}

#[test]
fn expressions() {
    assert_fields(&[
        ("dat 10-2*3-1 | dat 10-2*3+1 | dat 20-2*3-4-5 | dat 10-(2*3)-1", &[5, 3, 23, 3]),
        ("dat 1-2/1+3*2-1 | dat 20-2*3-4*2-1 | dat (10-2*3)-1", &[-6, 21, 3]),
        (
            "dat -7/2 | dat -7%2 | dat 010 | dat 16001 | dat 80000000000/10000000000",
            &[-3, -1, 10, 1, 8],
        ),
        ("dat --1 | dat !!5 | dat -!0 | dat !-1", &[1, 1, -1, 0]),
        ("dat 1||0&&0 | dat 2*3==6 | dat 1<=1 | dat 2 ! = 1 | dat 1>=2", &[1, 1, 1, 1, 0]),
        ("dat 1 2 | dat 1 02", &[12, 102]),
        ("dat q | dat q=3 | dat Q | dat 1+q=3+4 | dat q", &[0, 3, 3, 8, 7]),
        ("dat w | dat s", &[2, 2]),
        ("dat n | for (n=2) | rof", &[2]),
        ("dat CORESIZE/2 | dat MAXCYCLES/100 | dat MAXPROCESSES/4", &[4000, 800, 2000]),
        ("dat MAXLENGTH | dat MINDISTANCE | dat PSPACESIZE", &[100, 100, 500]),
        ("dat VERSION | dat ROUNDS | dat WARRIORS | dat CURLINE", &[92, 1, 2, 3]),
    ]);
}

#[test]
fn equ() {
    assert_fields(&[
        ("x equ 1+2 | dat x*3", &[7]),
        ("dat x | x equ aa+1 | aa dat x", &[2, 1]),
        ("aa | bb equ 3 | dat aa+bb", &[6]),
        ("two equ dat 1 | ;c | equ dat 2 | aa two+1 | dat aa", &[1, 3, -2]),
        ("here equ CURLINE | dat here | dat here", &[0, 1]),
        ("unused equ unused | dat 1", &[1]),
        ("x equ 1 | ;assert 0 | dat x", &[1]),
    ]);
    assert_code(
        "94",
        &[
            ("both equ #1, <2 | mov both", "MOV.AB #1, <2"),
            ("mov both | both equ #1, <2", "MOV.AB #1, <2"),
            ("op equ add | op.x 1, 2", "ADD.X $1, $2"),
            ("f equ 3 | mov.f f, 2", "MOV.F $3, $2"),
            ("op01 equ jmp | op02 equ spl | i for 2 | op&i i | rof", "JMP.B $1, $0 | SPL.B $2, $0"),
        ],
    );
}

#[test]
fn for_blocks() {
    assert_fields(&[
        ("i for 3 | dat i | rof", &[1, 2, 3]),
        ("top | i | for 2 | dat top*10+i | rof", &[1, -8]),
        ("i for 2 | j for i | dat 10*i+j | rof | rof", &[11, 21, 22]),
        ("i for 2 | x&i dat x01 | rof | dat x02", &[0, -1, -1]),
        ("i for 1 | j for 2 | x&i&j dat x0102 | rof | rof", &[1, 0]),
        ("i for 2 | dat 9i | rof", &[901, 902]),
        ("i for 2 | x&i equ i | dat x&i | rof | dat x01", &[1, 2, 0]),
        ("aa dat 0 | dat 0 | for -aa | dat 1 | rof", &[0, 0, 1, 1]),
        ("lab z for 0 | any text, at all! | rof | dat lab", &[0]),
        ("for -1 | good for you | rof | dat 1 | rof | dat 2", &[2]),
        ("for 0 | we add this for fun | rof | dat 1", &[1]),
        ("for 3 | dat 1", &[1]),
        ("for 65537 | dat 1 | rof", &[1]),
        ("for 2 | dat 1 | end | rof", &[1]),
        ("m equ i for 2 | equ dat i | equ rof | m | m", &[1, 2, 1, 2]),
        ("for 0 | ;assert 0 | rof | dat 1 | end | ;assert 0", &[1]),
    ]);
}

#[test]
fn start_and_pin() {
    for (source, start) in [
        ("dat 0 | dat 0 | go dat 0 | end go", 2),
        ("org 2 | org go | dat 0 | go dat 0 | dat 0", 1),
        ("org 1 | dat 0 | dat 0 | dat 0 | end 2", 1),
        ("org 0 | dat 0 | dat 0 | dat 0 | end 2", 2),
        ("dat 0 | org CURLINE | dat 0", 1),
        ("dat 0 | end -1", 7999),
    ] {
        assert_eq!(program("94", source).start, start, "{source}");
    }
    assert_eq!(program("94", "dat 0").pin, None);
    assert_eq!(program("94", "pin 1 | pin 12345*2 | dat 0").pin, Some(24690));
}

#[test]
fn redcode_lines_and_backslashes() {
    assert_fields(&[
        ("Dear all, | dat 1 | ;REDCODE-94 | dat 2 | ;redcode | dat 3", &[2]),
        ("dat 1 | ; redcode | ;redcode94 | dat 2", &[1, 2]),
        ("dat 1+\\ | 2", &[3]),
        ("dat 1 ; \\ | dat 2 | dat 3", &[1, 3]),
    ]);
}
