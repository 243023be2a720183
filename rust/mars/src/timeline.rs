//! Every warrior's process queue, as one array.
//!
//! Each living warrior runs one process a cycle, so the order of execution is known in advance:
//! slot `t` holds the address to run at step `t`. With `W` warriors alive, one that has `n`
//! processes finds the back of its queue at `t + n * W`. There are no heads, tails or wrap-around.
//! The live part slides back to the start when it nears the end of the array.

use std::ptr;

use arrayvec::ArrayVec;

use crate::MAX_WARRIORS;
use crate::observer::Turn;
use crate::pspace::PSpaces;

/// A living warrior's place at the table. Seats form a ring, in the order of play.
///
/// A seat repeats what a handler needs to know of the run, which saves the handlers a register.
pub(crate) struct Seat {
    pub next: *mut Seat,
    /// Processes times `stride`: the distance from this warrior's slot to the back of its queue.
    pub depth: usize,
    /// The number of living warriors.
    pub stride: usize,
    /// The depth at the process limit.
    pub full: usize,
    /// The slot at which this run stops, or at which this warrior died.
    pub end: *mut u16,
    pub turn: Turn,
    pub pspaces: *mut PSpaces,
    pub observer: *mut (),
}

#[derive(Default)]
pub(crate) struct Timeline {
    /// Every slot holds an address in the core, stale or not.
    slots: Vec<u16>,
    cursor: usize,
    seats: Vec<Seat>,
    /// The seat that owns the slot at `cursor`.
    mover: usize,
    /// Cycles that every living warrior has completed.
    cycles: u32,
    max_processes: usize,
}

impl Timeline {
    /// Starts a round with one process for each warrior, given in the order of play.
    pub fn reset(&mut self, starts: impl Iterator<Item = (usize, u16)>, max_processes: u32) {
        (self.mover, self.cycles, self.max_processes) = (0, 0, max_processes as usize);
        let queues: ArrayVec<_, MAX_WARRIORS> =
            starts.map(|(warrior, pc)| (warrior, [pc])).collect();
        self.lay_out(&queues);
    }

    /// Interleaves the queues, none of them empty, of the warriors in the order of play.
    fn lay_out(&mut self, queues: &[(usize, impl AsRef<[u16]>)]) {
        let stride = queues.len();
        self.cursor = 0;
        self.seats.clear();
        self.seats.extend(queues.iter().map(|(warrior, queue)| Seat {
            next: ptr::null_mut(),
            depth: queue.as_ref().len() * stride,
            stride,
            full: self.max_processes * stride,
            end: ptr::null_mut(),
            turn: Turn::new(*warrior, 0),
            pspaces: ptr::null_mut(),
            observer: ptr::null_mut(),
        }));
        self.slots.resize(self.slots.len().max(self.span()), 0);
        for (seat, (_, queue)) in queues.iter().enumerate() {
            let lane = self.lane(seat);
            for (place, &pc) in queue.as_ref().iter().enumerate() {
                self.slots[lane + place * stride] = pc;
            }
        }
    }

    /// The first slot of a seat's queue.
    fn lane(&self, seat: usize) -> usize {
        self.cursor + seat + if seat < self.mover { self.alive() } else { 0 } - self.mover
    }

    /// How many slots, from the cursor on, hold live processes.
    fn span(&self) -> usize {
        self.seats.iter().map(|seat| seat.depth).max().unwrap_or(0)
    }

    pub fn alive(&self) -> usize {
        self.seats.len()
    }

    /// The cycle that the next step belongs to, from 1.
    pub fn cycle(&self) -> u32 {
        self.cycles + 1
    }

    /// The steps from here to the end of a cycle that is not yet over, if nobody dies.
    pub fn steps_through(&self, cycle: u32) -> usize {
        (cycle - self.cycles) as usize * self.alive() - self.mover
    }

    /// The warrior whose turn it is, and the address that it will run.
    pub fn upcoming(&self) -> (usize, usize) {
        (self.seats[self.mover].turn.warrior(), self.slots[self.cursor].into())
    }

    /// Whether every warrior has more processes than turns in the next `steps`.
    pub fn outlasts(&self, steps: usize) -> bool {
        self.seats.iter().all(|seat| seat.depth >= steps + 2 * seat.stride)
    }

    pub fn survivors(&self) -> u64 {
        self.seats.iter().map(|seat| u64::from(seat.depth > 0) << seat.turn.warrior()).sum()
    }

    /// Each living warrior with its queue, in the order of play.
    pub fn queues(&self) -> impl Iterator<Item = (usize, impl ExactSizeIterator<Item = u16>)> {
        self.seats.iter().enumerate().map(|(index, seat)| {
            let (lane, stride) = (&self.slots[self.lane(index)..], seat.stride);
            (seat.turn.warrior(), (0..seat.depth / stride).map(move |place| lane[place * stride]))
        })
    }

    /// Makes room for a run of `steps`, and links the seats for it. Gives its first slot and seat.
    pub fn open(
        &mut self,
        steps: usize,
        pspaces: *mut PSpaces,
        observer: *mut (),
    ) -> (*mut u16, *mut Seat) {
        let (span, alive) = (self.span(), self.alive());
        // The cursor moves by `steps`, and a queue grows by at most `alive` slots in each cycle.
        let room = span + 2 * (steps + alive);
        if self.cursor + room > self.slots.len() {
            self.slots.copy_within(self.cursor..self.cursor + span, 0);
            self.cursor = 0;
            // Slack in proportion to the span keeps the copying to a fraction of a slot a step.
            self.slots.resize(self.slots.len().max(room + 2 * span), 0);
        }
        let first = self.slots.as_mut_ptr().wrapping_add(self.cursor);
        let seats = self.seats.as_mut_ptr();
        for index in 0..alive {
            // SAFETY: `index` is below the number of seats.
            let seat = unsafe { &mut *seats.add(index) };
            seat.next = seats.wrapping_add(if index + 1 == alive { 0 } else { index + 1 });
            seat.end = first.wrapping_add(steps);
            seat.turn = Turn::new(seat.turn.warrior(), self.cycles + u32::from(index < self.mover));
            (seat.pspaces, seat.observer) = (pspaces, observer);
        }
        (first, seats.wrapping_add(self.mover))
    }

    /// Moves past the run that began at `first`, as far as a death if there was one. Gives the
    /// steps that it moved.
    pub fn close(&mut self, first: *mut u16) -> usize {
        let last = self.seats.iter().map(|seat| seat.end).min().unwrap_or(first);
        let steps = (last.addr() - first.addr()) / size_of::<u16>();
        self.cursor += steps;
        self.cycles += ((self.mover + steps) / self.alive()) as u32;
        self.mover = (self.mover + steps) % self.alive();
        steps
    }

    /// Gives a living warrior another queue, which must not be empty. The order of play stays.
    pub fn requeue(&mut self, warrior: usize, queue: &[u16]) {
        let queues: Vec<(usize, Vec<u16>)> = self
            .queues()
            .map(|(owner, old)| {
                (owner, if owner == warrior { queue.to_vec() } else { old.collect() })
            })
            .collect();
        self.lay_out(&queues);
    }

    /// Removes the mover, whose last process has just died, from a melee that goes on.
    pub fn bury(&mut self) {
        let living = self.queues().enumerate().filter(|(seat, _)| *seat != self.mover);
        let queues: Vec<(usize, Vec<u16>)> =
            living.map(|(_, (warrior, queue))| (warrior, queue.collect())).collect();
        if self.mover == queues.len() {
            (self.mover, self.cycles) = (0, self.cycles + 1);
        }
        self.lay_out(&queues);
    }
}
