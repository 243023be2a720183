//! What one instruction does.
//!
//! Everything here is inlined into its caller. Given constant [`Parts`] it folds to the few
//! machine instructions of that one kind; given those of a cell it is an ordinary interpreter.

use corewars_redcode::{Mode, Modifier, Opcode};

use crate::cell::{Cell, Field, Parts};
use crate::core::Core;
use crate::observer::{Observer, Read, Turn, Write};
use crate::pspace::PSpaces;

/// What becomes of the process.
pub(crate) enum Next {
    Go(usize),
    Split(usize, usize),
    Die,
}

/// The '94 draft's read and write limits.
#[derive(Clone, Copy)]
pub(crate) struct Limits {
    pub read: usize,
    pub write: usize,
}

/// One instruction, about to run.
pub(crate) struct Execution<'a, O> {
    pub core: Core,
    pub limits: Option<Limits>,
    pub pspaces: &'a mut PSpaces,
    pub observer: &'a mut O,
    pub turn: Turn,
    pub pc: usize,
    /// The cell at `pc`, copied before anything changes.
    pub running: Cell,
}

/// A resolved operand. Its two addresses differ only under limits.
#[derive(Clone, Copy)]
struct Operand {
    read: usize,
    write: usize,
    /// The cell at `read`, after a predecrement and before a postincrement.
    copy: Cell,
}

/// Evaluates `$body` for each pair of fields that a modifier joins, the A operand's first, and
/// combines the results with `$join`. A macro, since closures of this size are not always inlined.
macro_rules! over_fields {
    ($modifier:expr, $join:tt, |$from:ident, $to:ident| $body:expr) => {{
        let (first, second) = field_pairs($modifier);
        let ($from, $to) = first;
        let result = $body;
        match second {
            Some(($from, $to)) => result $join $body,
            None => result,
        }
    }};
}

type FieldPair = (Field, Field);

#[inline(always)]
fn field_pairs(modifier: Modifier) -> (FieldPair, Option<FieldPair>) {
    use Field::{A, B};
    match modifier {
        Modifier::A => ((A, A), None),
        Modifier::B => ((B, B), None),
        Modifier::AB => ((A, B), None),
        Modifier::BA => ((B, A), None),
        Modifier::F | Modifier::I => ((A, A), Some((B, B))),
        Modifier::X => ((A, B), Some((B, A))),
    }
}

