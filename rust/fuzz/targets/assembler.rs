//! Any bytes, in every dialect.
#![no_main]

use corewars_fuzz::{promises, settings};
use corewars_redcode::{Dialect, declared_ruleset, decode};
use peak_alloc::PeakAlloc;

#[global_allocator]
static MEMORY: PeakAlloc = PeakAlloc;

const MAX_MEMORY: usize = 64 << 20;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let source = decode(bytes);
    assert_ne!(declared_ruleset(&source), Some(""));
    for dialect in [Dialect::Cw88Lite, Dialect::Icws88, Dialect::Icws94] {
        promises::check_source(&source, &settings::read(bytes, dialect));
    }
    assert!(MEMORY.peak_usage() < MAX_MEMORY, "{} bytes in use", MEMORY.peak_usage());
});
