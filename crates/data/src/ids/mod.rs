//! The keys of features, and the tables in which parsers find their ids.

mod names;

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use regretless_numerics::{table, vectorized};

pub(crate) use self::names::{BLANK, Name, Names, SEEDS};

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
    /// The last id, if each from 1 on is its own key, as when a corpus numbers its words as they come. Otherwise 0.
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
        if keys.last().is_some_and(|last| (CACHED_KEYS..ids.len() as u64).contains(last))
            && self.own.load(Ordering::Relaxed) == 0
        {
            for &key in keys {
                table::prefetch(ids, key as usize);
            }
        }
    }

    /// Appends to `found` the id of each key that is small and known. Nothing branches on the answers.
    #[inline(always)]
    pub(crate) fn lookup_each(&self, keys: &[u64], found: &mut Vec<u32>) {
        let (ids, last) = (&self.flat[..], u64::from(self.own.load(Ordering::Relaxed)));
        let own = |&key: &u64| if (1..=last).contains(&key) { key as u32 } else { Self::UNKNOWN };
        if last > 0 {
            vectorized(
                keys.len(),
                #[inline(always)]
                || found.extend(keys.iter().map(own)),
            );
        } else {
            found.extend(keys.iter().map(|&key| id_in(entry(ids, key))));
        }
    }

    /// The same for one key.
    #[inline(always)]
    pub(crate) fn lookup(&self, key: u64) -> u32 {
        id_in(self.entry(key))
    }

    #[inline(always)]
    pub(crate) fn entry(&self, key: u64) -> Option<&AtomicU32> {
        entry(&self.flat, key)
    }
}

#[inline(always)]
fn entry(ids: &[AtomicU32], key: u64) -> Option<&AtomicU32> {
    ids.get(usize::try_from(key).ok()?)
}

#[inline(always)]
fn id_in(entry: Option<&AtomicU32>) -> u32 {
    entry.map_or(SharedIds::UNKNOWN, |entry| entry.load(Ordering::Relaxed).wrapping_sub(1))
}
