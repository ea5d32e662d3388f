//! The identity of CSV features.

use std::hash::{DefaultHasher, Hash, Hasher};

use serde::{Deserialize, Serialize};

use super::{Column, columns::Role};

/// A packed list of features, each a column and a category. A numeric column's category is empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Cells {
    columns: Vec<u32>,
    /// Where each category ends in `text`.
    ends: Vec<usize>,
    text: String,
}

impl Cells {
    /// A feature's key: the position of a numeric column, or a 63-bit digest of a category. Keys
    /// are never saved, so the hash function is free to change.
    pub(crate) fn key(column: usize, category: &str) -> u64 {
        if category.is_empty() {
            return column as u64;
        }
        let mut hasher = DefaultHasher::new();
        (column, category).hash(&mut hasher);
        hasher.finish() | 1 << 63
    }

    pub(crate) fn len(&self) -> usize {
        self.columns.len()
    }

    pub(crate) fn get(&self, position: usize) -> Option<(usize, &str)> {
        let column = *self.columns.get(position)?;
        let start = position.checked_sub(1).map_or(0, |previous| self.ends[previous]);
        Some((column as usize, self.text.get(start..self.ends[position])?))
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (usize, &str)> {
        (0..self.len()).map_while(|position| self.get(position))
    }

    pub(crate) fn push(&mut self, column: usize, category: &str) {
        self.columns.push(column as u32);
        self.text.push_str(category);
        self.ends.push(self.text.len());
    }

    pub(crate) fn truncate(&mut self, length: usize) {
        self.columns.truncate(length);
        self.ends.truncate(length);
        self.text.truncate(self.ends.last().copied().unwrap_or(0));
    }

    /// Whether a saved list is well formed, and lists features of `columns`.
    pub(crate) fn fit(&self, columns: &[Column]) -> bool {
        let fits = |&(column, category): &(usize, &str)| {
            let role = if category.is_empty() { Role::Numeric } else { Role::Categorical };
            columns.get(column).is_some_and(|column| column.role == role)
        };
        self.ends.len() == self.len()
            && self.ends.last().copied().unwrap_or(0) == self.text.len()
            && self.iter().filter(fits).count() == self.len()
    }
}
