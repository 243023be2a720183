//! Many duels at once, of which only the totals are kept.

use std::ops::Range;

use crate::battle::TASK_STEPS;
use crate::parallel::Worker;
use crate::repeats::Repeats;
use crate::{Battle, Crew, Mars, Rules, Schedule, Stopped, Warrior};

/// With fewer tasks than this, threads would sit idle at the end, so matches are cut into parts.
const ENOUGH_TASKS: usize = 512;

/// The first warrior's wins, the second's, and the ties.
pub type Tally = [u32; 3];

/// Matches that share their rules and their schedule.
pub struct Batch<'a> {
    pub rules: Rules,
    pub pairs: &'a [[&'a Warrior; 2]],
    pub schedule: &'a Schedule,
}

impl Batch<'_> {
    fn battle(&self, pair: usize) -> Battle<'_> {
        Battle { rules: self.rules, warriors: &self.pairs[pair], schedule: self.schedule }
    }

    pub fn rounds(&self) -> usize {
        (0..self.pairs.len()).map(|pair| self.battle(pair).rounds()).sum()
    }

    /// A tally for each pair, the same as its own `Battle` would give.
    pub fn play(&self, crew: Crew) -> Result<Vec<Tally>, Stopped> {
        let Some(pairs) = std::num::NonZero::new(self.pairs.len()) else { return Ok(vec![]) };
        let rounds = self.battle(0).rounds();
        let steps = 2 * rounds * self.rules.max_cycles as usize;
        // A task is a part of one long match, or a group of short ones.
        let parts = (ENOUGH_TASKS / pairs).min(steps / TASK_STEPS).min(rounds).max(1);
        let group = (TASK_STEPS / steps.max(1)).max(1);
        let members =
            |task: usize| task / parts * group..pairs.get().min((task / parts + 1) * group);
        let results = crew.run(
            pairs.get().div_ceil(group) * parts,
            || Mars::new(self.rules),
            |mars, task, worker| {
                let play = |pair| {
                    let battle = self.battle(pair);
                    tally(&battle, part(&battle, task % parts, parts), mars, worker)
                };
                members(task).map(play).collect::<Result<Vec<_>, _>>()
            },
        )?;
        let mut totals = vec![Tally::default(); pairs.get()];
        for (task, tallies) in results.into_iter().enumerate() {
            for (total, tally) in totals[members(task)].iter_mut().zip(tallies) {
                *total = std::array::from_fn(|column| total[column] + tally[column]);
            }
        }
        Ok(totals)
    }
}

/// The rounds in one of a match's parts. A match with p-space is all in the first.
fn part(battle: &Battle, part: usize, parts: usize) -> Range<usize> {
    let rounds = battle.rounds();
    match (battle.is_sequential(), part) {
        (true, 0) => 0..rounds,
        (true, _) => 0..0,
        (false, _) => rounds * part / parts..rounds * (part + 1) / parts,
    }
}

fn tally(
    battle: &Battle,
    rounds: Range<usize>,
    mars: &mut Mars,
    worker: &mut Worker,
) -> Result<Tally, Stopped> {
    let repeats = Repeats::find(battle, rounds);
    let played = battle.play_in_order(mars, &repeats, 0..repeats.distinct(), false, worker)?;
    let mut tally = Tally::default();
    for (row, outcome) in played.outcomes.iter().enumerate() {
        tally[outcome.winner().unwrap_or(2)] += repeats.round(row).1 as u32;
    }
    Ok(tally)
}
