//! The observer behind an inquest.

use corewars_redcode::{Mode, Opcode};

use super::{Activity, Conduct, Harm};
use crate::Warrior;
use crate::cell::{Cell, Field};
use crate::lineage::{Lineage, Origin};
use crate::observer::{Observer, Read, Turn, Write};

/// The parts of a cell, as bits.
const WHOLE: u8 = 0b111;

fn parts(field: Option<Field>) -> u8 {
    field.map_or(WHOLE, |field| 1 << field as u8)
}

#[derive(Clone, Copy)]
struct Wound {
    victim: Origin,
    turn: Turn,
    culprit: Option<u16>,
    parts: u8,
}

#[derive(Clone, Copy, Default)]
struct Site {
    wound: Option<Wound>,
    /// Written by a MOV, rather than loaded.
    is_copy: bool,
    /// Written by an instruction that copied itself.
    is_imp: bool,
    has_run: bool,
    /// A bit for each warrior that has written or tested it.
    reached: u8,
}

/// The step in progress.
#[derive(Clone, Copy)]
struct Running {
    pc: usize,
    opcode: Opcode,
    /// The offset of the line, if it is the warrior's own.
    own: Option<u16>,
    astray: bool,
    scanned: bool,
    met_rival: bool,
}

#[derive(Clone, Default)]
struct Suspect {
    conduct: Conduct,
    before_endgame: Activity,
    processes: u32,
    last_throw: usize,
}

pub(super) struct Coroner<'a> {
    warriors: &'a [&'a Warrior],
    lineage: Lineage,
    sites: Vec<Site>,
    suspects: Vec<Suspect>,
    running: Running,
}

