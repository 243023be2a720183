//! Long work without the GIL that still answers Ctrl-C and reports its progress.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use corewars_mars::{Crew, Stopped};
use pyo3::prelude::*;

const INTERVAL: Duration = Duration::from_millis(50);

/// Runs `job`, which has `total` rounds to play. An exception from a signal handler or from
/// `progress` stops it, and is raised.
pub fn watched<T: Send>(
    py: Python,
    threads: Option<usize>,
    progress: Option<Py<PyAny>>,
    total: usize,
    job: impl FnOnce(Crew) -> Result<T, Stopped> + Send,
) -> PyResult<T> {
    let report = |py: Python, done: usize| match &progress {
        Some(progress) => progress.call1(py, (done.min(total), total)).map(drop),
        None => Ok(()),
    };
    let mut interruption = None;
    let result = py.detach(|| {
        let mut last_look = Instant::now();
        let mut watch = |done| {
            if last_look.elapsed() >= INTERVAL {
                interruption =
                    Python::attach(|py| py.check_signals().and_then(|()| report(py, done))).err();
                last_look = Instant::now();
            }
            if interruption.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        job(Crew { threads, watch: &mut watch })
    });
    match result {
        Ok(value) => report(py, total).map(|()| value),
        Err(Stopped) => Err(interruption.expect("only an exception stops a job")),
    }
}
