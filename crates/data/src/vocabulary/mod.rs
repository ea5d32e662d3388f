//! The lookup from a feature's key to its id.

use std::hash::{BuildHasher, Hasher};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, LazyLock};

use foldhash::{HashMap, fast::RandomState};
use hashbrown::HashTable;
use regretless_numerics::table;

use crate::Schema;

/// In a file, keys below this are looked up directly. The table's untouched pages take no memory.
const FILE_KEYS: usize = 1 << 24;
/// The same for rows in memory, where there may be many copies of a model.
const RECORD_KEYS: usize = 1 << 12;
/// The longest part that the table holds a copy of.
const INLINE: usize = 15;

/// Digests are never saved and decide no order, so each process has its own.
static DIGESTS: LazyLock<RandomState> = LazyLock::new(RandomState::default);

/// What tells a feature from all others.
#[derive(Clone, Copy)]
pub(crate) enum Key<'a> {
    /// An index, a slot, or the position of a column whose own number the feature is.
    Plain(u64),
    /// A part of a column, such as a category.
    Named { digest: u64, column: usize, part: &'a str },
}

impl<'a> Key<'a> {
    /// Set in every digest, and in no position of a column.
    pub(crate) const DIGEST_BIT: u64 = 1 << 48;

    pub(crate) fn of_cell(column: usize, part: &'a str) -> Self {
        if part.is_empty() {
            return Self::Plain(column as u64);
        }
        Self::Named { digest: Self::digest(column, part.as_bytes()), column, part }
    }

    #[inline]
    pub(crate) fn digest(column: usize, part: &[u8]) -> u64 {
        let mut hasher = DIGESTS.build_hasher();
        hasher.write(part);
        hasher.write_usize(column);
        hasher.finish() | Self::DIGEST_BIT
    }
}

/// An index over a schema's features. It lives apart from the schema, which stays cheap to clone.
pub(crate) struct Vocabulary {
    flat: SharedIds,
    large: HashMap<u64, u32>,
    named: HashTable<Named>,
}

/// A named feature. Most parts are short, and are compared here without a second cache miss.
struct Named {
    id: u32,
    column: u32,
    /// The part's length, or more than [`INLINE`] if only the schema has it.
    length: u8,
    bytes: [u8; INLINE],
}

impl Named {
    #[inline]
    fn part<'a>(&'a self, schema: &'a Schema) -> &'a [u8] {
        let in_schema = || schema.cell(self.id).map_or(&[][..], |(_, part)| part.as_bytes());
        self.bytes.get(..self.length.into()).unwrap_or_else(in_schema)
    }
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
    /// What [`Self::lookup_known`] gives when it finds no id.
    pub(crate) const UNKNOWN: u32 = u32::MAX;

    /// Starts loading the ids of `keys`. A large key loads the first, which is harmless.
    #[inline(always)]
    pub(crate) fn prefetch(&self, keys: impl Iterator<Item = u64>) {
        let ids = &self.0[..];
        let position = |key| if key < ids.len() as u64 { key as usize } else { 0 };
        keys.for_each(|key| table::prefetch(ids, position(key)));
    }

    /// The id of each key that is small and known. Nothing branches on the answers.
    #[inline(always)]
    pub(crate) fn lookup_known(
        &self,
        keys: impl Iterator<Item = u64>,
    ) -> impl Iterator<Item = u32> {
        keys.map(|key| {
            let entry = self.entry(key);
            entry.map_or(Self::UNKNOWN, |entry| entry.load(Ordering::Relaxed).wrapping_sub(1))
        })
    }

    #[inline(always)]
    fn entry(&self, key: u64) -> Option<&AtomicU32> {
        self.0.get(usize::try_from(key).ok()?)
    }
}

impl Vocabulary {
    pub(crate) fn for_file(schema: &Schema) -> Self {
        let mut flat = bytemuck::zeroed_vec(FILE_KEYS);
        table::prefer_huge_pages(&mut flat);
        Self::new(schema, flat)
    }

    pub(crate) fn for_records(schema: &Schema) -> Self {
        Self::new(schema, bytemuck::zeroed_vec(RECORD_KEYS))
    }

    fn new(schema: &Schema, flat: Vec<AtomicU32>) -> Self {
        let named = HashTable::with_capacity(schema.cells.len());
        let mut vocabulary =
            Self { flat: SharedIds(Arc::new(flat)), large: HashMap::default(), named };
        for (key, id) in schema.all_keys().zip(u32::from(schema.layout().intercept())..) {
            vocabulary.insert(key, id, schema);
        }
        vocabulary
    }

    pub(crate) fn shared(&self) -> &SharedIds {
        &self.flat
    }

    #[inline]
    pub(crate) fn get(&self, key: Key<'_>, schema: &Schema) -> Option<u32> {
        match key {
            Key::Plain(key) => match self.flat.entry(key) {
                Some(entry) => entry.load(Ordering::Relaxed).checked_sub(1),
                None => self.large.get(&key).copied(),
            },
            Key::Named { digest, column, part } => {
                let is_it =
                    |it: &Named| it.column as usize == column && it.part(schema) == part.as_bytes();
                self.named.find(digest, is_it).map(|named| named.id)
            }
        }
    }

    /// Adds a feature that `schema` already has.
    pub(crate) fn insert(&mut self, key: Key<'_>, id: u32, schema: &Schema) {
        match key {
            Key::Plain(key) => match self.flat.entry(key) {
                Some(entry) => entry.store(id + 1, Ordering::Relaxed),
                None => _ = self.large.insert(key, id),
            },
            Key::Named { digest, column, part } => {
                let (length, mut bytes) = (part.len().min(INLINE + 1), [0; INLINE]);
                if let Some(room) = bytes.get_mut(..length) {
                    room.copy_from_slice(part.as_bytes());
                }
                let named = Named { id, column: column as u32, length: length as u8, bytes };
                let rehash = |it: &Named| Key::digest(it.column as usize, it.part(schema));
                self.named.insert_unique(digest, named, rehash);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Format, Layout};

    #[test]
    fn equal_digests_do_not_make_one_feature() {
        let mut schema = Schema::new(Layout::new());
        schema.adopt(Format::Csv).unwrap();
        let mut vocabulary = Vocabulary::for_records(&schema);
        let cells =
            [(0, "a"), (0, "more than fifteen bytes: 1"), (0, "more than fifteen bytes: 2")];
        let key = |(column, part)| Key::Named { digest: Key::DIGEST_BIT, column, part };
        for cell in cells {
            assert_eq!(vocabulary.get(key(cell), &schema), None);
            let id = schema.admit(key(cell));
            vocabulary.insert(key(cell), id, &schema);
        }
        assert_eq!(cells.map(|cell| vocabulary.get(key(cell), &schema)), [0, 1, 2].map(Some));
        assert_eq!(vocabulary.get(key((1, "a")), &schema), None);
    }
}
