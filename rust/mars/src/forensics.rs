//! The observer that records what each warrior wrote, and how its processes died.

use std::ops::BitOr;

use arrayvec::ArrayVec;
use corewars_redcode::{Instruction, Opcode};

use crate::cell::Cell;
use crate::observer::{Observer, Turn, Write};

/// Thousands of processes can die in a round. This many are kept from each end.
const KEPT: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Death {
    pub cycle: u32,
    pub pc: u16,
    pub instruction: Instruction,
    /// The last write to the cell before the process reached it, if there was one.
    pub written: Option<Turn>,
    /// Whether any of the cell's text came from another warrior, even through this one's copies.
    pub foreign: bool,
}

/// One warrior's round.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Forensics {
    pub max_processes: u32,
    /// Distinct cells that it loaded, wrote, incremented or decremented.
    pub cells_written: u32,
    /// Those of them that another warrior was the last to write.
    pub cells_lost_to_opponent: u32,
    pub spawned: u32,
    pub death_count: u32,
    /// The first few and the last few, in order.
    pub deaths: ArrayVec<Death, { 2 * KEPT }>,
}

/// A set of warriors. A narrow one keeps the marks in cache; a large melee needs a wide one.
pub(crate) trait Warriors: Copy + Default + PartialEq + BitOr<Output = Self> {
    const HOT: bool;
    fn only(warrior: usize) -> Self;
}

impl Warriors for u16 {
    const HOT: bool = true;
    fn only(warrior: usize) -> Self {
        1 << (warrior % 16)
    }
}

impl Warriors for u64 {
    const HOT: bool = false;
    fn only(warrior: usize) -> Self {
        1 << warrior
    }
}

/// A cell's history.
#[derive(Clone, Copy, Default)]
struct Mark<W> {
    /// Means nothing while `writers` is empty.
    written: Turn,
    /// Everyone who has ever written here.
    writers: W,
    /// Everyone whose text is in the cell now.
    authors: W,
}

impl<W: Warriors> Mark<W> {
    fn last_write(self) -> Option<Turn> {
        (self.writers != W::default()).then_some(self.written)
    }

    fn is_foreign(self, warrior: usize) -> bool {
        self.authors | W::only(warrior) != W::only(warrior)
    }
}

#[derive(Clone, Copy)]
struct Fall<W> {
    turn: Turn,
    pc: u16,
    cell: Cell,
    mark: Mark<W>,
}

#[derive(Clone, Default)]
struct Life<W> {
    spawned: u32,
    deaths: u32,
    max_extra_processes: u32,
    first: [Option<Fall<W>>; KEPT],
    /// A ring, in which death `n` takes place `n % 4`.
    last: [Option<Fall<W>>; KEPT + 1],
}

pub(crate) struct Examiner<W> {
    marks: Vec<Mark<W>>,
    lives: Vec<Life<W>>,
    /// The mark of the running cell, before its own operands can change it.
    running: Mark<W>,
}

impl<W: Warriors> Examiner<W> {
    pub fn new(core_size: u32, warriors: usize) -> Self {
        Self {
            marks: vec![Mark::default(); core_size as usize],
            lives: vec![Life::default(); warriors],
            running: Mark::default(),
        }
    }

    #[inline(always)]
    fn mark(&mut self, address: usize) -> &mut Mark<W> {
        debug_assert!(address < self.marks.len());
        // SAFETY: this crate makes each examiner for the core that it watches, and the engine
        // reports only addresses in that core.
        unsafe { self.marks.get_unchecked_mut(address) }
    }

    /// The last write to a cell, if there was one.
    pub fn written(&self, address: usize) -> Option<Turn> {
        self.marks[address].last_write()
    }

    /// Whether any of a cell's text came from someone other than `warrior`.
    pub fn is_foreign(&self, address: usize, warrior: usize) -> bool {
        self.marks[address].is_foreign(warrior)
    }

    pub fn reports(&self) -> impl Iterator<Item = Forensics> {
        (0..self.lives.len()).map(|warrior| self.forensics(warrior))
    }

    fn forensics(&self, warrior: usize) -> Forensics {
        let (life, own) = (&self.lives[warrior], W::only(warrior));
        let (mut cells_written, mut cells_lost_to_opponent) = (0, 0);
        for mark in &self.marks {
            let wrote = mark.writers | own == mark.writers;
            cells_written += u32::from(wrote);
            cells_lost_to_opponent += u32::from(wrote & (mark.written.warrior() != warrior));
        }
        let count = life.deaths as usize;
        let last = (count.saturating_sub(KEPT).max(KEPT)..count).map(|n| life.last[n % (KEPT + 1)]);
        let deaths = life.first.into_iter().chain(last).flatten().map(|fall| Death {
            cycle: fall.turn.cycle(),
            pc: fall.pc,
            instruction: fall.cell.into(),
            written: fall.mark.last_write(),
            foreign: fall.mark.is_foreign(warrior),
        });
        Forensics {
            max_processes: life.max_extra_processes + 1,
            cells_written,
            cells_lost_to_opponent,
            spawned: life.spawned,
            death_count: life.deaths,
            deaths: deaths.collect(),
        }
    }
}

impl<W: Warriors> Observer for Examiner<W> {
    const HOT: bool = W::HOT;

    #[inline(always)]
    fn execute(&mut self, _: Turn, pc: usize, opcode: Opcode) {
        if opcode.can_kill() {
            self.running = *self.mark(pc);
        }
    }

    #[inline(always)]
    fn write(&mut self, turn: Turn, address: usize, write: Write) {
        let (own, old) = (W::only(turn.warrior()), *self.mark(address));
        let authors = match write {
            Write::Load => own,
            Write::Copy(source, _) => own | self.mark(source).authors,
            Write::Field(source, _) => own | self.mark(source).authors | old.authors,
            Write::Count(_) => own | old.authors,
        };
        *self.mark(address) = Mark { written: turn, writers: old.writers | own, authors };
    }

    #[inline(always)]
    fn spawn(&mut self, turn: Turn) {
        let life = &mut self.lives[turn.warrior()];
        life.spawned += 1;
        life.max_extra_processes = life.max_extra_processes.max(life.spawned - life.deaths);
    }

    #[inline(always)]
    fn death(&mut self, turn: Turn, pc: usize, cell: Cell) {
        let life = &mut self.lives[turn.warrior()];
        let fall = Some(Fall { turn, pc: pc as u16, cell, mark: self.running });
        match life.first.get_mut(life.deaths as usize) {
            Some(place) => *place = fall,
            None => life.last[life.deaths as usize % (KEPT + 1)] = fall,
        }
        life.deaths += 1;
    }
}
