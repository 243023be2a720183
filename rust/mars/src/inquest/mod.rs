//! A close look at rounds of one or two warriors: what each line did, and which damage mattered.
//!
//! This only counts. What the counts mean is for the caller to say.

mod conduct;
mod coroner;

pub use conduct::{Activity, Conduct, Harm, LineRecord};
use coroner::Coroner;

use crate::battle::STRETCH;
use crate::parallel::Worker;
use crate::{Battle, Crew, Mars, Outcome, Stopped};

pub struct Inquiry {
    /// `None` if the round was cut short.
    pub outcome: Option<Outcome>,
    pub conduct: Vec<Conduct>,
}

impl Battle<'_> {
    /// Watches some rounds, given in rising order, each for at most `cycles`. Records of lines are
    /// large, and are kept only if `lines` asks for them.
    ///
    /// # Panics
    /// If there are more than two warriors.
    pub fn inquire(
        &self,
        rounds: &[usize],
        cycles: u32,
        lines: bool,
        crew: Crew,
    ) -> Result<Vec<Inquiry>, Stopped> {
        assert!(self.warriors.len() <= 2 && rounds.is_sorted());
        let share = if self.is_sequential() { rounds.len().max(1) } else { 1 };
        let parts = crew.run(
            rounds.len().div_ceil(share),
            || Mars::new(self.rules),
            |mars, task, worker| {
                mars.begin_match(self.warriors);
                let mut played = 0;
                let inquire = |&round: &usize| {
                    if played > 0 {
                        // The last round may have been cut short, and this one needs its p-spaces.
                        self.conclude(mars, worker)?;
                    }
                    self.skip(mars, played..round, worker)?;
                    played = round + 1;
                    let cycles = cycles.min(self.rules.max_cycles);
                    let mut inquiry = self.inquire_into(mars, round, cycles, worker)?;
                    if !lines {
                        inquiry.conduct.iter_mut().for_each(|conduct| conduct.lines = vec![]);
                    }
                    Ok(inquiry)
                };
                rounds[task * share..][..share].iter().map(inquire).collect::<Result<Vec<_>, _>>()
            },
        )?;
        Ok(parts.into_iter().flatten().collect())
    }

    fn inquire_into(
        &self,
        mars: &mut Mars,
        round: usize,
        cycles: u32,
        worker: &mut Worker,
    ) -> Result<Inquiry, Stopped> {
        let mut coroner = Coroner::new(self.rules.core_size, self.warriors);
        mars.load(self.warriors, &self.placement(round), &mut coroner);
        let mut watch_through = |last: u32, coroner: &mut Coroner| {
            while let Some((turn, _)) = mars.upcoming().filter(|(turn, _)| turn.cycle() <= last) {
                mars.advance_through(last.min(turn.cycle() + STRETCH as u32 / 8), coroner);
                worker.check_in(0, STRETCH)?;
            }
            Ok(())
        };
        watch_through(cycles - cycles.div_ceil(10), &mut coroner)?;
        coroner.begin_endgame();
        watch_through(cycles, &mut coroner)?;
        worker.check_in(1, 0)?;
        Ok(Inquiry { outcome: mars.outcome(), conduct: coroner.close() })
    }
}
