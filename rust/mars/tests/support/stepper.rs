//! Checks of the stepper: single steps, runs to a breakpoint and film, in any order.

use corewars_mars::{Breakpoints, Stepper, Turn};
use corewars_redcode::Instruction;

use super::case::{Case, alone, assert_same_state};
use super::reference::{Event, Reference};

/// One step of the reference.
struct Taken {
    warrior: usize,
    cycle: u32,
    pc: usize,
    /// Distinct addresses, in order.
    wrote: Vec<usize>,
    died: bool,
    spawned: bool,
}

fn take(reference: &mut Reference) -> Option<Taken> {
    let ((warrior, cycle, pc), logged) = (reference.upcoming()?, reference.log.len());
    reference.advance(1);
    let mut taken = Taken { warrior, cycle, pc, wrote: vec![], died: false, spawned: false };
    for event in &reference.log[logged..] {
        match *event {
            Event::Wrote { address, .. } if !taken.wrote.contains(&address) => {
                taken.wrote.push(address);
            }
            Event::Died { .. } => taken.died = true,
            Event::Spawned { .. } => taken.spawned = true,
            _ => {}
        }
    }
    Some(taken)
}

fn parts(turn: Turn) -> (usize, u32) {
    (turn.warrior(), turn.cycle())
}

/// Watches the match's last round.
pub fn check_stepper(case: &Case) {
    case.with_battle(|battle| {
        let (last, mut reference, mut random) = (case.rounds - 1, case.reference(), case.random());
        for round in 0..last {
            reference.load(&case.listings, &battle.placement(round));
            reference.finish();
        }
        reference.load(&case.listings, &battle.placement(last));
        let mut stepper = alone(|crew| Stepper::new(&battle, last, last, crew));
        while let Some((_, cycle, _)) = reference.upcoming() {
            let length = random.pick(&[1, 7, 500, 5000]);
            let mut address = || vec![random.0.below(case.rules.core_size) as usize];
            let stops = Breakpoints { addresses: address(), watched: address(), lines: vec![] };
            let (stepper, reference) = (&mut stepper, &mut reference);
            match random.0.below(4) {
                0 => (0..length).for_each(|_| check_step(case, stepper, reference)),
                1 => check_run(stepper, reference, cycle + length - 1, &Breakpoints::default()),
                2 => check_run(stepper, reference, cycle + length - 1, &stops),
                _ => check_film(stepper, reference, length as usize),
            }
            assert_same_state(stepper.mars(), reference);
        }
        let mut last_writes = vec![None; reference.core.len()];
        for &event in &reference.log {
            if let Event::Wrote { warrior, cycle, address } = event {
                last_writes[address] = Some((warrior, cycle));
            }
        }
        for (address, expected) in last_writes.into_iter().enumerate() {
            assert_eq!(stepper.last_write(address).map(parts), expected, "address {address}");
        }
    });
}

fn check_step(case: &Case, stepper: &mut Stepper, reference: &mut Reference) {
    let instruction = reference.upcoming().map(|(_, _, pc)| reference.core[pc]);
    let step = stepper.step();
    assert_eq!(step.as_ref().map(|step| step.instruction), instruction);
    let (Some(step), Some(taken)) = (step, take(reference)) else { return };
    let queued = reference.queues[taken.warrior].iter().nth_back(taken.spawned.into());
    let next = queued.filter(|_| !taken.died).map(|&pc| usize::from(pc));
    assert_eq!(
        (parts(step.turn), step.pc, step.wrote, step.next, step.spawned),
        ((taken.warrior, taken.cycle), taken.pc, taken.wrote, next, taken.spawned)
    );
    // Only a cell's two numbers can change while it remains the same line.
    let line = step.origin.map_or(case.rules.dialect.empty_cell(), |origin| {
        case.listings[usize::from(origin.warrior)].code[usize::from(origin.offset)]
    });
    assert_eq!(line, Instruction { a: line.a, b: line.b, ..step.instruction });
}

fn check_run(stepper: &mut Stepper, reference: &mut Reference, last: u32, stops: &Breakpoints) {
    let mut stopped = false;
    while !stopped && reference.upcoming().is_some_and(|(_, cycle, _)| cycle <= last) {
        stopped = take(reference).unwrap().wrote.iter().any(|cell| stops.watched.contains(cell))
            || reference.upcoming().is_some_and(|(_, _, pc)| stops.addresses.contains(&pc));
    }
    assert_eq!(stepper.run_through(last, stops), stopped);
}

fn check_film(stepper: &mut Stepper, reference: &mut Reference, steps: usize) {
    let reel = stepper.film(steps, &[0]);
    let (mut writes, mut demises, mut cycle) = (vec![], vec![], 0);
    for (index, &marks) in reel.marks.iter().enumerate() {
        let mut taken = take(reference).expect("the film outlasts the round");
        let opens = std::mem::replace(&mut cycle, taken.cycle) != taken.cycle;
        assert!(index < steps || !opens, "the film goes on into another cycle");
        let flags = u8::from(taken.spawned) | u8::from(taken.died) << 1 | u8::from(opens) << 2;
        assert_eq!(
            (usize::from(reel.warriors[index]), usize::from(reel.pcs[index]), marks),
            (taken.warrior, taken.pc, flags << 2 | taken.wrote.len() as u8)
        );
        assert!(taken.warrior == 0 || reel.offsets[index] == 0, "a hidden warrior's line shows");
        taken.wrote.sort_unstable();
        writes.extend(taken.wrote.iter().map(|&address| address as u16));
        if reference.queues[taken.warrior].is_empty() {
            demises.push(((taken.warrior, taken.cycle), taken.pc));
        }
    }
    assert!(reference.upcoming().is_none_or(|next| next.1 > cycle && reel.marks.len() >= steps));
    assert_eq!(reel.writes, writes);
    assert_eq!(Vec::from_iter(reel.demises.iter().map(|d| (parts(d.turn), d.pc))), demises);
}
