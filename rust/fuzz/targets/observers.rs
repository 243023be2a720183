//! Forensics, inquests, the stepper with its film, and duels, against the reference.
#![no_main]

use corewars_fuzz::case;
use corewars_fuzz::support::duel::check_duel;
use corewars_fuzz::support::observers::{check_forensics, check_inquest};
use corewars_fuzz::support::stepper::check_stepper;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(case) = case::read(bytes, 5000) else { return };
    [check_forensics, check_inquest, check_stepper, check_duel][case.seed as usize % 4](&case);
});
