//! Shared by the tests, which make cases from seeds, and `rust/fuzz`, which makes them from bytes.
#![allow(dead_code, reason = "each binary uses its own share")]

pub mod case;
pub mod duel;
pub mod engine;
pub mod observers;
pub mod random;
pub mod reference;
pub mod stepper;
