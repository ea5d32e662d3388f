//! What separates a file's cells.

use std::{cmp::Reverse, collections::BTreeMap};

use super::Split;
use crate::input::{Framing, RawRecords};

/// In order of preference: `1,5;2,5` splits evenly at commas too.
const DELIMITERS: [u8; 4] = [b'\t', b';', b',', b'|'];

/// The delimiter that a first line such as `sep=;` declares.
pub(super) fn declared_delimiter(line: &[u8]) -> Option<u8> {
    let line = line.strip_prefix(b"\"").unwrap_or(line);
    let (keyword, rest) = line.split_at_checked(4)?;
    let (&delimiter, rest) = rest.split_first()?;
    let is_mark = delimiter.is_ascii() && !delimiter.is_ascii_alphanumeric() && delimiter != b'"';
    let is_alone = rest.iter().all(|&byte| [delimiter, b'"', b' '].contains(&byte));
    (keyword.eq_ignore_ascii_case(b"sep=") && is_mark && is_alone).then_some(delimiter)
}

/// The delimiter that splits the most records of `text` into the same number of cells.
pub(super) fn infer_delimiter(text: &[u8]) -> u8 {
    let agreeing = |delimiter: u8| {
        let mut split = Split::default();
        let widths = RawRecords::new(text, 1, Framing::csv(delimiter)).filter_map(|record| {
            split.read(record.text, delimiter).ok().map(|()| split.len()).filter(|&width| width > 1)
        });
        commonest(widths).map(|(_, count)| (Reverse(count), delimiter))
    };
    let best = DELIMITERS.into_iter().filter_map(agreeing).min_by_key(|&(count, _)| count);
    best.map_or(b',', |(_, delimiter)| delimiter)
}

/// The commonest of `sizes`, or the largest such, and how often it occurs.
pub(super) fn commonest(sizes: impl Iterator<Item = usize>) -> Option<(usize, usize)> {
    let mut counts = BTreeMap::new();
    for size in sizes {
        *counts.entry(size).or_insert(0) += 1;
    }
    counts.into_iter().max_by_key(|&(_, count)| count)
}
