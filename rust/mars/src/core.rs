//! The circular memory, and arithmetic modulo its size.

use std::hint::select_unpredictable;

use crate::cell::{Cell, Field, Kind};

/// A view of the core that fits in two registers.
///
/// Invariant: every address passed in, and every field stored, is below `size`. Warriors are
/// reduced when they are made, and all later values come from the arithmetic below.
#[derive(Clone, Copy)]
pub(crate) struct Core {
    pub cells: *mut Cell,
    pub size: usize,
}

impl Core {
    /// # Safety
    /// `cells` must outlive the view, be used through nothing else, and keep the invariant.
    pub unsafe fn new(cells: &mut [Cell]) -> Self {
        Self { cells: cells.as_mut_ptr(), size: cells.len() }
    }

    #[inline(always)]
    fn at(self, address: usize) -> *mut Cell {
        debug_assert!(address < self.size);
        // SAFETY: addresses are below `size`.
        unsafe { self.cells.add(address) }
    }

    #[inline(always)]
    pub fn get(self, address: usize) -> Cell {
        // SAFETY: `at` points into the core.
        unsafe { *self.at(address) }
    }

    #[inline(always)]
    pub fn kind(self, address: usize) -> Kind {
        self.get(address).kind
    }

    #[inline(always)]
    pub fn put(self, address: usize, cell: Cell) {
        // SAFETY: `at` points into the core.
        unsafe { *self.at(address) = cell }
    }

    #[inline(always)]
    pub fn set(self, address: usize, field: Field, value: usize) {
        debug_assert!(value < self.size);
        // SAFETY: `at` points into the core, and no other reference to it is live.
        let cell = unsafe { &mut *self.at(address) };
        match field {
            Field::A => cell.a = value as u16,
            Field::B => cell.b = value as u16,
        }
    }

    /// Both sums are made side by side and the carry picks one, which takes a cycle off the chain
    /// from one field to the next address.
    #[inline(always)]
    pub fn add(self, x: usize, y: usize) -> usize {
        let (wrapped, carry) = x.wrapping_sub(self.size).overflowing_add(y);
        select_unpredictable(carry, wrapped, x + y)
    }

    #[inline(always)]
    pub fn sub(self, x: usize, y: usize) -> usize {
        let (difference, borrow) = x.overflowing_sub(y);
        select_unpredictable(borrow, difference.wrapping_add(self.size), difference)
    }

    #[inline(always)]
    pub fn mul(self, x: usize, y: usize) -> usize {
        (x as u32 * y as u32 % self.size as u32) as usize
    }

    #[inline(always)]
    pub fn increment(self, x: usize) -> usize {
        select_unpredictable(x + 1 == self.size, 0, x + 1)
    }

    #[inline(always)]
    pub fn decrement(self, x: usize) -> usize {
        select_unpredictable(x == 0, self.size, x) - 1
    }
}
