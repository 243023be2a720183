//! The fast path, the plain loop and the proof of a tie, against the reference.
#![no_main]

use corewars_fuzz::case;
use corewars_fuzz::support::engine::{Bystander, check_hurry, check_steps};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(case) = case::read(bytes, 10_000) else { return };
    match case.seed % 4 {
        0 | 1 => check_steps(&case, &mut ()),
        2 => check_steps(&case, &mut Bystander),
        _ => check_hurry(&case),
    }
});
