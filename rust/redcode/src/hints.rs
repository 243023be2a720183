//! Guesses at what a misspelt word was meant to be.

use strsim::osa_distance;

use crate::report::excerpt;
use crate::token::Keyword;

const MAX_DISTANCE: usize = 3;
/// Comparing two names costs the product of their lengths; one hint may spend this much.
const EFFORT: usize = 300_000;

/// The nearest of `candidates`, fit to quote. A difference of case alone is nearest of all.
pub(crate) fn closest_name<'a>(
    name: &str,
    candidates: impl Iterator<Item = &'a str> + Clone,
) -> Option<String> {
    let mut spent = 0;
    let same_letters = candidates.clone().find(|other| other.eq_ignore_ascii_case(name));
    let nearest = same_letters.or_else(|| {
        candidates
            .filter(|other| other.len().abs_diff(name.len()) <= MAX_DISTANCE)
            .take_while(|other| {
                spent += (other.len() + 4) * (name.len() + 4);
                spent <= EFFORT
            })
            .map(|other| (osa_distance(name, other), other))
            .filter(|&(distance, _)| distance <= MAX_DISTANCE)
            .min_by_key(|&(distance, _)| distance)
            .map(|(_, other)| other)
    });
    nearest.map(excerpt)
}

/// The keyword that `word` is a slip for, with its distance. Every short word is within three
/// edits of some opcode, so the bar is higher than for labels.
pub(crate) fn closest_keyword(word: &str) -> Option<(usize, Keyword)> {
    let allowed = match word.len() {
        2..=4 => 1,
        5 => 2,
        _ => return None,
    };
    let word = word.to_ascii_uppercase();
    Keyword::all()
        .map(|keyword| (osa_distance(&word, keyword.as_str()), keyword))
        .filter(|&(distance, _)| distance <= allowed)
        // Swapped letters are the likeliest slip: "jpm" is JMP, though as near to others.
        .min_by_key(|&(distance, keyword)| {
            let new_letters = keyword.as_str().chars().filter(|&c| !word.contains(c)).count();
            (distance, new_letters, !word.starts_with(&keyword.as_str()[..1]))
        })
}
