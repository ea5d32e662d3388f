//! Giving a shard's features the ids that they have in a pool.

use regretless_geometry::{Error, Result};
use regretless_numerics::table;

/// `entries`, with the one at `j` moved to `ids[j]`, and `absent` in the gaps.
pub(crate) fn renumbered<T: Copy>(entries: &[T], ids: &[u32], absent: T) -> Result<Vec<T>> {
    let ids = (ids.get(..entries.len()))
        .ok_or_else(|| Error::length_mismatch("the ids", entries.len(), ids.len()))?;
    let dimension = ids.iter().max().map_or(0, |&last| last as usize + 1);
    let (mut moved, mut is_taken) = (Vec::new(), Vec::new());
    table::grow(&mut moved, dimension, absent)?;
    table::grow(&mut is_taken, dimension, false)?;
    for (&id, &entry) in ids.iter().zip(entries) {
        if std::mem::replace(&mut is_taken[id as usize], true) {
            return Err(Error::Incompatible("two features have the same id"));
        }
        moved[id as usize] = entry;
    }
    Ok(moved)
}
