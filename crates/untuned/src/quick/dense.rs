//! Rows that have most of a table's features, measured all at once and in the order of the matrix.
//!
//! Such rows do not count towards the scales. One row in eight goes the plain way, and does.

use regretless_geometry::Row;

use crate::features::origins::is_rounding;
use crate::features::scale::YOUNG_WINDOWS;
use crate::features::{Entry, FENCE, FeatureStatistics, NormalizedRow};
use crate::lanes::vectorized;
use crate::members::blocks::{BLOCK, Blocks, dot};
use crate::members::coupling::Coupling;
use crate::members::diagonal::Slot;

const ROWS_PER_COUNT: u64 = 8;
/// A value beyond so many scales may be of a new level, which its scale must hear of at once.
const NEW_LEVEL: f64 = 2.0 * FENCE;

/// What measures the coupled features, by their positions, and the last row's `z`.
#[derive(Clone, Debug, Default)]
pub(crate) struct DenseRow {
    /// It is empty once a scale has changed.
    origins: Blocks,
    inverses: Blocks,
    pub(crate) singles: Vec<f32>,
    /// Those of a member that goes on alone. It is empty once they have changed.
    weights: Blocks,
}

/// How a row has been measured.
pub(crate) enum Measured {
    /// Its `z` are in the dense row.
    Densely,
    /// It has far values, so its entries have been listed.
    Listed,
}

impl DenseRow {
    /// Whether the row that follows so many `rows` is worth trying.
    #[inline(always)]
    pub(crate) fn suits(row: Row<'_>, rows: u64, coupling: &Coupling) -> bool {
        // Multiples of the golden ratio fall in step with no period of the rows.
        let counts = rows.wrapping_mul(0x9e37_79b9_7f4a_7c15) < u64::MAX / ROWS_PER_COUNT;
        !counts && coupling.covers_all() && 2 * row.indices().len() > coupling.features().len()
    }

    pub(crate) fn forget_scales(&mut self) {
        self.origins.resize(0);
        self.forget_weights();
    }

    #[inline(always)]
    pub(crate) fn forget_weights(&mut self) {
        self.weights.resize(0);
    }

    /// The margin of the row with this padded `z`, under the weights that one `member` has for these `features`.
    #[inline(always)]
    pub(crate) fn margin(
        &mut self,
        z: &[f64],
        features: &[u32],
        (slots, member): (&[Slot], usize),
    ) -> f64 {
        if self.weights.is_empty() {
            self.weights.resize(features.len());
            self.weights
                .iter_mut()
                .zip(features)
                .for_each(|(own, &index)| *own = slots[index as usize].weights.0[member].into());
        }
        dot(&self.weights, z)
    }

    #[cold]
    fn copy_scales(&mut self, statistics: &FeatureStatistics, features: &[u32]) {
        self.origins.resize(features.len());
        self.inverses.resize(features.len());
        self.singles.resize(self.origins.len(), 0.0);
        for (position, &index) in features.iter().enumerate() {
            self.origins[position] = statistics.origins.of(index as usize);
            self.inverses[position] = statistics.scales[index as usize].inverse;
        }
    }

    /// Whether the weights that last gave a margin still stand, and the scales too.
    #[inline(always)]
    pub(crate) fn has_weights(&self) -> bool {
        !self.weights.is_empty()
    }

    /// Writes the row's `z` in its `place`, unless it would bring a feature or may change a scale.
    #[inline(never)]
    pub(crate) fn measure(
        &mut self,
        row: Row<'_>,
        (statistics, coupling): (&FeatureStatistics, &Coupling),
        place: &mut [f64],
        normalized: &mut NormalizedRow,
    ) -> Option<Measured> {
        let (features, given) =
            (coupling.features(), self.arrange(row, (statistics, coupling), place)?);
        normalized.restart(0);
        if vectorized(
            #[inline(always)]
            || self.restate(given, place),
        ) {
            return Some(Measured::Densely);
        }
        let entries = features.iter().zip(&*place).map(|(&index, &value)| Entry::new(index, value));
        let (written, far) = normalized.restart(features.len());
        for (kept, entry) in written.iter_mut().zip(entries) {
            if entry.value.abs() > FENCE {
                let is_mature = statistics.scales[entry.index as usize].window >= YOUNG_WINDOWS;
                (is_mature && entry.value.abs() < NEW_LEVEL).then_some(())?;
                far.push(entry);
            }
            *kept = Entry::new(entry.index, entry.value.clamp(-FENCE, FENCE));
        }
        Some(Measured::Listed)
    }

    /// Puts a row's values in the order of the matrix, unless it would bring a feature. Gives the first blocks of
    /// one that has that order already, and writes only what follows them in its `place`.
    #[inline(always)]
    pub(crate) fn arrange<'a>(
        &mut self,
        row: Row<'a>,
        (statistics, coupling): (&FeatureStatistics, &Coupling),
        place: &mut [f64],
    ) -> Option<&'a [[f64; BLOCK]]> {
        if self.origins.is_empty() {
            self.copy_scales(statistics, coupling.features());
        }
        if row.indices() == coupling.features() {
            let (given, rest) = row.values().as_chunks();
            if let Some(last) = place.as_chunks_mut::<BLOCK>().0.get_mut(given.len()) {
                *last = [0.0; BLOCK];
                last[..rest.len()].copy_from_slice(rest);
            }
            return Some(given);
        }
        place.fill(0.0);
        for (&index, &value) in row.indices().iter().zip(row.values()) {
            if let Some(position) = coupling.position(index) {
                place[position] = value;
            } else {
                let origin = statistics.origins.of(index as usize);
                is_rounding(value - origin, origin).then_some(())?;
            }
        }
        Some(&[])
    }

    /// Writes the `z` of a row that has been [arranged](Self::arrange), and tells whether none is far.
    #[inline(always)]
    pub(crate) fn restate(&mut self, given: &[[f64; BLOCK]], place: &mut [f64]) -> bool {
        let scales =
            self.origins.as_chunks::<BLOCK>().0.iter().zip(self.inverses.as_chunks::<BLOCK>().0);
        let written = place
            .as_chunks_mut::<BLOCK>()
            .0
            .iter_mut()
            .zip(self.singles.as_chunks_mut::<BLOCK>().0);
        // The bits of a size order as it does.
        let mut largest = [0; BLOCK];
        for (at, ((block, singles), (origins, inverses))) in written.zip(scales).enumerate() {
            let values = given.get(at).unwrap_or(block);
            let restated: [f64; BLOCK] =
                std::array::from_fn(|it| (values[it] - origins[it]) * inverses[it]);
            let rounded = restated.map(|value| value as f32);
            largest = std::array::from_fn(|it| rounded[it].abs().to_bits().max(largest[it]));
            (*block, *singles) = (restated, rounded);
        }
        largest.into_iter().fold(0, u32::max) < (FENCE as f32).to_bits()
    }
}
