//! Collects errors and warnings: one for each place, in source order, and not too many.

use crate::Diagnostic;
use crate::source::{Line, is_blank};
use crate::token::Place;

const MAX_DIAGNOSTICS: usize = 50;
const MAX_SOURCE_LINE_CHARS: usize = 240;
pub(crate) const MAX_EXCERPT_CHARS: usize = 60;

/// A message and its fix.
pub(crate) type Advice = (String, String);

struct Entry {
    code: &'static str,
    place: Place,
    advice: Advice,
}

impl Entry {
    fn is(&self, code: &str, place: Place) -> bool {
        self.place == place && self.code == code
    }
}

/// Advice is passed as a closure, since a loop can repeat one mistake many thousands of times.
pub(crate) struct Report<'a> {
    lines: &'a [Line<'a>],
    errors: Vec<Entry>,
    warnings: Vec<Entry>,
    /// Set while an `;assert` is read, where only limits count.
    pub muted: bool,
    stopped: bool,
}

impl<'a> Report<'a> {
    pub fn new(lines: &'a [Line<'a>]) -> Self {
        Self { lines, errors: Vec::new(), warnings: Vec::new(), muted: false, stopped: false }
    }

    pub fn error(&mut self, code: &'static str, place: Place, advice: impl FnOnce() -> Advice) {
        if self.muted || self.stopped || self.errors.iter().any(|error| error.is(code, place)) {
            return;
        }
        if self.errors.len() < MAX_DIAGNOSTICS {
            self.errors.push(Entry { code, place, advice: advice() });
        } else {
            let message = format!("stopped after {MAX_DIAGNOSTICS} errors");
            self.stop("too_many_errors", place, message, "correct these and assemble again");
        }
    }

    pub fn warn(&mut self, code: &'static str, place: Place, advice: impl FnOnce() -> Advice) {
        if self.wants_warning(code, place) {
            self.warnings.push(Entry { code, place, advice: advice() });
        }
    }

    fn wants_warning(&self, code: &'static str, place: Place) -> bool {
        !self.muted
            && self.warnings.len() < MAX_DIAGNOSTICS
            && !self.warnings.iter().any(|warning| warning.is(code, place))
    }

    /// An error that ends assembly. Later ones would only be its echoes.
    pub fn stop(&mut self, code: &'static str, place: Place, message: String, fix: &str) {
        if !std::mem::replace(&mut self.stopped, true) {
            self.errors.push(Entry { code, place, advice: (message, fix.to_owned()) });
        }
    }

    pub fn stopped(&self) -> bool {
        self.stopped
    }

    pub fn has_errors(&self) -> bool {
        !self.errors.is_empty()
    }

    pub fn line_number(&self, place: Place) -> u32 {
        self.lines.get(place.line as usize).map_or(1, |line| line.number)
    }

    /// The errors if there are any, otherwise the warnings.
    pub fn finish(self) -> Result<Vec<Diagnostic>, Vec<Diagnostic>> {
        let locate = |mut entries: Vec<Entry>| {
            entries.sort_by_key(|e| (e.code == "too_many_errors", e.place.line, e.place.offset));
            entries.into_iter().map(|entry| diagnostic(entry, self.lines)).collect()
        };
        if self.errors.is_empty() { Ok(locate(self.warnings)) } else { Err(locate(self.errors)) }
    }
}

/// Finds the line as it was written, before backslashes joined it to others.
fn diagnostic(Entry { code, place, advice: (message, fix) }: Entry, lines: &[Line]) -> Diagnostic {
    let (mut line, mut column, mut source_line) = (1, 1, String::new());
    if let Some(Line { text, number, joins }) = lines.get(place.line as usize) {
        let offset = usize::from(place.offset);
        let part = joins.partition_point(|&join| join <= offset);
        let start = part.checked_sub(1).map_or(0, |before| joins[before]);
        line = number + part as u32;
        column += text[start..offset].chars().count() as u32;
        source_line = match joins.get(part) {
            Some(&end) => printable(&text[start..end], MAX_SOURCE_LINE_CHARS) + "\\",
            None => printable(&text[start..], MAX_SOURCE_LINE_CHARS),
        };
    }
    Diagnostic { code, message, line, column, source_line, fix: Some(fix) }
}

/// Source text made fit to quote in a message.
pub(crate) fn excerpt(text: &str) -> String {
    printable(text, MAX_EXCERPT_CHARS)
}

/// One character for one, so that columns still match.
fn printable(text: &str, max_chars: usize) -> String {
    let mut chars = text.chars().map(|c| match c {
        _ if is_blank(c) => ' ',
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        _ if c.is_control() => char::REPLACEMENT_CHARACTER,
        _ => c,
    });
    let mut shown: String = chars.by_ref().take(max_chars).collect();
    if chars.next().is_some() {
        shown += "...";
    }
    shown
}
