//! Evaluates an expression whose labels are already numbers. It keeps its own stacks, so no
//! input can exhaust the thread's.

use crate::limits::MAX_BRACKET_DEPTH;
use crate::symbols::{Symbol, Symbols};
use crate::token::{Kind, Token};

/// The letters a to z, which pMARS reads as variables when they are not labels.
#[derive(Clone)]
pub(crate) struct Registers {
    values: [i64; 26],
    assigned: [bool; 26],
}

impl Registers {
    pub fn new(warriors: u32) -> Self {
        let mut values = [0; 26];
        for letter in [b'w', b's'] {
            values[usize::from(letter - b'a')] = warriors.into();
        }
        Self { values, assigned: [false; 26] }
    }

    pub fn index(name: &str) -> Option<usize> {
        match name.as_bytes() {
            [letter] if letter.is_ascii_alphabetic() => {
                Some(usize::from(letter.to_ascii_lowercase() - b'a'))
            }
            _ => None,
        }
    }

    pub fn value(&self, index: usize) -> i64 {
        self.values[index]
    }
}

/// One way to read an expression. Traps are found by comparing the values of two.
#[derive(Clone, Copy)]
pub(crate) struct Reading {
    /// Whether a subtracted product takes the rest of the sum with it.
    pub greedy_minus: bool,
    pub bracketed: Bracketed,
}

/// Which EQUs are read as if their text had brackets.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Bracketed {
    None,
    Only(Symbol),
    All,
}

impl Reading {
    pub const PMARS: Self = Self { greedy_minus: true, bracketed: Bracketed::None };
    pub const ORDINARY: Self = Self { greedy_minus: false, bracketed: Bracketed::All };
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fault {
    ExpectedValue,
    ExpectedOperator,
    Unfinished,
    UnclosedBracket,
    UnopenedBracket,
    TooDeep,
    DivisionByZero,
    Overflow,
}

/// A fault, with the index of the token to blame.
type Outcome<T> = Result<T, (Fault, usize)>;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Operator {
    Bracket,
    EquBracket,
    Assign(usize),
    Or,
    And,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    /// A minus before a product, which waits for the end of the sum.
    GreedySubtract,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Negate,
    Not,
}

impl Operator {
    fn precedence(self) -> u8 {
        use Operator::*;
        match self {
            Bracket | EquBracket => 0,
            Assign(_) => 1,
            Or => 2,
            And => 3,
            Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual => 4,
            GreedySubtract => 5,
            Add | Subtract => 6,
            Multiply | Divide | Remainder => 7,
            Negate | Not => 8,
        }
    }

