//! The engine against a plain reference stepper, on seeded random warriors.

mod support;

use std::ops::Range;
use std::{panic, thread};

use corewars_mars::{Outcome, Rules};
use corewars_redcode::{Instruction, Mode, Modifier, Opcode, Settings, assemble};
use support::case::{Case, alone};
use support::duel::check_duel;
use support::engine::{Bystander, check_hurry, check_match, check_steps, check_tie_proof};
use support::observers::{check_forensics, check_inquest};
use support::random::{Listing, Random};
use support::stepper::check_stepper;

const CASES: u64 = if cfg!(debug_assertions) { 400 } else { 6000 };

/// A handler that calls the next, where it should jump, overflows this stack within one run.
const STACK: usize = if cfg!(debug_assertions) { 256 << 10 } else { 24 << 10 };

fn check_each(cases: impl Iterator<Item = Case> + Send + 'static, check: fn(&Case)) {
    let run = move || {
        for case in cases {
            assert!(panic::catch_unwind(|| check(&case)).is_ok(), "{case:?}");
        }
    };
    thread::Builder::new().stack_size(STACK).spawn(run).unwrap().join().unwrap();
}

fn check_seeds(seeds: Range<u64>, check: fn(&Case)) {
    check_each(seeds.map(Case::seeded), check);
}

#[test]
fn the_fast_path_has_the_same_core_queues_and_outcome() {
    check_seeds(0..CASES, |case| check_steps(case, &mut ()));
}

#[test]
fn the_plain_loop_has_the_same_core_queues_and_outcome() {
    check_seeds(0..CASES, |case| check_steps(case, &mut Bystander));
}

#[test]
fn shortcuts_keep_the_outcome_and_pspace() {
    check_each(
        (CASES..4 * CASES).map(|seed| Case { rounds: 1, ..Case::seeded(seed) }),
        check_hurry,
    );
}

#[test]
fn a_tie_is_never_proved_too_early() {
    check_seeds(0..CASES, check_tie_proof);
}

#[test]
fn matches_and_batches_give_what_their_rounds_give() {
    check_each((0..CASES / 20).map(|seed| Case { rounds: 24, ..Case::seeded(seed) }), check_match);
}

#[test]
fn forensics_agree_with_a_full_log() {
    check_seeds(0..CASES / 2, check_forensics);
}

#[test]
fn inquests_agree_with_a_full_log() {
    check_seeds(0..CASES / 10, check_inquest);
}

#[test]
fn an_inquest_that_stops_early_leaves_later_rounds_their_pspace() {
    // It dies at once in any round that follows a tie.
    let source = "ldp #0, result\nseq #2, result\njmp 0\nresult dat 0";
    let warriors = [source, "jmp 0"].map(|source| {
        let code = assemble(source, &Settings::default()).unwrap().instructions;
        Listing { code, start: 0, pin: None }
    });
    let rules =
        Rules { core_size: 8000, read_limit: 8000, write_limit: 8000, ..Case::seeded(0).rules };
    let rules = Rules { max_cycles: 100, min_separation: 100, ..rules };
    Case { rules, listings: warriors.into(), rounds: 2, seed: 0 }.with_battle(|battle| {
        let inquiries = alone(|crew| battle.inquire(&[0, 1], 10, false, crew));
        let outcomes: Vec<_> = inquiries.iter().map(|inquiry| inquiry.outcome).collect();
        assert_eq!(outcomes, [None, Some(Outcome { survivors: 0b10, cycles: 3 })]);
    });
}

#[test]
fn steps_breakpoints_and_film_agree_with_a_full_log() {
    check_seeds(0..CASES / 10, check_stepper);
}

#[test]
fn a_duel_follows_its_orders() {
    check_seeds(0..CASES / 10, check_duel);
}

fn every_kind() -> impl Iterator<Item = Instruction> {
    let operations = Opcode::ALL.into_iter().flat_map(|o| Modifier::ALL.map(|m| (o, m)));
    operations.flat_map(|(opcode, modifier)| {
        let modes = Mode::ALL.into_iter().flat_map(|a| Mode::ALL.map(|b| (a, b)));
        modes.map(move |(a_mode, b_mode)| Instruction {
            opcode,
            modifier,
            a_mode,
            a: 0,
            b_mode,
            b: 0,
        })
    })
}

#[test]
fn every_kind_of_instruction_runs_as_on_the_reference() {
    let mut random = Random::new(1);
    let rules = Rules { core_size: 10, min_separation: 5, max_cycles: 3, ..random.rules(2) };
    let rules = Rules { read_limit: 10, write_limit: 10, pspace_size: 3, ..rules };
    let case = move |kind| {
        let mut listings = [0, 1].map(|_| Listing {
            code: (0..5).map(|_| random.instruction(&rules, &Opcode::ALL)).collect(),
            start: 0,
            pin: None,
        });
        listings[0].code[0] =
            Instruction { a: random.value(&rules), b: random.value(&rules), ..kind };
        Case { rules, listings: listings.into(), rounds: 1, seed: 0 }
    };
    let cases = every_kind().flat_map(|kind| [kind; 8]).map(case);
    check_each(cases, |case| check_steps(case, &mut ()));
}
