//! The engine against a plain reference stepper, on seeded random warriors.

mod support;

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::thread;

use corewars_mars::{Battle, Crew, Forensics, Mars, Observer, Placement, Rules, Schedule, Warrior};
use corewars_redcode::{Instruction, Mode, Modifier, Opcode};
use support::random::{Listing, Random, warriors};
use support::reference::{Event, Reference};

/// An observer with no handlers of its own, which puts a round on the plain loop.
struct Bystander;
impl Observer for Bystander {}

const CASES: u64 = if cfg!(debug_assertions) { 400 } else { 6000 };

/// A handler that calls the next, where it should jump, overflows this stack within one run.
fn on_a_small_stack(test: fn()) {
    let size = if cfg!(debug_assertions) { 256 << 10 } else { 24 << 10 };
    thread::Builder::new().stack_size(size).spawn(test).unwrap().join().unwrap();
}

fn case(seed: u64) -> (Random, Rules, Vec<Listing>) {
    let mut random = Random::new(seed);
    let count = random.pick(&[2, 2, 2, 2, 2, 2, 2, 2, 1, 3, 3, 4, 10, 17, 36]);
    let rules = random.rules(count);
    let listings = (0..count).map(|_| random.listing(&rules)).collect();
    (random, rules, listings)
}

fn assert_same_state(mars: &Mars, reference: &Reference, seed: u64) {
    assert!(mars.core().eq(reference.core.iter().copied()), "core, case {seed}");
    for (warrior, queue) in reference.queues.iter().enumerate() {
        assert_eq!(*queue, mars.queue(warrior), "queue {warrior}, case {seed}");
    }
}

fn assert_same_pspaces(mars: &mut Mars, reference: &Reference, field: &[&Warrior], seed: u64) {
    if field.iter().any(|warrior| warrior.uses_pspace()) {
        for (warrior, pspace) in reference.pspaces.iter().enumerate() {
            assert_eq!(&mars.pspace(warrior), pspace, "p-space {warrior}, case {seed}");
        }
    }
}

fn step_beside_reference(observer: &mut impl Observer) {
    for seed in 0..CASES {
        let (mut random, rules, listings) = case(seed);
        let warriors = warriors(&listings, &rules);
        let field: Vec<_> = warriors.iter().collect();
        let (mut mars, mut reference) = (Mars::new(rules), Reference::new(rules, &listings));
        mars.begin_match(&field);
        for round in 0..2 {
            let placement = Schedule::Seeded { seed, rounds: 2 }.placement(&rules, &field, round);
            mars.load(&field, &placement, observer);
            reference.load(&listings, &placement);
            while reference.outcome.is_none() {
                let steps = random.pick(&[1, 7, 500, 5000, 50_000]);
                assert_eq!(mars.advance(steps, observer), reference.advance(steps), "case {seed}");
                assert_same_state(&mars, &reference, seed);
            }
            assert_same_pspaces(&mut mars, &reference, &field, seed);
        }
    }
}

#[test]
fn the_fast_path_has_the_same_core_queues_and_outcome() {
    on_a_small_stack(|| step_beside_reference(&mut ()));
}

#[test]
fn the_plain_loop_has_the_same_core_queues_and_outcome() {
    step_beside_reference(&mut Bystander);
}

#[test]
fn shortcuts_keep_the_outcome_and_pspace() {
    on_a_small_stack(|| {
        for seed in CASES..4 * CASES {
            let (_, rules, listings) = case(seed);
            let warriors = warriors(&listings, &rules);
            let field: Vec<_> = warriors.iter().collect();
            let (mut mars, mut reference) = (Mars::new(rules), Reference::new(rules, &listings));
            let placement = Schedule::Seeded { seed, rounds: 1 }.placement(&rules, &field, 0);
            mars.begin_match(&field);
            mars.load(&field, &placement, &mut ());
            reference.load(&listings, &placement);
            assert_eq!(mars.hurry(1 << 30), reference.advance(1 << 30), "case {seed}");
            assert_same_pspaces(&mut mars, &reference, &field, seed);
        }
    });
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

fn crew(watch: &mut dyn FnMut(usize) -> ControlFlow<()>) -> Crew<'_> {
    Crew { threads: Some(1), watch }
}

