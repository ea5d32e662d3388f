//! The ids of names, in a table that parsers read while one of them adds to it.
//!
//! A name of up to eight bytes is its own key. A longer one is known by 96 bits that depend on this
//! process's secret seeds, so two among a billion names are confused about once in 10¹¹ runs.
//!
//! A bucket fills one cache line, and is searched without a branch. Frequent names come early, and so
//! lie in the bucket where their search starts.

use std::{
    hash::BuildHasher,
    hint::select_unpredictable,
    sync::{
        LazyLock,
        atomic::{AtomicU64, Ordering},
    },
};

use foldhash::quality::RandomState;
use regretless_numerics::table;

/// In place of an id, for an empty cell.
pub(crate) const BLANK: u32 = u32::MAX - 1;

const LENGTH_BITS: u32 = 5;
/// So many bytes of a name are read with no branch on its length.
const SHORT: usize = 16;
const SLOTS: usize = 4;

/// What turns names into keys. Keys are never saved and decide no order, so each process has its own.
pub(crate) struct Seeds {
    words: [u64; 5],
    /// For the two halves of a long name's digest.
    long: [RandomState; 2],
}

pub(crate) static SEEDS: LazyLock<Seeds> = LazyLock::new(|| {
    let long = [RandomState::default(), RandomState::default()];
    Seeds { words: [0, 1, 2, 3, 4].map(|it| long[0].hash_one(it) | 1), long }
});

/// For each length, the bits that a name has among the first [`SHORT`] bytes.
static KEPT: [[u8; SHORT]; SHORT + 1] = {
    let (mut table, mut length) = ([[0; SHORT]; SHORT + 1], 1);
    while length <= SHORT {
        table[length] = table[length - 1];
        table[length][length - 1] = u8::MAX;
        length += 1;
    }
    table
};

/// A column and a part of it.
#[derive(Clone, Copy)]
pub(crate) struct Name {
    key: u64,
    /// The column and the length, and the rest of any digest.
    check: u32,
    /// Its low bits are the first bucket to search.
    bucket: u32,
}

impl Name {
    /// One that no text has.
    pub(crate) const NONE: Self = Self { key: 1, check: 0, bucket: 0 };

    /// Whether its part is empty.
    #[inline(always)]
    fn is_blank(self) -> bool {
        self.key | u64::from(self.check % (1 << LENGTH_BITS)) == 0
    }

    /// A hash of it.
    pub(crate) fn digest(self) -> u64 {
        u64::from(self.bucket).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    }
}

#[inline(always)]
fn folded_product(left: u64, right: u64) -> u64 {
    let product = u128::from(left) * u128::from(right);
    product as u64 ^ (product >> 64) as u64
}

impl Seeds {
    #[inline(always)]
    pub(crate) fn name(&self, column: usize, part: &str) -> Name {
        self.name_at_start_of(column, part.as_bytes(), part.len())
    }

    /// As [`Self::name_at_start_of`] and quicker, if the part is within the eight bytes that `text` starts with.
    #[inline(always)]
    pub(crate) fn short_name_at_start_of(
        &self,
        column: u16,
        text: &[u8],
        length: usize,
    ) -> Option<Name> {
        let (&bytes, &kept) = (text.first_chunk()?, KEPT[..=8].get(length)?.first_chunk()?);
        let key = u64::from_ne_bytes(bytes) & u64::from_ne_bytes(kept);
        Some(self.name_of(key, u32::from(column) << LENGTH_BITS | length as u32))
    }

    /// The part that is the first `length` bytes of `text`. It is quickest with more bytes after it.
    #[inline(always)]
    pub(crate) fn name_at_start_of(&self, column: usize, text: &[u8], length: usize) -> Name {
        let place = (column as u64) << LENGTH_BITS | length.min(SHORT + 1) as u64;
        let (key, check) = if length > SHORT {
            self.digest(&text[..length])
        } else {
            let [low, high] = match text.first_chunk::<SHORT>() {
                Some(&bytes) => {
                    bytemuck::cast(u128::from_ne_bytes(bytes) & u128::from_ne_bytes(KEPT[length]))
                }
                None => [piece(&text[..length], 0), piece(&text[..length], 8)],
            };
            (low ^ folded_product(high, self.words[0]), high.wrapping_mul(self.words[1]) >> 32)
        };
        self.name_of(key ^ (place >> 32).wrapping_mul(self.words[2]), (check ^ place) as u32)
    }

    #[inline(never)]
    fn digest(&self, text: &[u8]) -> (u64, u64) {
        (self.long[0].hash_one(text), self.long[1].hash_one(text))
    }

