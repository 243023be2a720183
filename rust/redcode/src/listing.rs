//! Prints instructions as source text.

use crate::{Dialect, Instruction};

/// Prints a warrior in `dialect`, as text that assembles back to the same code, start and PIN.
pub fn listing(
    instructions: &[Instruction],
    start: u16,
    pin: Option<i64>,
    dialect: Dialect,
    core_size: u32,
) -> String {
    let mut text = String::new();
    if dialect != Dialect::Icws88 {
        text += &format!("ORG {start}\n");
    }
    match pin {
        // Its digits alone would not fit in 64 bits.
        Some(i64::MIN) => text += &format!("PIN {}-1\n", i64::MIN + 1),
        Some(pin) => text += &format!("PIN {pin}\n"),
        None => {}
    }
    for &Instruction { opcode, modifier, a_mode, a, b_mode, b } in instructions {
        let operation = match dialect {
            Dialect::Icws94 => format!("{opcode}.{modifier:<2}"),
            Dialect::Icws88 | Dialect::Cw88Lite => opcode.to_string(),
        };
        let (a, b) = (signed(a, core_size), signed(b, core_size));
        text += &format!("{operation} {a_mode}{a}, {b_mode}{b}\n");
    }
    // ICWS'88 has no ORG.
    if dialect == Dialect::Icws88 {
        text += &format!("END {start}\n");
    }
    text
}

/// A field as people read it: from -3999 to 4000 in a core of 8000.
pub(crate) fn signed(field: u16, core_size: u32) -> i64 {
    let (field, core_size) = (i64::from(field), i64::from(core_size));
    if field > core_size / 2 { field - core_size } else { field }
}
