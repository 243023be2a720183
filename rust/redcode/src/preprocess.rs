//! Stage 3: runs FOR and EQU and defines the labels, leaving a flat list of statements.

mod equ;
mod labels;
mod repeat;
mod unrecognised;

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use crate::Dialect;
use crate::assembly::Assembly;
use crate::dialect::Since;
use crate::limits::MAX_LENGTH;
use crate::substitute::Pass;
use crate::symbols::{Meaning, Symbol};
use crate::token::{Keyword, Kind, Place, Row, Token, spell};
use crate::value::Purpose;

/// An instruction, ORG, END or PIN.
pub(crate) struct Statement {
    pub keyword: Keyword,
    pub place: Place,
    /// The text after the keyword, substituted once.
    pub operands: Row,
    /// The number of instructions before it.
    pub offset: usize,
    /// The line that produced it: for the text of an EQU, the line that used it.
    pub line: u32,
}

pub(crate) struct Expanded {
    pub statements: Vec<Statement>,
    pub labels: Vec<(String, u32)>,
}

/// Rows being read: the source, or an EQU that stands for instructions.
struct Frame {
    rows: Range<usize>,
    equ: Option<Symbol>,
    /// What followed the EQU's name, and so continues its last row.
    tail: Row,
}

struct Preprocessor<'p, 'a> {
    assembly: &'p mut Assembly<'a>,
    frames: Vec<Frame>,
    loops: Vec<repeat::Loop>,
    steps: usize,
    /// Labels that wait for the next keyword.
    pending: Vec<Symbol>,
    /// The names of the EQU that a bare `equ` would extend.
    open_equ: Vec<Symbol>,
    /// EQUs that CW88-LITE refused, so that their uses are not mistakes of their own.
    refused_equs: HashSet<Symbol>,
    /// Labels that look like the operand of a misspelt opcode.
    doubted: HashMap<Symbol, unrecognised::Suspect>,
    /// The start of the source row being read.
    place: Place,
    length: usize,
    /// Where the first instruction too many is.
    excess: Option<Place>,
    scratch: Vec<Token>,
    out: Expanded,
}

pub(crate) fn preprocess(assembly: &mut Assembly) -> Expanded {
    let mut preprocessor = Preprocessor {
        frames: vec![Frame { rows: 0..assembly.rows.len(), equ: None, tail: 0..0 }],
        out: Expanded { statements: Vec::with_capacity(assembly.rows.len()), labels: Vec::new() },
        assembly,
        loops: Vec::new(),
        steps: 0,
        pending: Vec::new(),
        open_equ: Vec::new(),
        refused_equs: HashSet::new(),
        doubted: HashMap::new(),
        place: Place::default(),
        length: 0,
        excess: None,
        scratch: Vec::new(),
    };
    while let Some(row) = preprocessor.next_row() {
        preprocessor.read_row(row);
    }
    preprocessor.drop_trailing_labels();
    preprocessor.check_length();
    preprocessor.out
}

impl Preprocessor<'_, '_> {
    fn next_row(&mut self) -> Option<Row> {
        loop {
            let frame = self.frames.last_mut()?;
            let Some(index) = frame.rows.next() else {
                self.abandon_loops();
                self.frames.pop();
                continue;
            };
            let mut row = self.assembly.rows[index].clone();
            if frame.equ.is_none() {
                self.place = self.assembly.tokens[row.start].place;
            } else if frame.rows.is_empty() && !frame.tail.is_empty() {
                self.assembly.keep(row.len() + frame.tail.len(), self.place)?;
                let tokens = &mut self.assembly.tokens;
                let start = tokens.len();
                tokens.extend_from_within(row);
                tokens.extend_from_within(frame.tail.clone());
                row = start..tokens.len();
            }
            self.assembly.spend(row.len() + 1, self.place)?;
            return Some(row);
        }
    }

    /// Reads the labels that begin a row, then hands the rest to whatever follows them.
    fn read_row(&mut self, mut row: Row) {
        if let Some((Kind::Assert, place)) = self.peek(&row).map(|token| (token.kind, token.place))
        {
            return self.assert(place, row.start + 1..row.end);
        }
        if self.report_unrecognised(&row) {
            return self.open_equ.clear();
        }
        let earlier = self.pending.len();
        while let Some(token) = self.assembly.next_token(&mut row) {
            match token.kind {
                Kind::Keyword(keyword) if self.is_used_as_label(keyword, &row) => {
                    self.refuse_keyword_label(keyword, token.place);
                    self.take_colon(&mut row);
                    if self.keyword_ahead(&row) == Some(Keyword::Equ) {
                        return;
                    }
                }
                Kind::Keyword(keyword) => return self.keyword(keyword, token.place, row, earlier),
                Kind::Word(name) => {
                    self.open_equ.clear();
                    self.take_colon(&mut row);
                    if matches!(self.assembly.symbols[name].meaning, Meaning::Equ { .. }) {
                        if self.expand_equ(name, token.place, &row) {
                            return;
                        }
                    } else if !self.add_label(name, token.place, &row) {
                        return;
                    }
                }
                _ => return self.report_junk(token),
            }
        }
    }

