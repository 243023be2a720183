//! The assembler's settings, from a source's last bytes, so that any warrior is an input as it is.

use corewars_redcode::{Dialect, Mode, Opcode, Settings};

pub fn read(source: &[u8], dialect: Dialect) -> Settings {
    let mut bytes = source.iter().rev().map(|&byte| usize::from(byte));
    // Half of all bytes leave a setting as it usually is.
    let mut pick = |usual: u32, others: &[u32]| {
        let index = bytes.next().map(|byte| byte % (2 * others.len()));
        *index.and_then(|index| others.get(index)).unwrap_or(&usual)
    };
    let usual = Settings::default();
    let core_size = pick(usual.core_size, &[2, 3, 81, 800, 55_440, 65_535, 65_536]);
    Settings {
        dialect,
        core_size,
        max_cycles: pick(usual.max_cycles, &[1, 10_000_000]),
        max_processes: pick(usual.max_processes, &[1, 64, 1_000_000]),
        max_length: pick(usual.max_length, &[1, 5, 200, 1000]),
        min_separation: pick(usual.min_separation, &[1, core_size / 2]),
        pspace_size: pick(usual.pspace_size, &[1, core_size]),
        rounds: pick(usual.rounds, &[250, 1_000_000]),
        warriors: pick(usual.warriors, &[1, 3, 36]),
        banned_opcodes: bytes
            .next()
            .and_then(|n| Opcode::ALL.get(n))
            .into_iter()
            .copied()
            .collect(),
        banned_modes: bytes.next().and_then(|n| Mode::ALL.get(n)).into_iter().copied().collect(),
    }
}
