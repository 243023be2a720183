//! What an inquest finds out about one warrior. "Far" is further away than the warrior is long.

/// Counts of steps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, derive_more::Add)]
pub struct Activity {
    pub steps: u32,
    /// In its own instruction that copies itself, in a cell made that way.
    pub as_imp: u32,
    /// Tests of a far cell.
    pub scans: u32,
    /// Whole instructions written far away, other than by imps.
    pub throws: u32,
    /// Those that landed next to the one before.
    pub sweeps: u32,
    /// Those that were a JMP to somewhere far from where they landed.
    pub fangs: u32,
    /// In the rival's code, other than DAT.
    pub astray: u32,
    /// Those that were an SPL.
    pub stunned: u32,
    /// Those that were a JMP, beyond the next cells, into more of the rival's code.
    pub bitten: u32,
    /// Those that were an imp.
    pub overrun: u32,
}

/// A write to one of a warrior's lines, or to a copy of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Harm {
    /// The offset of the damaged line.
    pub offset: u16,
    pub cycle: u32,
    /// The whole instruction was replaced, rather than a field changed.
    pub whole: bool,
    /// The offset of the line that did it, if that was the victim's own.
    pub culprit: Option<u16>,
    /// The cycle in which the warrior then ran the line, or used what had changed.
    pub mattered: u32,
}

/// What one line did, in the original and in its copies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LineRecord {
    pub ran: u32,
    /// Reads of it by other lines nearby.
    pub used: u32,
    /// Distinct copies of it that ran, other than as an imp.
    pub copies_run: u32,
    /// Runs after which the process went anywhere but to the next cell.
    pub jumped: u32,
    /// Runs that tested a far cell.
    pub scanned: u32,
    /// Runs that tested a cell of the rival's: those that went on, and those that jumped.
    pub met: [u32; 2],
    /// Whether the original ran.
    pub original_ran: bool,
    /// Whether the original was reached from the line before it.
    pub followed: bool,
    /// Runs and uses of a copy of it.
    pub present: u32,
    /// Runs, and uses, of an empty cell at the edge of a copy, where this line belongs.
    pub missing: [u32; 2],
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Conduct {
    pub activity: Activity,
    /// In the last tenth of the cycles.
    pub endgame: Activity,
    pub lines: Vec<LineRecord>,
    /// Distinct cells written or tested.
    pub reach: u32,
    pub max_processes: u32,
    /// The first of the rival's writes to matter.
    pub harm: Option<Harm>,
    /// The first and the last time that it ran a line which it had overwritten itself.
    pub self_harm: Option<[Harm; 2]>,
    /// The offset of the last of its own lines that it ran, other than a DAT.
    pub last_line: Option<u16>,
}
