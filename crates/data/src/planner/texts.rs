//! What a sample shows about a column of prose.

use foldhash::HashMap;

use super::sample::counts;
use crate::columns::{
    Dictionary,
    kinds::text::Text,
    words::{self, Splitter},
};

/// The most terms that keep their spelling.
const MOST_TERMS: usize = 1 << 17;
/// The most terms that are counted. Any that first occurs after so many others is rare.
const MOST_COUNTED: usize = 1 << 19;
/// A longer term is always hashed.
const LONGEST_TERM: usize = 128;
/// The words are counted in about this many cells.
const GLANCE: usize = 1000;

/// Whether cells have three words on average, and too few repeats to serve as categories.
pub(super) fn are_prose(cells: &[&str]) -> bool {
    let present: Vec<&str> = cells.iter().copied().filter(|cell| !cell.is_empty()).collect();
    // Ids and addresses of pages have many parts, but no spaces.
    let words =
        |cell: &&str| if cell.is_ascii() && !cell.contains(' ') { 1 } else { words::count(cell) };
    let glance = present.iter().step_by(present.len() / GLANCE + 1);
    glance.clone().map(words).sum::<usize>() >= 3 * glance.len()
        && 4 * counts(&present).len() > present.len()
}

pub(super) fn plan(cells: &[&str], ngrams: usize) -> Text {
    let (mut counts, mut splitter) = (HashMap::<String, usize>::default(), Splitter::default());
    for cell in cells {
        splitter.for_each_term(cell, ngrams, |term| {
            if let Some(count) = counts.get_mut(term) {
                *count += 1;
            } else if counts.len() < MOST_COUNTED && term.len() <= LONGEST_TERM {
                counts.insert(term.to_owned(), 1);
            }
        });
    }
    Text { ngrams, terms: Dictionary::of_commonest(counts, 1, MOST_TERMS) }
}
