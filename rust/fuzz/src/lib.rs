//! Turns a fuzzer's bytes into cases for the checks that the ordinary tests also run.

pub mod case;
pub mod settings;

#[path = "../../redcode/tests/common/promises.rs"]
pub mod promises;
#[path = "../../mars/tests/support/mod.rs"]
pub mod support;
