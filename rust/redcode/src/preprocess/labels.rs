//! Labels, which wait until a keyword shows what they name.

use super::Preprocessor;
use crate::assembly::Assembly;
use crate::symbols::{Lapse, Meaning, Symbol};
use crate::token::{Keyword, Kind, Place, Row, Token};

/// As in pMARS. More is nearly always prose that lacks its semicolon.
const MAX_STACKED_LABELS: usize = 7;

impl Preprocessor<'_, '_> {
    pub(super) fn take_colon(&mut self, row: &mut Row) {
        let Some(colon) = self.peek(row).filter(|token| token.is(':')) else { return };
        row.start += 1;
        if colon.place.spaced {
            self.assembly.report.error("detached_colon", colon.place, || {
                ("a colon must touch its label".into(), "remove the blank before \":\"".into())
            });
        }
    }

    /// Says whether the rest of the row is still to be read.
    pub(super) fn add_label(&mut self, name: Symbol, place: Place, rest: &Row) -> bool {
        if self.refused_equs.contains(&name) {
            return false;
        }
        if let Some(suspect) =
            self.doubted.get(&name).copied().filter(|_| self.is_defined_elsewhere(name, place))
        {
            self.report_unknown_opcode(&suspect);
            return true;
        }
        let lite = self.assembly.is_lite();
        let Assembly { symbols, report, .. } = &mut *self.assembly;
        match symbols[name].meaning {
            Meaning::Pending if !lite => {}
            Meaning::Constant(_) | Meaning::Curline if !lite => {
                report.error("reserved_name", place, || {
                    let message = format!("{} is predefined", symbols.name(name));
                    (message, "choose another name, or remove the definition".into())
                });
            }
            Meaning::Undefined | Meaning::Constant(_) | Meaning::Curline => {
                if self.pending.len() == MAX_STACKED_LABELS && !lite {
                    report.error("too_many_labels", place, || {
                        let message = format!("more than {MAX_STACKED_LABELS} labels in a row");
                        (message, "use fewer labels, or start a comment with \";\"".into())
                    });
                }
                (symbols[name].meaning, symbols[name].defined_at) = (Meaning::Pending, place);
                self.pending.push(name);
            }
            _ => return self.reuse_label(name, place, rest),
        }
        true
    }

    /// Tells `sub mov 0, 1` and `end:` from `jmp sub`.
    pub(super) fn is_used_as_label(&self, keyword: Keyword, rest: &Row) -> bool {
        match self.assembly.tokens[rest.clone()] {
            _ if matches!(keyword, Keyword::Equ | Keyword::Rof) => false,
            [next, ..] if next.is(':') => true,
            [Token { kind: Kind::Keyword(_), .. }, after, ..] => {
                after.is('.') || (after.place.spaced && !after.is(','))
            }
            _ => false,
        }
    }

    pub(super) fn refuse_keyword_label(&mut self, keyword: Keyword, place: Place) {
        if !self.assembly.keywords_as_labels.contains(&keyword) {
            self.assembly.keywords_as_labels.push(keyword);
        }
        self.assembly.report.error("reserved_name", place, || {
            let name = keyword.as_str().to_ascii_lowercase();
            let message = format!("\"{name}\" is a keyword, so it cannot be a label");
            (message, format!("choose another name, such as \"{name}1\""))
        });
    }

    fn is_defined_elsewhere(&self, name: Symbol, place: Place) -> bool {
        let entry = &self.assembly.symbols[name];
        entry.meaning != Meaning::Undefined && entry.defined_at != place
    }

    fn reuse_label(&mut self, name: Symbol, place: Place, rest: &Row) -> bool {
        // Dropping a FOR would only move the error to its ROF.
        let is_error = self.assembly.is_lite() || self.keyword_ahead(rest) == Some(Keyword::For);
        let Assembly { symbols, report, .. } = &mut *self.assembly;
        let first = symbols[name].defined_at;
        let line = report.line_number(first);
        let advice = |outcome: &str| {
            let name = symbols.shown(name);
            let message =
                format!("the label \"{name}\" is already defined on line {line}{outcome}");
            match first == place {
                true => (message, format!("write \"{name}&i\", with a FOR counter \"i\"")),
                false => (message, "give this label another name".into()),
            }
        };
        match is_error {
            true => report.error("duplicate_label", place, || advice("")),
            false => report.warn("duplicate_label", place, || {
                advice(", so this whole line is dropped, as in pMARS")
            }),
        }
        is_error && self.keyword_ahead(rest) != Some(Keyword::Equ)
    }

    /// Makes the pending labels name the next instruction.
    pub(super) fn define_labels(&mut self) {
        for name in self.pending.drain(..) {
            let entry = &mut self.assembly.symbols[name];
            entry.meaning = Meaning::Label(self.length);
            self.out.labels.push((entry.name.to_string(), self.length as u32));
        }
    }

    pub(super) fn drop_trailing_labels(&mut self) {
        if self.assembly.is_lite() {
            return self.define_labels();
        }
        let Assembly { symbols, report, .. } = &mut *self.assembly;
        if let Some(&name) = self.pending.first() {
            report.warn("trailing_label", symbols[name].defined_at, || {
                let name = symbols.shown(name);
                let message =
                    format!("the label \"{name}\" has nothing after it, so it is dropped");
                (message, "follow it with an instruction or \"end\", or remove it".into())
            });
        }
        for name in self.pending.drain(..) {
            symbols[name].meaning = Meaning::Undefined;
            symbols[name].lapse.get_or_insert(Lapse::TrailingLabel);
        }
    }
}
