//! Warnings for expressions that pMARS reads as their author may not have.

use crate::assembly::Assembly;
use crate::expression::{Bracketed, Reading, Registers};
use crate::hints::closest_name;
use crate::symbols::{Meaning, Symbol};
use crate::token::{Kind, Place, Token, spell};
use crate::value::Purpose;

/// pMARS takes no line this long. Longer text is not worth evaluating several more times.
const MAX_TERMS_COMPARED: usize = 512;
const MAX_EQUS_TRIED: usize = 8;

impl Assembly<'_> {
    pub fn warn_run_together(&mut self, text: &[Token], second: Token) {
        self.report.warn("joined_numbers", second.place, || {
            let message = format!(
                "blanks do not separate values: \"{}\" is read as one, with its digits run together",
                spell(text, &self.symbols)
            );
            let second = spell(&[second], &self.symbols);
            (message, format!("put a comma or an operator before \"{second}\""))
        });
    }

    /// Call straight after an evaluation of `terms`.
    pub fn warn_unset_registers(&mut self, terms: &[Token], before: &Registers) {
        for &at in &self.evaluator.unset_reads {
            let Kind::Word(name) = terms[at].kind else { continue };
            let name = self.symbols.name(name);
            self.reads_match |= matches!(name, "w" | "s" | "W" | "S");
            self.report.warn("unset_register", terms[at].place, || {
                let value = Registers::index(name).map_or(0, |index| before.value(index));
                let message =
                    format!("\"{name}\" is not a label, so it is read as a register worth {value}");
                let letters = self.symbols.defined().filter(|label| label.len() <= 2);
                let fix = match closest_name(name, letters) {
                    Some(near) => format!("define \"{name}\", or write \"{near}\""),
                    None => format!("define \"{name}\" as a label or an EQU, or write {value}"),
                };
                (message, fix)
            });
        }
    }

    /// Warns if `value`, just found for `terms`, is not what ordinary arithmetic gives.
    pub fn warn_precedence(
        &mut self,
        text: &[Token],
        terms: &[Token],
        value: i64,
        purpose: Purpose,
        before: &Registers,
    ) {
        let suspect = !self.evaluator.greedy_minuses.is_empty()
            || terms.iter().any(|term| matches!(term.kind, Kind::EquStart(_)));
        if !suspect || purpose == Purpose::Assertion || terms.len() > MAX_TERMS_COMPARED {
            return;
        }
        let Some(meant) = self.other_value(terms, Reading::ORDINARY, value, purpose, before) else {
            return;
        };
        let mut equs = terms.iter().filter_map(|term| match term.kind {
            Kind::EquStart(name) => Some((name, term.place)),
            _ => None,
        });
        let culprit = equs.by_ref().take(MAX_EQUS_TRIED).find_map(|(name, place)| {
            let reading = Reading { greedy_minus: true, bracketed: Bracketed::Only(name) };
            Some((name, place, self.other_value(terms, reading, value, purpose, before)?))
        });
        match culprit {
            Some((name, place, meant)) => self.warn_loose_equ(name, place, text, value, meant),
            None => {
                self.other_value(terms, Reading::PMARS, value, purpose, before);
                let minuses = self.evaluator.greedy_minuses.iter().map(|&at| terms[at].place);
                self.warn_greedy_minus(&minuses.collect::<Vec<_>>(), text, value, meant);
            }
        }
    }

    /// The value under another reading, if it would give other code.
    fn other_value(
        &mut self,
        terms: &[Token],
        reading: Reading,
        value: i64,
        purpose: Purpose,
        before: &Registers,
    ) -> Option<i64> {
        self.spend(terms.len(), terms[0].place)?;
        let other = self.evaluator.evaluate(terms, reading, &self.symbols, &mut before.clone());
        other.ok().filter(|&other| match purpose {
            Purpose::Field => self.reduce(other) != self.reduce(value),
            _ => other != value,
        })
    }

    fn warn_loose_equ(
        &mut self,
        name: Symbol,
        used: Place,
        text: &[Token],
        value: i64,
        meant: i64,
    ) {
        let entry = &self.symbols[name];
        let Meaning::Equ { rows, .. } = &entry.meaning else { return };
        let line = self.report.line_number(used);
        self.report.warn("equ_needs_brackets", entry.defined_at, || {
            let name = self.symbols.shown(name);
            let body = spell(&self.tokens[self.rows[rows.start].clone()], &self.symbols);
            let message = format!(
                "EQU substitutes text, so \"{name}\" on line {line} gives \"{}\", \
                 which is {value}, not {meant}",
                spell(text, &self.symbols)
            );
            (message, format!("write \"{name} equ ({body})\""))
        });
    }

    fn warn_greedy_minus(&mut self, minuses: &[Place], text: &[Token], value: i64, meant: i64) {
        let Some(&place) = minuses.first() else { return };
        self.report.warn("subtracted_product", place, || {
            let message = format!(
                "\"{}\" is {value}, not {meant}: as in pMARS, a subtracted product takes \
                 the rest of the sum with it",
                spell(text, &self.symbols)
            );
            let fixed = spell(&bracket_products(text, minuses), &self.symbols);
            (message, format!("write \"{fixed}\" for {meant}"))
        });
    }
}

/// `text` with brackets around the product after each of `minuses`.
fn bracket_products(text: &[Token], minuses: &[Place]) -> Vec<Token> {
    let sign = |sign| Token { kind: Kind::Sign(sign), place: Place::default() };
    let mut fixed: Vec<Token> = Vec::new();
    // The depth of the source's own brackets, at each one added and not yet closed.
    let mut added = Vec::new();
    let mut depth = 0;
    for &token in text.iter().filter(|token| !token.kind.is_marker()) {
        let after_value = fixed.last().is_some_and(|last| last.kind.ends_value());
        let ends_product = after_value && !matches!(token.kind, Kind::Sign('*' | '/' | '%'));
        if ends_product && added.pop_if(|at| *at == depth).is_some() {
            fixed.push(sign(')'));
        }
        depth += i32::from(token.is('(')) - i32::from(token.is(')'));
        fixed.push(Token { place: Place::default(), ..token });
        if token.is('-') && minuses.contains(&token.place) {
            fixed.push(sign('('));
            added.push(depth);
        }
    }
    fixed.extend(added.iter().map(|_| sign(')')));
    fixed
}
