//! A plain MARS, written from the '94 draft and sharing nothing with the engine.

use std::collections::VecDeque;

use corewars_mars::{Outcome, Placement, Rules};
use corewars_redcode::{Instruction, Mode, Modifier, Opcode};

use super::random::Listing;

pub struct Reference {
    rules: Rules,
    pub core: Vec<Instruction>,
    pub queues: Vec<VecDeque<u16>>,
    pub pspaces: Vec<Vec<u16>>,
    pins: Vec<Option<i64>>,
    /// Instructions that each warrior has run in this round.
    ran: Vec<u32>,
    mover: usize,
    steps_left: i64,
    pub outcome: Option<Outcome>,
    pub log: Vec<Event>,
}

/// With the warrior and the cycle.
#[derive(Clone, Copy)]
pub enum Event {
    Wrote { warrior: usize, cycle: u32, address: usize },
    Ran { warrior: usize, pc: usize },
    Died { warrior: usize, cycle: u32, instruction: Instruction },
    Spawned { warrior: usize },
}

fn field(instruction: &mut Instruction, name: char) -> &mut u16 {
    if name == 'a' { &mut instruction.a } else { &mut instruction.b }
}

impl Reference {
    pub fn new(rules: Rules, listings: &[Listing]) -> Self {
        let mut pspace = vec![0; rules.pspace_size as usize];
        pspace[0] = (rules.core_size - 1) as u16;
        Self {
            rules,
            core: vec![],
            queues: vec![],
            pspaces: vec![pspace; listings.len()],
            pins: listings.iter().map(|listing| listing.pin).collect(),
            ran: vec![],
            mover: 0,
            steps_left: 0,
            outcome: None,
            log: vec![],
        }
    }

    pub fn load(&mut self, listings: &[Listing], placement: &Placement) {
        let size = self.rules.core_size as usize;
        self.core = vec![self.rules.dialect.empty_cell(); size];
        (self.queues, self.log, self.ran) = (vec![], vec![], vec![0; listings.len()]);
        for (warrior, listing) in listings.iter().enumerate() {
            let position = usize::from(placement.positions[warrior]);
            for (offset, &instruction) in listing.code.iter().enumerate() {
                let address = (position + offset) % size;
                self.core[address] = instruction;
                self.log.push(Event::Wrote { warrior, cycle: 0, address });
            }
            self.queues.push([((position + usize::from(listing.start)) % size) as u16].into());
        }
        self.mover = placement.first;
        self.steps_left = listings.len() as i64 * i64::from(self.rules.max_cycles);
        self.outcome = None;
    }

    pub fn advance(&mut self, steps: usize) -> Option<Outcome> {
        for _ in 0..steps {
            if self.outcome.is_some() {
                break;
            }
            self.step();
        }
        self.outcome
    }

    /// The next step's warrior, cycle and address, unless the round is over.
    pub fn upcoming(&self) -> Option<(usize, u32, usize)> {
        let warrior = self.mover;
        let pc = self.queues[warrior].front().filter(|_| self.outcome.is_none())?;
        Some((warrior, self.ran[warrior] + 1, usize::from(*pc)))
    }

    pub fn advance_through(&mut self, last: u32) -> Option<Outcome> {
        while self.upcoming().is_some_and(|(_, cycle, _)| cycle <= last) {
            self.step();
        }
        self.outcome
    }

    pub fn finish(&mut self) -> Outcome {
        self.advance(usize::MAX).unwrap()
    }

    fn alive(&self) -> Vec<usize> {
        (0..self.queues.len()).filter(|&warrior| !self.queues[warrior].is_empty()).collect()
    }

    fn step(&mut self) {
        let warrior = self.mover;
        let pc = self.queues[warrior].pop_front().unwrap();
        self.ran[warrior] += 1;
        self.execute(pc.into());
        if self.queues[warrior].is_empty() {
            let before = self.alive().len() as i64 + 1;
            self.steps_left -= 1 + (self.steps_left - 1) / before;
            if before <= 2 {
                return self.end(self.ran[warrior]);
            }
        }
        self.steps_left -= 1;
        if self.steps_left <= 0 {
            return self.end(self.rules.max_cycles);
        }
        loop {
            self.mover = (self.mover + 1) % self.queues.len();
            if !self.queues[self.mover].is_empty() {
                break;
            }
        }
    }

    fn end(&mut self, cycles: u32) {
        let alive = self.alive();
        for (warrior, pspace) in self.pspaces.iter_mut().enumerate() {
            let result = if alive.contains(&warrior) { alive.len() as u32 } else { 0 };
            pspace[0] = (result % self.rules.core_size) as u16;
        }
        self.outcome = Some(Outcome { survivors: alive.iter().map(|w| 1 << w).sum(), cycles });
    }

    fn write(&mut self, address: usize) -> &mut Instruction {
        let (warrior, cycle) = (self.mover, self.ran[self.mover]);
        self.log.push(Event::Wrote { warrior, cycle, address });
        &mut self.core[address]
    }

    fn count(&mut self, address: usize, name: char, by: i64) {
        let size = i64::from(self.rules.core_size);
        let value = field(self.write(address), name);
        *value = (i64::from(*value) + by).rem_euclid(size) as u16;
    }

