//! Sharing tasks among threads, and stopping them.
//!
//! Threads are started for each job and joined before it returns. A standing pool would hang in a
//! forked child, and Python's evolvers fork.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::thread;
use std::time::Duration;

/// The watcher asked for the job to stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stopped;

type Watch<'a> = &'a mut dyn FnMut(usize) -> ControlFlow<()>;

/// The threads that a job may use, and who watches it.
pub struct Crew<'a> {
    /// The calling thread is one of them. One for each core if `None`.
    pub threads: Option<usize>,
    /// Called often, on the calling thread, with the number of rounds finished.
    pub watch: Watch<'a>,
}

#[derive(Default)]
struct Job {
    next_task: AtomicUsize,
    rounds_done: AtomicUsize,
    stopped: AtomicBool,
}

/// Steps between two looks at the job: a fraction of a millisecond.
const STEPS_BETWEEN_LOOKS: usize = 1 << 17;

/// One thread's link to its job.
pub(crate) struct Worker<'a, 'w> {
    job: &'a Job,
    watch: Option<Watch<'w>>,
    unreported_rounds: usize,
    unreported_steps: usize,
}

impl<'a, 'w> Worker<'a, 'w> {
    fn new(job: &'a Job, watch: Option<Watch<'w>>) -> Self {
        Self { job, watch, unreported_rounds: 0, unreported_steps: 0 }
    }

    /// Counts work done, and learns whether to go on. Short rounds are reported together, or
    /// threads would spend their time passing the job's counters back and forth.
    pub fn check_in(&mut self, rounds: usize, steps: usize) -> Result<(), Stopped> {
        self.unreported_rounds += rounds;
        self.unreported_steps += steps;
        if self.unreported_steps < STEPS_BETWEEN_LOOKS { Ok(()) } else { self.look() }
    }

    fn look(&mut self) -> Result<(), Stopped> {
        let rounds = self.unreported_rounds;
        (self.unreported_rounds, self.unreported_steps) = (0, 0);
        let done = self.job.rounds_done.fetch_add(rounds, Relaxed) + rounds;
        if self.watch.as_mut().is_some_and(|watch| watch(done).is_break()) {
            self.job.stopped.store(true, Relaxed);
        }
        if self.job.stopped.load(Relaxed) { Err(Stopped) } else { Ok(()) }
    }
}

impl Crew<'_> {
    /// Runs every task, each with its thread's own state, and gives their results in order.
    pub(crate) fn run<S, T: Send>(
        self,
        tasks: usize,
        state: impl Fn() -> S + Sync,
        task: impl Fn(&mut S, usize, &mut Worker) -> Result<T, Stopped> + Sync,
    ) -> Result<Vec<T>, Stopped> {
        let job = &Job::default();
        let work = |worker: &mut Worker| {
            let (mut state, mut results) = (state(), Vec::new());
            loop {
                let index = job.next_task.fetch_add(1, Relaxed);
                if index >= tasks {
                    return Ok(results);
                }
                results.push((index, task(&mut state, index, worker)?));
            }
        };
        let mut leader = Worker::new(job, Some(self.watch));
        // Asking for the number of cores reads files, which a single task has no time for.
        let cores = || thread::available_parallelism().map_or(1, usize::from);
        let threads = if tasks > 1 { self.threads.unwrap_or_else(cores) } else { 1 };
        let helpers = threads.min(tasks).saturating_sub(1);
        let mut results =
            if helpers == 0 { work(&mut leader)? } else { lead(&mut leader, helpers, &work)? };
        results.sort_unstable_by_key(|(index, _)| *index);
        Ok(results.into_iter().map(|(_, result)| result).collect())
    }
}

/// Works beside the helpers, then keeps the watcher informed until they are done too.
fn lead<T: Send>(
    leader: &mut Worker,
    helpers: usize,
    work: &(impl Fn(&mut Worker) -> Result<Vec<T>, Stopped> + Sync),
) -> Result<Vec<T>, Stopped> {
    let job = leader.job;
    thread::scope(|scope| {
        let (sender, finished) = channel();
        for _ in 0..helpers {
            let sender = sender.clone();
            let helper = move || _ = sender.send(work(&mut Worker::new(job, None)));
            // If the system has no thread to spare, the others do the work.
            _ = thread::Builder::new().spawn_scoped(scope, helper);
        }
        drop(sender);
        let mut results = work(leader)?;
        loop {
            match finished.recv_timeout(Duration::from_millis(20)) {
                Ok(share) => results.extend(share?),
                Err(RecvTimeoutError::Timeout) => leader.look()?,
                Err(RecvTimeoutError::Disconnected) => return Ok(results),
            }
        }
    })
}