impl<'a> Coroner<'a> {
    pub fn new(core_size: u32, warriors: &'a [&'a Warrior]) -> Self {
        let suspect = |warrior: &&Warrior| {
            let lines = vec![Default::default(); warrior.length()];
            let conduct = Conduct { lines, max_processes: 1, ..Conduct::default() };
            Suspect { conduct, processes: 1, ..Suspect::default() }
        };
        Self {
            warriors,
            lineage: Lineage::new(core_size),
            sites: vec![Site::default(); core_size as usize],
            suspects: warriors.iter().map(suspect).collect(),
            running: Running {
                pc: 0,
                opcode: Opcode::Dat,
                own: None,
                astray: false,
                scanned: false,
                met_rival: false,
            },
        }
    }

    /// From here on, `activity` counts the endgame.
    pub fn begin_endgame(&mut self) {
        for suspect in &mut self.suspects {
            suspect.before_endgame = std::mem::take(&mut suspect.conduct.activity);
        }
    }

    pub fn close(self) -> Vec<Conduct> {
        let close = |(warrior, suspect): (usize, Suspect)| Conduct {
            activity: suspect.before_endgame + suspect.conduct.activity,
            endgame: suspect.conduct.activity,
            reach: self.sites.iter().map(|site| u32::from(site.reached >> warrior & 1)).sum(),
            ..suspect.conduct
        };
        self.suspects.into_iter().enumerate().map(close).collect()
    }

    fn conduct(&mut self, turn: Turn) -> &mut Conduct {
        &mut self.suspects[turn.warrior()].conduct
    }

    fn distance(&self, x: usize, y: usize) -> usize {
        x.abs_diff(y).min(self.sites.len() - x.abs_diff(y))
    }

    fn is_far(&self, turn: Turn, from: usize, to: usize) -> bool {
        self.distance(from, to) > self.warriors[turn.warrior()].length()
    }

    fn own_line(&self, turn: Turn, address: usize) -> Option<u16> {
        let origin = self.lineage.origin(address)?;
        (usize::from(origin.warrior) == turn.warrior()).then_some(origin.offset)
    }

    fn is_rivals(&self, turn: Turn, address: usize) -> bool {
        self.lineage.origin(address).is_some_and(|o| usize::from(o.warrior) != turn.warrior())
    }

    fn is_data(&self, line: Origin) -> bool {
        let cell = self.warriors[usize::from(line.warrior)].cells[usize::from(line.offset)];
        cell.kind.parts().opcode == Opcode::Dat
    }

    /// The wound in a cell, if it is to the warrior whose turn it is.
    fn wound(&self, turn: Turn, address: usize) -> Option<Wound> {
        self.sites[address].wound.filter(|w| usize::from(w.victim.warrior) == turn.warrior())
    }

    fn suffer(&mut self, turn: Turn, wound: Wound) {
        let harm = Harm {
            offset: wound.victim.offset,
            cycle: wound.turn.cycle(),
            whole: wound.parts == WHOLE,
            culprit: wound.culprit,
            mattered: turn.cycle(),
        };
        let conduct = self.conduct(turn);
        if wound.turn.warrior() != turn.warrior() {
            conduct.harm.get_or_insert(harm);
        } else {
            conduct.self_harm.get_or_insert([harm; 2])[1] = harm;
        }
    }

    /// The line that belongs in an empty cell, if a copy ends right beside it.
    fn missing_line(&self, turn: Turn, address: usize) -> Option<usize> {
        let size = self.sites.len();
        [-1, 1].into_iter().find_map(|side: isize| {
            let beside =
                |n: isize| (address as isize + n * side).rem_euclid(size as isize) as usize;
            let line = |n| self.own_line(turn, beside(n)).map(|offset| offset as isize - n * side);
            let Site { is_copy, is_imp, has_run, .. } = self.sites[beside(1)];
            // A lone bomb is no copy: the neighbour must have run, or have a neighbour of its own.
            let edge = line(1).filter(|_| is_copy && !is_imp && (has_run || line(2) == line(1)))?;
            usize::try_from(edge).ok().filter(|&line| line < self.warriors[turn.warrior()].length())
        })
    }

    /// Whether the running line is putting live code into one of its own lines that it names.
    fn is_deliberate(&self, turn: Turn, address: usize, written: Cell) -> bool {
        let Some(offset) = self.running.own else { return false };
        let line = self.warriors[turn.warrior()].cells[usize::from(offset)];
        line.kind.parts().b_mode == Mode::Direct
            && (self.running.pc + usize::from(line.b)) % self.sites.len() == address
            && written.kind.parts().opcode != Opcode::Dat
            && self.own_line(turn, address).is_some()
    }

    fn examine_read(&mut self, turn: Turn, address: usize, read: Read) {
        let (Read::Use(field) | Read::Test(field)) = read;
        let pc = self.running.pc;
        if matches!(read, Read::Test(_)) {
            self.sites[address].reached |= 1 << turn.warrior();
            self.running.scanned |= self.is_far(turn, pc, address);
            self.running.met_rival |= self.is_rivals(turn, address);
        }
        // What a warrior reads far away is its old bombs, not its working parts.
        if self.running.astray || self.is_far(turn, pc, address) {
            return;
        }
        if let Some(wound) = self.wound(turn, address) {
            // Copying cares nothing for a changed field, nor for one DAT bomb in place of another.
            let still_a_bomb = self.is_data(wound.victim)
                && self.lineage.origin(address).is_none_or(|line| self.is_data(line));
            let carried = read == Read::Use(None) && (wound.parts != WHOLE || still_a_bomb);
            if wound.turn.warrior() != turn.warrior() && wound.parts & parts(field) != 0 && !carried
            {
                self.suffer(turn, wound);
            }
        }
        if address == pc {
            return;
        }
        if let Some(offset) = self.own_line(turn, address) {
            let is_copy = self.sites[address].is_copy;
            let line = &mut self.conduct(turn).lines[usize::from(offset)];
            line.used += 1;
            line.present += u32::from(is_copy);
        } else if self.sites[pc].is_copy
            && self.lineage.origin(address).is_none()
            && let Some(line) = self.missing_line(turn, address)
        {
            self.conduct(turn).lines[line].missing[1] += 1;
        }
    }

    fn copy(&mut self, turn: Turn, address: usize, source: usize, cell: Cell) {
        let Running { pc, own, astray, .. } = self.running;
        let (old, new) = (self.lineage.origin(address), self.lineage.origin(source));
        let hit =
            old.filter(|_| old != new && !self.is_deliberate(turn, address, cell)).map(|victim| {
                // A captive does its captor's work.
                let turn = if astray { Turn::new(1 - turn.warrior(), turn.cycle()) } else { turn };
                let culprit = own.filter(|_| usize::from(victim.warrior) == turn.warrior());
                Wound { victim, turn, culprit, parts: WHOLE }
            });
        // More bombs on a lost line change nothing, and a copy of a damaged line is damaged.
        let lost = |w: &Wound| w.parts == WHOLE && usize::from(w.victim.warrior) != turn.warrior();
        let carried = self.wound(turn, source).filter(|w| w.turn.warrior() != turn.warrior());
        let strike = hit.filter(|w| lost(w) && !self.is_data(w.victim));
        let wound = self.sites[address].wound.filter(lost).or(strike).or(carried).or(hit);
        // A copy loop also copies its own MOV, but through a pointer.
        let imp =
            source == pc && matches!(cell.kind.parts().a_mode, Mode::Immediate | Mode::Direct);
        let site = &mut self.sites[address];
        (site.wound, site.is_copy, site.is_imp) = (wound, true, imp);
        site.has_run &= old == new;

        if imp && self.sites[pc].is_imp {
            let activity = &mut self.conduct(turn).activity;
            *(if astray { &mut activity.overrun } else { &mut activity.as_imp }) += 1;
        } else if self.is_far(turn, pc, address) {
            let last = std::mem::replace(&mut self.suspects[turn.warrior()].last_throw, address);
            let sweeps = self.distance(last, address) <= 2;
            let fang =
                cell.kind.parts().opcode == Opcode::Jmp && self.is_far(turn, 0, cell.a.into());
            let activity = &mut self.conduct(turn).activity;
            activity.throws += 1;
            activity.sweeps += u32::from(sweeps);
            activity.fangs += u32::from(fang);
        }
    }
}

