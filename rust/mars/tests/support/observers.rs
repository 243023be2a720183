//! Checks of forensics and inquests, against the reference's log of the whole round.

use std::collections::HashSet;

use corewars_mars::{Conduct, Forensics};

use super::case::{Case, alone};
use super::reference::{Event, Reference};

pub fn check_forensics(case: &Case) {
    case.with_battle(|battle| {
        let played = alone(|crew| battle.play(0..case.rounds, true, crew));
        assert_eq!(played.forensics.len(), case.rounds * case.listings.len());
        let mut reference = case.reference();
        for (round, reports) in played.forensics.chunks(case.listings.len()).enumerate() {
            reference.load(&case.listings, &battle.placement(round));
            assert_eq!(played.outcomes[round], reference.finish());
            for (warrior, report) in reports.iter().enumerate() {
                assert_forensics(report, warrior, &reference);
            }
        }
    });
}

/// Works a warrior's forensics out from the reference's log of the whole round.
fn assert_forensics(found: &Forensics, me: usize, reference: &Reference) {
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
        ]
    );
    if deaths.len() > 6 {
        deaths.drain(3..deaths.len() - 3);
    }
    let kept = found.deaths.iter().map(|death| {
        let written = death.written.map(|turn| (turn.warrior(), turn.cycle()));
        (death.cycle, death.instruction, (death.pc, written))
    });
    assert_eq!(kept.collect::<Vec<_>>(), deaths);
}

/// An inquest sees the match's own rounds, whichever it is given and however early it stops.
pub fn check_inquest(case: &Case) {
    if case.listings.len() > 2 {
        return;
    }
    case.with_battle(|battle| {
        let mut random = case.random();
        let cycles = random.pick(&[u32::MAX, u32::MAX, 1, case.rules.max_cycles.div_ceil(2)]);
        let rounds: Vec<_> = (0..case.rounds).filter(|_| random.0.below(4) > 0).collect();
        let mut inquiries = alone(|crew| battle.inquire(&rounds, cycles, true, crew)).into_iter();
        let mut reference = case.reference();
        for round in 0..case.rounds {
            reference.load(&case.listings, &battle.placement(round));
            if rounds.contains(&round) {
                let inquiry = inquiries.next().unwrap();
                assert_eq!(inquiry.outcome, reference.advance_through(cycles), "round {round}");
                for (warrior, listing) in case.listings.iter().enumerate() {
                    assert_conduct(&inquiry.conduct[warrior], warrior, &reference);
                    assert_within_listing(&inquiry.conduct[warrior], listing.code.len());
                }
            }
            reference.finish();
        }
    });
}

fn assert_conduct(conduct: &Conduct, me: usize, reference: &Reference) {
    let (mut steps, mut processes, mut most, mut written) = (0, 1, 1, HashSet::new());
    for &event in &reference.log {
        match event {
            Event::Ran { warrior, .. } if warrior == me => steps += 1,
            Event::Wrote { warrior, address, .. } if warrior == me => _ = written.insert(address),
            Event::Died { warrior, .. } if warrior == me => processes -= 1,
            Event::Spawned { warrior } if warrior == me => processes += 1,
            _ => {}
        }
        most = most.max(processes);
    }
    assert_eq!((conduct.activity.steps, conduct.max_processes), (steps, most));
    assert!((written.len()..=reference.core.len()).contains(&(conduct.reach as usize)));
    let in_own_lines: u32 = conduct.lines.iter().map(|line| line.ran).sum();
    assert!(in_own_lines + conduct.activity.astray <= steps && conduct.endgame.steps <= steps);
}

/// Callers index the listing with these offsets.
fn assert_within_listing(conduct: &Conduct, length: usize) {
    assert_eq!(conduct.lines.len(), length);
    let harms = || conduct.harm.into_iter().chain(conduct.self_harm.into_iter().flatten());
    assert!(harms().all(|harm| harm.cycle <= harm.mattered), "{conduct:?}");
    let offsets = harms().flat_map(|harm| [Some(harm.offset), harm.culprit]);
    let mut offsets = offsets.chain([conduct.last_line]).flatten();
    assert!(offsets.all(|offset| usize::from(offset) < length), "{conduct:?}");
}
