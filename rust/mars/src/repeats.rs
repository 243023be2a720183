//! Repeated rounds. Without p-space, two rounds of a duel with the same distance and first mover
//! are the same round, and are played once: a thousand rounds of nano cost at most 142.

use std::ops::Range;

use crate::{Battle, Played, Schedule};

pub(crate) enum Repeats {
    /// Too few rounds repeat to be worth looking for.
    None(Range<usize>),
    Found {
        /// The first round of each placement, and how many rounds have that placement.
        distinct: Vec<(usize, usize)>,
        /// For each round, its row in `distinct`.
        rows: Vec<u32>,
    },
}

impl Repeats {
    pub fn find(battle: &Battle, rounds: Range<usize>) -> Self {
        let placements = 2 * battle.rules.core_size as usize;
        let seeded_duel =
            matches!(battle.schedule, Schedule::Seeded { .. }) && battle.warriors.len() == 2;
        if !seeded_duel || battle.is_sequential() || 8 * rounds.len() < placements {
            return Self::None(rounds);
        }
        let (mut seen, mut distinct) = (vec![None; placements], vec![]);
        let row = |round| {
            let placement = battle.placement(round);
            let distance = usize::from(placement.positions[1 - placement.first]);
            let row = *seen[2 * distance + placement.first].get_or_insert_with(|| {
                distinct.push((round, 0));
                distinct.len() as u32 - 1
            });
            distinct[row as usize].1 += 1;
            row
        };
        let rows = rounds.map(row).collect();
        Self::Found { distinct, rows }
    }

    pub fn distinct(&self) -> usize {
        match self {
            Self::None(rounds) => rounds.len(),
            Self::Found { distinct, .. } => distinct.len(),
        }
    }

    /// One of the distinct rounds, and how many rounds it stands for.
    pub fn round(&self, row: usize) -> (usize, usize) {
        match self {
            Self::None(rounds) => (rounds.start + row, 1),
            Self::Found { distinct, .. } => distinct[row],
        }
    }

    /// From the results of the distinct rounds to those of every round.
    pub fn spread(&self, played: Played, warriors: usize) -> Played {
        let Self::Found { rows, .. } = self else { return played };
        let rows = || rows.iter().map(|&row| row as usize);
        let reports = |row: usize| played.forensics.chunks(warriors).nth(row).unwrap_or_default();
        Played {
            outcomes: rows().map(|row| played.outcomes[row]).collect(),
            forensics: rows().flat_map(reports).cloned().collect(),
        }
    }
}
