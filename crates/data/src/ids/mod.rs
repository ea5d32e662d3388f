//! The keys of features, and the tables in which parsers find their ids.

mod names;

use std::hint::select_unpredictable;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use regretless_numerics::table;

pub(crate) use self::names::{Name, Names, SEEDS};

/// What tells a feature from all others.
#[derive(Clone, Copy)]
pub(crate) enum Key<'a> {
    /// An index, a slot, or the position of a column whose own number the feature is.
    Plain(u64),
    /// A part of a column, such as a category.
    Named { column: usize, part: &'a str },
}

impl<'a> Key<'a> {
    pub(crate) fn of_cell(column: usize, part: &'a str) -> Self {
        if part.is_empty() { Self::Plain(column as u64) } else { Self::Named { column, part } }
    }
}

/// The ids of small keys and of names, which parsers read while one of them adds to them.
///
/// An id never changes, and a parser looks again, in its turn, at whatever it did not find. So the rows do
/// not depend on timing.
#[derive(Clone)]
pub(crate) struct SharedIds {
    /// One more than each id, so that zeroed memory means absent.
    pub(crate) flat: Arc<Vec<AtomicU32>>,
    /// The keys from 1 up to before this one are their own ids, as indices are that were given out in order.
    pub(crate) own: Arc<AtomicU32>,
    pub(crate) names: Arc<Names>,
}

/// Where parsers get the shared ids, which move when they outgrow their table.
#[derive(Clone)]
pub(crate) struct LatestIds(pub(crate) Arc<Mutex<SharedIds>>);

impl LatestIds {
    pub(crate) fn get(&self) -> SharedIds {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub(crate) fn set(&self, ids: SharedIds) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = ids;
    }
}

impl SharedIds {
    /// What a lookup gives when it finds no id.
    pub(crate) const UNKNOWN: u32 = u32::MAX;

    /// Starts loading the id of a `key`. A large one loads the end of the table, which is harmless.
    #[inline(always)]
    pub(crate) fn prefetch(&self, key: u64) {
        table::prefetch(&self.flat, key.min(self.flat.len() as u64) as usize);
    }

    /// The same for ascending `keys`, if they reach beyond the part of the table that stays in the cache.
    #[inline(always)]
    pub(crate) fn prefetch_far(&self, keys: &[u64]) {
        const CACHED_KEYS: u64 = 1 << 14;
        let ids = &self.flat[..];
        if keys.last().is_some_and(|last| (CACHED_KEYS..ids.len() as u64).contains(last)) {
            for &key in keys {
                table::prefetch(ids, key as usize);
            }
        }
    }

    /// The id of each key that is small and known. Nothing branches on the answers.
    #[inline(always)]
    pub(crate) fn lookup_known(
        &self,
        keys: impl Iterator<Item = u64>,
    ) -> impl Iterator<Item = u32> {
        let (ids, own) = (&self.flat[..], self.own.load(Ordering::Relaxed).saturating_sub(1));
        keys.map(move |key| {
            // An own id reads the first entry in place of its own, which spares it a wait for memory.
            let is_own = key.wrapping_sub(1) < own.into();
            let entry = usize::try_from(select_unpredictable(is_own, 0, key))
                .ok()
                .and_then(|key| ids.get(key));
            let id =
                entry.map_or(Self::UNKNOWN, |entry| entry.load(Ordering::Relaxed).wrapping_sub(1));
            select_unpredictable(is_own, key as u32, id)
        })
    }

    /// The same for one key.
    #[inline(always)]
    pub(crate) fn lookup(&self, key: u64) -> u32 {
        self.entry(key).map_or(Self::UNKNOWN, |entry| entry.load(Ordering::Relaxed).wrapping_sub(1))
    }

    #[inline(always)]
    pub(crate) fn entry(&self, key: u64) -> Option<&AtomicU32> {
        self.flat.get(usize::try_from(key).ok()?)
    }
}