impl<O: Observer> Execution<'_, O> {
    #[inline(always)]
    pub fn run(mut self, Parts { opcode, modifier, a_mode, b_mode }: Parts) -> Next {
        use Opcode::*;
        let core = self.core;
        let a = self.resolve(a_mode, Field::A, !matches!(opcode, Dat | Nop));
        let b = self.resolve(b_mode, Field::B, !matches!(opcode, Dat | Nop | Jmp | Spl));
        if O::READS {
            self.report_reads(opcode, modifier, a.read, b.read);
        }
        let next = core.increment(self.pc);
        let jump_if = |taken| branch(taken, a.read, next);
        let skip_if = |taken| branch(taken, core.increment(next), next);

        match opcode {
            Dat => Next::Die,
            Nop => Next::Go(next),
            Jmp => Next::Go(a.read),
            Spl => Next::Split(next, a.read),
            Mov if modifier == Modifier::I => {
                core.put(b.write, a.copy);
                self.wrote(b.write, Write::Copy(a.read, a.copy));
                Next::Go(next)
            }
            Mov | Add | Sub | Mul | Div | Mod => {
                let lives = over_fields!(modifier, &, |from, to| {
                    let result = calculate(core, opcode, b.copy.get(to), a.copy.get(from));
                    if let Some(value) = result {
                        core.set(b.write, to, value);
                        self.wrote(b.write, Write::Field(a.read, to));
                    }
                    result.is_some()
                });
                if lives { Next::Go(next) } else { Next::Die }
            }
            Jmz => jump_if(over_fields!(modifier, &, |_from, to| b.copy.get(to) == 0)),
            Jmn => jump_if(over_fields!(modifier, |, |_from, to| b.copy.get(to) != 0)),
            Djn => jump_if(over_fields!(modifier, |, |_from, to| {
                self.decrement(b.write, to);
                b.copy.get(to) != 1
            })),
            Slt => skip_if(over_fields!(modifier, &, |from, to| a.copy.get(from) < b.copy.get(to))),
            Cmp | Seq | Sne => {
                let equal = if modifier == Modifier::I {
                    a.copy == b.copy
                } else {
                    over_fields!(modifier, &, |from, to| a.copy.get(from) == b.copy.get(to))
                };
                skip_if(equal != (opcode == Sne))
            }
            Ldp | Stp => {
                let (from, to) = match field_pairs(modifier) {
                    (pair, None) => pair,
                    _ => (Field::B, Field::B),
                };
                let warrior = self.turn.warrior();
                if opcode == Ldp {
                    core.set(b.write, to, (*self.pspaces.cell(warrior, a.copy.get(from))).into());
                    self.wrote(b.write, Write::Field(a.read, to));
                } else {
                    *self.pspaces.cell(warrior, b.copy.get(to)) = a.copy.get(from) as u16;
                }
                Next::Go(next)
            }
        }
    }

    #[inline(always)]
    fn resolve(&mut self, mode: Mode, own: Field, used: bool) -> Operand {
        use Mode::*;
        let core = self.core;
        if mode == Immediate {
            return Operand { read: self.pc, write: self.pc, copy: self.running };
        }
        if used {
            self.observer.read(self.turn, self.pc, Read::Use(Some(own)));
        }
        let pointer = core.add(self.pc, self.running.get(own));
        let (read, write) = self.fold(pointer, pointer);
        if mode == Direct {
            return Operand { read, write, copy: core.get(read) };
        }
        let uses_a = matches!(mode, AIndirect | APredecrement | APostincrement);
        let field = if uses_a { Field::A } else { Field::B };
        let pointer = write;
        if used {
            self.observer.read(self.turn, read, Read::Use(Some(field)));
        }
        if matches!(mode, APredecrement | BPredecrement) {
            self.decrement(pointer, field);
        }
        let (read, write) = self.fold(
            core.add(read, core.get(read).get(field)),
            core.add(write, core.get(write).get(field)),
        );
        let copy = core.get(read);
        if matches!(mode, APostincrement | BPostincrement) {
            core.set(pointer, field, core.increment(core.get(pointer).get(field)));
            self.wrote(pointer, Write::Count(field));
        }
        Operand { read, write, copy }
    }

    /// Tells the observer which values, at the two operands' addresses, the result depends on.
    #[inline(always)]
    fn report_reads(&mut self, opcode: Opcode, modifier: Modifier, a: usize, b: usize) {
        use Opcode::*;
        let mut read = |address, read| self.observer.read(self.turn, address, read);
        let (first, second) = field_pairs(modifier);
        let whole = modifier == Modifier::I && matches!(opcode, Mov | Cmp | Seq | Sne);
        for (from, to) in [Some(first), second.filter(|_| !whole)].into_iter().flatten() {
            let (from, to) = ((!whole).then_some(from), (!whole).then_some(to));
            match opcode {
                Dat | Nop | Jmp | Spl => {}
                Mov | Ldp => read(a, Read::Use(from)),
                Djn => read(b, Read::Use(to)),
                Jmz | Jmn => read(b, Read::Test(to)),
                Add | Sub | Mul | Div | Mod | Stp => {
                    read(a, Read::Use(from));
                    read(b, Read::Use(to));
                }
                Slt | Cmp | Seq | Sne => {
                    read(a, Read::Test(from));
                    read(b, Read::Test(to));
                }
            }
        }
    }

    /// Brings an address for reading, and one for writing, into their windows around `pc`.
    #[inline(always)]
    fn fold(&self, read: usize, write: usize) -> (usize, usize) {
        let Some(limits) = self.limits else { return (read, write) };
        let (core, pc) = (self.core, self.pc);
        let fold = |address, limit: usize| {
            let offset = (core.sub(address, pc) as u32 % limit as u32) as usize;
            core.add(pc, if offset > limit / 2 { offset + core.size - limit } else { offset })
        };
        (fold(read, limits.read), fold(write, limits.write))
    }

    #[inline(always)]
    fn decrement(&mut self, address: usize, field: Field) {
        self.core.set(address, field, self.core.decrement(self.core.get(address).get(field)));
        self.wrote(address, Write::Count(field));
    }

    #[inline(always)]
    fn wrote(&mut self, address: usize, write: Write) {
        self.observer.write(self.turn, address, write);
    }
}

/// Keeps a Redcode branch a machine branch. As a conditional move it would make the next dispatch
/// wait for the operands; predicted, it is 8% faster.
#[inline(always)]
fn branch(taken: bool, target: usize, next: usize) -> Next {
    if taken {
        return Next::Go(target);
    }
    std::hint::black_box(());
    Next::Go(next)
}

/// The new value of a field, or `None` for a division by zero.
#[inline(always)]
fn calculate(core: Core, opcode: Opcode, target: usize, source: usize) -> Option<usize> {
    match opcode {
        Opcode::Add => Some(core.add(target, source)),
        Opcode::Sub => Some(core.sub(target, source)),
        Opcode::Mul => Some(core.mul(target, source)),
        Opcode::Div => (target as u32).checked_div(source as u32).map(|n| n as usize),
        Opcode::Mod => (target as u32).checked_rem(source as u32).map(|n| n as usize),
        _ => Some(source),
    }
}
