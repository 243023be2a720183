//! Stage 6: statements to instructions, a start and a PIN.

use crate::assembly::Assembly;
use crate::dialect::Since;
use crate::listing::signed;
use crate::preprocess::Statement;
use crate::substitute::Pass;
use crate::token::{Keyword, Kind, Place, Token, spell};
use crate::value::Purpose;
use crate::{Dialect, Instruction, Mode, Modifier, Opcode};

#[derive(Default)]
pub(crate) struct Code {
    pub instructions: Vec<Instruction>,
    pub lines: Vec<u32>,
    pub start: u16,
    pub pin: Option<i64>,
}

#[derive(Clone, Copy)]
struct Operand {
    mode: Mode,
    value: u16,
}

impl Assembly<'_> {
    pub fn encode(&mut self, statements: &[Statement]) -> Code {
        let mut code = Code::default();
        code.instructions.reserve(statements.len());
        code.lines.reserve(statements.len());
        let mut text = Vec::new();
        let mut start_place = Place::default();
        for statement in statements {
            if self.substitute(statement.operands.clone(), Pass::Second, &mut text).is_none() {
                continue;
            }
            match statement.keyword {
                Keyword::Opcode(opcode) => {
                    code.instructions.extend(self.instruction(opcode, statement, &text));
                    code.lines.push(statement.line);
                }
                Keyword::Pin => {
                    code.pin = self.setting(statement, &text, Purpose::Pin).or(code.pin)
                }
                keyword => {
                    let Some(start) = self.setting(statement, &text, Purpose::Field) else {
                        continue;
                    };
                    let start = self.reduce(start);
                    if keyword == Keyword::Org || code.start == 0 {
                        (code.start, start_place) = (start, statement.place);
                    } else if start != code.start {
                        self.report.warn("conflicting_start", statement.place, || {
                            let message = format!(
                                "ORG starts at {}, so END's {start} is ignored",
                                code.start
                            );
                            (message, "give the start once".into())
                        });
                    }
                }
            }
        }
        if usize::from(code.start) >= code.instructions.len() {
            let start = signed(code.start, self.settings.core_size);
            self.report.warn("start_outside_code", start_place, || {
                let message = format!("the start, {start}, is outside the warrior");
                (message, "name the label of the first instruction to run".into())
            });
        }
        code
    }

    /// The value after ORG, END or PIN, in which labels count from the first instruction.
    fn setting(&mut self, statement: &Statement, text: &[Token], purpose: Purpose) -> Option<i64> {
        if first_index(text).is_some() {
            return self.value(text, 0, purpose);
        }
        if statement.keyword == Keyword::End {
            return None;
        }
        self.report.warn("missing_operand", statement.place, || {
            let message =
                format!("{} has no value, so it is read as 0", statement.keyword.as_str());
            (message, "give it one, or remove it".into())
        });
        Some(0)
    }

    fn instruction(
        &mut self,
        mut opcode: Opcode,
        statement: &Statement,
        mut text: &[Token],
    ) -> Option<Instruction> {
        let (dialect, place) = (self.settings.dialect, statement.place);
        if self.is_lite() && opcode == Opcode::Seq {
            opcode = Opcode::Cmp;
        }
        let accepted = self.check_opcode(opcode, place);
        let modifier = self.modifier(&mut text, accepted)?;
        let (a, b) = self.operands(opcode, statement, text)?;
        let zero = |mode| Operand { mode, value: 0 };
        let (a, b) = match b {
            Some(b) => (a, b),
            None if opcode == Opcode::Dat && !self.is_lite() => (zero(Mode::Immediate), a),
            None => {
                if opcode == Opcode::Dat && a.value != 0 {
                    self.warn_lone_dat(a, place);
                }
                (a, zero(Mode::Direct))
            }
        };
        let modifier = modifier.unwrap_or_else(|| dialect.default_modifier(opcode, a.mode, b.mode));
        Some(Instruction {
            opcode,
            modifier,
            a_mode: a.mode,
            a: a.value,
            b_mode: b.mode,
            b: b.value,
        })
    }

    /// Takes a modifier from `text`. Gives `None` if the operands cannot be found after it.
    fn modifier(&mut self, text: &mut &[Token], check_dialect: bool) -> Option<Option<Modifier>> {
        let Some((dot, rest)) = text.split_first().filter(|(first, _)| first.is('.')) else {
            return Some(None);
        };
        let word = rest.first().and_then(|token| match token.kind {
            Kind::Word(name) => Some(name),
            _ => None,
        });
        let modifier = word.and_then(|name| Modifier::parse(self.symbols.name(name)));
        if self.settings.dialect != Dialect::Icws94 {
            if check_dialect {
                self.refuse("a modifier", Since::Icws94, dot.place, "remove it");
            }
        } else if modifier.is_none() {
            self.report.error("unknown_modifier", dot.place, || {
                let message = match word {
                    Some(name) => format!("unknown modifier \".{}\"", self.symbols.shown(name)),
                    None => "a modifier is missing after \".\"".into(),
                };
                (message, "use one of .a .b .ab .ba .f .x .i".into())
            });
        }
        if modifier.is_none() && (word.is_none() || rest[0].place.spaced) {
            return None;
        }
        *text = &rest[1..];
        Some(modifier)
    }

    fn operands(
        &mut self,
        opcode: Opcode,
        statement: &Statement,
        text: &[Token],
    ) -> Option<(Operand, Option<Operand>)> {
        let mut commas = (0..text.len()).filter(|&index| text[index].is(','));
        let Some(comma) = commas.next() else {
            self.check_lone_operand(opcode, statement.place, text)?;
            return Some((self.operand(opcode, true, statement, text, statement.place)?, None));
        };
        let extra = commas.next();
        if let Some(extra) = extra {
            self.report.error("extra_operand", text[extra].place, || {
                let message = format!("{opcode} has more than two operands");
                (message, "remove this comma and what follows it".into())
            });
            if extra == comma + 1 || comma == 0 {
                return None;
            }
        }
        let b_text = &text[comma + 1..extra.unwrap_or(text.len())];
        let a = self.operand(opcode, true, statement, &text[..comma], text[comma].place);
        let b = self.operand(opcode, false, statement, b_text, text[comma].place);
        Some((a?, Some(b?)))
    }

    /// Checks text without a comma, which may be two operands that lack one.
    fn check_lone_operand(&mut self, opcode: Opcode, place: Place, text: &[Token]) -> Option<()> {
        let lite = self.is_lite();
        let takes_one = matches!(opcode, Opcode::Dat | Opcode::Jmp | Opcode::Spl | Opcode::Nop);
        let gap = second_operand(text, !takes_one);
        let comma_fix = |at: usize| {
            let (a, b) = (spell(&text[..at], &self.symbols), spell(&text[at..], &self.symbols));
            format!("write \"{a}, {b}\"")
        };
        match gap {
            // pMARS reads these as one operand: a comparison, or digits run together.
            Some(at) if takes_one && !lite && matches!(text[at].kind, Kind::Sign('<' | '>')) => {
                self.report.warn("missing_comma", text[at].place, || {
                    let shown = spell(text, &self.symbols);
                    (
                        format!("\"{shown}\" is one operand, a comparison worth 0 or 1"),
                        comma_fix(at),
                    )
                });
            }
            Some(at) if takes_one && !lite && joins_digits(text, at) => {}
            Some(at) => {
                self.report.error("missing_comma", text[at].place, || {
                    ("a comma is missing between the operands".into(), comma_fix(at))
                });
                return None;
            }
            None if first_index(text).is_some() && (takes_one || lite) => {}
            None => {
                self.report.error("missing_operand", place, || {
                    let name = opcode.as_str().to_ascii_lowercase();
                    match takes_one {
                        true => {
                            (format!("{opcode} needs an operand"), format!("write \"{name} 0\""))
                        }
                        false => (
                            format!("{opcode} needs two operands"),
                            format!("write \"{name} A, B\""),
                        ),
                    }
                });
                return None;
            }
        }
        Some(())
    }

    /// `near` is blamed if the operand is empty.
    fn operand(
        &mut self,
        opcode: Opcode,
        is_a: bool,
        statement: &Statement,
        mut text: &[Token],
        near: Place,
    ) -> Option<Operand> {
        let Some(first) = first_index(text) else {
            self.report.error("missing_operand", near, || {
                let side = if is_a { "before" } else { "after" };
                (format!("an operand is missing {side} the comma"), "write one, such as 0".into())
            });
            return None;
        };
        let place = text[first].place;
        let written = text[first].mode();
        if written.is_some() {
            text = &text[first + 1..];
        }
        let mode = written.unwrap_or(Mode::Direct);
        let value = match first_index(text) {
            Some(_) => self.value(text, statement.offset, Purpose::Field),
            None => self.bare_mode(mode, is_a && near != statement.place, place),
        };
        if self.check_mode(mode, place)
            && self.settings.dialect == Dialect::Icws88
            && value.is_some()
        {
            self.check_88_operand(opcode, is_a, mode, place);
        }
        Some(Operand { mode, value: self.reduce(value?) })
    }

    /// pMARS reads a mode with nothing between it and the comma as 0.
    fn bare_mode(&mut self, mode: Mode, before_comma: bool, place: Place) -> Option<i64> {
        let fix = || format!("write \"{mode}0\", or the value that you meant");
        if before_comma && !self.is_lite() {
            let advice = || (format!("\"{mode}\" has no value, so it is read as {mode}0"), fix());
            self.report.warn("missing_operand", place, advice);
            return Some(0);
        }
        let advice = || (format!("a value is missing after \"{mode}\""), fix());
        self.report.error("missing_operand", place, advice);
        None
    }

    fn warn_lone_dat(&mut self, Operand { mode, value }: Operand, place: Place) {
        let value = signed(value, self.settings.core_size);
        self.report.warn("lone_dat_operand", place, || {
            let message = format!(
                "in CW88-LITE this is \"DAT {mode}{value}, $0\": a lone operand fills the A-field, \
                 where the other dialects fill the B-field"
            );
            let fix = format!(
                "write \"dat #0, {mode}{value}\" for a pointer or a counter, \
                 or \"dat {mode}{value}, #0\" for the A-field"
            );
            (message, fix)
        });
    }
}

