//! Where a column puts its features.

use serde::{Deserialize, Serialize};

use super::Column;
use crate::{
    Missing,
    parse::{Entry, Parsed, hash},
    vocabulary::Key,
};

/// What a schema says of all its columns.
#[derive(Clone, Copy)]
pub(crate) struct Rules {
    /// The largest slot, if features are hashed.
    pub(crate) mask: Option<u64>,
    pub(crate) missing: Missing,
    pub(crate) spelling: Spelling,
}

/// When two texts are one category.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Spelling {
    /// When their bytes are equal. A schema of format 1 has no other.
    #[default]
    Exact,
    /// Also when they are one decimal number, as `7` and `7.0` are.
    Canonical,
}

/// The features of one column in one row.
///
/// A feature is known by its column and its *part*, a text that tells it from the column's others.
/// The empty part is the column's own number.
pub(crate) struct Features<'a> {
    position: usize,
    seed: u32,
    pub(super) rules: Rules,
    rows: &'a mut Parsed,
}

impl<'a> Features<'a> {
    #[inline(always)]
    pub(super) fn new(
        position: usize,
        column: &Column,
        rules: Rules,
        rows: &'a mut Parsed,
    ) -> Self {
        Self { position, seed: column.hash, rules, rows }
    }

    /// Adds a feature, unless `value` is 0. The value must be in range, and no part may repeat.
    #[inline(always)]
    pub(super) fn push(&mut self, part: &str, value: f64) {
        if value == 0.0 {
            return;
        }
        let key = match self.rules.mask {
            _ if part.is_empty() => self.own_key(),
            Some(mask) => u64::from(hash::name(part.as_bytes(), self.seed)) & mask,
            None => {
                self.rows.named.push(self.position, part);
                Key::digest(self.position, part.as_bytes())
            }
        };
        self.rows.entries.push(Entry { key, value });
    }

    /// Notes that the column's own number is unknown, rather than 0.
    pub(super) fn mark_missing(&mut self) {
        self.rows.missing.push(self.own_key());
    }

    #[inline(always)]
    fn own_key(&self) -> u64 {
        self.rules.mask.map_or(self.position as u64, |mask| u64::from(self.seed) & mask)
    }
}
