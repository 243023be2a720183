//! Long work without the GIL that still answers Ctrl-C and reports its progress.

use std::cell::Cell;
use std::ops::ControlFlow;
use std::panic::resume_unwind;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::thread;
use std::time::{Duration, Instant};

use corewars_mars::{Crew, Stopped};
use pyo3::prelude::*;

const INTERVAL: Duration = Duration::from_millis(50);

thread_local! {
    static NICENESS: Cell<u8> = const { Cell::new(0) };
}

/// Has this thread's later jobs played by threads that are so much nicer than it. Linux only:
/// elsewhere niceness belongs to the whole process.
#[pyfunction]
pub fn give_way(niceness: u8) {
    NICENESS.set(if cfg!(target_os = "linux") { niceness } else { 0 });
}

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
            go_on_unless(interruption.is_some())
        };
        let crew = Crew { threads, watch: &mut watch };
        match NICENESS.get() {
            0 => job(crew),
            niceness => in_background(niceness, crew, job),
        }
    });
    match (result, interruption) {
        (_, Some(error)) => Err(error),
        (Ok(value), None) => report(py, total).map(|()| value),
        (Err(Stopped), None) => unreachable!("only an exception stops a job"),
    }
}

/// The calling thread only watches. Were it made nice itself, it could be put aside while it held
/// the GIL, and hold up every other thread.
fn in_background<T: Send>(
    niceness: u8,
    crew: Crew,
    job: impl FnOnce(Crew) -> Result<T, Stopped> + Send,
) -> Result<T, Stopped> {
    let (done, stopped) = (&AtomicUsize::new(0), &AtomicBool::new(false));
    let (running, ended) = channel::<()>();
    let threads = crew.threads;
    thread::scope(|scope| {
        let player = scope.spawn(move || {
            let _running = running;
            be_nice(niceness);
            let mut relay = |rounds| {
                done.store(rounds, Relaxed);
                go_on_unless(stopped.load(Relaxed))
            };
            job(Crew { threads, watch: &mut relay })
        });
        while !stopped.load(Relaxed)
            && ended.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout)
        {
            stopped.store((crew.watch)(done.load(Relaxed)).is_break(), Relaxed);
        }
        player.join().unwrap_or_else(|panic| resume_unwind(panic))
    })
}

/// The threads that this one starts inherit it. If it is refused, the job merely competes.
///
/// However nice, a thread finishes its time slice before one that wakes gets the core. So the
/// nicest become idle work, which gives way at once.
#[cfg(target_os = "linux")]
fn be_nice(niceness: u8) {
    const NICEST: u8 = 19;
    // SAFETY: both calls change only how this thread is scheduled. All zeros is a valid
    // `sched_param`, and it outlives the call that reads it.
    unsafe {
        libc::nice(niceness.into());
        if niceness >= NICEST {
            libc::sched_setscheduler(0, libc::SCHED_IDLE, &std::mem::zeroed());
        }
    }
}

#[cfg(not(target_os = "linux"))]
fn be_nice(_: u8) {}

fn go_on_unless(stopped: bool) -> ControlFlow<()> {
    if stopped { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
}
