//! Finding a schema's columns by name, without allocating.

use std::hash::{BuildHasher, Hasher};

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use crate::{columns::Column, labels::lowercase};

/// The positions of columns, by the hash of their names in lower case.
#[derive(Default)]
pub(super) struct ColumnLookup {
    positions: HashTable<usize>,
    state: RandomState,
}

impl ColumnLookup {
    pub(super) fn of(columns: &[Column]) -> Self {
        let mut lookup = Self::default();
        (0..columns.len()).for_each(|position| lookup.insert(position, columns));
        lookup
    }

    pub(super) fn insert(&mut self, position: usize, columns: &[Column]) {
        let hash_at = |&position: &usize| hash(&self.state, &columns[position].name);
        self.positions.insert_unique(hash_at(&position), position, hash_at);
    }

    pub(super) fn find(&self, name: &str, columns: &[Column]) -> Option<usize> {
        self.positions.find(hash(&self.state, name), |&at| columns[at].name == name).copied()
    }

    /// The column that is called `name` in any letter case, if there is just one.
    pub(super) fn find_in_any_case(&self, name: &str, columns: &[Column]) -> Option<usize> {
        let candidates = self.positions.iter_hash(hash(&self.state, name)).copied();
        let mut matches = candidates.filter(|&at| lowercase(&columns[at].name).eq(lowercase(name)));
        matches.next().filter(|_| matches.next().is_none())
    }
}

fn hash(state: &RandomState, name: &str) -> u64 {
    let mut hasher = state.build_hasher();
    lowercase(name).for_each(|letter| hasher.write_u32(letter.into()));
    hasher.finish()
}
