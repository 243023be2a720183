//! Seeded random rules and warriors.

use corewars_mars::{Rules, SplitMix64, Warrior};
use corewars_redcode::{Dialect, Instruction, Mode, Modifier, Opcode};

#[derive(Clone, Debug)]
pub struct Listing {
    pub code: Vec<Instruction>,
    pub start: u16,
    pub pin: Option<i64>,
}

pub fn warriors(listings: &[Listing], rules: &Rules) -> Vec<Warrior> {
    listings.iter().map(|l| Warrior::new(&l.code, l.start, l.pin, rules.core_size)).collect()
}

pub struct Random(pub SplitMix64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(SplitMix64::new(seed))
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.0.below(items.len() as u32) as usize]
    }

    /// Rules that have room for `warriors`.
    pub fn rules(&mut self, warriors: u32) -> Rules {
        let core_size = self.pick(&[2, 7, 24, 80, 80, 256, 800, 800, 8000, 65_536]).max(warriors);
        let divisors: Vec<u32> =
            (1..=core_size.min(400)).filter(|&n| core_size.is_multiple_of(n)).collect();
        let limited = self.0.below(8) == 0;
        let mut limit = || if limited { core_size / self.pick(&divisors) } else { core_size };
        Rules {
            read_limit: limit(),
            write_limit: limit(),
            dialect: self.pick(&[Dialect::Icws94, Dialect::Icws94, Dialect::Cw88Lite]),
            core_size,
            max_cycles: self.pick(&[1, 20, 300, 800, 800, 3000, 12_000]),
            max_processes: self.pick(&[1, 2, 8, 64, 800, 8000]),
            min_separation: (core_size / warriors).min(12),
            pspace_size: 1 + self.0.below(core_size.min(9)),
        }
    }

    /// Mostly near the instruction, so that it does something to its own warrior.
    pub fn value(&mut self, rules: &Rules) -> u16 {
        let size = rules.core_size;
        let near = 5 * size + self.0.below(9) - 4;
        (if self.0.below(4) == 0 { self.0.below(size) } else { near % size }) as u16
    }

    pub fn instruction(&mut self, rules: &Rules, opcodes: &[Opcode]) -> Instruction {
        let plain = self.0.below(2) == 0;
        let modes = if plain { &Mode::ALL[..2] } else { &Mode::ALL };
        Instruction {
            opcode: self.pick(opcodes),
            modifier: if self.0.below(3) == 0 { Modifier::I } else { self.pick(&Modifier::ALL) },
            a_mode: self.pick(modes),
            a: self.value(rules),
            b_mode: self.pick(modes),
            b: self.value(rules),
        }
    }

    pub fn listing(&mut self, rules: &Rules) -> Listing {
        use Opcode::*;
        // Uniform code dies at once; the other mixes live long and breed.
        let opcodes: &[Opcode] = self.pick(&[
            &Opcode::ALL[..],
            &Opcode::ALL[1..17],
            &[Spl, Spl, Mov, Mov, Djn, Jmp, Add],
            &[Spl, Mov, Jmp, Jmz, Seq, Sne],
            &[Spl, Jmp, Jmp, Nop, Dat],
        ]);
        let length = 1 + self.0.below(rules.min_separation);
        Listing {
            code: (0..length).map(|_| self.instruction(rules, opcodes)).collect(),
            start: self.0.below(length) as u16 / 2,
            pin: self.pick(&[None, Some(0), Some(0), Some(7)]),
        }
    }
}