    fn peek(&self, row: &Row) -> Option<Token> {
        self.assembly.tokens[row.clone()].first().copied()
    }

    /// The keyword that `row` reaches through labels.
    fn keyword_ahead(&self, row: &Row) -> Option<Keyword> {
        let mut kinds = self.assembly.tokens[row.clone()].iter().map(|token| token.kind);
        match kinds.find(|kind| !matches!(kind, Kind::Word(_) | Kind::Sign(':' | '&')))? {
            Kind::Keyword(keyword) => Some(keyword),
            _ => None,
        }
    }

    /// `earlier` counts the pending labels that come from the lines above.
    fn keyword(&mut self, keyword: Keyword, place: Place, rest: Row, earlier: usize) {
        if keyword == Keyword::Equ {
            return self.define_equ(place, rest, earlier);
        }
        self.open_equ.clear();
        match (keyword, self.assembly.settings.dialect) {
            (Keyword::For, _) => return self.begin_loop(place, rest),
            (Keyword::Rof, _) => return self.end_loop(place),
            (Keyword::Org, Dialect::Icws88) => {
                self.assembly.refuse("ORG", Since::Icws94, place, "write the start after END");
            }
            (Keyword::Pin, Dialect::Icws88 | Dialect::Cw88Lite) => {
                self.assembly.refuse("PIN", Since::PSpace, place, "remove it");
            }
            _ => {}
        }
        self.define_labels();
        self.add_statement(keyword, place, rest);
        match keyword {
            Keyword::Opcode(_) => self.count_instruction(),
            Keyword::End => self.frames.clear(),
            _ => {}
        }
    }

    fn add_statement(&mut self, keyword: Keyword, place: Place, rest: Row) -> Option<()> {
        let assembly = &mut *self.assembly;
        assembly.substitute(rest, Pass::First { curline: self.length }, &mut self.scratch)?;
        assembly.keep(self.scratch.len() + 1, self.place)?;
        let start = assembly.tokens.len();
        assembly.tokens.extend_from_slice(&self.scratch);
        let (operands, line) =
            (start..assembly.tokens.len(), assembly.report.line_number(self.place));
        self.out.statements.push(Statement { keyword, place, operands, offset: self.length, line });
        Some(())
    }

    fn count_instruction(&mut self) {
        self.length += 1;
        if self.length > self.max_length() {
            let place = *self.excess.get_or_insert(self.place);
            if self.length > MAX_LENGTH {
                let limit = self.max_length();
                let message = format!(
                    "the warrior has more than {MAX_LENGTH} instructions; the length limit is {limit}"
                );
                self.assembly.report.stop("length_limit", place, message, "use fewer instructions");
            }
        }
    }

    fn max_length(&self) -> usize {
        MAX_LENGTH.min(self.assembly.settings.max_length as usize)
    }

    fn check_length(&mut self) {
        let (length, limit) = (self.length, self.max_length());
        if let Some(place) = self.excess {
            self.assembly.report.error("length_limit", place, || {
                let message =
                    format!("the warrior has {length} instructions; the length limit is {limit}");
                (message, format!("remove {} of them", length - limit))
            });
        }
    }

    fn assert(&mut self, place: Place, condition: Row) {
        // pMARS passes over comments while it looks for more lines of an EQU.
        if !self.open_equ.is_empty() && !self.assembly.is_lite() {
            return;
        }
        self.assembly.report.muted = true;
        let value = self.value_now(condition.clone(), Purpose::Assertion);
        let Assembly { report, tokens, symbols, .. } = &mut *self.assembly;
        report.muted = false;
        let condition = &tokens[condition];
        let place = condition.first().map_or(place, |token| token.place);
        match value {
            Some(0) => report.error("assertion_failed", place, || {
                let message = format!("the assertion \"{}\" fails", spell(condition, symbols));
                (
                    message,
                    "use the rules that the warrior was written for, or remove the line".into(),
                )
            }),
            Some(_) => {}
            None => report.warn("bad_assertion", place, || {
                let message = "this assertion cannot be evaluated, so it is ignored";
                (message.into(), "write a condition such as \";assert CORESIZE == 8000\"".into())
            }),
        }
    }

    /// The value of `text` from what is defined so far. Empty text has none, and no error.
    fn value_now(&mut self, text: Row, purpose: Purpose) -> Option<i64> {
        self.assembly.substitute(text, Pass::First { curline: self.length }, &mut self.scratch)?;
        self.scratch.iter().find(|token| !token.kind.is_marker())?;
        self.assembly.value(&self.scratch, self.length, purpose)
    }
}
