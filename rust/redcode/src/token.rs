//! Stage 2: lines to tokens. Nothing fails here, because a skipped FOR may hold any text.

use std::ops::Range;

use crate::source::{Directive, Source, directive, is_blank, is_word_byte};
use crate::symbols::{Symbol, Symbols};
use crate::{Mode, Opcode};

/// Where a token was written. It keeps this place wherever EQU or FOR copies it.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Place {
    /// An index into the source's lines.
    pub line: u32,
    /// In bytes.
    pub offset: u16,
    /// Whether a blank comes just before.
    pub spaced: bool,
}

impl Place {
    pub fn start_of(line: usize) -> Self {
        Self { line: line as u32, ..Self::default() }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Keyword {
    Opcode(Opcode),
    Equ,
    For,
    Rof,
    Org,
    End,
    Pin,
}

impl Keyword {
    pub const PSEUDO: [Self; 6] =
        [Self::Equ, Self::For, Self::Rof, Self::Org, Self::End, Self::Pin];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Opcode(opcode) => opcode.as_str(),
            Self::Equ => "EQU",
            Self::For => "FOR",
            Self::Rof => "ROF",
            Self::Org => "ORG",
            Self::End => "END",
            Self::Pin => "PIN",
        }
    }

    pub fn all() -> impl Iterator<Item = Self> {
        Opcode::ALL.into_iter().map(Self::Opcode).chain(Self::PSEUDO)
    }

    fn parse(word: &str) -> Option<Self> {
        let upper = <[u8; 3]>::try_from(word.as_bytes()).ok()?.map(|b| b.to_ascii_uppercase());
        Self::all().find(|keyword| keyword.as_str().as_bytes() == upper)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Keyword(Keyword),
    Word(Symbol),
    /// Never negative. `digits` counts leading zeros, which show when numbers run together.
    Number {
        value: i64,
        digits: u16,
    },
    /// Digits beyond 64 bits.
    Overflow,
    /// Any other character. Operators of two come as two, since blanks may part them.
    Sign(char),
    /// Begins a row that holds the condition of an `;assert`.
    Assert,
    /// With `EquEnd`, marks the text of an EQU where brackets around it could matter.
    EquStart(Symbol),
    EquEnd,
}

impl Kind {
    pub fn number(value: i64, min_digits: u16) -> Self {
        let digits = value.checked_ilog10().map_or(1, |log| log as u16 + 1);
        Self::Number { value, digits: digits.max(min_digits) }
    }

    pub fn is_marker(self) -> bool {
        matches!(self, Self::EquStart(_) | Self::EquEnd)
    }

    pub fn ends_value(self) -> bool {
        matches!(self, Self::Word(_) | Self::Number { .. } | Self::Sign(')'))
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Token {
    pub kind: Kind,
    pub place: Place,
}

impl Token {
    pub fn is(&self, sign: char) -> bool {
        self.kind == Kind::Sign(sign)
    }

    pub fn mode(&self) -> Option<Mode> {
        let Kind::Sign(sign) = self.kind else { return None };
        Mode::ALL.into_iter().find(|mode| mode.as_str().starts_with(sign))
    }
}

/// The tokens of one line, as indices into the list of all tokens.
pub(crate) type Row = Range<usize>;

/// Every token, and a row for each line that has any.
pub(crate) fn tokenize<'a>(
    source: &'a Source,
    symbols: &mut Symbols<'a>,
) -> (Vec<Token>, Vec<Row>) {
    let mut tokens = Vec::with_capacity(512);
    let mut rows = Vec::with_capacity(source.lines.len());
    for (index, line) in source.lines.iter().enumerate().skip(source.first) {
        let start = tokens.len();
        let mut place = Place::start_of(index);
        if let Some((Directive::Assert, condition)) = directive(&line.text) {
            tokens.push(Token { kind: Kind::Assert, place });
            place.offset = (line.text.len() - condition.len()) as u16;
        }
        tokenize_line(&line.text, place, symbols, &mut tokens);
        if tokens.len() > start {
            rows.push(start..tokens.len());
        }
    }
    (tokens, rows)
}

fn tokenize_line<'a>(
    line: &'a str,
    mut place: Place,
    symbols: &mut Symbols<'a>,
    tokens: &mut Vec<Token>,
) {
    while let rest = &line[usize::from(place.offset)..]
        && let Some(first) = rest.chars().next()
    {
        let (kind, length) = match first {
            ';' | '\0' => return,
            _ if is_blank(first) => {
                place.offset += first.len_utf8() as u16;
                place.spaced = true;
                continue;
            }
            '0'..='9' => {
                let length = rest.bytes().take_while(u8::is_ascii_digit).count();
                let number = |value| Kind::Number { value, digits: length as u16 };
                (rest[..length].parse().map_or(Kind::Overflow, number), length)
            }
            'a'..='z' | 'A'..='Z' | '_' => {
                let length = rest.bytes().take_while(|&b| is_word_byte(b)).count();
                let word = &rest[..length];
                match Keyword::parse(word) {
                    Some(keyword) => (Kind::Keyword(keyword), length),
                    None => (Kind::Word(symbols.intern(word.into())), length),
                }
            }
            _ => (Kind::Sign(first), first.len_utf8()),
        };
        tokens.push(Token { kind, place });
        place.offset += length as u16;
        place.spaced = false;
    }
}

/// Writes tokens back as text, for messages.
pub(crate) fn spell(tokens: &[Token], symbols: &Symbols) -> String {
    let mut text = String::new();
    for token in tokens {
        if text.len() > crate::report::MAX_EXCERPT_CHARS {
            break;
        }
        if token.place.spaced && !text.is_empty() && !token.kind.is_marker() {
            text.push(' ');
        }
        match token.kind {
            Kind::Keyword(keyword) => text += &keyword.as_str().to_ascii_lowercase(),
            Kind::Word(symbol) => text += symbols.name(symbol),
            Kind::Number { value, .. } => text += &value.to_string(),
            Kind::Overflow => text += "...",
            Kind::Sign(sign) => text.push(sign),
            Kind::Assert | Kind::EquStart(_) | Kind::EquEnd => {}
        }
    }
    crate::report::excerpt(&text)
}
