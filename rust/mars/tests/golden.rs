//! Vectors that pin the engine version. If one changes, stored matches no longer replay: raise
//! `ENGINE_VERSION` together with it.

mod support;

use std::ops::ControlFlow;

use corewars_mars::{Battle, Crew, ENGINE_VERSION, Schedule, SplitMix64, splitmix64};
use support::random::{Random, warriors};

#[test]
fn splitmix64_gives_the_published_sequence() {
    let mut random = SplitMix64::new(0);
    let outputs = [(); 3].map(|()| random.next_u64());
    assert_eq!(outputs, [0xE220_A839_7B1D_CDAF, 0x6E78_9E6A_A1B9_65F4, 0x06C4_5D18_8009_454F]);
}

/// Hashes every placement and outcome of 300 random matches.
fn digest(count: u32) -> u64 {
    let mut digest = 0;
    let mut mix = |value: u64| digest = splitmix64(digest ^ value);
    for seed in 0..300 {
        let mut random = Random::new(seed);
        let rules = random.rules(count);
        let listings: Vec<_> = (0..count).map(|_| random.listing(&rules)).collect();
        let warriors = warriors(&listings, &rules);
        let field: Vec<_> = warriors.iter().collect();
        let battle =
            Battle { rules, warriors: &field, schedule: &Schedule::Seeded { seed, rounds: 6 } };
        let crew = Crew { threads: Some(2), watch: &mut |_| ControlFlow::Continue(()) };
        for (round, outcome) in battle.play(0..6, false, crew).unwrap().outcomes.iter().enumerate()
        {
            battle.placement(round).positions.into_iter().for_each(|p| mix(p.into()));
            mix(outcome.survivors);
            mix(outcome.cycles.into());
        }
    }
    digest
}

#[test]
fn this_engine_version_plays_as_it_always_has() {
    assert_eq!(
        (ENGINE_VERSION, [2, 3, 10].map(digest)),
        (1, [12634089363593375957, 3350801556366738317, 3441382403242672208])
    );
}
