//! Which rows count in the statistics of columns that reductions keep.

use super::Block;

/// Every row up to this one counts. Later, one in [`STRIDE`] is enough.
pub(super) const ALL_ROWS: u64 = 4096;
pub(super) const STRIDE: u64 = 16;

/// Whether the row of this number, from 1 on, counts.
#[inline]
pub(super) fn counts(row: u64) -> bool {
    // Multiples of the golden ratio fall in step with no period of the rows.
    row <= ALL_ROWS || row.wrapping_mul(0x9e37_79b9_7f4a_7c15) < u64::MAX / STRIDE
}

/// `block`, which follows so many `rows`, cut after each row that counts, if its rows are news.
/// So the statistics stand still within a stretch.
#[inline]
pub(super) fn stretches(block: Block<'_>, rows: u64) -> impl Iterator<Item = Block<'_>> {
    let (mut start, is_news) = (0, block.context.is_news());
    std::iter::from_fn(move || {
        let end = (start + 1..block.len())
            .find(|&end| is_news && counts(rows.saturating_add(end as u64)))
            .unwrap_or(block.len());
        (start < end).then(|| block.part(std::mem::replace(&mut start, end)..end))
    })
}
