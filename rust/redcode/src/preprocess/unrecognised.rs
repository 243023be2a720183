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
const GUESS_COST: usize = 200;

struct Suspect {
    /// An index into the list of all tokens.
    index: usize,
    name: Symbol,
    place: Place,
    meant: Option<Keyword>,
}

impl Preprocessor<'_, '_> {
    /// Reports a row whose words lead to no keyword, and says whether the row is done with.
    pub(super) fn report_unrecognised(&mut self, row: &Row) -> bool {
        let Assembly { tokens, symbols, .. } = &*self.assembly;
        let lite = self.assembly.is_lite();
        let (mut words, mut end) = (row.start..row.end, None);
        for index in row.clone() {
            match tokens[index].kind {
                Kind::Keyword(_) => return false,
                Kind::Word(name) => match symbols[name].meaning {
                    // Its text may hold the opcode.
                    Meaning::Equ { .. }
                        if !lite && self.may_hold_opcode(name, index == row.start) =>
                    {
                        return false;
                    }
                    _ if symbols[name].lapse == Some(Lapse::Excused) && row.len() == 1 => {
                        return true;
                    }
                    _ => {}
                },
                Kind::Sign(':') if index > row.start => words.start = index + 1,
                Kind::Sign('&') if index > row.start => {}
                _ => {
                    (words.end, end) = (index, Some(tokens[index]));
                    break;
                }
            }
        }
        match end {
            Some(end) => self.report_bad_row(row, words, Some(end)),
            None if words.len() < 2 || tokens[words.clone()].iter().any(|t| t.is('&')) => {
                return false;
            }
            None if lite => self.report_bad_row(row, words, None),
            None => {
                self.warn_opcode_as_label(words);
                return false;
            }
        }
        true
    }

    fn may_hold_opcode(&self, name: Symbol, begins_row: bool) -> bool {
        let Meaning::Equ { rows, .. } = &self.assembly.symbols[name].meaning else { return false };
        let first = self.peek(&self.assembly.rows[rows.start]).map(|token| token.kind);
        begins_row || matches!(first, None | Some(Kind::Keyword(_) | Kind::Word(_)))
    }

    /// The word that is nearest to a keyword, else the one that stands where an opcode would.
    fn suspect(&mut self, words: Row, end: Option<Token>) -> Option<Suspect> {
        self.assembly.spend(GUESS_COST * words.len().min(MAX_SUSPECTS), self.place)?;
        let Assembly { tokens, symbols, .. } = &*self.assembly;
        let word = |index: usize, meant| match tokens[index] {
            Token { kind: Kind::Word(name), place } => Some(Suspect { index, name, place, meant }),
            _ => None,
        };
        // The last word is an operand unless an operand or a modifier follows it.
        let last_is_operand = end.is_none_or(|end| match end.kind {
            Kind::Sign(',' | '/' | '%' | ')') => true,
            Kind::Sign('+' | '-' | '*') => !end.place.spaced,
            _ => false,
        });
        let last = words.end - 1 - usize::from(last_is_operand && words.len() > 1);
        let near = (words.start..=last).take(MAX_SUSPECTS).filter_map(|index| {
            let (distance, meant) = closest_keyword(symbols.name(word(index, None)?.name))?;
            Some((distance, word(index, Some(meant))?))
        });
        let nearest = near.min_by_key(|(distance, suspect)| (*distance, last - suspect.index));
        let is_prose = last > words.start + 1;
        nearest
            .map(|(_, suspect)| suspect)
            .or_else(|| word(if is_prose { words.start } else { last }, None))
    }

    /// pMARS takes `jpm loop` for two labels, so it can only be warned of.
    fn warn_opcode_as_label(&mut self, words: Row) {
        let Some(Suspect { name, place, meant: Some(meant), .. }) = self.suspect(words, None)
        else {
            return;
        };
        let Assembly { symbols, report, .. } = &mut *self.assembly;
        report.warn("opcode_as_label", place, || {
            let (name, meant) = (symbols.shown(name), meant.as_str().to_ascii_lowercase());
            let message = format!(
                "this line is read as labels, not as an instruction (did you mean \"{meant}\"?)"
            );
            (message, format!("write \"{meant}\" for \"{name}\", or start a comment with \";\""))
        });
    }

    fn report_bad_row(&mut self, row: &Row, words: Row, end: Option<Token>) {
        let stray =
            end.filter(|end| matches!(end.kind, Kind::Sign(sign) if !sign.is_ascii_graphic()));
        let suspect = if words.is_empty() || stray.is_some() {
            None
        } else {
            self.suspect(words.clone(), end)
        };
        match (&suspect, end) {
            (_, Some(end)) if end.is('=') && words.len() == 1 => {
                let Assembly { tokens, symbols, report, .. } = &mut *self.assembly;
                report.error("unexpected_text", end.place, || {
                    let name = spell(&tokens[words.clone()], symbols);
                    ("\"=\" does not define a name".into(), format!("write \"{name} equ VALUE\""))
                });
            }
            (Some(suspect), _) => self.report_unknown_opcode(suspect),
            (None, Some(end)) => self.report_junk(end),
            (None, None) => {}
        }
        // Its labels must not be reported again as unknown, nor its ROF as stray.
        let mut labels = row.start..suspect.as_ref().map_or(words.end, |suspect| suspect.index + 1);
        while let Some(token) = self.assembly.next_token(&mut labels) {
            if let Kind::Word(name) = token.kind {
                self.assembly.symbols[name].lapse = Some(Lapse::Excused);
            }
        }
        self.define_labels();
        if let Some(Suspect { place, meant: Some(Keyword::For), .. }) = suspect {
            self.enter_loop(place, None, 1);
        }
    }

    fn report_unknown_opcode(&mut self, suspect: &Suspect) {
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
