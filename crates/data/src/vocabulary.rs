//! The lookup from a feature's key to its id.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use regretless_numerics::table;

use crate::Schema;

/// Keys below this are looked up directly. The table's untouched pages take no memory.
const FLAT_KEYS: usize = 1 << 24;

/// An index over a schema's features. It lives apart from the schema, which stays cheap to clone.
pub(crate) struct Vocabulary {
    flat: SharedIds,
    large: HashMap<u64, u32>,
}

/// The ids of small keys, which parsers read while the reader adds to them.
///
/// An id never changes, and the reader looks again at whatever a parser did not find. So the rows do
/// not depend on timing, and no access needs to be ordered.
#[derive(Clone)]
pub(crate) struct SharedIds(
    /// One more than each id, so that zeroed memory means absent.
    Arc<Vec<AtomicU32>>,
);

impl SharedIds {
    /// What [`Self::glance`] gives when it finds no id.
    pub(crate) const UNKNOWN: u32 = u32::MAX;

    /// Starts loading the ids of `keys`. A large key loads some other, which is harmless.
    #[inline(always)]
    pub(crate) fn prefetch(&self, keys: impl Iterator<Item = u64>) {
        let ids = &self.0[..];
        keys.for_each(|key| table::prefetch(ids, key as usize % FLAT_KEYS));
    }

    /// The id of each key that is small and known. Nothing branches on the answers.
    #[inline(always)]
    pub(crate) fn glance(&self, keys: impl Iterator<Item = u64>) -> impl Iterator<Item = u32> {
        let ids = &self.0[..];
        keys.map(move |key| {
            let entry = usize::try_from(key).ok().and_then(|key| ids.get(key));
            entry.map_or(Self::UNKNOWN, |entry| entry.load(Ordering::Relaxed).wrapping_sub(1))
        })
    }
}

impl Vocabulary {
    pub(crate) fn of(schema: &Schema) -> Self {
        let mut flat = bytemuck::zeroed_vec(FLAT_KEYS);
        table::prefer_huge_pages(&mut flat);
        let mut vocabulary = Self { flat: SharedIds(Arc::new(flat)), large: HashMap::new() };
        for (key, id) in schema.all_keys().zip(u32::from(schema.layout().intercept())..) {
            vocabulary.insert(key, id);
        }
        vocabulary
    }

    pub(crate) fn shared(&self) -> &SharedIds {
        &self.flat
    }

    pub(crate) fn get(&self, key: u64) -> Option<u32> {
        if key < FLAT_KEYS as u64 {
            self.flat.0[key as usize].load(Ordering::Relaxed).checked_sub(1)
        } else {
            self.large.get(&key).copied()
        }
    }

    pub(crate) fn insert(&mut self, key: u64, id: u32) {
        if key < FLAT_KEYS as u64 {
            self.flat.0[key as usize].store(id + 1, Ordering::Relaxed);
        } else {
            self.large.insert(key, id);
        }
    }
}
