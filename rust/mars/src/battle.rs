//! A match: many rounds between the same warriors.

use std::ops::Range;

use crate::forensics::{Examiner, Warriors};
use crate::parallel::Worker;
use crate::repeats::Repeats;
use crate::{Crew, Forensics, Mars, Outcome, Placement, Rules, Schedule, Stopped, Warrior};

/// Steps between two looks at whether to stop: a few milliseconds.
pub(crate) const STRETCH: usize = 1 << 20;

/// The most steps that a task of several rounds may come to, and the least that is worth a thread.
pub(crate) const TASK_STEPS: usize = 1 << 17;

#[derive(Clone, Copy)]
pub struct Battle<'a> {
    pub rules: Rules,
    pub warriors: &'a [&'a Warrior],
    pub schedule: &'a Schedule,
}

/// Consecutive rounds of a match.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Played {
    pub outcomes: Vec<Outcome>,
    /// One for each warrior of each round, if asked for.
    pub forensics: Vec<Forensics>,
}

impl Played {
    /// For each warrior, the rounds that it survived with 1, 2, ... warriors alive.
    pub fn survivals(&self, warriors: usize) -> Vec<Vec<u64>> {
        let mut survivals = vec![vec![0; warriors]; warriors];
        for outcome in &self.outcomes {
            for warrior in (0..warriors).filter(|&warrior| outcome.survived(warrior)) {
                survivals[warrior][outcome.survivors.count_ones() as usize - 1] += 1;
            }
        }
        survivals
    }
}

impl Battle<'_> {
    pub fn rounds(&self) -> usize {
        self.schedule.rounds(&self.rules, self.warriors)
    }

    pub fn placement(&self, round: usize) -> Placement {
        self.schedule.placement(&self.rules, self.warriors, round)
    }

    /// With p-space a round depends on the ones before it.
    pub fn is_sequential(&self) -> bool {
        self.warriors.iter().any(|warrior| warrior.uses_pspace())
    }

    /// Plays some of the match's rounds. The result does not depend on the number of threads.
    pub fn play(
        &self,
        rounds: Range<usize>,
        forensics: bool,
        crew: Crew,
    ) -> Result<Played, Stopped> {
        let repeats = Repeats::find(self, rounds);
        let (count, steps) =
            (repeats.distinct(), self.warriors.len() * self.rules.max_cycles as usize);
        let share = if self.is_sequential() { count } else { TASK_STEPS / steps }.max(1);
        let parts = crew.run(
            count.div_ceil(share),
            || Mars::new(self.rules),
            |mars, task, worker| {
                let rows = task * share..count.min((task + 1) * share);
                self.play_in_order(mars, &repeats, rows, forensics, worker)
            },
        )?;
        let played = parts.into_iter().reduce(|mut whole, part| {
            whole.outcomes.extend(part.outcomes);
            whole.forensics.extend(part.forensics);
            whole
        });
        Ok(repeats.spread(played.unwrap_or_default(), self.warriors.len()))
    }

    /// Plays some of the distinct rounds, on this thread.
    pub(crate) fn play_in_order(
        &self,
        mars: &mut Mars,
        repeats: &Repeats,
        rows: Range<usize>,
        forensics: bool,
        worker: &mut Worker,
    ) -> Result<Played, Stopped> {
        if !rows.is_empty() {
            self.begin_at(mars, repeats.round(rows.start).0, worker)?;
        }
        let mut played = Played { outcomes: Vec::with_capacity(rows.len()), forensics: vec![] };
        for (round, times) in rows.map(|row| repeats.round(row)) {
            let reports = &mut played.forensics;
            played.outcomes.push(match (forensics, self.warriors.len()) {
                (false, _) => self.decide(mars, round, worker)?,
                (true, ..=16) => self.examine::<u16>(mars, round, worker, reports)?,
                (true, _) => self.examine::<u64>(mars, round, worker, reports)?,
            });
            worker.check_in(times, 0)?;
        }
        Ok(played)
    }

    /// Gives the warriors the p-spaces that they have at the start of a round.
    pub(crate) fn begin_at(
        &self,
        mars: &mut Mars,
        round: usize,
        worker: &mut Worker,
    ) -> Result<(), Stopped> {
        mars.begin_match(self.warriors);
        self.skip(mars, 0..round, worker)
    }

    /// Plays rounds that are not wanted themselves, if later ones depend on them.
    pub(crate) fn skip(
        &self,
        mars: &mut Mars,
        mut rounds: Range<usize>,
        worker: &mut Worker,
    ) -> Result<(), Stopped> {
        if !self.is_sequential() {
            return Ok(());
        }
        rounds.try_for_each(|round| self.decide(mars, round, worker).map(drop))
    }

    fn decide(
        &self,
        mars: &mut Mars,
        round: usize,
        worker: &mut Worker,
    ) -> Result<Outcome, Stopped> {
        mars.load(self.warriors, &self.placement(round), &mut ());
        self.conclude(mars, worker)
    }

    /// Takes the loaded round to its outcome, unobserved.
    pub(crate) fn conclude(
        &self,
        mars: &mut Mars,
        worker: &mut Worker,
    ) -> Result<Outcome, Stopped> {
        self.finish(worker, || mars.hurry(STRETCH))
    }

    fn examine<W: Warriors>(
        &self,
        mars: &mut Mars,
        round: usize,
        worker: &mut Worker,
        reports: &mut Vec<Forensics>,
    ) -> Result<Outcome, Stopped> {
        let mut examiner = Examiner::<W>::new(self.rules.core_size, self.warriors.len());
        mars.load(self.warriors, &self.placement(round), &mut examiner);
        let outcome = self.finish(worker, || mars.advance(STRETCH, &mut examiner))?;
        reports.extend(examiner.reports());
        Ok(outcome)
    }

    /// Runs a round stretch by stretch, so that even the longest can be stopped.
    fn finish(
        &self,
        worker: &mut Worker,
        mut stretch: impl FnMut() -> Option<Outcome>,
    ) -> Result<Outcome, Stopped> {
        loop {
            let Some(outcome) = stretch() else {
                worker.check_in(0, STRETCH)?;
                continue;
            };
            let clearing = self.rules.core_size as usize / 8;
            worker.check_in(0, clearing + outcome.cycles as usize * self.warriors.len())?;
            return Ok(outcome);
        }
    }
}
