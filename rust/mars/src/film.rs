//! A round's steps, packed so that a viewer can show any cycle without an engine.

use corewars_redcode::Opcode;

use crate::cell::Cell;
use crate::observer::{Observer, Read, Turn, Write};
use crate::stepper::Recorder;

// The two bits below these count the cells that the step wrote.
const SPLIT: u8 = 4;
const DIED: u8 = 8;
const OPENS_CYCLE: u8 = 16;

/// The first step to run or write a cell that another warrior was the last to write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Contact {
    pub turn: Turn,
    pub address: usize,
    pub other: usize,
}

/// The death of a warrior's last process.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Demise {
    pub turn: Turn,
    pub pc: usize,
    /// The write that put a DAT in the cell, or else the last to it, other than loading.
    pub written: Option<Turn>,
}

/// Whole cycles of a round. The first four lists have an item for each step.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reel {
    pub warriors: Vec<u8>,
    pub pcs: Vec<u16>,
    /// 1 more than the offset in the warrior's own listing of what it ran, or 0.
    pub offsets: Vec<u16>,
    pub marks: Vec<u8>,
    /// Each step's addresses, distinct and rising: their true order would tell of its operands.
    pub writes: Vec<u16>,
    pub contact: Option<Contact>,
    pub demises: Vec<Demise>,
}

pub(crate) struct Camera<'a> {
    recorder: &'a mut Recorder,
    reel: Reel,
    processes: Vec<usize>,
    readable: Vec<bool>,
    all_readable: bool,
    cycle: u32,
    /// Of the running cell, before its own operands can change it.
    written: Option<Turn>,
    mark: u8,
}

impl<'a> Camera<'a> {
    pub fn new(recorder: &'a mut Recorder, processes: Vec<usize>, readable: &[usize]) -> Self {
        let readable: Vec<_> = (0..processes.len()).map(|one| readable.contains(&one)).collect();
        let (all_readable, reel) = (!readable.contains(&false), Reel::default());
        Self { recorder, reel, processes, readable, all_readable, cycle: 0, written: None, mark: 0 }
    }

    /// The cycle of the last step filmed.
    pub fn cycle(&self) -> u32 {
        self.cycle
    }

    pub fn close(self) -> Reel {
        self.reel
    }

    /// That a cell is still a warrior's line, after another has had a hand in it, would tell what
    /// the other did.
    fn offset(&self, warrior: usize, pc: usize) -> u16 {
        let Recorder { lineage, examiner, .. } = &*self.recorder;
        let shown =
            self.all_readable || (self.readable[warrior] && !examiner.is_foreign(pc, warrior));
        let own = lineage.origin(pc).filter(|origin| usize::from(origin.warrior) == warrior);
        own.filter(|_| shown).map_or(0, |origin| origin.offset + 1)
    }

    fn end_step(&mut self, effect: u8) {
        let (wrote, start) = (&self.recorder.wrote, self.reel.writes.len());
        self.reel.writes.extend(wrote.iter().map(|&address| address as u16));
        self.reel.writes[start..].sort_unstable();
        self.reel.marks.push(self.mark | effect | wrote.len() as u8);
    }
}

impl Observer for Camera<'_> {
    const READS: bool = Recorder::READS;

    fn read(&mut self, turn: Turn, address: usize, read: Read) {
        self.recorder.read(turn, address, read);
    }

    fn execute(&mut self, turn: Turn, pc: usize, opcode: Opcode) {
        self.mark = if turn.cycle() == self.cycle { 0 } else { OPENS_CYCLE };
        self.cycle = turn.cycle();
        // A victim often changes a field of the bomb that has hit it.
        let bombed =
            Some(self.recorder.copied[pc]).filter(|w| opcode == Opcode::Dat && w.cycle() > 0);
        self.written = bombed.or(self.recorder.examiner.written(pc));
        self.reel.warriors.push(turn.warrior() as u8);
        self.reel.pcs.push(pc as u16);
        self.reel.offsets.push(self.offset(turn.warrior(), pc));
        self.recorder.execute(turn, pc, opcode);
    }

    fn write(&mut self, turn: Turn, address: usize, write: Write) {
        self.recorder.write(turn, address, write);
    }

    fn proceed(&mut self, turn: Turn, next: usize) {
        self.recorder.proceed(turn, next);
        self.end_step(0);
    }

    fn spawn(&mut self, turn: Turn) {
        self.recorder.spawn(turn);
        self.processes[turn.warrior()] += 1;
        if let Some(mark) = self.reel.marks.last_mut() {
            *mark |= SPLIT;
        }
    }

    fn death(&mut self, turn: Turn, pc: usize, cell: Cell) {
        self.recorder.death(turn, pc, cell);
        self.end_step(DIED);
        self.processes[turn.warrior()] -= 1;
        if self.processes[turn.warrior()] == 0 {
            let written = self.written.filter(|write| write.cycle() > 0);
            self.reel.demises.push(Demise { turn, pc, written });
        }
    }
}