impl Observer for Coroner<'_> {
    const READS: bool = true;

    #[inline(always)]
    fn execute(&mut self, turn: Turn, pc: usize, opcode: Opcode) {
        let own = self.own_line(turn, pc);
        let astray = opcode != Opcode::Dat && self.is_rivals(turn, pc);
        self.running = Running { pc, opcode, own, astray, scanned: false, met_rival: false };
        if let Some(wound) =
            self.wound(turn, pc).filter(|w| w.parts == WHOLE && !self.is_data(w.victim))
        {
            self.suffer(turn, wound);
        }
        let Site { is_copy, is_imp, has_run, .. } = self.sites[pc];
        self.sites[pc].has_run = true;
        let missing =
            self.lineage.origin(pc).is_none().then(|| self.missing_line(turn, pc)).flatten();

        let conduct = self.conduct(turn);
        conduct.activity.steps += 1;
        conduct.activity.astray += u32::from(astray);
        conduct.activity.stunned += u32::from(astray && opcode == Opcode::Spl);
        if let Some(line) = missing {
            conduct.lines[line].missing[0] += 1;
        }
        if let Some(offset) = own {
            let line = &mut conduct.lines[usize::from(offset)];
            line.ran += 1;
            line.present += u32::from(is_copy);
            line.copies_run += u32::from(is_copy && !is_imp && !has_run);
            line.original_ran |= !is_copy;
            if opcode != Opcode::Dat {
                conduct.last_line = own;
            }
        }
    }

    #[inline(always)]
    fn read(&mut self, turn: Turn, address: usize, read: Read) {
        // Most reads are of the running instruction's own, undamaged fields.
        if address != self.running.pc || self.sites[address].wound.is_some() {
            self.examine_read(turn, address, read);
        }
    }

    #[inline(always)]
    fn write(&mut self, turn: Turn, address: usize, write: Write) {
        self.sites[address].reached |= 1 << turn.warrior();
        match write {
            Write::Load => {}
            Write::Copy(source, cell) => self.copy(turn, address, source, cell),
            // A warrior that changes its own fields means to.
            Write::Field(_, field) | Write::Count(field) if self.is_rivals(turn, address) => {
                let victim = self.lineage.origin(address).expect("it is the rival's");
                let fresh = Wound { victim, turn, culprit: None, parts: 0 };
                self.sites[address].wound.get_or_insert(fresh).parts |= parts(Some(field));
            }
            Write::Field(..) | Write::Count(_) => {}
        }
        self.lineage.write(turn, address, write);
    }

    #[inline(always)]
    fn proceed(&mut self, turn: Turn, next: usize) {
        let Running { pc, opcode, own, astray, scanned, met_rival } = self.running;
        let jumped = next != if pc + 1 == self.sites.len() { 0 } else { pc + 1 };
        let bitten = astray
            && opcode == Opcode::Jmp
            && self.distance(pc, next) > 2
            && self.is_rivals(turn, next);
        let in_original = !self.sites[pc].is_copy;
        let conduct = self.conduct(turn);
        conduct.activity.scans += u32::from(scanned);
        conduct.activity.bitten += u32::from(bitten);
        let Some(offset) = own.map(usize::from) else { return };
        let line = &mut conduct.lines[offset];
        line.jumped += u32::from(jumped);
        line.scanned += u32::from(scanned);
        line.met[usize::from(jumped)] += u32::from(met_rival);
        if let Some(following) = conduct.lines.get_mut(offset + 1) {
            following.followed |= in_original && !jumped;
        }
    }

    fn spawn(&mut self, turn: Turn) {
        let suspect = &mut self.suspects[turn.warrior()];
        suspect.processes += 1;
        suspect.conduct.max_processes = suspect.conduct.max_processes.max(suspect.processes);
    }

    fn death(&mut self, turn: Turn, _: usize, _: Cell) {
        self.suspects[turn.warrior()].processes -= 1;
    }
}
