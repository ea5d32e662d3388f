//! The identity of a table's features.

use std::{collections::HashSet, hash::BuildHasher, ops::Range};

use foldhash::fast::RandomState;
use serde::{Deserialize, Serialize};

use crate::ids::Key;

/// A packed list of features, each a column and a part of it, such as a category.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Parts {
    columns: Vec<u32>,
    /// Where each part ends in `text`.
    ends: Vec<usize>,
    text: String,
}

impl Parts {
    /// The inverse of [`Self::sizes_and_text`].
    pub(crate) fn from_sizes_and_text(
        sizes: impl Iterator<Item = (u32, usize)>,
        text: String,
    ) -> Self {
        let mut end = 0_usize;
        let (columns, ends) = sizes
            .map(|(column, length)| {
                end = end.saturating_add(length);
                (column, end)
            })
            .unzip();
        Self { columns, ends, text }
    }

    /// Each one's column and the length of its part, and all parts end to end.
    pub(crate) fn sizes_and_text(&self) -> (impl Iterator<Item = (u32, usize)>, &str) {
        let mut start = 0;
        (
            self.columns
                .iter()
                .zip(&self.ends)
                .map(move |(&column, &end)| (column, end - std::mem::replace(&mut start, end))),
            &self.text,
        )
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.columns.len()
    }

    #[inline]
    pub(crate) fn get(&self, position: usize) -> Option<(usize, &str)> {
        let (column, span) = self.place_of(position)?;
        Some((column, self.text.get(span)?))
    }

    /// A feature's column, and where its part is. That loads none of the text, which is seldom in the cache.
    #[inline]
    pub(crate) fn place_of(&self, position: usize) -> Option<(usize, Range<usize>)> {
        let column = *self.columns.get(position)?;
        let start = position.checked_sub(1).map_or(0, |previous| self.ends[previous]);
        Some((column as usize, start..self.ends[position]))
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (usize, &str)> {
        (0..self.len()).map_while(|position| self.get(position))
    }

    /// The column of each feature from `first` on, if it has no part, and so is that column's own number.
    pub(crate) fn bare_from(&self, first: usize) -> impl Iterator<Item = Option<usize>> {
        let first = first.min(self.len());
        let mut start = self.ends[..first].last().copied().unwrap_or(0);
        (self.columns[first..].iter().zip(&self.ends[first..])).map(move |(&column, &end)| {
            (std::mem::replace(&mut start, end) == end).then_some(column as usize)
        })
    }

    #[inline]
    pub(crate) fn push(&mut self, column: usize, part: &str) {
        self.columns.push(column as u32);
        self.text.push_str(part);
        self.ends.push(self.text.len());
    }

    pub(crate) fn extend(&mut self, more: &Self) {
        self.columns.extend(&more.columns);
        self.ends.extend(more.ends.iter().map(|end| self.text.len() + end));
        self.text.push_str(&more.text);
    }

    pub(crate) fn truncate(&mut self, length: usize) {
        self.columns.truncate(length);
        self.ends.truncate(length);
        self.text.truncate(self.ends.last().copied().unwrap_or(0));
    }

    /// Whether a feature is listed twice. Sorting digests is far quicker than a set of texts.
    pub(crate) fn has_repeats(&self) -> bool {
        let state = RandomState::default();
        let mut digests: Vec<_> = self.iter().map(|cell| state.hash_one(cell)).collect();
        digests.sort_unstable();
        let mut seen = HashSet::with_hasher(state);
        digests.windows(2).any(|pair| pair[0] == pair[1]) && !self.iter().all(|it| seen.insert(it))
    }

    /// Whether a saved list is well formed, and lists only features that a table `has`.
    pub(crate) fn fit(&self, has: impl Fn(usize, &str) -> bool) -> bool {
        let fits = |&(position, part): &(usize, &str)| has(position, part);
        self.ends.len() == self.len()
            && self.ends.last().copied().unwrap_or(0) == self.text.len()
            && self.iter().filter(fits).count() == self.len()
    }
}

/// Features that a schema is about to gain, in order. One of the two lists is empty.
#[derive(Default)]
pub(crate) struct NewFeatures {
    pub(crate) keys: Vec<u64>,
    pub(crate) cells: Parts,
}

impl NewFeatures {
    /// `names_cells` says whether the schema is that of a table which is not hashed.
    #[inline]
    pub(crate) fn push(&mut self, key: Key<'_>, names_cells: bool) {
        match key {
            Key::Named { column, part } => self.cells.push(column, part),
            Key::Plain(column) if names_cells => self.cells.push(column as usize, ""),
            Key::Plain(key) => self.keys.push(key),
        }
    }

    pub(crate) fn truncate(&mut self, length: usize) {
        self.keys.truncate(length);
        self.cells.truncate(length);
    }
}
