//! The machine that plays a round.

use corewars_redcode::{Instruction, Opcode};

use crate::cell::Cell;
use crate::core::Core;
use crate::execute::Limits;
use crate::observer::{Observer, Turn, Write};
use crate::pspace::PSpaces;
use crate::timeline::Timeline;
use crate::{Placement, Rules, Warrior, turn};

/// The most steps in one run of the handlers. Bounds the timeline, whatever the cycle limit.
const WINDOW: usize = 4096;

/// How a round ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outcome {
    /// A bit for each warrior, by its place in the caller's order.
    pub survivors: u64,
    /// The cycle of the deciding death, or else the cycle limit.
    pub cycles: u32,
}

impl Outcome {
    pub fn survived(self, warrior: usize) -> bool {
        self.survivors >> warrior & 1 == 1
    }

    pub fn winner(self) -> Option<usize> {
        self.survivors.is_power_of_two().then(|| self.survivors.trailing_zeros() as usize)
    }
}

/// A core, its processes and its p-spaces. Buffers are kept from round to round.
pub struct Mars {
    rules: Rules,
    cells: Vec<Cell>,
    timeline: Timeline,
    pspaces: PSpaces,
    steps_left: usize,
    lethal_cell: usize,
    outcome: Option<Outcome>,
}

// SAFETY: the pointers in the timeline's seats are set afresh for each run, and used only in it.
unsafe impl Send for Mars {}

impl Mars {
    /// # Panics
    /// If the rules are not valid.
    pub fn new(rules: Rules) -> Self {
        assert!(rules.is_valid(), "rules out of range: {rules:?}");
        Self {
            rules,
            cells: Vec::new(),
            timeline: Timeline::default(),
            pspaces: PSpaces::default(),
            steps_left: 0,
            lethal_cell: 0,
            outcome: None,
        }
    }

    /// Gives the warriors fresh p-spaces. Must come before their first round.
    pub fn begin_match(&mut self, warriors: &[&Warrior]) {
        self.pspaces.reset(&self.rules, warriors);
    }

    /// Clears the core and loads the warriors. One warrior alone runs until it dies.
    ///
    /// # Panics
    /// If the warriors were made for another core size, or the placement for other warriors.
    pub fn load(
        &mut self,
        warriors: &[&Warrior],
        placement: &Placement,
        observer: &mut impl Observer,
    ) {
        let (count, size) = (warriors.len(), self.rules.core_size as usize);
        assert!(count == placement.positions.len() && placement.first < count);
        self.cells.clear();
        self.cells.resize(size, Cell::new(self.rules.dialect.empty_cell()));

        let address = |index: usize, offset: u16| {
            (u32::from(placement.positions[index]) + u32::from(offset)) % self.rules.core_size
        };
        for (index, warrior) in warriors.iter().enumerate() {
            assert_eq!(warrior.core_size, self.rules.core_size);
            let mut address = address(index, 0) as usize;
            for &cell in &warrior.cells {
                self.cells[address] = cell;
                observer.write(Turn::new(index, 0), address, Write::Load);
                address = if address + 1 == size { 0 } else { address + 1 };
            }
        }
        let order = (placement.first..count).chain(0..placement.first);
        let starts = order.map(|index| (index, address(index, warriors[index].start) as u16));
        self.timeline.reset(starts, self.rules.max_processes);
        self.steps_left = count * self.rules.max_cycles as usize;
        self.outcome = None;
    }

    /// Runs up to `steps` instructions, one warrior's each, and gives the outcome once there is one.
    pub fn advance<O: Observer>(&mut self, mut steps: usize, observer: &mut O) -> Option<Outcome> {
        while self.outcome.is_none() && steps.min(self.steps_left) > 0 {
            steps -= self.run(steps.min(self.steps_left).min(WINDOW), observer);
        }
        self.outcome
    }

    /// Runs until every warrior has had its turn in `cycle`.
    pub fn advance_through(&mut self, cycle: u32, observer: &mut impl Observer) -> Option<Outcome> {
        while self.outcome.is_none() && self.timeline.cycle() <= cycle {
            self.run(self.timeline.steps_through(cycle).min(self.steps_left).min(WINDOW), observer);
        }
        self.outcome
    }

    /// As `advance` with no observer, but ends the round as soon as its outcome is certain. The
    /// outcome and the p-spaces are exact; the core and the queues may be those of an earlier step.
    pub fn hurry(&mut self, steps: usize) -> Option<Outcome> {
        for _ in 0..steps.div_ceil(WINDOW) {
            if self.advance(WINDOW, &mut ()).is_some() {
                break;
            }
            if self.is_certain_tie() {
                self.end(self.rules.max_cycles);
            }
        }
        self.outcome
    }

