//! Stage 5: the value of an operand, a FOR count or an assertion, or why it has none.

use crate::assembly::Assembly;
use crate::dialect::Since;
use crate::expression::{Fault, Reading, Registers};
use crate::hints::closest_name;
use crate::limits::MAX_BRACKET_DEPTH;
use crate::report::Advice;
use crate::symbols::{Lapse, Meaning, PREDEFINED, Symbol};
use crate::token::{Kind, Token, spell};

/// What an expression is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// A field or a start, which is reduced to the core.
    Field,
    Pin,
    Count,
    /// Being a comment, it may use every operator and predefined name in any dialect.
    Assertion,
}

impl Assembly<'_> {
    /// Evaluates substituted text, with labels counted from the instruction at `origin`.
    /// `text` must hold more than markers.
    pub fn value(&mut self, text: &[Token], origin: usize, purpose: Purpose) -> Option<i64> {
        if let [Token { kind: Kind::Number { value, .. }, .. }] = text {
            return Some(*value);
        }
        let lite = self.is_lite_value(purpose);
        if lite {
            self.check_lite_expression(text)?;
        }
        let mut terms = std::mem::take(&mut self.terms);
        terms.clear();
        let value = self
            .resolve(text, origin, purpose, &mut terms)
            .and_then(|()| self.evaluate(text, &terms, purpose, lite));
        self.terms = terms;
        value
    }

    /// Whether CW88-LITE's narrow syntax applies.
    fn is_lite_value(&self, purpose: Purpose) -> bool {
        self.is_lite() && purpose != Purpose::Assertion
    }

    /// Writes each label as its number, as pMARS does: a sign and digits, with no brackets.
    fn resolve(
        &mut self,
        text: &[Token],
        origin: usize,
        purpose: Purpose,
        terms: &mut Vec<Token>,
    ) -> Option<()> {
        let lite = self.is_lite_value(purpose);
        let mut complete = true;
        let mut previous: Option<Token> = None;
        for &token in text {
            let adjacent = previous.is_some_and(|before| before.kind.ends_value())
                && matches!(token.kind, Kind::Word(_) | Kind::Number { .. });
            let after_name = previous.is_some_and(|before| matches!(before.kind, Kind::Word(_)));
            if adjacent && (lite || after_name) {
                self.report_fault(Fault::ExpectedOperator, token);
                return None;
            }
            // Stop here, or the words of a comment in another style would be unknown labels.
            let is_foreign = match token.kind {
                Kind::Keyword(keyword) if self.keywords_as_labels.contains(&keyword) => {
                    return None;
                }
                Kind::Sign('/') => previous.is_some_and(|before| before.is('/')),
                Kind::Sign(sign) => !"+-*%!<>=&|()".contains(sign),
                _ => false,
            };
            if is_foreign {
                let after_value = previous.is_some_and(|before| before.kind.ends_value());
                let fault =
                    if after_value { Fault::ExpectedOperator } else { Fault::ExpectedValue };
                self.report_fault(fault, token);
                return None;
            }
            if !token.kind.is_marker() {
                previous = Some(token);
            }
            let mut kind = token.kind;
            if let Kind::Word(name) = kind {
                let value = match self.symbols[name].meaning {
                    Meaning::Label(offset) => Some(offset as i64 - origin as i64),
                    Meaning::Constant(value) if !lite => {
                        self.reads_match |=
                            matches!(self.symbols.name(name), "ROUNDS" | "WARRIORS");
                        Some(value)
                    }
                    _ if !lite && Registers::index(self.symbols.name(name)).is_some() => None,
                    _ if adjacent && complete => {
                        // Most likely a comment without its semicolon: the rest is no better.
                        self.report_fault(Fault::ExpectedOperator, token);
                        return None;
                    }
                    _ if adjacent => return None,
                    _ => {
                        self.report_unknown(name, token, purpose);
                        complete = false;
                        None
                    }
                };
                if let Some(value) = value {
                    if value < 0 {
                        terms.push(Token { kind: Kind::Sign('-'), ..token });
                    }
                    kind = Kind::number(value.abs(), 1);
                }
            }
            if adjacent {
                // `999i`, with a FOR counter, is done on purpose.
                if token.place.spaced || matches!(token.kind, Kind::Word(_)) {
                    self.warn_run_together(text, token);
                }
                if run_together(terms, kind) {
                    continue;
                }
            }
            terms.push(Token { kind, ..token });
        }
        complete.then_some(())
    }

    fn evaluate(
        &mut self,
        text: &[Token],
        terms: &[Token],
        purpose: Purpose,
        lite: bool,
    ) -> Option<i64> {
        let reading = if self.is_lite() { Reading::ORDINARY } else { Reading::PMARS };
        let before = self.registers.clone();
        match self.evaluator.evaluate(terms, reading, &self.symbols, &mut self.registers) {
            Ok(value) => {
                if !lite {
                    self.warn_unset_registers(terms, &before);
                    self.warn_precedence(text, terms, value, purpose, &before);
                }
                Some(value)
            }
            Err((fault, at)) => {
                // Blame the label as it was written, not its number.
                let written = text.iter().find(|token| token.place == terms[at].place);
                let written = written.filter(|token| matches!(token.kind, Kind::Word(_)));
                self.report_fault(fault, *written.unwrap_or(&terms[at]));
                None
            }
        }
    }

    fn report_unknown(&mut self, name: Symbol, token: Token, purpose: Purpose) {
        let (entry, lite) = (&self.symbols[name], self.is_lite());
        match entry.meaning {
            _ if entry.lapse == Some(Lapse::Excused) => return,
            Meaning::Constant(value) => {
                let what = entry.name.to_string();
                return self.refuse(&what, Since::Icws88, token.place, &format!("write {value}"));
            }
            Meaning::Curline if lite => {
                return self.refuse("CURLINE", Since::Icws88, token.place, "use a label");
            }
            Meaning::Curline => {
                return self.report.error("late_curline", token.place, || {
                    let message = "an EQU with CURLINE in it is used before its definition";
                    (message.into(), "move this EQU above its first use".into())
                });
            }
            _ => {}
        }
        self.report.error("unknown_label", token.place, || {
            let shown = self.symbols.shown(name);
            let message = format!("unknown label \"{shown}\"");
            let predefined = PREDEFINED.into_iter().filter(|_| !lite);
            let fix = match entry.lapse {
                Some(Lapse::FinishedCounter) => format!(
                    "the last label before FOR is its counter; to label the block, \
                     write \"{shown} i for ...\""
                ),
                Some(Lapse::TrailingLabel) => {
                    format!("put an instruction or \"end\" after the label \"{shown}\"")
                }
                _ => match closest_name(&entry.name, self.symbols.defined().chain(predefined)) {
                    Some(near) => {
                        let fix = format!("write \"{near}\", or define \"{shown}\"");
                        return (format!("{message} (did you mean \"{near}\"?)"), fix);
                    }
                    None if purpose == Purpose::Count => {
                        format!("define \"{shown}\" above this FOR, as a count cannot look ahead")
                    }
                    None => format!(
                        "put \"{shown}\" before an instruction, or write \"{shown} equ VALUE\""
                    ),
                },
            };
            (message, fix)
        });
    }

    fn report_fault(&mut self, fault: Fault, token: Token) {
        let (code, message, fix) = match (fault, token.kind) {
            (Fault::TooDeep, _) => {
                let message = format!("brackets nest deeper than the limit of {MAX_BRACKET_DEPTH}");
                return self.report.stop(
                    "bracket_limit",
                    token.place,
                    message,
                    "use fewer brackets",
                );
            }
            (Fault::DivisionByZero, _) => {
                ("division_by_zero", "division by zero", "divide by a value that is not 0")
            }
            (Fault::Overflow, _) => (
                "overflow",
                "this value is beyond the limit of 64 bits",
                "use smaller numbers: a field is taken modulo the core size anyway",
            ),
            (Fault::UnclosedBracket, _) => {
                ("unbalanced_bracket", "this \"(\" is never closed", "add a \")\"")
            }
            (Fault::UnopenedBracket, _) => {
                ("unbalanced_bracket", "this \")\" closes nothing", "remove it, or add a \"(\"")
            }
            (Fault::ExpectedValue | Fault::ExpectedOperator, Kind::Sign(sign))
                if !"+-*/%!<>=&|()#$@{},.".contains(sign) =>
            {
                return self.report_stray(sign, token.place);
            }
            _ => {
                return self.report.error("bad_expression", token.place, || {
                    let shown = match token.kind {
                        Kind::EquStart(name) => self.symbols.shown(name),
                        _ => spell(&[token], &self.symbols),
                    };
                    syntax_advice(fault, token.kind, &shown)
                });
            }
        };
        self.report.error(code, token.place, || (message.into(), fix.into()));
    }
}

