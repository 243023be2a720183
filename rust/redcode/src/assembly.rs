//! What the stages share while one source is assembled.

use crate::expression::{Evaluator, Registers};
use crate::limits::{MAX_TOKENS_KEPT, MAX_TOKENS_READ};
use crate::report::Report;
use crate::source::Source;
use crate::substitute::Substituter;
use crate::symbols::Symbols;
use crate::token::{Keyword, Place, Row, Token, tokenize};
use crate::{Dialect, Settings};

pub(crate) struct Assembly<'a> {
    pub settings: &'a Settings,
    pub report: Report<'a>,
    pub symbols: Symbols<'a>,
    /// The source's tokens, then those that the preprocessor makes.
    pub tokens: Vec<Token>,
    /// The source's rows, then the text of each EQU.
    pub rows: Vec<Row>,
    pub registers: Registers,
    pub reads_match: bool,
    /// Keywords refused as labels, so that their uses are not mistakes of their own.
    pub keywords_as_labels: Vec<Keyword>,
    pub substituter: Substituter,
    pub evaluator: Evaluator,
    /// Scratch space for the expression being evaluated.
    pub terms: Vec<Token>,
    tokens_read: usize,
    tokens_kept: usize,
}

impl<'a> Assembly<'a> {
    pub fn new(source: &'a Source, settings: &'a Settings, report: Report<'a>) -> Self {
        let mut symbols = Symbols::new(settings);
        let (tokens, rows) = tokenize(source, &mut symbols);
        Self {
            settings,
            report,
            symbols,
            tokens,
            rows,
            registers: Registers::new(settings.warriors),
            reads_match: false,
            keywords_as_labels: Vec::new(),
            substituter: Substituter::default(),
            evaluator: Evaluator::default(),
            terms: Vec::new(),
            tokens_read: 0,
            tokens_kept: 0,
        }
    }

    pub fn is_lite(&self) -> bool {
        self.settings.dialect == Dialect::Cw88Lite
    }

    /// A value as a field of an instruction.
    pub fn reduce(&self, value: i64) -> u16 {
        value.rem_euclid(self.settings.core_size.max(1).into()) as u16
    }

    /// Accounts for work, and gives `None` once assembly has stopped.
    pub fn spend(&mut self, tokens: usize, place: Place) -> Option<()> {
        self.tokens_read += tokens;
        if self.tokens_read > MAX_TOKENS_READ {
            self.refuse_expansion("read", MAX_TOKENS_READ, place);
        }
        (!self.report.stopped()).then_some(())
    }

    /// Accounts for memory, and gives `None` once assembly has stopped.
    pub fn keep(&mut self, tokens: usize, place: Place) -> Option<()> {
        self.tokens_kept += tokens;
        if self.tokens_kept > MAX_TOKENS_KEPT {
            self.refuse_expansion("produce", MAX_TOKENS_KEPT, place);
        }
        (!self.report.stopped()).then_some(())
    }

    pub fn refuse_expansion(&mut self, verb: &str, limit: usize, place: Place) {
        let message = format!("FOR and EQU {verb} more than the expansion limit of {limit} tokens");
        self.report.stop("expansion_limit", place, message, "repeat less text, or fewer times");
    }
}