    /// The binary operator that begins with `first`, and whether it takes `second` too.
    fn binary(first: char, second: Option<char>) -> Option<(Self, bool)> {
        Some(match (first, second) {
            ('|', Some('|')) => (Self::Or, true),
            ('&', Some('&')) => (Self::And, true),
            ('=', Some('=')) => (Self::Equal, true),
            ('!', Some('=')) => (Self::NotEqual, true),
            ('<', Some('=')) => (Self::LessOrEqual, true),
            ('>', Some('=')) => (Self::GreaterOrEqual, true),
            ('<', _) => (Self::Less, false),
            ('>', _) => (Self::Greater, false),
            ('+', _) => (Self::Add, false),
            ('-', _) => (Self::Subtract, false),
            ('*', _) => (Self::Multiply, false),
            ('/', _) => (Self::Divide, false),
            ('%', _) => (Self::Remainder, false),
            _ => return None,
        })
    }
}

#[derive(Default)]
pub(crate) struct Evaluator {
    /// Each waiting operator, with its left operand and the index of its token.
    waiting: Vec<(Operator, i64, usize)>,
    /// For each open EQU, whether it is read with brackets.
    equs: Vec<bool>,
    /// The minus signs that took the rest of a sum, in the last evaluation.
    pub greedy_minuses: Vec<usize>,
    /// The registers that it read before anything had set them.
    pub unset_reads: Vec<usize>,
}

impl Evaluator {
    /// Every word in `terms` must be a register.
    pub fn evaluate(
        &mut self,
        terms: &[Token],
        reading: Reading,
        symbols: &Symbols,
        registers: &mut Registers,
    ) -> Outcome<i64> {
        self.waiting.clear();
        self.equs.clear();
        self.greedy_minuses.clear();
        self.unset_reads.clear();
        let sign = |index: usize| match terms.get(index)?.kind {
            Kind::Sign(sign) => Some(sign),
            _ => None,
        };
        // `None` while a value is expected, `Some` while an operator is.
        let mut value = None;
        let (mut depth, mut next) = (0, 0);
        while let Some(term) = terms.get(next) {
            let at = next;
            next += 1;
            match (term.kind, value) {
                (Kind::EquStart(name), _) => {
                    let bracketed = [Bracketed::All, Bracketed::Only(name)];
                    let bracketed = bracketed.contains(&reading.bracketed);
                    if bracketed && value.is_some() {
                        return Err((Fault::ExpectedOperator, at));
                    } else if bracketed {
                        self.waiting.push((Operator::EquBracket, 0, at));
                    }
                    self.equs.push(bracketed);
                }
                (Kind::EquEnd, _) => {
                    if self.equs.pop() == Some(true) {
                        let inner = value.ok_or((Fault::Unfinished, at - 1))?;
                        value = Some(self.close(Operator::EquBracket, inner, at, registers)?);
                    }
                }
                (Kind::Overflow, _) => return Err((Fault::Overflow, at)),
                (Kind::Number { value: number, .. }, None) => value = Some(number),
                (Kind::Word(name), None) => {
                    let index = Registers::index(symbols.name(name));
                    let index = index.ok_or((Fault::ExpectedValue, at))?;
                    if sign(next) == Some('=') && sign(next + 1) != Some('=') {
                        self.waiting.push((Operator::Assign(index), 0, at));
                        next += 1;
                    } else {
                        if !registers.assigned[index] {
                            self.unset_reads.push(at);
                        }
                        value = Some(registers.values[index]);
                    }
                }
                (Kind::Sign('+'), None) => {}
                (Kind::Sign('-'), None) => self.waiting.push((Operator::Negate, 0, at)),
                (Kind::Sign('!'), None) => self.waiting.push((Operator::Not, 0, at)),
                (Kind::Sign('('), None) if depth == MAX_BRACKET_DEPTH => {
                    return Err((Fault::TooDeep, at));
                }
                (Kind::Sign('('), None) => {
                    depth += 1;
                    self.waiting.push((Operator::Bracket, 0, at));
                }
                (_, None) => return Err((Fault::ExpectedValue, at)),
                (Kind::Sign(')'), Some(inner)) => {
                    value = Some(self.close(Operator::Bracket, inner, at, registers)?);
                    depth -= 1;
                }
                (Kind::Sign(first), Some(left)) => {
                    let (operator, double) =
                        Operator::binary(first, sign(next)).ok_or((Fault::ExpectedOperator, at))?;
                    next += usize::from(double);
                    self.push_binary(operator, left, at, reading, registers)?;
                    value = None;
                }
                (_, Some(_)) => return Err((Fault::ExpectedOperator, at)),
            }
        }
        let last = terms.iter().rposition(|term| !term.kind.is_marker()).unwrap_or(0);
        let value = self.apply(1, value.ok_or((Fault::Unfinished, last))?, registers)?;
        match self.waiting.last() {
            Some(&(_, _, at)) => Err((Fault::UnclosedBracket, at)),
            None => Ok(value),
        }
    }

    fn push_binary(
        &mut self,
        operator: Operator,
        left: i64,
        at: usize,
        reading: Reading,
        registers: &mut Registers,
    ) -> Outcome<()> {
        let left = self.apply(operator.precedence(), left, registers)?;
        if reading.greedy_minus
            && operator.precedence() == Operator::Multiply.precedence()
            && let Some((minus @ Operator::Subtract, _, minus_at)) = self.waiting.last_mut()
        {
            *minus = Operator::GreedySubtract;
            self.greedy_minuses.push(*minus_at);
        }
        self.waiting.push((operator, left, at));
        Ok(())
    }

    fn close(
        &mut self,
        bracket: Operator,
        inner: i64,
        at: usize,
        registers: &mut Registers,
    ) -> Outcome<i64> {
        let value = self.apply(1, inner, registers)?;
        match self.waiting.pop() {
            Some((open, ..)) if open == bracket => Ok(value),
            Some((Operator::Bracket, _, open_at)) => Err((Fault::UnclosedBracket, open_at)),
            _ => Err((Fault::UnopenedBracket, at)),
        }
    }

    /// Applies the waiting operators that bind at least as tightly as `precedence`.
    fn apply(&mut self, precedence: u8, mut right: i64, registers: &mut Registers) -> Outcome<i64> {
        use Operator::*;
        while let Some((operator, left, at)) =
            self.waiting.pop_if(|(operator, ..)| operator.precedence() >= precedence)
        {
            let result = match operator {
                Divide | Remainder if right == 0 => return Err((Fault::DivisionByZero, at)),
                Bracket | EquBracket => Some(right),
                Assign(index) => {
                    (registers.values[index], registers.assigned[index]) = (right, true);
                    Some(right)
                }
                Or => Some((left != 0 || right != 0).into()),
                And => Some((left != 0 && right != 0).into()),
                Equal => Some((left == right).into()),
                NotEqual => Some((left != right).into()),
                Less => Some((left < right).into()),
                LessOrEqual => Some((left <= right).into()),
                Greater => Some((left > right).into()),
                GreaterOrEqual => Some((left >= right).into()),
                Add => left.checked_add(right),
                Subtract | GreedySubtract => left.checked_sub(right),
                Multiply => left.checked_mul(right),
                Divide => left.checked_div(right),
                Remainder => left.checked_rem(right),
                Negate => right.checked_neg(),
                Not => Some((right == 0).into()),
            };
            right = result.ok_or((Fault::Overflow, at))?;
        }
        Ok(right)
    }
}
