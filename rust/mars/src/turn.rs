//! One warrior's turn: run the process at the front of its queue, and queue what comes of it.

use crate::cell::Parts;
use crate::core::Core;
use crate::execute::{Execution, Limits, Next};
use crate::observer::Observer;
use crate::timeline::Seat;

/// Runs the process at `pc`, and says whether the warrior is still alive.
///
/// # Safety
/// `slot` and `seat` belong together in a run that `Timeline::open` prepared for an `O`, and
/// `slot` is before the run's end.
#[inline(always)]
pub(crate) unsafe fn take_turn<O: Observer>(
    parts: Parts,
    limits: Option<Limits>,
    core: Core,
    slot: *mut u16,
    seat: *mut Seat,
    pc: usize,
) -> bool {
    // SAFETY: the seat and what it points to outlive the run, and nothing else uses them in it.
    let (seat, pspaces, observer) =
        unsafe { (&mut *seat, &mut *(*seat).pspaces, &mut *(*seat).observer.cast::<O>()) };
    // SAFETY: `open` left room for the back of a queue that grows in every cycle of the run.
    let push = |depth: usize, pc: usize| unsafe { *slot.add(depth) = pc as u16 };

    if O::WATCHING {
        seat.turn = seat.turn.next_cycle();
    }
    let (turn, running) = (seat.turn, core.get(pc));
    observer.execute(turn, pc, parts.opcode);
    let execution = Execution { core, limits, pspaces, observer, turn, pc, running };
    match execution.run(parts) {
        Next::Go(next) => {
            push(seat.depth, next);
            observer.proceed(turn, next);
        }
        Next::Split(next, target) => {
            let depth = seat.depth;
            push(depth, next);
            observer.proceed(turn, next);
            if depth < seat.full {
                seat.depth = depth + seat.stride;
                push(seat.depth, target);
                observer.spawn(turn);
            }
        }
        Next::Die => {
            observer.death(turn, pc, running);
            seat.depth -= seat.stride;
            return seat.depth != 0;
        }
    }
    true
}

/// Runs to the end of the run, or to a warrior's death, whose slot becomes the end in its seat.
///
/// # Safety
/// `slot` and `seat` come from `Timeline::open`, for an `O` and at least one step.
pub(crate) unsafe fn run<O: Observer>(
    limits: Option<Limits>,
    core: Core,
    mut slot: *mut u16,
    mut seat: *mut Seat,
) {
    // SAFETY: slot and seat move on together, and stop at the run's end.
    unsafe {
        while slot != (*seat).end {
            let pc = usize::from(*slot);
            if !take_turn::<O>(core.kind(pc).parts(), limits, core, slot, seat, pc) {
                return (*seat).end = slot;
            }
            (slot, seat) = (slot.add(1), (*seat).next);
        }
    }
}
