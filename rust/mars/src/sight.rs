//! What one side of a duel has been told of the core, so that it need only be told the news.

use std::ops::Range;

use crate::{Duel, Holding};

/// Addresses count from the side's own load address.
pub struct Sight {
    origin: usize,
    /// `None` for a cell that was not blank when it left the view. Telling it again on its return
    /// keeps the news the same for a side that has since started afresh from [`Sight::all`].
    told: Vec<Option<Holding>>,
    view: Vec<Range<usize>>,
}

impl Sight {
    pub fn new(duel: &Duel, origin: usize) -> Self {
        let told = vec![Some(duel.blank()); duel.mars().rules().core_size as usize];
        Self { origin, told, view: vec![] }
    }

    /// Turns to a view, whose ranges ascend within the core. Gives the cells in it that are news.
    pub fn look(&mut self, duel: &Duel, view: Vec<Range<usize>>) -> Vec<(usize, Holding)> {
        let (size, blank) = (self.told.len(), Some(duel.blank()));
        let stops = view.iter().map(|range| range.start).chain([size]);
        let starts = [0].into_iter().chain(view.iter().map(|range| range.end));
        for (start, stop) in starts.zip(stops) {
            self.told[start..stop]
                .iter_mut()
                .for_each(|told| *told = told.filter(|_| *told == blank));
        }
        let mut news = vec![];
        for address in view.iter().cloned().flatten() {
            let absolute = self.origin + address;
            let holding = duel.holding(if absolute < size { absolute } else { absolute - size });
            if self.told[address].replace(holding) != Some(holding) {
                news.push((address, holding));
            }
        }
        self.view = view;
        news
    }

    /// Every cell that was in view and not blank at the last look.
    pub fn all(&self, duel: &Duel) -> Vec<(usize, Holding)> {
        let seen = |address: usize| Some((address, self.told[address]?));
        let cells = self.view.iter().cloned().flatten().filter_map(seen);
        cells.filter(|(_, holding)| *holding != duel.blank()).collect()
    }
}
