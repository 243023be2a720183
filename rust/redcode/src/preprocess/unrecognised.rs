//! Rows with no opcode. Any word can be a label, so a misspelt opcode has to be picked out.

use super::Preprocessor;
use crate::assembly::Assembly;
use crate::dialect::opcode_list;
use crate::hints::closest_keyword;
use crate::symbols::{Lapse, Meaning, Symbol};
use crate::token::{Keyword, Kind, Place, Row, Token, spell};

/// An opcode is looked for among this many words.
const MAX_SUSPECTS: usize = 4;
/// Guessing costs about as much as reading this many tokens, for each word.
const GUESS_COST: usize = 100;

/// The words that begin a row with no keyword.
struct Head {
    words: Vec<(Symbol, Place)>,
    /// How many of them a colon shows to be labels.
    labels: usize,
    /// The token after them.
    end: Option<Token>,
}

/// A word that was probably meant as an opcode.
#[derive(Clone, Copy)]
pub(super) struct Suspect {
    /// An index into the words of its row.
    index: usize,
    name: Symbol,
    place: Place,
    meant: Option<Keyword>,
}

impl Preprocessor<'_, '_> {
    /// Reports a row whose words lead to no keyword, and says whether the row is done with.
    pub(super) fn report_unrecognised(&mut self, row: &Row) -> bool {
        if self.keyword_ahead(row).is_some() {
            return false;
        }
        let Some(head) = self.head(row.clone()) else { return false };
        if head.end.is_none() && head.words.len() < head.labels + 2 {
            return false;
        }
        let suspect = self.suspect(&head);
        let reused = head.words.iter().position(|&(name, _)| {
            matches!(self.assembly.symbols[name].meaning, Meaning::Label(_) | Meaning::Counter(_))
        });
        let is_error = match reused {
            _ if self.assembly.is_lite() => true,
            // pMARS drops the row at a reused label. Follow it, unless that is an operand.
            Some(reused) => suspect.is_some_and(|suspect| {
                suspect.index + 1 == reused && (suspect.meant.is_some() || head.end.is_some())
            }),
            None => head.end.is_some(),
        };
        match suspect {
            _ if is_error => self.report_bad_row(&head, suspect),
            Some(suspect) if reused.is_none() => self.warn_opcode_as_label(&head, suspect),
            _ => {}
        }
        is_error
    }

    /// Gives `None` if one of the words is an EQU that may hold the opcode.
    fn head(&mut self, mut row: Row) -> Option<Head> {
        let mut head = Head { words: Vec::new(), labels: 0, end: None };
        while let Some(token) = self.assembly.next_token(&mut row) {
            match token.kind {
                Kind::Word(name) if self.may_hold_opcode(name, head.words.is_empty()) => {
                    return None;
                }
                Kind::Word(name) => head.words.push((name, token.place)),
                Kind::Sign(':') if head.labels < head.words.len() => head.labels = head.words.len(),
                _ => return Some(Head { end: Some(token), ..head }),
            }
        }
        Some(head)
    }

    fn may_hold_opcode(&self, name: Symbol, begins_row: bool) -> bool {
        let Meaning::Equ { rows, .. } = &self.assembly.symbols[name].meaning else { return false };
        match self.assembly.tokens[self.assembly.rows[rows.start].clone()] {
            _ if begins_row => true,
            _ if self.assembly.is_lite() => false,
            [] | [Token { kind: Kind::Keyword(_), .. }, ..] => true,
            [Token { kind: Kind::Word(_), .. }, Token { kind: Kind::Sign(sign), .. }, ..] => {
                !"+-*/%".contains(sign)
            }
            [first, ..] => matches!(first.kind, Kind::Word(_)),
        }
    }

    /// The word that is nearest to a keyword, else the one that stands where an opcode would.
    fn suspect(&mut self, head: &Head) -> Option<Suspect> {
        let count = head.words.len() - head.labels;
        let last_is_operand = match head.end {
            Some(Token { kind: Kind::Sign(sign), .. }) if !sign.is_ascii_graphic() => return None,
            Some(Token { kind: Kind::Sign('+' | '-' | '*'), place }) => !place.spaced,
            Some(end) => matches!(end.kind, Kind::Sign(',' | '/' | '%' | ')')),
            None => true,
        };
        let count = count - usize::from(last_is_operand && count > 1);
        let last = head.labels + count.checked_sub(1)?;
        self.assembly.spend(GUESS_COST * count.min(MAX_SUSPECTS), self.place)?;
        let word = |index: usize, meant| {
            let (name, place) = head.words[index];
            Suspect { index, name, place, meant }
        };
        let near = (head.labels..=last).take(MAX_SUSPECTS).filter_map(|index| {
            let (distance, meant) =
                closest_keyword(self.assembly.symbols.name(head.words[index].0))?;
            Some((distance, word(index, Some(meant))))
        });
        let nearest = near.min_by_key(|&(distance, suspect)| (distance, last - suspect.index));
        let is_prose = count > 2;
        let by_position = word(if is_prose { head.labels } else { last }, None);
        Some(nearest.map_or(by_position, |(_, suspect)| suspect))
    }

