//! `corewars._core`: converts arguments, releases the GIL and calls the Rust crates.
//!
//! Defaults, checks with helpful messages and documentation are in the Python package.

mod batch;
mod duel;
mod inquire;
mod play;
mod program;
mod rules;
mod stepper;
mod watch;

#[pyo3::pymodule]
mod _core {
    #[pymodule_export]
    use crate::batch::play_batch;
    #[pymodule_export]
    use crate::duel::Duel;
    #[pymodule_export]
    use crate::inquire::inquire;
    #[pymodule_export]
    use crate::play::{Results, count_rounds, play};
    #[pymodule_export]
    use crate::program::{Program, assemble, build, declared_ruleset, decode};
    #[pymodule_export]
    use crate::rules::Rules;
    #[pymodule_export]
    use crate::stepper::Stepper;
    #[pymodule_export]
    use crate::watch::give_way;

    #[pymodule_export]
    const ENGINE_VERSION: u32 = corewars_mars::ENGINE_VERSION;
    #[pymodule_export]
    const MAX_CORE_SIZE: u32 = corewars_mars::MAX_CORE_SIZE;
    #[pymodule_export]
    const MAX_CYCLES: u32 = corewars_mars::MAX_CYCLES;
    #[pymodule_export]
    const MAX_LENGTH: usize = corewars_redcode::MAX_LENGTH;
    #[pymodule_export]
    const MAX_PROCESSES: u32 = corewars_mars::MAX_PROCESSES;
    #[pymodule_export]
    const MAX_SOURCE_BYTES: usize = corewars_redcode::MAX_SOURCE_BYTES;
    #[pymodule_export]
    const MAX_WARRIORS: usize = corewars_mars::MAX_WARRIORS;
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
