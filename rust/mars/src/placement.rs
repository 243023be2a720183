//! Where warriors load and who moves first, for each round of a match.

use arrayvec::ArrayVec;
use corewars_redcode::Dialect;

use crate::{MAX_WARRIORS, Rules, SplitMix64, Warrior, splitmix64};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Placement {
    /// Load addresses, in the caller's order.
    pub positions: ArrayVec<u16, MAX_WARRIORS>,
    /// The first mover. The others follow in the caller's order, wrapping round.
    pub first: usize,
}

/// The rounds of a match. The warriors must fit: their number times the separation, in the core.
#[derive(Clone, Debug)]
pub enum Schedule {
    Seeded {
        seed: u64,
        rounds: usize,
    },
    /// Two warriors, at every distance with each moving first.
    All,
    Given(Vec<Placement>),
}

impl Schedule {
    pub fn rounds(&self, rules: &Rules, warriors: &[&Warrior]) -> usize {
        match self {
            Self::Seeded { rounds, .. } => *rounds,
            Self::All => (span(rules, warriors, 0) + span(rules, warriors, 1)) as usize,
            Self::Given(placements) => placements.len(),
        }
    }

    pub fn placement(&self, rules: &Rules, warriors: &[&Warrior], round: usize) -> Placement {
        match self {
            Self::Seeded { seed, .. } => {
                // Hashing the match's seed first keeps neighbouring seeds from sharing rounds.
                let round_seed = splitmix64(splitmix64(*seed).wrapping_add(round as u64));
                seeded(rules, warriors, round % warriors.len(), SplitMix64::new(round_seed))
            }
            Self::All => {
                let spans = [0, 1].map(|first| span(rules, warriors, first) as usize);
                let shared = spans[0].min(spans[1]);
                let (first, offset) = if round < 2 * shared {
                    (round % 2, round / 2)
                } else {
                    (usize::from(spans[1] > shared), round - shared)
                };
                let mut positions = ArrayVec::from_iter([0; 2]);
                positions[1 - first] = (rules.min_separation as usize + offset) as u16;
                Placement { positions, first }
            }
            Self::Given(placements) => placements[round].clone(),
        }
    }
}

/// The number of ways to choose how many spare cells come before a warrior.
fn span(rules: &Rules, warriors: &[&Warrior], first: usize) -> u32 {
    let spare = rules.core_size - warriors.len() as u32 * rules.min_separation;
    match (rules.dialect, warriors) {
        (Dialect::Cw88Lite, [_, _]) => {
            spare.saturating_sub(warriors[1 - first].length() as u32).max(1)
        }
        _ => spare + 1,
    }
}

/// The first mover loads at 0. Sorted cuts share the spare cells among the gaps, with no retries.
fn seeded(rules: &Rules, warriors: &[&Warrior], first: usize, mut random: SplitMix64) -> Placement {
    let (count, span) = (warriors.len(), span(rules, warriors, first));
    let mut positions = ArrayVec::from_iter([0]);
    positions.extend((1..count).map(|_| random.below(span) as u16));
    positions.sort_unstable();
    for (seat, position) in positions.iter_mut().enumerate() {
        *position += (seat as u32 * rules.min_separation) as u16;
    }
    for seat in (2..count).rev() {
        positions.swap(seat, 1 + random.below(seat as u32) as usize);
    }
    positions.rotate_right(first);
    Placement { positions, first }
}
