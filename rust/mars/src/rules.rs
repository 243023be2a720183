use corewars_redcode::Dialect;

pub const MAX_CORE_SIZE: u32 = 65_536;
pub const MAX_CYCLES: u32 = 10_000_000;
pub const MAX_PROCESSES: u32 = 1_000_000;
pub const MAX_WARRIORS: usize = 36;

/// The settings that a round runs under.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rules {
    /// Decides what fills the empty core, and how far apart two warriors may load.
    pub dialect: Dialect,
    pub core_size: u32,
    pub max_cycles: u32,
    pub max_processes: u32,
    pub min_separation: u32,
    pub pspace_size: u32,
    /// The width of the window around a process that it can read and jump to.
    pub read_limit: u32,
    /// The width of the window around a process that it can write to.
    pub write_limit: u32,
}

impl Rules {
    /// Whether every setting is in the range that the engine's memory safety rests on.
    pub fn is_valid(&self) -> bool {
        let in_core = |n| (1..=self.core_size).contains(&n);
        (2..=MAX_CORE_SIZE).contains(&self.core_size)
            && (1..=MAX_CYCLES).contains(&self.max_cycles)
            && (1..=MAX_PROCESSES).contains(&self.max_processes)
            && [self.min_separation, self.pspace_size, self.read_limit, self.write_limit]
                .into_iter()
                .all(in_core)
    }

    pub(crate) fn has_limits(&self) -> bool {
        self.read_limit.min(self.write_limit) < self.core_size
    }
}