    /// pMARS takes `jpm done` for two labels. It is an error only if `done` is defined later.
    fn warn_opcode_as_label(&mut self, head: &Head, suspect: Suspect) {
        let (Some(meant), Some(&(operand, _))) = (suspect.meant, head.words.get(suspect.index + 1))
        else {
            return;
        };
        if operand == suspect.name {
            return;
        }
        self.doubted.insert(operand, suspect);
        let Assembly { symbols, report, .. } = &mut *self.assembly;
        report.warn("opcode_as_label", suspect.place, || {
            let (name, meant) = (symbols.shown(suspect.name), meant.as_str().to_ascii_lowercase());
            let message = format!(
                "this line is read as labels, not as an instruction (did you mean \"{meant}\"?)"
            );
            (message, format!("write \"{meant}\" for \"{name}\", or start a comment with \";\""))
        });
    }

    fn report_bad_row(&mut self, head: &Head, suspect: Option<Suspect>) {
        let is_excused = |&(name, _): &(Symbol, Place)| self.refused_equs.contains(&name);
        match (suspect, head.end, &head.words[..]) {
            _ if head.words.iter().any(is_excused) => {}
            (_, Some(end), &[(name, _)]) if end.is('=') => {
                let Assembly { symbols, report, .. } = &mut *self.assembly;
                report.error("unexpected_text", end.place, || {
                    let fix = format!("write \"{} equ VALUE\"", symbols.shown(name));
                    ("\"=\" does not define a name".into(), fix)
                });
            }
            (Some(suspect), ..) => self.report_unknown_opcode(&suspect),
            (None, Some(end), _) => self.report_junk(end),
            (None, None, _) => {}
        }
        // Its labels must not be reported again as unknown, nor its ROF as stray.
        let labels = suspect.map_or(head.words.len(), |suspect| suspect.index + 1);
        for &(name, _) in &head.words[..labels] {
            self.assembly.symbols[name].lapse = Some(Lapse::Excused);
        }
        self.define_labels();
        if let Some(Suspect { place, meant: Some(Keyword::For), .. }) = suspect {
            self.enter_loop(place, None, 1);
        }
    }

    pub(super) fn report_unknown_opcode(&mut self, suspect: &Suspect) {
        let Assembly { symbols, report, settings, .. } = &mut *self.assembly;
        report.error("unknown_opcode", suspect.place, || {
            let message = format!("unknown opcode \"{}\"", symbols.shown(suspect.name));
            match suspect.meant.map(|meant| meant.as_str().to_ascii_lowercase()) {
                Some(meant) => {
                    (format!("{message} (did you mean \"{meant}\"?)"), format!("write \"{meant}\""))
                }
                None => {
                    let opcodes = opcode_list(settings);
                    (message, format!("use one of {opcodes}, or start a comment with \";\""))
                }
            }
        });
    }

    /// Reports a token that stands where a label or an opcode should.
    pub(super) fn report_junk(&mut self, token: Token) {
        if let Kind::Sign(sign) = token.kind
            && (!sign.is_ascii_graphic() || sign == '`')
        {
            return self.assembly.report_stray(sign, token.place);
        }
        let Assembly { symbols, report, .. } = &mut *self.assembly;
        report.error("unexpected_text", token.place, || {
            let message =
                format!("expected a label or an opcode, found \"{}\"", spell(&[token], symbols));
            let fix = match token.kind {
                Kind::Sign('&') => "\"name&i\" needs a name, and the counter of a FOR around it",
                Kind::Number { .. } => "begin a label with a letter; lines have no numbers",
                _ => "write \"label opcode A, B\", or start a comment with \";\"",
            };
            (message, fix.into())
        });
    }
}

impl Assembly<'_> {
    /// Reports a character that Redcode has no use for.
    pub fn report_stray(&mut self, sign: char, place: Place) {
        self.report.error("unexpected_character", place, || {
            let message = match sign.is_ascii_graphic() {
                true => format!("unexpected character \"{sign}\""),
                false => format!("unexpected character U+{:04X}", u32::from(sign)),
            };
            let fix = match sign {
                '\u{2010}'..='\u{2015}' | '\u{2212}' => "write the plain minus sign \"-\"",
                '`' => "remove the Markdown marks around the code",
                '[' | ']' => "use round brackets",
                '^' => "multiply instead: there is no power operator",
                _ => "remove it, or start a comment with \";\"",
            };
            (message, fix.into())
        });
    }
}
