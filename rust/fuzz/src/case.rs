//! A match as bytes: a header with the rules, then a record for each instruction.
//!
//! Every string is a valid match, and a changed byte changes one thing.

use corewars_mars::{MAX_CORE_SIZE, MAX_PROCESSES, MAX_WARRIORS, Rules};
use corewars_redcode::{Dialect, Instruction, Mode, Modifier, Opcode, Program};

use crate::support::case::Case;
use crate::support::random::Listing;

const HEADER: usize = 16;
const RECORD: usize = 8;

/// In a record's flags: the instruction begins a warrior, is its start, or has fields of any size.
/// Other fields are within 8 cells, where a warrior acts on itself. The bits above hold a PIN.
const BEGINS: u8 = 1;
const STARTS: u8 = 2;
const FAR: u8 = 4;

/// The match in `bytes`, cut down to at most about `steps` steps.
pub fn read(bytes: &[u8], steps: u32) -> Option<Case> {
    let (header, body) = bytes.split_first_chunk::<HEADER>()?;
    let byte = |index: usize| u32::from(header[index]);
    let word = |index: usize| byte(index) | byte(index + 1) << 8;
    // Small values are the likeliest to meet an edge, and the quickest to play.
    let scaled = |index: usize| word(index) >> (byte(index + 2) % 16);

    let core_size = (2 + scaled(0)).min(MAX_CORE_SIZE);
    let mut listings = listings(body.as_chunks().0, core_size);
    listings.truncate(MAX_WARRIORS.min(core_size as usize));
    let widest = core_size.checked_div(listings.len() as u32)?;
    listings.iter_mut().for_each(|listing| listing.code.truncate(widest as usize));
    let longest = listings.iter().map(|listing| listing.code.len() as u32).max()?;

    let cycles = steps / listings.len() as u32;
    let max_cycles = (1 + scaled(3)).min(cycles);
    let limit = |index: usize| {
        let parts = (1..=byte(index).saturating_sub(192)).rfind(|&n| core_size.is_multiple_of(n));
        core_size / parts.unwrap_or(1)
    };
    let rules = Rules {
        dialect: [Dialect::Icws94, Dialect::Icws88, Dialect::Cw88Lite][byte(9) as usize % 3],
        core_size,
        max_cycles,
        max_processes: if word(6) == 0xFFFF { MAX_PROCESSES } else { 1 + scaled(6) },
        min_separation: (longest + byte(10)).min(widest),
        pspace_size: (1 + byte(11)).min(core_size),
        read_limit: limit(12),
        write_limit: limit(13),
    };
    // Clearing and comparing the core takes as long as a step for every few cells.
    let rounds = (1 + byte(14) % 32).min(cycles / (max_cycles + core_size / 8)).max(1);
    Some(Case { rules, listings, rounds: rounds as usize, seed: byte(15).into() })
}

fn listings(records: &[[u8; RECORD]], core_size: u32) -> Vec<Listing> {
    let warrior = |records: &[[u8; RECORD]]| {
        let start = records.iter().position(|record| record[0] & STARTS != 0).unwrap_or(0);
        Listing {
            code: records.iter().map(|record| instruction(record, core_size)).collect(),
            start: (start as u32 % core_size) as u16,
            pin: (records[0][0] >> 6).checked_sub(1).map(i64::from),
        }
    };
    records.chunk_by(|_, next| next[0] & BEGINS == 0).map(warrior).collect()
}

fn instruction(record: &[u8; RECORD], core_size: u32) -> Instruction {
    let [flags, opcode, modifier, modes, ..] = record.map(usize::from);
    let field = |index: usize| {
        let value = i32::from(i16::from_le_bytes([record[index], record[index + 1]]));
        let value = if flags as u8 & FAR == 0 { value % 9 } else { value };
        value.rem_euclid(core_size as i32) as u16
    };
    Instruction {
        opcode: Opcode::ALL[opcode % Opcode::ALL.len()],
        modifier: Modifier::ALL[modifier % Modifier::ALL.len()],
        a_mode: Mode::ALL[modes % 8],
        a: field(4),
        b_mode: Mode::ALL[modes / 8 % 8],
        b: field(6),
    }
}

/// The bytes of a match between these warriors, which were assembled for `core_size`.
pub fn write(programs: &[Program], core_size: u16) -> Vec<u8> {
    let mut bytes = vec![0; HEADER];
    // The core size, then cycles and processes.
    for index in [0, 3, 6] {
        bytes[index..][..2].copy_from_slice(&(core_size - 2).to_le_bytes());
    }
    for program in programs {
        for (offset, instruction) in (0..).zip(&program.instructions) {
            let Instruction { opcode, modifier, a_mode, a, b_mode, b } = *instruction;
            let begins = if offset == 0 { BEGINS } else { 0 };
            let starts = if offset == program.start { STARTS } else { 0 };
            let modes = a_mode as u8 + 8 * b_mode as u8;
            bytes.extend([begins | starts | FAR, opcode as u8, modifier as u8, modes]);
            bytes.extend([a, b].into_iter().flat_map(u16::to_le_bytes));
        }
    }
    bytes
}
