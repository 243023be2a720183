//! Defines EQUs, and expands those that stand where an instruction would.

use super::{Frame, Preprocessor};
use crate::assembly::Assembly;
use crate::dialect::Since;
use crate::limits::MAX_EQU_DEPTH;
use crate::symbols::{Lapse, Meaning, Symbol};
use crate::token::{Keyword, Kind, Place, Row, Token};

impl Preprocessor<'_, '_> {
    pub(super) fn define_equ(&mut self, place: Place, text: Row, earlier: usize) {
        if self.assembly.keep(1, place).is_none() {
            return;
        }
        if self.pending.is_empty() {
            return self.extend_equ(place, text);
        }
        let has_own_name = earlier < self.pending.len();
        let lite = self.assembly.is_lite();
        if has_own_name && earlier > 0 && !lite {
            self.warn_captured_label(self.pending[0]);
        }
        let first = if lite && has_own_name { earlier } else { 0 };
        self.open_equ.clear();
        self.open_equ.extend(self.pending.drain(first..));

        let valid = !lite || self.check_lite_equ(place, &text);
        let Assembly { symbols, rows, tokens, .. } = &mut *self.assembly;
        let loose = lite || is_loose(&tokens[text.clone()]);
        rows.push(text);
        for &name in &self.open_equ {
            match valid {
                true => {
                    symbols[name].meaning = Meaning::Equ { rows: rows.len() - 1..rows.len(), loose }
                }
                false => {
                    symbols[name].meaning = Meaning::Undefined;
                    symbols[name].lapse = Some(Lapse::Excused);
                    self.refused_equs.insert(name);
                }
            }
        }
    }

    /// A bare `equ` adds a line to the EQU above it, whose rows are the last in the list.
    fn extend_equ(&mut self, place: Place, text: Row) {
        let lite = self.assembly.is_lite();
        let nameless = || ("this EQU has no name".into(), "write \"NAME equ VALUE\"".into());
        match self.open_equ.first() {
            None if lite => self.assembly.report.error("nameless_equ", place, nameless),
            None => self.assembly.report.warn("nameless_equ", place, nameless),
            Some(&name) if lite => {
                if !self.refused_equs.contains(&name) {
                    let what = "an EQU of several lines";
                    self.assembly.refuse(what, Since::Icws88, place, "give each EQU a name");
                }
            }
            Some(_) => {
                // A FOR can stack up any number of names for one EQU.
                self.assembly.spend(self.open_equ.len(), place);
                self.assembly.rows.push(text);
                for &name in &self.open_equ {
                    if let Meaning::Equ { rows, .. } = &mut self.assembly.symbols[name].meaning {
                        rows.end += 1;
                    }
                }
            }
        }
    }

    fn warn_captured_label(&mut self, name: Symbol) {
        let Assembly { symbols, report, .. } = &mut *self.assembly;
        report.warn("label_before_equ", symbols[name].defined_at, || {
            let name = symbols.shown(name);
            let message = format!("\"{name}\" becomes another name for the EQU below, not a label");
            (message, format!("move \"{name}\" to the instruction that it labels"))
        });
    }

    /// In CW88-LITE an EQU holds a value.
    fn check_lite_equ(&mut self, place: Place, text: &Row) -> bool {
        let text = &self.assembly.tokens[text.clone()];
        let Some(first) = text.first() else {
            self.assembly.report.error("missing_operand", place, || {
                ("this EQU has no value".into(), "write \"NAME equ VALUE\"".into())
            });
            return false;
        };
        let is_code = |token: &&Token| matches!(token.kind, Kind::Keyword(_) | Kind::Sign(','));
        let code = Some(first).filter(|first| first.mode().is_some());
        let Some(&token) = code.or_else(|| text.iter().find(is_code)) else { return true };
        let what = "an EQU that holds a mode, operands or an instruction";
        self.assembly.refuse(what, Since::Icws88, token.place, "give it a plain value");
        false
    }

    /// Reads on in the text of an EQU that begins a row. Says whether the row is done with.
    pub(super) fn expand_equ(&mut self, name: Symbol, place: Place, rest: &Row) -> bool {
        let Meaning::Equ { rows, .. } = self.assembly.symbols[name].meaning.clone() else {
            return false;
        };
        let ahead = self.keyword_ahead(rest);
        let text = &self.assembly.tokens[self.assembly.rows[rows.start].clone()];
        let is_value = match text {
            _ if self.assembly.is_lite() => true,
            [] | [Token { kind: Kind::Word(_), .. }] => false,
            _ if ahead == Some(Keyword::Equ) => true,
            [Token { kind: Kind::Word(_), .. }, second, ..] => {
                matches!(second.kind, Kind::Sign('+' | '-' | '*' | '/' | '%')) && ahead.is_some()
            }
            [first, ..] => !matches!(first.kind, Kind::Keyword(_)),
        };
        if is_value {
            self.report_misplaced_equ(name, place, ahead.is_some());
            return !matches!(ahead, Some(keyword) if keyword != Keyword::Equ);
        }
        if self.frames.len() > MAX_EQU_DEPTH {
            let names: Vec<_> = self.frames.iter().filter_map(|f| f.equ).chain([name]).collect();
            self.assembly.refuse_nesting(&names, place);
            self.frames.truncate(1);
            self.abandon_loops_above(1);
        } else if self.assembly.count_substitution(0, place).is_some() {
            self.frames.push(Frame { rows, equ: Some(name), tail: rest.clone() });
        }
        true
    }

    fn report_misplaced_equ(&mut self, name: Symbol, place: Place, is_definition: bool) {
        let Assembly { symbols, report, .. } = &mut *self.assembly;
        let line = report.line_number(symbols[name].defined_at);
        let code = if is_definition { "duplicate_label" } else { "misplaced_equ" };
        report.error(code, place, || {
            let name = symbols.shown(name);
            match is_definition {
                true => (
                    format!("\"{name}\" is already defined by the EQU on line {line}"),
                    "choose another name".into(),
                ),
                false => (
                    format!(
                        "\"{name}\" is a value, from the EQU on line {line}, not an instruction"
                    ),
                    format!("put an opcode before it, as in \"dat {name}\""),
                ),
            }
        });
    }
}

/// Whether `text` is an expression with an operator outside all brackets.
fn is_loose(text: &[Token]) -> bool {
    if text
        .first()
        .is_none_or(|first| first.mode().is_some() || matches!(first.kind, Kind::Keyword(_)))
    {
        return false;
    }
    let mut depth = 0;
    text.windows(2).any(|pair| {
        depth += i32::from(pair[0].is('(')) - i32::from(pair[0].is(')'));
        depth == 0 && pair[0].kind.ends_value() && matches!(pair[1].kind, Kind::Sign(_))
    })
}