    /// The addresses to read and to write, and a copy of the cell that was read.
    fn operand(&mut self, pc: usize, ir: Instruction, name: char) -> (usize, usize, Instruction) {
        let (mode, value) = if name == 'a' { (ir.a_mode, ir.a) } else { (ir.b_mode, ir.b) };
        if mode == Mode::Immediate {
            return (pc, pc, ir);
        }
        let size = self.rules.core_size as usize;
        let fold = |pointer: usize, limit: u32| {
            let (limit, folded) = (limit as usize, pointer % limit as usize);
            if folded > limit / 2 { folded + size - limit } else { folded }
        };
        let Rules { read_limit, write_limit, .. } = self.rules;
        let (mut read, mut write) =
            (fold(value.into(), read_limit), fold(value.into(), write_limit));
        let pointer = (pc + write) % size;
        let through = if "*{}".contains(mode.as_str()) { 'a' } else { 'b' };
        if "{<".contains(mode.as_str()) {
            self.count(pointer, through, -1);
        }
        if mode != Mode::Direct {
            let mut follow = |offset: usize| *field(&mut self.core[(pc + offset) % size], through);
            read = fold(read + usize::from(follow(read)), read_limit);
            write = fold(write + usize::from(follow(write)), write_limit);
        }
        let copy = self.core[(pc + read) % size];
        if "}>".contains(mode.as_str()) {
            self.count(pointer, through, 1);
        }
        ((pc + read) % size, (pc + write) % size, copy)
    }

    fn execute(&mut self, pc: usize) {
        use Opcode::*;
        let (warrior, size, ir) = (self.mover, self.rules.core_size as usize, self.core[pc]);
        self.log.push(Event::Ran { warrior, pc });
        let (jump, _, mut ira) = self.operand(pc, ir, 'a');
        let (_, target, mut irb) = self.operand(pc, ir, 'b');
        let names: &[(char, char)] = match ir.modifier {
            Modifier::A => &[('a', 'a')],
            Modifier::B => &[('b', 'b')],
            Modifier::AB => &[('a', 'b')],
            Modifier::BA => &[('b', 'a')],
            _ if matches!(ir.opcode, Ldp | Stp) => &[('b', 'b')],
            Modifier::F | Modifier::I => &[('a', 'a'), ('b', 'b')],
            Modifier::X => &[('a', 'b'), ('b', 'a')],
        };
        // The A value, the B value, and the name of the field that is written.
        let values = names.iter().map(|&(from, to)| {
            (usize::from(*field(&mut ira, from)), usize::from(*field(&mut irb, to)), to)
        });
        let values: Vec<_> = values.collect();
        let whole = ir.modifier == Modifier::I;
        let equal = if whole { ira == irb } else { values.iter().all(|(a, b, _)| a == b) };

        let mut next = Some(pc + 1);
        match ir.opcode {
            Dat => next = None,
            Mov if whole => *self.write(target) = ira,
            Mov | Add | Sub | Mul | Div | Mod | Ldp => {
                for (a, b, to) in values {
                    let result = match ir.opcode {
                        Mov => Some(a),
                        Add => Some(b + a),
                        Sub => Some(b + size - a),
                        Mul => Some(b * a),
                        Div => b.checked_div(a),
                        Mod => b.checked_rem(a),
                        _ => Some(self.pspaces[warrior][a % self.pspaces[0].len()].into()),
                    };
                    match result {
                        Some(result) => *field(self.write(target), to) = (result % size) as u16,
                        None => next = None,
                    }
                }
            }
            Stp => {
                let (value, index) = (values[0].0 as u16, values[0].1 % self.pspaces[0].len());
                for (other, pspace) in self.pspaces.iter_mut().enumerate() {
                    let shared =
                        self.pins[other].is_some() && self.pins[other] == self.pins[warrior];
                    if other == warrior || (shared && index != 0) {
                        pspace[index] = value;
                    }
                }
            }
            Jmp => next = Some(jump),
            Jmz if values.iter().all(|&(_, b, _)| b == 0) => next = Some(jump),
            Jmn if values.iter().any(|&(_, b, _)| b != 0) => next = Some(jump),
            Djn => {
                for &(_, b, to) in &values {
                    self.count(target, to, -1);
                    if (b + size - 1) % size != 0 {
                        next = Some(jump);
                    }
                }
            }
            Slt if values.iter().all(|(a, b, _)| a < b) => next = Some(pc + 2),
            Cmp | Seq if equal => next = Some(pc + 2),
            Sne if !equal => next = Some(pc + 2),
            Spl | Nop | Jmz | Jmn | Slt | Cmp | Seq | Sne => {}
        }
        match next {
            Some(next) => self.queues[warrior].push_back((next % size) as u16),
            None => {
                self.log.push(Event::Died { warrior, cycle: self.ran[warrior], instruction: ir })
            }
        }
        if ir.opcode == Spl && self.queues[warrior].len() < self.rules.max_processes as usize {
            self.queues[warrior].push_back(jump as u16);
            self.log.push(Event::Spawned { warrior });
        }
    }
}
