//! Checks of a duel whose core and queues are edited between cycles.

use std::collections::HashSet;

use corewars_mars::{Duel, Holding, Sight};
use corewars_redcode::Opcode;

use super::case::{Case, assert_same_state};
use super::random::Random;
use super::reference::Reference;

pub fn check_duel(case: &Case) {
    case.with_battle(|battle| {
        let &[first, second] = battle.warriors else { return };
        let (placement, mut random) = (battle.placement(case.rounds - 1), case.random());
        let mut duel = Duel::new(case.rules, [first, second], &placement);
        let mut reference = case.reference();
        reference.load(&case.listings, &placement);
        let mut viewer = Viewer::new(&duel, placement.positions[1].into());
        let mut cycle = 0;
        while reference.outcome.is_none() {
            for _ in 0..random.0.below(4) {
                give_order(&mut random, &mut duel, &mut reference);
            }
            cycle += random.pick(&[0, 1, 1, 7, 100, 3000]);
            assert_eq!(duel.advance_through(cycle), reference.advance_through(cycle));
            assert_same_state(duel.mars(), &reference);
            for (side, queue) in reference.queues.iter().enumerate() {
                let ids: HashSet<_> = duel.processes(side).iter().map(|p| p.id).collect();
                assert_eq!(ids.len(), queue.len(), "each process has an id of its own");
            }
            viewer.check_look(&mut random, &duel);
        }
    });
}

fn give_order(random: &mut Random, duel: &mut Duel, reference: &mut Reference) {
    let (rules, side) = (*duel.mars().rules(), random.pick(&[0, 1]));
    let mut kept = duel.processes(side);
    if random.pick(&[true, false]) {
        let address = (u32::from(kept[0].pc) + u32::from(random.value(&rules))) % rules.core_size;
        let instruction = random.instruction(&rules, &Opcode::ALL[..Opcode::Ldp as usize]);
        duel.write(side, address as usize, instruction);
        reference.core[address as usize] = instruction;
        assert_eq!(duel.holding(address as usize).owner, Some(side as u8));
    } else {
        kept.retain(|_| random.0.below(4) > 0);
        let room = rules.max_processes - kept.len() as u32;
        let births = random.pick(&[0, 1, 50]).min(room).max(kept.is_empty().into());
        let spawned: Vec<_> = (0..births).map(|_| random.value(&rules)).collect();
        duel.requeue(side, &kept, &spawned);
        reference.queues[side] = kept.iter().map(|process| process.pc).chain(spawned).collect();
        assert!(duel.processes(side).starts_with(&kept));
    }
}

/// A side that knows of the core only what its sight has told it.
struct Viewer {
    sight: Sight,
    origin: usize,
    known: Vec<Holding>,
}

impl Viewer {
    fn new(duel: &Duel, origin: usize) -> Self {
        let known = vec![duel.blank(); duel.mars().rules().core_size as usize];
        Self { sight: Sight::new(duel, origin), origin, known }
    }

    fn check_look(&mut self, random: &mut Random, duel: &Duel) {
        let size = self.known.len();
        let mut edges = [(); 4].map(|()| random.0.below(size as u32 + 1) as usize);
        edges.sort_unstable();
        let view = vec![edges[0]..edges[1], edges[2]..edges[3]];
        for (address, holding) in self.sight.look(duel, view.clone()) {
            assert!(view.iter().any(|range| range.contains(&address)), "news from out of view");
            self.known[address] = holding;
        }
        let truth = |address| (address, duel.holding((self.origin + address) % size));
        let mut in_view: Vec<_> = view.into_iter().flatten().map(truth).collect();
        assert!(in_view.iter().all(|&(address, holding)| self.known[address] == holding));
        in_view.retain(|&(_, holding)| holding != duel.blank());
        assert_eq!(self.sight.all(duel), in_view);
    }
}
