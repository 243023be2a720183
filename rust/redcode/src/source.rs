//! Stage 1: bytes to lines, and the comments that describe the warrior.

use std::borrow::Cow;

/// Reads a file as UTF-8, or as its byte order mark says. Bad bytes become U+FFFD.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// The NAME of the first `;redcode-NAME` line.
pub fn declared_ruleset(source: &str) -> Option<&str> {
    physical_lines(source).find_map(|line| match directive(line)? {
        (Directive::Redcode, rest) => {
            let name = rest.strip_prefix('-')?.split(|c| is_blank(c) || c == ';').next()?;
            (!name.is_empty()).then_some(name)
        }
        _ => None,
    })
}

/// A line, joined to those that a final backslash continues it on.
pub(crate) struct Line<'a> {
    pub text: Cow<'a, str>,
    /// From 1.
    pub number: u32,
    /// The offset in `text` at which each continuation begins.
    pub joins: Vec<usize>,
}

pub(crate) struct Source<'a> {
    /// Every line up to a second `;redcode`.
    pub lines: Vec<Line<'a>>,
    /// The index of the first line that may hold code.
    pub first: usize,
    pub name: String,
    pub author: String,
    pub strategy: String,
}

impl<'a> Source<'a> {
    pub fn read(text: &'a str) -> Self {
        let mut lines = Vec::with_capacity(64);
        let (mut first, mut name, mut author, mut strategy) = (0, None, None, Vec::new());
        for line in joined_lines(text) {
            match directive(&line.text) {
                Some((Directive::Redcode, _)) if first > 0 => break,
                Some((Directive::Redcode, _)) => first = lines.len() + 1,
                Some((Directive::Name, rest)) => name = Some(tidy(rest)),
                Some((Directive::Author, rest)) => author = Some(tidy(rest)),
                Some((Directive::Strategy, rest)) => strategy.push(tidy(rest)),
                Some((Directive::Assert, _)) | None => {}
            }
            lines.push(line);
        }
        let or = |text: Option<String>, default: &str| {
            text.filter(|text| !text.is_empty()).unwrap_or_else(|| default.to_owned())
        };
        let (name, author) = (or(name, "Unknown"), or(author, "Anonymous"));
        Self { lines, first, name, author, strategy: strategy.join("\n") }
    }
}

/// A comment that means something, when it has a line to itself.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Directive {
    Redcode,
    Name,
    Author,
    Strategy,
    Assert,
}

/// The directive on a line, with the text after its word.
pub(crate) fn directive(line: &str) -> Option<(Directive, &str)> {
    let comment = line.trim_start_matches(is_blank).strip_prefix(';')?;
    let text = comment.trim_start_matches(is_blank);
    let (word, rest) = text.split_at(text.bytes().take_while(|&b| is_word_byte(b)).count());
    let (_, directive) = [
        ("redcode", Directive::Redcode),
        ("name", Directive::Name),
        ("author", Directive::Author),
        ("strategy", Directive::Strategy),
        ("assert", Directive::Assert),
    ]
    .into_iter()
    .find(|(spelling, _)| word.eq_ignore_ascii_case(spelling))?;
    // "; redcode is fun" is prose.
    (directive != Directive::Redcode || text.len() == comment.len()).then_some((directive, rest))
}

/// White space, and what editors leave unseen: byte order marks, zero-width spaces, Ctrl-Z.
pub(crate) fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{1a}')
}

pub(crate) fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

fn tidy(text: &str) -> String {
    let text = text.trim_matches(is_blank);
    if text.is_ascii() { text.to_owned() } else { text.replace(['\u{a0}', '\u{202f}'], " ") }
}

fn joined_lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let mut physical = physical_lines(text.strip_prefix('\u{feff}').unwrap_or(text)).zip(1..);
    std::iter::from_fn(move || {
        let (mut last, number) = physical.next()?;
        let mut line = Line { text: Cow::Borrowed(last), number, joins: Vec::new() };
        while last.ends_with('\\') {
            line.text.to_mut().pop();
            let Some((next, _)) = physical.next() else { break };
            line.joins.push(line.text.len());
            line.text.to_mut().push_str(next);
            last = next;
        }
        Some(line)
    })
}

/// Splits at LF, CRLF or CR, and at the CR CR LF of a file converted twice.
fn physical_lines(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        if text.is_empty() {
            return None;
        }
        let end = memchr::memchr2(b'\n', b'\r', text.as_bytes()).unwrap_or(text.len());
        let (line, rest) = text.split_at(end);
        let ending = match rest.as_bytes() {
            [b'\r', b'\r', b'\n', ..] => 3,
            [b'\r', b'\n', ..] => 2,
            [] => 0,
            _ => 1,
        };
        text = &rest[ending..];
        Some(line)
    })
}
