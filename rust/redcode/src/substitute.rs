//! Stage 4: replaces EQUs, FOR counters and CURLINE in the text after an opcode.

use std::fmt::Write;

use crate::assembly::Assembly;
use crate::limits::{MAX_EQU_DEPTH, MAX_SUBSTITUTIONS, MAX_TOKENS_KEPT};
use crate::symbols::{Meaning, Symbol};
use crate::token::{Kind, Place, Row, Token};

/// Operands are substituted twice, as in pMARS.
#[derive(Clone, Copy)]
pub(crate) enum Pass {
    /// Where they stand, with what is defined so far.
    First { curline: usize },
    /// At the end, for EQUs that were used before their definition.
    Second,
}

#[derive(Default)]
pub(crate) struct Substituter {
    open: Vec<OpenEqu>,
    substitutions: usize,
}

struct OpenEqu {
    name: Symbol,
    /// The text that follows the name.
    resume: Row,
    marked: bool,
}

impl Assembly<'_> {
    /// Replaces the contents of `out` with `row` after substitution.
    pub fn substitute(&mut self, mut row: Row, pass: Pass, out: &mut Vec<Token>) -> Option<()> {
        out.clear();
        self.substituter.open.clear();
        let Some(origin) = self.tokens[row.clone()].first().map(|token| token.place) else {
            return Some(());
        };
        let mut after_dot = false;
        loop {
            let token = match self.next_token(&mut row) {
                Some(token) => token,
                None => {
                    let Some(equ) = self.substituter.open.pop() else { break };
                    row = equ.resume;
                    if !equ.marked {
                        continue;
                    }
                    Token { kind: Kind::EquEnd, place: origin }
                }
            };
            let is_modifier = after_dot && !token.place.spaced;
            after_dot = token.is('.');
            let kind = match token.kind {
                Kind::Word(name) if !is_modifier => match (&self.symbols[name].meaning, pass) {
                    (&Meaning::Counter(value), _) => Kind::number(value, 2),
                    (Meaning::Curline, Pass::First { curline }) if !self.is_lite() => {
                        Kind::number(curline as i64, 1)
                    }
                    (Meaning::Equ { .. }, _) => match self.open_equ(token, name, &mut row, pass)? {
                        true => Kind::EquStart(name),
                        false => continue,
                    },
                    _ => token.kind,
                },
                kind => kind,
            };
            // Runaway text is counted to its end, so that the limit named is the one it is past.
            if out.len() <= MAX_TOKENS_KEPT {
                out.push(Token { kind, place: token.place });
            }
        }
        if out.len() > MAX_TOKENS_KEPT {
            self.refuse_expansion("produce", MAX_TOKENS_KEPT, origin);
        }
        (!self.report.stopped()).then_some(())
    }

    /// Continues `row` in the text of an EQU, and says whether that text is to be marked.
    fn open_equ(&mut self, token: Token, name: Symbol, row: &mut Row, pass: Pass) -> Option<bool> {
        let Meaning::Equ { rows, loose } = self.symbols[name].meaning.clone() else { return None };
        let open = &self.substituter.open;
        if open.len() == MAX_EQU_DEPTH {
            let names: Vec<_> = open.iter().map(|equ| equ.name).chain([name]).collect();
            self.refuse_nesting(&names, token.place);
            return None;
        }
        if rows.len() > 1 && matches!(pass, Pass::First { .. }) {
            self.report.error("misplaced_equ", token.place, || {
                let name = self.symbols.shown(name);
                let message = format!("\"{name}\" is an EQU of several lines, not an operand");
                (message, format!("write \"{name}\" on a line of its own"))
            });
            return None;
        }
        let text = self.rows[rows.start].clone();
        self.count_substitution(text.len(), token.place)?;
        let resume = std::mem::replace(row, text);
        self.substituter.open.push(OpenEqu { name, resume, marked: loose });
        Some(loose)
    }

    pub fn count_substitution(&mut self, tokens: usize, place: Place) -> Option<()> {
        self.substituter.substitutions += 1;
        if self.substituter.substitutions > MAX_SUBSTITUTIONS {
            let message = format!("more than the limit of {MAX_SUBSTITUTIONS} EQU substitutions");
            self.report.stop(
                "equ_substitution_limit",
                place,
                message,
                "use fewer EQUs within EQUs",
            );
        }
        self.spend(tokens, place)
    }

    /// Reports EQUs nested past the limit: a cycle, unless all their names differ.
    pub fn refuse_nesting(&mut self, names: &[Symbol], place: Place) {
        let last = names[names.len() - 1];
        let Some(from) = names[..names.len() - 1].iter().rposition(|&name| name == last) else {
            let message = format!("EQUs nest deeper than the limit of {MAX_EQU_DEPTH}");
            return self.report.stop(
                "equ_depth_limit",
                place,
                message,
                "use fewer EQUs within EQUs",
            );
        };
        // Any way into the cycle blames the same member.
        let name = names[from..].iter().min_by_key(|&&name| self.symbols[name].defined_at.line);
        let name = *name.unwrap_or(&last);
        self.report.error("recursive_equ", self.symbols[name].defined_at, || {
            let name = self.symbols.shown(name);
            let message = format!(
                "the EQU \"{name}\" is recursive, so it passes the depth limit of {MAX_EQU_DEPTH}"
            );
            (message, format!("define \"{name}\" without using \"{name}\""))
        });
    }

    /// Takes a token from `row`, reading `name&counter` as one word.
    pub fn next_token(&mut self, row: &mut Row) -> Option<Token> {
        let mut token = self.tokens[row.next()?];
        if let Kind::Word(stem) = token.kind
            && self.appended_counter(row).is_some()
        {
            let mut name = self.symbols.name(stem).to_owned();
            while let Some(value) = self.appended_counter(row) {
                let _ = write!(name, "{value:02}");
                row.start += 2;
            }
            // Each new name stays in the symbol table, so it costs far more than a token.
            self.spend(name.len() + 40, token.place)?;
            token.kind = Kind::Word(self.symbols.intern(name.into()));
        }
        Some(token)
    }

    fn appended_counter(&self, row: &Row) -> Option<i64> {
        match self.tokens[row.clone()] {
            [sign, Token { kind: Kind::Word(name), .. }, ..] if sign.is('&') => {
                match self.symbols[name].meaning {
                    Meaning::Counter(value) => Some(value),
                    _ => None,
                }
            }
            _ => None,
        }
    }
}