    /// Whether nobody can die, and no p-space change, in what is left of a round that is not over.
    pub fn is_certain_tie(&mut self) -> bool {
        // Outlasting (1% of the steps in 94nop): a warrior loses at most one process a turn.
        let outlasting = self.timeline.outlasts(self.steps_left);
        // Harmless core (3% in 94nop, 8% in 88, 11% in lp): imps and carpets can wipe out all that
        // kills. Opcodes are only ever copied, so what is gone from the core is gone for good.
        let settled =
            |cells: &[Cell]| !cells.iter().any(|cell| cell.kind.parts().opcode == Opcode::Stp);
        (outlasting || !self.find_lethal_cell())
            && (!self.pspaces.in_play() || settled(&self.cells))
    }

    /// Starts from the last one found, which is usually still there.
    fn find_lethal_cell(&mut self) -> bool {
        let lethal = |&address: &usize| self.cells[address].kind.parts().opcode.can_kill();
        let found = (self.lethal_cell..self.cells.len()).chain(0..self.lethal_cell).find(lethal);
        self.lethal_cell = found.unwrap_or(0);
        found.is_some()
    }

    /// One run of the handlers, which a warrior's death cuts short. Gives the steps taken.
    fn run<O: Observer>(&mut self, steps: usize, observer: &mut O) -> usize {
        let Rules { read_limit, write_limit, .. } = self.rules;
        let limits = Limits { read: read_limit as usize, write: write_limit as usize };
        let limits = self.rules.has_limits().then_some(limits);
        let (first, seat) =
            self.timeline.open(steps, &raw mut self.pspaces, (&raw mut *observer).cast());
        // SAFETY: `load` filled the core with reduced cells, and `open` has just prepared the run.
        unsafe {
            let core = Core::new(&mut self.cells);
            match limits {
                #[cfg(threaded)]
                None if const { O::HOT } && (*seat).stride > 1 => {
                    crate::threaded::run::<O>(core, first, seat, usize::from(*first));
                }
                _ => turn::run::<O>(limits, core, first, seat),
            }
        }
        let survived = self.timeline.close(first);
        self.steps_left -= survived;
        if survived < steps {
            self.bury();
        }
        if self.steps_left == 0 && self.outcome.is_none() {
            self.end(self.rules.max_cycles);
        }
        steps.min(survived + 1)
    }

    fn bury(&mut self) {
        let alive = self.timeline.alive();
        if alive <= 2 {
            return self.end(self.timeline.cycle());
        }
        // The dead warrior's share of the remaining steps goes with it, and in pMARS one more.
        let after = self.steps_left - 1;
        self.steps_left = (after - after / alive).saturating_sub(1);
        self.timeline.bury();
    }

    fn end(&mut self, cycles: u32) {
        let outcome = Outcome { survivors: self.timeline.survivors(), cycles };
        self.pspaces.record(outcome, self.rules.core_size);
        self.outcome = Some(outcome);
    }

    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    /// The next step's turn and address, unless the round is over.
    pub fn upcoming(&self) -> Option<(Turn, usize)> {
        self.outcome.is_none().then(|| {
            let (warrior, pc) = self.timeline.upcoming();
            (Turn::new(warrior, self.timeline.cycle()), pc)
        })
    }

    pub fn cell(&self, address: usize) -> Instruction {
        self.cells[address].into()
    }

    pub(crate) fn cells(&self) -> &[Cell] {
        &self.cells
    }

    pub fn core(&self) -> impl Iterator<Item = Instruction> {
        self.cells.iter().map(|&cell| cell.into())
    }

    /// Replaces a cell between two steps.
    ///
    /// # Panics
    /// If the address or a field is outside the core, or the instruction is one for p-space.
    pub fn set_cell(&mut self, address: usize, instruction: Instruction) {
        assert!(u32::from(instruction.a.max(instruction.b)) < self.rules.core_size);
        assert!(!matches!(instruction.opcode, Opcode::Ldp | Opcode::Stp));
        self.cells[address] = Cell::new(instruction);
    }

    /// Replaces a living warrior's processes between two steps, the next to run first.
    ///
    /// # Panics
    /// If the round is over, there are none or too many, or one is outside the core.
    pub fn set_queue(&mut self, warrior: usize, queue: &[u16]) {
        assert!(self.outcome.is_none());
        assert!((1..=self.rules.max_processes as usize).contains(&queue.len()));
        assert!(queue.iter().all(|&pc| u32::from(pc) < self.rules.core_size));
        self.timeline.requeue(warrior, queue);
    }

    /// The addresses of a warrior's processes, the next to run first.
    pub fn queue(&self, warrior: usize) -> Vec<u16> {
        self.heads(warrior, usize::MAX).1
    }

    /// How many processes a warrior has, and the addresses of the next `limit` to run.
    pub fn heads(&self, warrior: usize, limit: usize) -> (usize, Vec<u16>) {
        let queue = self.timeline.queues().find(|(owner, _)| *owner == warrior);
        queue.map(|(_, queue)| (queue.len(), queue.take(limit).collect())).unwrap_or_default()
    }

    /// A warrior's p-space, or nothing if no warrior in the match has LDP or STP.
    pub fn pspace(&mut self, warrior: usize) -> Vec<u16> {
        let size = if self.pspaces.in_play() { self.rules.pspace_size } else { 0 };
        (0..size as usize).map(|index| *self.pspaces.cell(warrior, index)).collect()
    }
}