/// Appends the digits of `kind` to a number that ends `terms`, if both are numbers.
fn run_together(terms: &mut [Token], kind: Kind) -> bool {
    let Some(last) = terms.iter_mut().rfind(|term| !term.kind.is_marker()) else { return false };
    let (Kind::Number { value: high, .. }, Kind::Number { value: low, digits }) = (last.kind, kind)
    else {
        return false;
    };
    let joined =
        10_i64.checked_pow(digits.into()).and_then(|s| s.checked_mul(high)?.checked_add(low));
    last.kind = joined.map_or(Kind::Overflow, |value| Kind::number(value, 1));
    true
}

fn syntax_advice(fault: Fault, kind: Kind, shown: &str) -> Advice {
    let message = match fault {
        Fault::Unfinished => format!("a value is missing after \"{shown}\""),
        Fault::ExpectedValue => format!("expected a number or a label, found \"{shown}\""),
        _ => format!("expected an operator or the end of the operand, found \"{shown}\""),
    };
    let fix = match kind {
        _ if fault == Fault::Unfinished => "finish the expression",
        Kind::Keyword(_) => "write one instruction a line; an opcode cannot be a label",
        Kind::Sign('#') => "give an operand one mode, at its start; a comment begins with \";\"",
        Kind::Sign('$' | '@' | '{' | '}' | '<' | '>') => "give an operand one mode, at its start",
        Kind::Sign('.') => "write whole numbers; a modifier goes right after the opcode",
        Kind::Sign(',') => "give one value here",
        Kind::Sign('=') => "compare with \"==\"; only a single letter can be assigned to",
        Kind::Sign('&') => "write \"&&\" for and; \"name&i\" needs a name and a FOR counter",
        Kind::Sign('|') => "write \"||\" for or",
        Kind::Sign('/') => "start a comment with \";\"",
        _ if fault == Fault::ExpectedValue => "put a number or a label before it",
        _ => "put an operator before it, or \";\" if it begins a comment",
    };
    (message, fix.into())
}
