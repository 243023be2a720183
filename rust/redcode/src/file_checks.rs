//! Mistakes in the file as a whole, which no token shows.

use crate::Diagnostic;
use crate::limits::{MAX_LINE_BYTES, MAX_SOURCE_BYTES};
use crate::report::Report;
use crate::source::{Line, Source, is_blank};
use crate::token::Place;

pub(crate) fn source_too_large() -> Diagnostic {
    Diagnostic {
        code: "source_limit",
        message: format!(
            "the source is larger than the limit of {MAX_SOURCE_BYTES} bytes (256 KB)"
        ),
        line: 1,
        column: 1,
        source_line: String::new(),
        fix: Some("shorten the comments, and repeat code with FOR".into()),
    }
}

pub(crate) fn check_lines(source: &Source, report: &mut Report) {
    for (index, line) in source.lines.iter().enumerate() {
        let place = Place::start_of(index);
        if line.text.len() > MAX_LINE_BYTES {
            let message =
                format!("this line is longer than the limit of {MAX_LINE_BYTES} bytes (4 KB)");
            return report.stop("line_limit", place, message, "split it into several lines");
        }
        if index >= source.first
            && let Some(offset) = swallowing_backslash(line)
        {
            let place = Place { offset: offset as u16, ..place };
            report.warn("comment_joins_line", place, || {
                let message = "this comment ends in a backslash, so the next line is part of it \
                               and is not assembled";
                (message.into(), "remove the backslash, or put a blank after it".into())
            });
        }
    }
}

/// The offset of a comment whose backslash joins something more than a comment to it.
fn swallowing_backslash(line: &Line) -> Option<usize> {
    line.joins.first()?;
    let comment = line.text.find(';')?;
    let ends = line.joins.iter().skip(1).copied().chain([line.text.len()]);
    let mut joined = line.joins.iter().zip(ends).filter(|&(&start, _)| start > comment);
    let holds_code = |text: &str| text.trim_start_matches(is_blank).starts_with(|c| c != ';');
    joined.any(|(&start, end)| holds_code(&line.text[start..end])).then_some(comment)
}

pub(crate) fn report_no_instructions(source: &Source, report: &mut Report) {
    report.error("no_instructions", Place::start_of(source.first.saturating_sub(1)), || {
        let fix = match source.first {
            0 | 1 => "write at least one, such as \"mov 0, 1\"",
            _ => "write at least one after the \";redcode\" line, which discards all above it",
        };
        ("the source has no instructions".into(), fix.into())
    });
}
