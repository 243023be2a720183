//! The bounds that keep any source quick and small to assemble.

/// The largest source, in bytes.
pub const MAX_SOURCE_BYTES: usize = 256 * 1024;
/// The most instructions in a warrior, whatever the rules allow.
pub const MAX_LENGTH: usize = 1000;

/// Counted after backslashes have joined lines.
pub(crate) const MAX_LINE_BYTES: usize = 4 * 1024;
pub(crate) const MAX_FOR_DEPTH: usize = 32;
pub(crate) const MAX_FOR_STEPS: usize = 100_000;
pub(crate) const MAX_EQU_DEPTH: usize = 64;
pub(crate) const MAX_SUBSTITUTIONS: usize = 1_000_000;
pub(crate) const MAX_BRACKET_DEPTH: usize = 128;

/// Bounds time: a long body repeated stays under every other limit.
pub(crate) const MAX_TOKENS_READ: usize = 5_000_000;
/// Bounds memory, for the same reason.
pub(crate) const MAX_TOKENS_KEPT: usize = 300_000;
