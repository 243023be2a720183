//! One round, a step at a time, with everything open to inspection.

use corewars_redcode::{Instruction, Opcode};

use crate::cell::Cell;
use crate::film::{Camera, Contact, Reel};
use crate::forensics::Examiner;
use crate::lineage::{Lineage, Origin};
use crate::observer::{Observer, Read, Turn, Write};
use crate::parallel::Worker;
use crate::{Battle, Crew, Mars, Stopped};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    pub turn: Turn,
    pub pc: usize,
    pub instruction: Instruction,
    pub origin: Option<Origin>,
    /// Whether any of the instruction's text came from another warrior.
    pub foreign: bool,
    /// Whether it took an address or a value from a cell with such text.
    pub used_foreign: bool,
    /// Distinct addresses, in order.
    pub wrote: Vec<usize>,
    /// `None` if the process died.
    pub next: Option<usize>,
    pub spawned: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Breakpoints {
    /// Stop before running one of these cells,
    pub addresses: Vec<usize>,
    /// or one of these lines, wherever it has been copied to.
    pub lines: Vec<Origin>,
    /// Stop after a write to one of these cells.
    pub watched: Vec<usize>,
}

pub(crate) struct Recorder {
    pub lineage: Lineage,
    pub examiner: Examiner<u64>,
    /// When each cell was last replaced whole. Cycle 0 if never.
    pub copied: Vec<Turn>,
    pub wrote: Vec<usize>,
    contact: Option<Contact>,
    next: Option<usize>,
    spawned: bool,
    used_foreign: bool,
}

impl Recorder {
    fn touch(&mut self, turn: Turn, address: usize) {
        if self.contact.is_none() {
            let writer = self.examiner.written(address).map(Turn::warrior);
            let other = writer.filter(|&writer| writer != turn.warrior());
            self.contact = other.map(|other| Contact { turn, address, other });
        }
    }
}

impl Observer for Recorder {
    const READS: bool = true;

    fn read(&mut self, turn: Turn, address: usize, read: Read) {
        self.used_foreign |=
            matches!(read, Read::Use(_)) && self.examiner.is_foreign(address, turn.warrior());
    }

    fn execute(&mut self, turn: Turn, pc: usize, _: Opcode) {
        self.touch(turn, pc);
        self.wrote.clear();
        (self.spawned, self.used_foreign) = (false, false);
    }

    fn write(&mut self, turn: Turn, address: usize, write: Write) {
        if write != Write::Load && !self.wrote.contains(&address) {
            self.touch(turn, address);
            self.wrote.push(address);
        }
        self.lineage.write(turn, address, write);
        self.examiner.write(turn, address, write);
        if matches!(write, Write::Copy(..)) {
            self.copied[address] = turn;
        }
    }

    fn proceed(&mut self, _: Turn, next: usize) {
        self.next = Some(next);
    }

    fn spawn(&mut self, _: Turn) {
        self.spawned = true;
    }

    fn death(&mut self, _: Turn, _: usize, _: Cell) {
        self.next = None;
    }
}

pub struct Stepper {
    mars: Mars,
    recorder: Recorder,
    warriors: usize,
}

impl Stepper {
    /// At the start of one of a match's rounds, with the p-spaces that its first `earlier` leave.
    pub fn new(battle: &Battle, round: usize, earlier: usize, crew: Crew) -> Result<Self, Stopped> {
        let begin = |(): &mut (), _, worker: &mut Worker| {
            let mut mars = Mars::new(battle.rules);
            battle.begin_at(&mut mars, earlier, worker).map(|()| mars)
        };
        let mut mars = crew.run(1, || (), begin)?.remove(0);
        let size = battle.rules.core_size;
        let mut recorder = Recorder {
            lineage: Lineage::new(size),
            examiner: Examiner::new(size, battle.warriors.len()),
            copied: vec![Turn::default(); size as usize],
            wrote: vec![],
            contact: None,
            next: None,
            spawned: false,
            used_foreign: false,
        };
        mars.load(battle.warriors, &battle.placement(round), &mut recorder);
        Ok(Self { mars, recorder, warriors: battle.warriors.len() })
    }

    pub fn mars(&self) -> &Mars {
        &self.mars
    }

    pub fn pspace(&mut self, warrior: usize) -> Vec<u16> {
        self.mars.pspace(warrior)
    }

    pub fn origin(&self, address: usize) -> Option<Origin> {
        self.recorder.lineage.origin(address)
    }

    pub fn last_write(&self, address: usize) -> Option<Turn> {
        self.recorder.examiner.written(address)
    }

    /// `None` once the round is over.
    pub fn step(&mut self) -> Option<Step> {
        let (turn, pc) = self.mars.upcoming()?;
        let (instruction, origin) = (self.mars.cell(pc), self.origin(pc));
        let foreign = self.recorder.examiner.is_foreign(pc, turn.warrior());
        self.mars.advance(1, &mut self.recorder);
        let Recorder { ref wrote, next, spawned, used_foreign, .. } = self.recorder;
        Some(Step {
            turn,
            pc,
            instruction,
            origin,
            foreign,
            used_foreign,
            wrote: wrote.clone(),
            next,
            spawned,
        })
    }

    /// Films `steps` steps and the rest of the last one's cycle, or to the end of the round. Only
    /// the `readable` warriors' steps say which line they ran.
    pub fn film(&mut self, steps: usize, readable: &[usize]) -> Reel {
        let processes = (0..self.warriors).map(|warrior| self.mars.heads(warrior, 0).0).collect();
        let met = self.recorder.contact.is_some();
        let mut camera = Camera::new(&mut self.recorder, processes, readable);
        self.mars.advance(steps, &mut camera);
        self.mars.advance_through(camera.cycle(), &mut camera);
        let reel = camera.close();
        Reel { contact: self.recorder.contact.filter(|_| !met), ..reel }
    }

    /// Runs to the end of `cycle`, or of the round. Says whether a breakpoint stopped it first; one
    /// on the very first step does not.
    pub fn run_through(&mut self, cycle: u32, stops: &Breakpoints) -> bool {
        if stops.addresses.is_empty() && stops.lines.is_empty() && stops.watched.is_empty() {
            self.mars.advance_through(cycle, &mut self.recorder);
            return false;
        }
        while self.mars.upcoming().is_some_and(|(turn, _)| turn.cycle() <= cycle) {
            self.mars.advance(1, &mut self.recorder);
            let reached = self.mars.upcoming().is_some_and(|(_, pc)| {
                stops.addresses.contains(&pc)
                    || self.origin(pc).is_some_and(|line| stops.lines.contains(&line))
            });
            if reached || self.recorder.wrote.iter().any(|cell| stops.watched.contains(cell)) {
                return true;
            }
        }
        false
    }
}
