//! FOR and ROF. A body is read again for each step, since each may define and use other names.

use super::Preprocessor;
use crate::dialect::Since;
use crate::limits::{MAX_FOR_DEPTH, MAX_FOR_STEPS};
use crate::symbols::{Lapse, Meaning, Symbol};
use crate::token::{Keyword, Kind, Place, Row};
use crate::value::Purpose;

/// pMARS keeps a count in 16 bits.
const COUNT_MODULUS: i64 = 1 << 16;

pub(super) struct Loop {
    place: Place,
    counter: Option<Symbol>,
    step: i64,
    count: i64,
    /// The number of frames when it began: its ROF must be in the same text.
    depth: usize,
    /// The index of its first row.
    body: usize,
}

impl Preprocessor<'_, '_> {
    pub(super) fn begin_loop(&mut self, place: Place, count: Row) {
        let counter = self.pending.pop();
        self.define_labels();
        // After a mistake the body is read once, for its labels and its own mistakes.
        let count = self.count(place, count).unwrap_or(1);
        if count > 0 {
            self.enter_loop(place, counter, count);
        } else {
            self.release(counter);
            self.skip_body(place);
        }
    }

    pub(super) fn enter_loop(&mut self, place: Place, counter: Option<Symbol>, count: i64) {
        if self.loops.len() == MAX_FOR_DEPTH {
            let message = format!("FOR blocks nest deeper than the limit of {MAX_FOR_DEPTH}");
            return self.assembly.report.stop(
                "for_depth_limit",
                place,
                message,
                "nest fewer blocks",
            );
        }
        let body = self.frames.last().map_or(0, |frame| frame.rows.start);
        self.loops.push(Loop { place, counter, step: 0, count, depth: self.frames.len(), body });
        self.step();
    }

    fn count(&mut self, place: Place, text: Row) -> Option<i64> {
        if self.assembly.is_lite() {
            self.assembly.refuse("FOR", Since::Icws88, place, "write the lines out");
            self.assembly.report.muted = true;
        }
        let count = self.value_now(text, Purpose::Count);
        if self.scratch.iter().all(|token| token.kind.is_marker()) {
            self.assembly.report.error("missing_operand", place, || {
                ("FOR needs a count".into(), "write a count, as in \"for 5\"".into())
            });
        }
        self.assembly.report.muted = false;
        let count = count?;
        if count > MAX_FOR_STEPS as i64 {
            self.refuse_steps(place);
        } else if count >= COUNT_MODULUS {
            self.assembly.report.warn("count_wraps", place, || {
                let message = format!("a count of {count} is taken as {}", count % COUNT_MODULUS);
                (message, format!("keep the count below {COUNT_MODULUS}"))
            });
        }
        Some(count % COUNT_MODULUS)
    }

    pub(super) fn end_loop(&mut self, place: Place) {
        match self.loops.last().filter(|open| open.depth == self.frames.len()) {
            Some(open) if open.step < open.count => self.step(),
            Some(_) => {
                let counter = self.loops.pop().and_then(|done| done.counter);
                self.release(counter);
            }
            None => self.assembly.report.error("stray_rof", place, || {
                ("this ROF has no FOR".into(), "remove it, or begin the block with \"for\"".into())
            }),
        }
    }

    /// Begins the next pass through the innermost loop.
    fn step(&mut self) {
        let (Some(open), Some(frame)) = (self.loops.last_mut(), self.frames.last_mut()) else {
            return;
        };
        open.step += 1;
        frame.rows.start = open.body;
        if let Some(counter) = open.counter {
            self.assembly.symbols[counter].meaning = Meaning::Counter(open.step);
        }
        self.steps += 1;
        if self.steps > MAX_FOR_STEPS {
            self.refuse_steps(self.loops[0].place);
        }
    }

    fn refuse_steps(&mut self, place: Place) {
        let message = format!("FOR blocks take more than the limit of {MAX_FOR_STEPS} steps");
        self.assembly.report.stop("for_step_limit", place, message, "use smaller counts");
    }

    fn release(&mut self, counter: Option<Symbol>) {
        if let Some(counter) = counter {
            let entry = &mut self.assembly.symbols[counter];
            entry.meaning = Meaning::Undefined;
            entry.lapse.get_or_insert(Lapse::FinishedCounter);
        }
    }

    /// Moves past the matching ROF. Only a keyword reached through plain words counts.
    fn skip_body(&mut self, place: Place) -> Option<()> {
        let mut depth = 1;
        while let Some(index) = self.frames.last_mut()?.rows.next() {
            let row = self.assembly.rows[index].clone();
            self.assembly.spend(row.len() + 1, place)?;
            let mut kinds = self.assembly.tokens[row].iter().map(|token| token.kind);
            match kinds.find(|kind| !matches!(kind, Kind::Word(_))) {
                Some(Kind::Keyword(Keyword::For)) => depth += 1,
                Some(Kind::Keyword(Keyword::Rof)) if depth == 1 => return Some(()),
                Some(Kind::Keyword(Keyword::Rof)) => depth -= 1,
                _ => {}
            }
        }
        self.warn_missing_rof(place, "everything after it is skipped");
        Some(())
    }

    /// Ends the loops that the current frame leaves open.
    pub(super) fn abandon_loops(&mut self) {
        self.abandon_loops_above(self.frames.len() - 1);
    }

    pub(super) fn abandon_loops_above(&mut self, depth: usize) {
        while let Some(open) = self.loops.pop_if(|open| open.depth > depth) {
            self.release(open.counter);
            self.warn_missing_rof(open.place, "its body is assembled once");
        }
    }

    fn warn_missing_rof(&mut self, place: Place, outcome: &str) {
        self.assembly.report.warn("missing_rof", place, || {
            (format!("this FOR has no ROF, so {outcome}"), "end the block with \"rof\"".into())
        });
    }
}
