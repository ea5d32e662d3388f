//! The lookup from a feature's key to its id.

use std::collections::HashMap;

use crate::Schema;

/// Keys below this are looked up directly. The table's untouched pages take no memory.
const FLAT_KEYS: usize = 1 << 24;

/// An index over a schema's features. It lives apart from the schema, which stays cheap to clone.
pub(crate) struct Vocabulary {
    /// One more than the id, so that zeroed memory means absent.
    flat: Vec<u32>,
    large: HashMap<u64, u32>,
}

impl Vocabulary {
    /// What [`Self::glance`] gives when it finds no id.
    pub(crate) const UNKNOWN: u32 = u32::MAX;

    pub(crate) fn of(schema: &Schema) -> Self {
        let mut vocabulary = Self { flat: vec![0; FLAT_KEYS], large: HashMap::new() };
        for (key, id) in schema.all_keys().zip(u32::from(schema.layout().intercept())..) {
            vocabulary.insert(key, id);
        }
        vocabulary
    }

    /// The id of each key that is small and known. Nothing branches on the answers.
    pub(crate) fn glance(&self, keys: impl Iterator<Item = u64>) -> impl Iterator<Item = u32> {
        let flat = &self.flat[..];
        keys.map(move |key| {
            let entry = usize::try_from(key).ok().and_then(|key| flat.get(key));
            entry.map_or(Self::UNKNOWN, |entry| entry.wrapping_sub(1))
        })
    }

    pub(crate) fn get(&self, key: u64) -> Option<u32> {
        if key < FLAT_KEYS as u64 {
            self.flat[key as usize].checked_sub(1)
        } else {
            self.large.get(&key).copied()
        }
    }

    pub(crate) fn insert(&mut self, key: u64, id: u32) {
        if key < FLAT_KEYS as u64 {
            self.flat[key as usize] = id + 1;
        } else {
            self.large.insert(key, id);
        }
    }
}
