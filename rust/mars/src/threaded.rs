//! The fast path: a handler compiled for each kind of instruction, each jumping to the next.
//!
//! Handlers share one signature, keep all hot state in its registers and end in a tail call. Rust
//! does not promise that this becomes a jump, so `build.rs` selects this module only where it does,
//! and the differential tests run it on a small stack.
//!
//! The jumps alone, half of whose cost is mispredictions, take 60% of a step. So shorter handlers
//! gain little, and interleaving two rounds on one thread loses.

use std::marker::PhantomData;

use corewars_redcode::{Dialect, Mode, Modifier, Opcode};
use seq_macro::seq;

use crate::cell::{Cell, Kind, Parts};
use crate::core::Core;
use crate::observer::Observer;
use crate::timeline::Seat;
use crate::turn::take_turn;

macro_rules! handlers {
    ($abi:literal) => {
        type Handler = unsafe extern $abi fn(*mut Cell, *mut u16, *mut Seat, usize, usize, usize);

        /// Runs the process at `pc`, which is in `slot`. `upcoming` is the one in the next slot.
        #[inline(never)]
        unsafe extern $abi fn handler<O: Observer, const KIND: usize>(
            cells: *mut Cell,
            slot: *mut u16,
            seat: *mut Seat,
            pc: usize,
            size: usize,
            upcoming: usize,
        ) {
            let parts = const { Kind::from_index(KIND).parts() };
            // SAFETY: `run` was given what `take_turn` needs, and each handler passes it on.
            unsafe { step::<O>(parts, Core { cells, size }, slot, seat, pc, upcoming) }
        }
    };
}

// Windows passes only four arguments in registers.
#[cfg(target_arch = "x86_64")]
handlers!("sysv64-unwind");
#[cfg(not(target_arch = "x86_64"))]
handlers!("C-unwind");

struct Table<O>(PhantomData<O>);

impl<O: Observer> Table<O> {
    const HANDLERS: &[Handler; Kind::COUNT] =
        &seq!(KIND in 0..8512 { [#(handler::<O, { representative(KIND) }>,)*] });
}

const EMPTY: usize = Cell::new(Dialect::Icws94.empty_cell()).kind.index();

/// As `turn::run`, with no limits. Runs the process at `pc`, which is the one in `slot`.
///
/// # Safety
/// As for `turn::run`, and at least two warriors are alive.
#[inline(always)]
pub(crate) unsafe fn run<O: Observer>(core: Core, slot: *mut u16, seat: *mut Seat, pc: usize) {
    // SAFETY: with two alive, the next slot already holds another warrior's process. Every kind is
    // below `Kind::COUNT`.
    unsafe {
        // Lookahead (7% faster): with the address loaded a step early, a jump that was
        // mispredicted finds out one load sooner.
        let upcoming = usize::from(*slot.add(1));
        let kind = core.kind(pc).index();
        // Empty-cell branch (5%): most of the gain is from having a second branch in each step,
        // after which the indirect jump is predicted better. Other common kinds did as well.
        if kind == EMPTY {
            let handler = handler::<O, { representative(EMPTY) }>;
            return handler(core.cells, slot, seat, pc, core.size, upcoming);
        }
        Table::<O>::HANDLERS.get_unchecked(kind)(core.cells, slot, seat, pc, core.size, upcoming)
    }
}

/// Takes one turn, then jumps to the next handler unless the run is over.
///
/// # Safety
/// As for `run`, and `upcoming` is the process in the next slot.
#[inline(always)]
unsafe fn step<O: Observer>(
    parts: Parts,
    core: Core,
    slot: *mut u16,
    seat: *mut Seat,
    pc: usize,
    upcoming: usize,
) {
    // SAFETY: slot and seat move on together, and stop at the run's end.
    unsafe {
        if !take_turn::<O>(parts, None, core, slot, seat, pc) {
            (*seat).end = slot;
        } else if slot.add(1) != (*seat).end {
            run::<O>(core, slot.add(1), (*seat).next, upcoming);
        }
    }
}

/// The kind whose handler also serves `kind`, because the two act alike. Halves the handlers.
const fn representative(kind: usize) -> usize {
    use Modifier::*;
    use Opcode::*;
    let Parts { opcode, modifier, a_mode, b_mode } = Kind::from_index(kind).parts();
    let modifier = match (opcode, modifier) {
        (Dat | Nop | Jmp | Spl, _) | (Ldp | Stp, F | X | I) | (Jmz | Jmn | Djn, AB) => B,
        (Jmz | Jmn | Djn, BA) => A,
        (Jmz | Jmn | Djn, X | I) | (Add | Sub | Mul | Div | Mod | Slt, I) => F,
        _ => modifier,
    };
    Kind::new(Parts {
        opcode: if matches!(opcode, Cmp) { Seq } else { opcode },
        modifier,
        a_mode: if matches!(opcode, Dat | Nop) { side_effect(a_mode) } else { a_mode },
        b_mode: if matches!(opcode, Dat | Nop | Jmp | Spl) { side_effect(b_mode) } else { b_mode },
    })
    .index()
}

/// All that is left of a mode whose operand is not used.
const fn side_effect(mode: Mode) -> Mode {
    match mode {
        Mode::Direct | Mode::AIndirect | Mode::BIndirect => Mode::Immediate,
        _ => mode,
    }
}
