//! Which line of which warrior each cell is, through any number of copies.

use crate::observer::{Turn, Write};

/// An instruction of a warrior's listing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Origin {
    pub warrior: u8,
    pub offset: u16,
}

pub(crate) struct Lineage {
    /// Changing a field leaves a cell what it was; only a whole copy makes it something else.
    origins: Vec<Option<Origin>>,
    last_loaded: Option<Origin>,
}

impl Lineage {
    pub fn new(core_size: u32) -> Self {
        Self { origins: vec![None; core_size as usize], last_loaded: None }
    }

    /// `None` for empty core, and for copies of it.
    pub fn origin(&self, address: usize) -> Option<Origin> {
        self.origins[address]
    }

    pub fn write(&mut self, turn: Turn, address: usize, write: Write) {
        match write {
            Write::Load => {
                let warrior = turn.warrior() as u8;
                let previous = self.last_loaded.filter(|origin| origin.warrior == warrior);
                let offset = previous.map_or(0, |origin| origin.offset + 1);
                self.last_loaded = Some(Origin { warrior, offset });
                self.origins[address] = self.last_loaded;
            }
            Write::Copy(source, _) => self.origins[address] = self.origins[source],
            Write::Field(..) | Write::Count(_) => {}
        }
    }
}
