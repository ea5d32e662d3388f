//! Optimism on sparse rows, with the last gradient as the hint.

use regretless_geometry::{Result, Row};
use regretless_numerics::check;
use serde::{Deserialize, Serialize};

use super::{Move, Storage, along};
use crate::saved::require;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct LastGradient {
    entries: Vec<(u32, f64)>,
    /// Reused by each step.
    #[serde(skip)]
    moves: Vec<Move>,
}

impl LastGradient {
    /// Steps along `2g_t − g_{t−1}`, on the features of this row and the last.
    pub(super) fn step(&mut self, storage: &mut Storage, row: Row<'_>, slope: f64) -> Result<()> {
        let Self { entries, moves } = self;
        moves.clear();
        moves.extend(along(row, slope, 2.0 * slope));
        moves.extend(entries.iter().map(|&(index, entry)| Move {
            index: index as usize,
            surprise: -entry,
            direction: -entry,
        }));
        moves.sort_unstable_by_key(|part| part.index);
        moves.dedup_by(|repeat, kept| {
            let same = repeat.index == kept.index;
            if same {
                kept.surprise += repeat.surprise;
                kept.direction += repeat.direction;
            }
            same
        });
        storage.step(row.dimension(), moves.iter().copied())?;
        entries.clear();
        entries.extend(row.entries().map(|(index, value)| (index as u32, slope * value)));
        Ok(())
    }

    /// Requires a saved gradient that storage of `dimension` features could have stepped along.
    pub(super) fn check(&self, dimension: usize) -> Result<()> {
        let mut entries = self.entries.clone();
        entries.sort_unstable_by_key(|&(index, _)| index);
        let fits = |&(index, entry): &(u32, f64)| {
            (index as usize) < dimension && entry.abs() <= 2.0 * check::SIZE_LIMIT
        };
        let holds =
            entries.iter().all(fits) && entries.is_sorted_by(|left, right| left.0 < right.0);
        require(holds, "the saved hint is not valid")
    }
}
