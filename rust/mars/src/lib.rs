//! A deterministic MARS: ICWS'94 as pMARS runs it, for up to 36 warriors.
//!
//! A round is a pure function of warriors, rules and placement (and, with p-space, of the match's
//! earlier rounds). [`Mars`] plays one round, whole or step by step; [`Battle`] plays a match.
//!
//! What an instruction means is written once, in `execute`. `threaded` compiles a copy of it for
//! each kind of instruction; `turn` has a plain loop over it for everything that is not hot.

mod batch;
mod battle;
mod cell;
mod core;
mod duel;
mod execute;
mod film;
mod forensics;
mod inquest;
mod lineage;
mod mars;
mod observer;
mod parallel;
mod placement;
mod pspace;
mod repeats;
mod rules;
mod sight;
mod splitmix;
mod stepper;
#[cfg(threaded)]
mod threaded;
mod timeline;
mod turn;
mod warrior;

pub use batch::{Batch, Tally};
pub use battle::{Battle, Played};
pub use cell::{Cell, Field};
pub use duel::{Duel, Holding, Process};
pub use film::{Contact, Demise, Reel};
pub use forensics::{Death, Forensics};
pub use inquest::{Activity, Conduct, Harm, Inquiry, LineRecord};
pub use lineage::Origin;
pub use mars::{Mars, Outcome};
pub use observer::{Observer, Read, Turn, Write};
pub use parallel::{Crew, Stopped};
pub use placement::{Placement, Schedule};
pub use rules::{MAX_CORE_SIZE, MAX_CYCLES, MAX_PROCESSES, MAX_WARRIORS, Rules};
pub use sight::Sight;
pub use splitmix::{SplitMix64, splitmix64};
pub use stepper::{Breakpoints, Step, Stepper};
pub use warrior::Warrior;

/// Changes whenever the same warriors, rules and seed could give another result.
pub const ENGINE_VERSION: u32 = 1;