fn joins_digits(text: &[Token], at: usize) -> bool {
    let before = text[..at].iter().rfind(|token| !token.kind.is_marker());
    before.is_some_and(|token| matches!(token.kind, Kind::Number { .. }))
        && !matches!(text[at].kind, Kind::Sign(_))
}

fn first_index(text: &[Token]) -> Option<usize> {
    text.iter().position(|token| !token.kind.is_marker())
}

/// Where a second operand seems to begin. `signs` lets `1 -2` and `1 *2` count as two.
fn second_operand(text: &[Token], signs: bool) -> Option<usize> {
    let (mut depth, mut after_value) = (0, false);
    text.iter().enumerate().position(|(index, token)| {
        let touches_next =
            text.get(index + 1).is_some_and(|next| !next.place.spaced && !next.is('='));
        let begins = match token.kind {
            Kind::EquEnd => return false,
            Kind::EquStart(_) => return after_value && depth == 0,
            Kind::Word(_) | Kind::Number { .. } | Kind::Sign('(') => token.place.spaced,
            Kind::Sign('#' | '$' | '@' | '{' | '}') => true,
            Kind::Sign('<' | '>') => token.place.spaced && touches_next,
            Kind::Sign('-' | '+' | '*') => signs && token.place.spaced && touches_next,
            _ => false,
        };
        let found = begins && after_value && depth == 0;
        depth += i32::from(token.is('(')) - i32::from(token.is(')'));
        after_value = token.kind.ends_value();
        found
    })
}