    #[inline(always)]
    fn name_of(&self, key: u64, check: u32) -> Name {
        let mixed = folded_product(key ^ self.words[3], u64::from(check) ^ self.words[4]);
        Name { key, check, bucket: (mixed ^ mixed >> 32) as u32 }
    }
}

/// The eight bytes of `part` from `start` on, padded with zeros. Loads that overlap spare a copy.
#[inline(always)]
fn piece(part: &[u8], start: usize) -> u64 {
    let rest = part.get(start..).unwrap_or_default();
    let shifted = |value: u32, bytes: usize| u64::from(value) << (8 * bytes);
    let word = match (rest.first_chunk(), rest.first_chunk().zip(rest.last_chunk())) {
        (Some(&bytes), _) => u64::from_le_bytes(bytes),
        (_, Some((&low, &high))) => {
            shifted(u32::from_le_bytes(low), 0) | shifted(u32::from_le_bytes(high), rest.len() - 4)
        }
        _ => rest.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte)),
    };
    word.to_le()
}

/// Its slots fill from the first on.
#[derive(Default)]
#[repr(align(64))]
struct Bucket([Slot; SLOTS]);

#[derive(Default)]
struct Slot {
    key: AtomicU64,
    /// The name's check and one more than its id, or 0 in an empty slot. It is written last.
    tag: AtomicU64,
}

impl Slot {
    #[inline(always)]
    fn read(&self) -> (u64, u64) {
        (self.tag.load(Ordering::Acquire), self.key.load(Ordering::Relaxed))
    }
}

impl Bucket {
    /// As [`Self::find`], with [`BLANK`] for an empty part, which no table has.
    #[inline(always)]
    fn find_or_blank(&self, name: Name) -> u32 {
        self.find(name) - (u32::MAX - BLANK) * u32::from(name.is_blank())
    }

    /// The id of `name`, or `u32::MAX`.
    #[inline(always)]
    fn find(&self, name: Name) -> u32 {
        let tag = self
            .0
            .iter()
            .rev()
            .map(Slot::read)
            .fold(0, |found, (tag, key)| select_unpredictable(key == name.key, tag, found));
        select_unpredictable((tag >> 32) as u32 == name.check, tag as u32, 0).wrapping_sub(1)
    }
}

/// A table of fixed size, to which one thread at a time may add.
pub(crate) struct Names(Vec<Bucket>);

impl Names {
    pub(crate) fn with_room_for(names: usize) -> Self {
        let length = (names / (SLOTS - 1) + 1).next_power_of_two();
        let mut buckets = Vec::with_capacity(length);
        table::prefer_huge_pages(buckets.spare_capacity_mut());
        buckets.resize_with(length, Bucket::default);
        Self(buckets)
    }

    /// The most names that it may hold. That leaves an empty slot, at which every search ends.
    pub(crate) fn room(&self) -> usize {
        self.0.len() * (SLOTS - 1)
    }

    /// The same names in twice the buckets. They move in order, which keeps both tables in the cache.
    pub(crate) fn doubled(&self) -> Self {
        let (larger, seeds) = (Self::with_room_for(self.room()), &*SEEDS);
        for (tag, key) in
            self.0.iter().flat_map(|bucket| &bucket.0).map(Slot::read).filter(|it| it.0 != 0)
        {
            larger.insert(seeds.name_of(key, (tag >> 32) as u32), tag as u32 - 1);
        }
        larger
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, name: Name) {
        table::prefetch(&self.0, name.bucket as usize & (self.0.len() - 1));
    }

    /// The same, with the bucket that its search may run into.
    #[inline(always)]
    pub(crate) fn prefetch_search(&self, name: Name) {
        table::prefetch_lines::<2, _>(&self.0, name.bucket as usize & (self.0.len() - 1));
    }

    /// Sets each of the `ids` to what [`Self::find_quickly`] gives for its name, or to [`BLANK`]. The names that it
    /// has to wait for should be spread among the others.
    #[inline(never)]
    pub(crate) fn find_each(&self, names: &[Name], ids: &mut [u32]) {
        const DISTANCE: usize = 64;
        let (buckets, Some(last)) = (&self.0[..], self.0.len().checked_sub(1)) else { return };
        let (first, later) = names.split_at(DISTANCE.min(names.len()));
        for &name in first {
            self.prefetch(name);
        }
        let bucket = |name: &Name| &buckets[name.bucket as usize & last];
        let (ids, last_ids) = ids.split_at_mut(later.len());
        for ((name, later), id) in names.iter().zip(later).zip(ids) {
            table::prefetch(buckets, later.bucket as usize & last);
            *id = bucket(name).find_or_blank(*name);
        }
        for (name, id) in names[later.len()..].iter().zip(last_ids) {
            *id = bucket(name).find_or_blank(*name);
        }
    }

