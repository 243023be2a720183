//! Checks of the engine itself, and of the shortcuts that it takes when only outcomes are wanted.

use corewars_mars::{Batch, Mars, Observer, Placement, Rules};

use super::case::{Case, alone, assert_same_pspaces, assert_same_state};

/// An observer with no handlers of its own, which puts a round on the plain loop.
pub struct Bystander;
impl Observer for Bystander {}

/// Core, queues, outcome and p-spaces are the reference's, however a round is cut into runs.
pub fn check_steps(case: &Case, observer: &mut impl Observer) {
    case.with_battle(|battle| {
        let (mut mars, mut reference) = (Mars::new(case.rules), case.reference());
        let mut random = case.random();
        mars.begin_match(battle.warriors);
        for round in 0..case.rounds {
            let placement = battle.placement(round);
            assert_separated(&placement, &case.rules);
            mars.load(battle.warriors, &placement, observer);
            reference.load(&case.listings, &placement);
            while reference.outcome.is_none() {
                let steps = random.pick(&[1, 7, 500, 5000, 50_000]);
                assert_eq!(mars.advance(steps, observer), reference.advance(steps));
                assert_same_state(&mars, &reference);
            }
            assert_same_pspaces(&battle, &mut mars, &reference.pspaces);
        }
    });
}

fn assert_separated(Placement { positions, .. }: &Placement, rules: &Rules) {
    let mut around: Vec<_> = positions.iter().map(|&position| u32::from(position)).collect();
    around.sort_unstable();
    around.push(around[0] + rules.core_size);
    assert!(around.is_sorted_by(|x, y| x + rules.min_separation <= *y), "{positions:?}");
}

/// A round that is ended early, as a certain tie, has the outcome and p-spaces of the whole.
pub fn check_hurry(case: &Case) {
    case.with_battle(|battle| {
        let (mut mars, mut reference) = (Mars::new(case.rules), case.reference());
        mars.begin_match(battle.warriors);
        for round in 0..case.rounds {
            mars.load(battle.warriors, &battle.placement(round), &mut ());
            reference.load(&case.listings, &battle.placement(round));
            assert_eq!(mars.hurry(usize::MAX), Some(reference.finish()), "round {round}");
            assert_same_pspaces(&battle, &mut mars, &reference.pspaces);
        }
    });
}

/// Tries the proof of a tie after every few steps. `hurry` waits for thousands, by when random
/// warriors have little left to do that could show a false one up.
pub fn check_tie_proof(case: &Case) {
    case.with_battle(|battle| {
        let (mut mars, count) = (Mars::new(case.rules), battle.warriors.len());
        let standing = |mars: &mut Mars| {
            // Cell 0 is rewritten with the result.
            let stored = |mut pspace: Vec<u16>| pspace.split_off(pspace.len().min(1));
            let each = |warrior| (mars.heads(warrior, 0).0 > 0, stored(mars.pspace(warrior)));
            (0..count).map(each).collect::<Vec<_>>()
        };
        mars.begin_match(battle.warriors);
        mars.load(battle.warriors, &battle.placement(0), &mut ());
        let mut steps = 0;
        while mars.outcome().is_none() && !mars.is_certain_tie() {
            mars.advance(1 + steps / 256, &mut ());
            steps += 1 + steps / 256;
        }
        let proved = standing(&mut mars);
        mars.advance(usize::MAX, &mut ());
        assert_eq!(standing(&mut mars), proved, "a tie was proved after {steps} steps");
    });
}

/// A match, its later rounds alone and a batch, with all their shortcuts, give what playing out
/// every round gives. That is left to the engine, which affords far more steps than the reference.
pub fn check_match(case: &Case) {
    case.with_battle(|battle| {
        let mut mars = Mars::new(case.rules);
        mars.begin_match(battle.warriors);
        let play_out = |round| {
            mars.load(battle.warriors, &battle.placement(round), &mut ());
            mars.advance(usize::MAX, &mut ()).unwrap()
        };
        let expected: Vec<_> = (0..case.rounds).map(play_out).collect();

        let from = case.random().pick(&[0, 0, case.rounds / 2]);
        let played = alone(|crew| battle.play(from..case.rounds, false, crew));
        assert_eq!(played.outcomes, expected[from..]);

        if let &[first, second] = battle.warriors {
            let pairs = &[[first, second]];
            let batch = Batch { rules: case.rules, pairs, schedule: battle.schedule };
            let count = |winner| expected.iter().filter(|o| o.winner() == winner).count() as u32;
            assert_eq!(alone(|crew| batch.play(crew)), [[Some(0), Some(1), None].map(count)]);
        }
    });
}
