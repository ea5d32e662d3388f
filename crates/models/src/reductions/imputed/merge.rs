//! The means of several shards' columns, as one imputer.

use std::collections::BTreeMap;

use super::{Imputed, Mean};
use crate::reductions::counting::{ALL_ROWS, STRIDE};

/// Totals over the shards' rows that had a column's number.
#[derive(Default)]
struct Totals {
    rows: f64,
    sum: f64,
    /// The value of largest size that no shard would call wild.
    large: f64,
}

impl Imputed {
    /// From each shard's imputer, the merged id of each of its features, and the rows that it adds.
    pub(super) fn merged(shards: &[(&Self, &[u32], u64)]) -> Option<Self> {
        let (first, _, added) = shards.first()?;
        let new_rows = shards.iter().map(|it| it.2).fold(0, u64::saturating_add);
        let mut columns = BTreeMap::<u32, Totals>::new();
        for &(imputer, ids, rows) in shards {
            for (mean, &id) in imputer.means.iter().filter_map(|(&it, mean)| {
                Some((mean, ids.get(it as usize).filter(|&&id| id != u32::MAX)?))
            }) {
                let present = imputer.counted.saturating_sub(mean.absent) as f64
                    / imputer.counted.max(1) as f64;
                let (totals, rows) = (columns.entry(id).or_default(), present * rows as f64);
                totals.rows += rows;
                totals.sum += rows * mean.value(imputer.counted);
                if mean.largest[2].abs() > totals.large.abs() {
                    totals.large = mean.largest[2];
                }
            }
        }
        let rows = first.rows.saturating_sub(*added).saturating_add(new_rows);
        let counted = rows.min(ALL_ROWS) + rows.saturating_sub(ALL_ROWS) / STRIDE;
        let mean = |Totals { rows, sum, large }| {
            let count = ((rows / new_rows as f64 * counted as f64) as u64).max(1);
            let sum = sum / rows * count as f64 - 3.0 * large;
            Mean { absent: counted.saturating_sub(count), largest: [large; 3], sum }
        };
        let means =
            columns.into_iter().filter(|it| it.1.rows > 0.0).map(|(id, totals)| (id, mean(totals)));
        Some(Self { rows, counted, means: means.collect(), ..Self::default() })
    }
}