    /// The id of nearly every name that it has, and `u32::MAX` for all others. Nothing in it branches.
    #[inline(always)]
    pub(crate) fn find_quickly(&self, name: Name) -> u32 {
        self.0[name.bucket as usize & (self.0.len() - 1)].find(name)
    }

    #[inline(always)]
    pub(crate) fn find(&self, name: Name) -> Option<u32> {
        Some(self.find_quickly(name))
            .filter(|&id| id != u32::MAX)
            .or_else(|| self.search(name).ok())
    }

    /// Adds a name that is not there, and for which there is room.
    #[inline]
    pub(crate) fn insert(&self, name: Name, id: u32) {
        debug_assert!(!name.is_blank(), "an empty part is a column's own number");
        if let Err(slot) = self.search(name) {
            slot.key.store(name.key, Ordering::Relaxed);
            slot.tag.store(u64::from(name.check) << 32 | u64::from(id + 1), Ordering::Release);
        }
    }

    /// The name's id, or else the slot where it belongs.
    #[inline]
    fn search(&self, name: Name) -> Result<u32, &Slot> {
        let mut at = name.bucket as usize;
        loop {
            let slots = &self.0[at & (self.0.len() - 1)].0;
            let (mut filled, mut found) = (0, 0);
            for (tag, key) in slots.iter().map(Slot::read) {
                filled += usize::from(tag != 0);
                found |= if (key == name.key) & ((tag >> 32) as u32 == name.check) {
                    tag as u32
                } else {
                    0
                };
            }
            match (found.checked_sub(1), slots.get(filled)) {
                (Some(id), _) => return Ok(id),
                (None, Some(empty)) => return Err(empty),
                (None, None) => at += 1,
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::{BLANK, Name, Names, SEEDS};

    #[test]
    fn a_name_does_not_depend_on_what_follows_it() {
        let text = "abcdefghijklmnopqrstuvwxyz0123456789";
        for length in 1..=text.len() {
            let (alone, followed) = (
                SEEDS.name(7, &text[..length]),
                SEEDS.name_at_start_of(7, text.as_bytes(), length),
            );
            let short = SEEDS.short_name_at_start_of(7, text.as_bytes(), length);
            assert_eq!(short.is_some(), length <= 8);
            assert_eq!(
                [followed, short.unwrap_or(followed)].map(|it| (it.key, it.check, it.bucket)),
                [(alone.key, alone.check, alone.bucket); 2]
            );
        }
    }

    #[test]
    fn it_agrees_with_a_map_on_names_that_differ_in_one_byte_or_in_their_column() {
        let (mut table, mut map) = (Names::with_room_for(0), HashMap::new());
        for (length, at) in (1..40).flat_map(|length| (0..length).map(move |at| (length, at))) {
            for (column, byte) in
                [0, 1, 1 << 27, 1 << 40].into_iter().flat_map(|it| [(it, '\0'), (it, 'a')])
            {
                let part = format!("{}{byte}{}", "\0".repeat(at), "\0".repeat(length - at - 1));
                let (name, next) = (SEEDS.name(column, &part), map.len() as u32);
                assert_eq!(table.find(name), map.get(&(column, part.clone())).copied());
                table = if table.room() == map.len() { table.doubled() } else { table };
                table.insert(name, *map.entry((column, part)).or_insert(next));
            }
        }
        assert!(
            map.iter()
                .all(|((column, part), &id)| table.find(SEEDS.name(*column, part)) == Some(id))
        );
    }

    #[test]
    fn only_an_empty_part_is_blank() {
        let parts = (0..40).map(|length| "\0".repeat(length));
        let names: Vec<_> =
            parts.map(|it| SEEDS.name(3, &it)).chain([Name::NONE]).cycle().take(100).collect();
        let (table, mut ids) = (Names::with_room_for(1), [0; 100]);
        table.insert(names[1], 7);
        table.find_each(&names, &mut ids);
        let expected = |at: usize| *[BLANK, 7].get(at % 41).unwrap_or(&u32::MAX);
        assert_eq!(ids, std::array::from_fn(expected));
    }

    #[test]
    fn names_overflow_a_full_bucket() {
        let names: Vec<_> =
            (0..9).map(|column| Name { bucket: 3, ..SEEDS.name(column, "a") }).collect();
        let table = Names::with_room_for(names.len());
        names.iter().zip(0..).for_each(|(&name, id)| table.insert(name, id));
        assert!(names.iter().zip(0..).all(|(&name, id)| table.find(name) == Some(id)
            && [id, u32::MAX].contains(&table.find_quickly(name))));
    }
}
