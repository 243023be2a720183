//! Long matches, with ties proved and repeated rounds skipped, against playing every step.
#![no_main]

use corewars_fuzz::case;
use corewars_fuzz::support::engine::{check_match, check_tie_proof};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(case) = case::read(bytes, 40_000) else { return };
    check_tie_proof(&case);
    check_match(&case);
});