#[test]
fn every_kind_of_instruction_runs_as_on_the_reference() {
    let mut random = Random::new(1);
    let rules = Rules { core_size: 10, min_separation: 5, max_cycles: 3, ..random.rules(2) };
    let rules = Rules { read_limit: 10, write_limit: 10, pspace_size: 3, ..rules };
    let placement = Placement { positions: [0, 5].into_iter().collect(), first: 0 };
    for (index, kind) in every_kind().enumerate().flat_map(|case| [case; 8]) {
        let mut listings = [0, 1].map(|_| Listing {
            code: (0..5).map(|_| random.instruction(&rules, &Opcode::ALL)).collect(),
            start: 0,
            pin: None,
        });
        listings[0].code[0] =
            Instruction { a: random.value(&rules), b: random.value(&rules), ..kind };
        let warriors = warriors(&listings, &rules);
        let field: Vec<_> = warriors.iter().collect();
        let (mut mars, mut reference) = (Mars::new(rules), Reference::new(rules, &listings));
        mars.begin_match(&field);
        mars.load(&field, &placement, &mut ());
        reference.load(&listings, &placement);
        assert_eq!(mars.advance(6, &mut ()), reference.advance(6), "{kind}");
        assert_same_state(&mars, &reference, index as u64);
        assert_same_pspaces(&mut mars, &reference, &field, index as u64);
    }
}

/// Works a warrior's forensics out from the reference's log of the whole round.
fn assert_forensics(found: &Forensics, me: usize, reference: &Reference, seed: u64) {
    let mut last_write = vec![None; reference.core.len()];
    let (mut written, mut deaths) = (HashSet::new(), vec![]);
    let (mut running, mut processes, mut most, mut spawned) = ((0, None), 1, 1, 0);
    for &event in &reference.log {
        match event {
            Event::Wrote { warrior, cycle, address } => {
                last_write[address] = Some((warrior, cycle));
                written.extend((warrior == me).then_some(address));
            }
            Event::Ran { warrior, pc } if warrior == me => running = (pc as u16, last_write[pc]),
            Event::Died { warrior, cycle, instruction } if warrior == me => {
                deaths.push((cycle, instruction, running));
                processes -= 1;
            }
            Event::Spawned { warrior } if warrior == me => {
                (processes, spawned) = (processes + 1, spawned + 1);
                most = most.max(processes);
            }
            _ => {}
        }
    }
    let lost = written.iter().filter(|&&address| last_write[address].unwrap().0 != me).count();
    assert_eq!(
        [most, written.len() as u32, lost as u32, spawned, deaths.len() as u32],
        [
            found.max_processes,
            found.cells_written,
            found.cells_lost_to_opponent,
            found.spawned,
            found.death_count
        ],
        "case {seed}"
    );
    if deaths.len() > 6 {
        deaths.drain(3..deaths.len() - 3);
    }
    let kept = found.deaths.iter().map(|death| {
        let written = death.written.map(|turn| (turn.warrior(), turn.cycle()));
        (death.cycle, death.instruction, (death.pc, written))
    });
    assert_eq!(kept.collect::<Vec<_>>(), deaths, "case {seed}");
}

#[test]
fn forensics_agree_with_a_full_log() {
    on_a_small_stack(|| {
        for seed in 0..CASES / 2 {
            let (_, rules, listings) = case(seed);
            let warriors = warriors(&listings, &rules);
            let field: Vec<_> = warriors.iter().collect();
            let schedule = Schedule::Seeded { seed, rounds: 2 };
            let battle = Battle { rules, warriors: &field, schedule: &schedule };
            let played = battle.play(0..2, true, crew(&mut |_| ControlFlow::Continue(()))).unwrap();
            let mut reference = Reference::new(rules, &listings);
            for (round, reports) in played.forensics.chunks(field.len()).enumerate() {
                reference.load(&listings, &battle.placement(round));
                assert_eq!(Some(played.outcomes[round]), reference.advance(1 << 30), "case {seed}");
                for (warrior, report) in reports.iter().enumerate() {
                    assert_forensics(report, warrior, &reference, seed);
                }
            }
            assert_eq!(played.forensics.len(), 2 * field.len());
        }
    });
}
