//! The first rows, kept so that the learner can start again with robust statistics of them.
//!
//! A stream's first value sets a scale, its first label a base and its first weight a unit, and any
//! of them may be wild. So after 2, 4, 16, 64 and 256 rows, all are chosen afresh from medians and
//! upper quantiles, and the rows are learned again. After the last time they are dropped.

mod blanks;

use std::cmp::Reverse;

use regretless_geometry::{Result, Row};
use regretless_oracles::{Loss, LossKind};

use crate::ensemble::Ensemble;
use crate::features::FENCE;
use crate::features::origins::{Origins, origin_of, scale_around};
use crate::labels::fence::Fence;
use crate::labels::runs;
use crate::labels::target::Target;
use crate::labels::{LABEL_TOLERANCE, LEAST_EVENTS, WEIGHT_TOLERANCE, base_of};
use crate::lanes::vectorized;
use crate::members::{LOOSE, blocks::Blocks, close_columns, coupling::MAX_WIDTH};
use crate::pooled::temperatures::Temperatures;

const RESTARTS: [usize; 5] = [2, 4, 16, 64, WarmUp::ROWS];
/// It waits no longer than this for [`LEAST_EVENTS`].
const MOST_ROWS: usize = 1 << 15;
/// Very wide rows end the warm-up sooner, which bounds its memory.
const MAX_ENTRIES: usize = 1 << 22;
/// A matrix covers up to this many features for each non-zero of a row, which bounds its cost.
const WIDTH_PER_ENTRY: usize = 16;
/// Until so many rows, most values change their scale, and each change costs a matrix as much as a row.
const ROWS_FOR_WIDE_MATRICES: usize = 64;
/// So at first a matrix covers no more features than this.
const FIRST_WIDTH: usize = 64;
/// With more features than this many matrices could cover, one covers only the common features.
const CROWDED: usize = 2;
/// A feature is common if it is in one row of this many.
const COMMON: usize = 4;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct KeptRow {
    pub(crate) indices: Vec<u32>,
    pub(crate) values: Vec<f64>,
    pub(crate) target: Target,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct WarmUp {
    pub(crate) rows: Vec<KeptRow>,
    /// The row and the feature of each number that was missing, and that nothing could be filled in for.
    pub(crate) blanks: Vec<(usize, u32)>,
    entries: usize,
    /// The rows whose label is above 0.
    events: usize,
}

impl FromIterator<KeptRow> for WarmUp {
    fn from_iter<I: IntoIterator<Item = KeptRow>>(rows: I) -> Self {
        let mut all = Self::default();
        rows.into_iter().for_each(|row| all.push(row));
        all
    }
}

impl WarmUp {
    pub(crate) const ROWS: usize = 256;

    pub(crate) fn keep(&mut self, row: Row<'_>, target: Target) {
        self.push(KeptRow { indices: row.indices().into(), values: row.values().into(), target });
    }

    fn push(&mut self, row: KeptRow) {
        self.entries += row.indices.len();
        self.events += usize::from(row.target.label > 0.0);
        self.rows.push(row);
    }

    /// Zeros say nothing of the size of amounts, so it waits for some others.
    pub(crate) fn is_over(&self, loss: Loss) -> bool {
        let awaits_events = loss.has_log_link() && self.events < LEAST_EVENTS;
        self.rows.len() >= if awaits_events { MOST_ROWS } else { Self::ROWS }
            || self.entries >= MAX_ENTRIES
    }

    /// Whether only the mean is learned so far. Zeros have no unit, so under the Tweedie loss they would drive the
    /// margins down without end, until some amounts have shown how widely labels scatter.
    pub(crate) fn awaits_amounts(&self, loss: Loss) -> bool {
        matches!(loss.kind(), LossKind::Tweedie(_))
            && self.events < LEAST_EVENTS.min(self.rows.len().div_ceil(2))
            && !self.is_over(loss)
    }

    /// Whether all rows are sure to be learned again after the next, whose own step is then in vain.
    pub(crate) fn restarts_next(&self) -> bool {
        RESTARTS.contains(&(self.rows.len() + 1))
    }

    pub(crate) fn is_due(&self, loss: Loss) -> bool {
        let awaited = match loss.kind() {
            LossKind::Tweedie(_) if self.events <= LEAST_EVENTS => 0,
            _ => Self::ROWS,
        };
        let is_awaited_event =
            self.rows.get(awaited..).and_then(<[_]>::last).is_some_and(|it| it.target.label > 0.0);
        RESTARTS.contains(&self.rows.len()) || is_awaited_event || self.is_over(loss)
    }

    /// An ensemble like `old` that has taken its statistics from the rows, and then learned them.
    #[cold]
    pub(crate) fn replay(&self, old: &Ensemble) -> Result<Ensemble> {
        self.filled().learn_afresh(old)
    }

    fn learn_afresh(&self, old: &Ensemble) -> Result<Ensemble> {
        let mut ensemble = Ensemble::new(old.settings);
        ensemble.make_room(old.features.dimension())?;
        ensemble.make_outputs(old.outputs())?;
        ensemble.start.clone_from(&old.start);
        ensemble.threads.0 = old.threads.0;
        let is_sparse = self.plan_features(&mut ensemble);
        if is_sparse
            && self.is_over(old.settings.loss)
            && old.settings.allow_pooling()
            && old.start.is_empty()
            // A class that comes in runs needs sums of its own, to catch up in each.
            && !runs::are_grouped(self.rows.iter().map(|it| it.target.label as usize).collect())
        {
            ensemble.pool(Temperatures::NEW)?;
        }
        if self.rows.len() >= ROWS_FOR_WIDE_MATRICES && old.settings.intercept {
            vectorized(
                #[inline(always)]
                || self.free_close_columns(&mut ensemble),
            );
        }
        self.plan_labels(&mut ensemble)?;
        let awaits_amounts = self.awaits_amounts(old.settings.loss);
        for kept in &self.rows {
            if awaits_amounts {
                ensemble.labels.count(kept.target.weight);
            } else {
                ensemble.play(Row::from_distinct(&kept.indices, &kept.values)?, &kept.target)?;
            }
        }
        Ok(ensemble)
    }

    /// Tells whether the rows are sparse: their features are many, and most entries are of rare ones.
    fn plan_features(&self, ensemble: &mut Ensemble) -> bool {
        let (rows, intercept) = (self.rows.len(), ensemble.settings.intercept);
        let mut cells = Vec::with_capacity(self.entries);
        for KeptRow { indices, values, .. } in &self.rows {
            let entries = indices.iter().copied().zip(values.iter().copied());
            cells.extend(entries.skip(intercept.into()).filter(|&(_, value)| value != 0.0));
        }
        // A stable sort merges the rows, which are mostly in order already.
        cells.sort_by_key(|&(index, _)| index);
        let columns = cells.chunk_by(|left, right| left.0 == right.0);
        let mut capacity = (WIDTH_PER_ENTRY * self.entries / rows).clamp(1, MAX_WIDTH);
        let is_crowded = columns.clone().count() > CROWDED * capacity;
        let (mut origins, mut frequencies, mut values) = (Vec::new(), Vec::new(), Vec::new());
        for column in columns {
            let index = column[0].0;
            values.clear();
            values.extend(column.iter().map(|&(_, value)| value));
            let origin = if intercept { origin_of(&mut values, rows, is_crowded) } else { 0.0 };
            origins.extend((origin != 0.0).then_some((index, origin)));
            if let Some(scale) = scale_around(origin, &mut values) {
                ensemble.features.scales[index as usize] = scale;
                frequencies.push((index, values.len()));
            }
        }
        ensemble.features.origins = Origins::new(&origins);
        frequencies.sort_by_key(|&(_, count)| Reverse(count));
        let common = frequencies.partition_point(|&(_, count)| count * COMMON >= rows.max(8));
        let common_entries: usize = frequencies[..common].iter().map(|&(_, count)| count).sum();
        if is_crowded {
            capacity = capacity.min(common + usize::from(intercept)).max(1);
        }
        if rows < ROWS_FOR_WIDE_MATRICES {
            capacity = capacity.min(FIRST_WIDTH);
        }
        ensemble.coupling.capacity = capacity;
        for (index, _) in frequencies {
            ensemble.couple(index);
        }
        is_crowded && 2 * common_entries < cells.len()
    }

    #[inline(always)]
    fn free_close_columns(&self, Ensemble { coupling, features, groups, .. }: &mut Ensemble) {
        let z = |index: u32, value: f64| {
            ((value - features.origins.of(index as usize))
                * features.scales[index as usize].inverse)
                .clamp(-FENCE, FENCE)
        };
        let zeros = |&index: &u32| {
            let mut column = Blocks::default();
            column.resize(self.rows.len());
            column[..self.rows.len()].fill(z(index, 0.0));
            column
        };
        let mut columns: Vec<_> = coupling.features().iter().map(zeros).collect();
        for (row, KeptRow { indices, values, .. }) in self.rows.iter().enumerate() {
            for (&index, &value) in indices.iter().zip(values) {
                coupling
                    .position(index)
                    .into_iter()
                    .for_each(|position| columns[position][row] = z(index, value));
            }
        }
        for (direction, variance) in close_columns::differences(columns, self.rows.len()) {
            groups
                .iter_mut()
                .filter_map(|group| group.matrices[LOOSE].as_mut())
                .for_each(|matrix| matrix.free(&direction, variance));
        }
    }

    fn plan_labels(&self, ensemble: &mut Ensemble) -> Result<()> {
        let target = |KeptRow { indices, values, target }: &KeptRow| {
            Ok(Target {
                offset: target.offset
                    + ensemble.first_margin(0, Row::from_distinct(indices, values)?),
                ..*target
            })
        };
        let (loss, targets) =
            (ensemble.settings.loss, self.rows.iter().map(target).collect::<Result<Vec<_>>>()?);
        ensemble.labels.base = if ensemble.has_base() { base_of(loss, &targets) } else { 0.0 };
        let sizes =
            targets.iter().map(|target| ensemble.labels.restate(loss, target).label().abs());
        let weights = targets.iter().map(|target| target.weight);
        ensemble.labels.label_fence = Fence::of_sample(sizes.collect(), LABEL_TOLERANCE);
        ensemble.labels.weight_fence = Fence::of_sample(weights.collect(), WEIGHT_TOLERANCE);
        ensemble.labels.expect_rare_amounts(loss, &targets);
        Ok(())
    }
}
