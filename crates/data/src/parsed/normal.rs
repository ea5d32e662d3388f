//! The normal form of a row that has indices or slots: its keys ascend, and no value is 0.

use regretless_numerics::vectorized;
use regretless_readers::sparse::Entry;

use super::Parsed;
use crate::{Result, fault, limits};

/// So many features are checked at once.
const BLOCK: usize = 8;

impl Parsed {
    /// Adds these features to the current row, which must have none but an intercept. Tells whether they
    /// are now in normal form. Otherwise they are its last entries.
    #[inline]
    pub(crate) fn push_listed(&mut self, keys: &[u32], values: &[f64]) -> bool {
        vectorized(
            usize::MAX,
            #[inline(always)]
            || {
                let sorted =
                    if seems_sorted(keys.iter()) { None } else { self.sorter.sort(keys, values) };
                let (keys, values) = sorted.unwrap_or((keys, values));
                if !are_normal(keys, values) {
                    self.entries.extend(
                        keys.iter()
                            .zip(values)
                            .map(|(&key, &value)| Entry { key: key.into(), value }),
                    );
                    return false;
                }
                if let Some(intercept) = self.entries.pop() {
                    self.keys.push(intercept.key);
                    self.values.push(intercept.value);
                }
                self.keys.extend(keys.iter().map(|&key| u64::from(key)));
                self.values.extend_from_slice(values);
                true
            },
        )
    }

    /// Sorts the entries from `start` on by key, adds up repeats, and drops zeros.
    pub(crate) fn normalize(&mut self, start: usize) -> Result<()> {
        if seems_sorted(self.entries[start..].iter().map(|it| it.key))
            && is_normal(&self.entries[start..])
        {
            return Ok(());
        }
        self.sorter.by_key(&mut self.entries, start);
        let row = &mut self.entries[start..];
        if is_normal(row) {
            return Ok(());
        }
        let (mut read, mut written) = (0, 0);
        while let Some(&Entry { key, mut value }) = row.get(read) {
            let count = row[read..].iter().take_while(|entry| entry.key == key).count();
            if count > 1 {
                value = sum(&mut row[read..read + count]);
            }
            if !(-limits::MAGNITUDE..=limits::MAGNITUDE).contains(&value) {
                return Err(fault::overflow());
            }
            row[written] = Entry { key, value };
            written += usize::from(value != 0.0);
            read += count;
        }
        self.entries.truncate(start + written);
        Ok(())
    }
}

/// A glance that spares most rows of hashed features a closer look.
#[inline(always)]
fn seems_sorted(keys: impl Iterator<Item: PartialOrd> + Clone) -> bool {
    keys.clone().zip(keys.skip(1)).take(4).fold(true, |all, (key, next)| all & (key < next))
}

#[inline(always)]
fn is_usable(value: f64) -> bool {
    (value != 0.0) & (value.abs() <= limits::MAGNITUDE)
}

/// As [`is_normal`]. The last block overlaps the one before it, which spares the loop a tail.
#[inline(always)]
fn are_normal(keys: &[u32], values: &[f64]) -> bool {
    let Some(last) = keys.len().checked_sub(BLOCK + 1) else {
        return keys.is_sorted_by(|key, next| key < next) && values.iter().all(|&it| is_usable(it));
    };
    let (mut falls, mut faults, mut first) = ([0; BLOCK], [0; BLOCK], 0);
    while first < last + BLOCK {
        let (keys, values) =
            (&keys[first.min(last)..][..=BLOCK], &values[first.min(last) + 1..][..BLOCK]);
        for at in 0..BLOCK {
            falls[at] |= u32::from(keys[at] >= keys[at + 1]).wrapping_neg();
            faults[at] |= u64::from(!is_usable(values[at])).wrapping_neg();
        }
        first += BLOCK;
    }
    falls == [0; BLOCK] && faults == [0; BLOCK] && is_usable(values[0])
}

/// Whether keys ascend and values are usable, as in most files.
fn is_normal(row: &[Entry]) -> bool {
    let Some((first, later)) = row.split_first() else { return true };
    vectorized(
        row.len(),
        #[inline(always)]
        || {
            row.iter().zip(later).fold(is_usable(first.value), |so_far, (previous, entry)| {
                so_far & (previous.key < entry.key) & is_usable(entry.value)
            })
        },
    )
}

/// Adds in ascending order, so that rounding does not depend on the order of writing.
fn sum(repeats: &mut [Entry]) -> f64 {
    repeats.sort_unstable_by(|left, right| left.value.total_cmp(&right.value));
    repeats.iter().map(|entry| entry.value).sum()
}
