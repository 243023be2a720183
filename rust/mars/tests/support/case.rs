//! A match to play on both the engine and the reference.

use std::ops::ControlFlow;

use corewars_mars::{Battle, Crew, Mars, Rules, Schedule};

use super::random::{Listing, Random, warriors};
use super::reference::Reference;

#[derive(Debug)]
pub struct Case {
    pub rules: Rules,
    pub listings: Vec<Listing>,
    pub rounds: usize,
    /// Decides the placements, and whatever a check chooses at random.
    pub seed: u64,
}

impl Case {
    pub fn seeded(seed: u64) -> Self {
        let mut random = Random::new(seed);
        let count = random.pick(&[2, 2, 2, 2, 2, 2, 2, 2, 1, 3, 3, 4, 10, 17, 36]);
        let rules = random.rules(count);
        let listings = (0..count).map(|_| random.listing(&rules)).collect();
        Self { rules, listings, rounds: 2, seed }
    }

    pub fn with_battle(&self, check: impl FnOnce(Battle)) {
        let warriors = warriors(&self.listings, &self.rules);
        let schedule = &Schedule::Seeded { seed: self.seed, rounds: self.rounds };
        check(Battle { rules: self.rules, warriors: &Vec::from_iter(&warriors), schedule });
    }

    pub fn reference(&self) -> Reference {
        Reference::new(self.rules, &self.listings)
    }

    pub fn random(&self) -> Random {
        Random::new(!self.seed)
    }
}

/// Runs a job to its end on this thread.
pub fn alone<T, E: std::fmt::Debug>(job: impl FnOnce(Crew) -> Result<T, E>) -> T {
    job(Crew { threads: Some(1), watch: &mut |_| ControlFlow::Continue(()) }).unwrap()
}

#[track_caller]
pub fn assert_same_state(mars: &Mars, reference: &Reference) {
    assert_eq!(mars.outcome(), reference.outcome);
    let differs = mars.core().zip(&reference.core).position(|(ours, theirs)| ours != *theirs);
    assert_eq!(differs, None, "an address at which the cores differ");
    for (warrior, queue) in reference.queues.iter().enumerate() {
        assert_eq!(*queue, mars.queue(warrior), "queue {warrior}");
    }
}

#[track_caller]
pub fn assert_same_pspaces(battle: &Battle, mars: &mut Mars, expected: &[Vec<u16>]) {
    if battle.is_sequential() {
        for (warrior, pspace) in expected.iter().enumerate() {
            assert_eq!(&mars.pspace(warrior), pspace, "p-space {warrior}");
        }
    }
}
