//! A Newton step for each batch of rows, which takes over from a [filter](super::full_matrix) once
//! single rows move the weights little. A row then costs `O(d)`, and not `O(d²)`.
//!
//! The weights stand still during a batch, whose rows `z` have the pulls `e` and the curvatures `h`.
//!
//! ```text
//! g = Σ e·z        u = H⁻¹g        w ← w − u·gᵀu/(gᵀu/s + Σ h·(zᵀu)²)
//! ```
//!
//! That is the least point along `u` of the batch's loss and the past's, both taken as quadratic. `H`
//! is the precision `k·I + Σ h·zzᵀ` over a sample of the rows, as it was when last factored, and `s` is
//! the total curvature then over that now. The weights are those in one lane of the features' slots.

use super::blocks::{BLOCK, Blocks, dot};
use super::diagonal::{PRIORS, Slot};
use super::triangle::{Factors, Triangle};
use super::{bias::Bias, calm::Calm, precision::Precision};
use crate::Buffer;
use crate::lanes::vectorized;

/// A batch has one row for so many before it.
const ROWS_PER_BATCH_ROW: u64 = 64;
pub(crate) const LONGEST_BATCH: usize = 128;
/// While the total curvature grows `e` times, so many rows are sampled for each feature.
const SAMPLES_PER_FEATURE: usize = 8;
const LEAST_SAMPLES: usize = 1024;
/// `H` is factored again when the total curvature has grown so many times.
const GROWTH: f64 = 1.4;
/// Factors that have proved stale serve until the rows have grown by one part in this many.
const PATIENCE: u64 = 32;

/// The sums of a member that rests grow at most so many times as fast as those of the one that goes on.
const MOST_MULTIPLE: f32 = 4.0;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct BatchedNewton {
    /// The lane of its weights.
    pub(crate) member: usize,
    /// `H`, with all sampled rows so far.
    pub(crate) precision: Precision,
    pub(crate) factors: Factors,
    pub(crate) progress: Progress,
    pub(crate) bias: Bias,
    pub(crate) calm: Calm,
    /// Whether the other members rest. It then keeps up their sums.
    pub(crate) is_alone: bool,
    /// The pull and the curvature of each row of this batch.
    pub(crate) steps: Vec<(f64, f64)>,
    /// Their `z`, padded as the rows of `H` are. The next row's follows.
    pub(crate) rows: Buffer<Blocks>,
    /// `g`, and then `u`.
    direction: Buffer<Blocks>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Progress {
    /// That of the rows before this batch.
    pub(crate) curvature: f64,
    /// The part of it that no sampled row stands for yet.
    pub(crate) unsampled: f64,
    /// The total curvature and the number of rows when `H` was factored.
    pub(crate) factored_at: (f64, u64),
    /// Whether the factors are known to be far off.
    pub(crate) is_stale: bool,
}

/// The slots of the features in a matrix, by their positions in it.
pub(crate) struct Coupled<'a> {
    pub(crate) slots: &'a mut [Slot],
    pub(crate) features: &'a [u32],
    /// The unit of the weights.
    pub(crate) unit: f64,
}

impl BatchedNewton {
    /// One that goes on from a filter with this `covariance`, after so many `rows`.
    #[inline(always)]
    pub(super) fn new(member: usize, covariance: &Triangle, rows: u64) -> Self {
        let mut factors = Factors::default();
        factors.factor(covariance, |_| 0.0, 1e-30);
        let precision = factors.inverse();
        factors.factor(&precision, |_| 0.0, 0.5 * prior(member));
        let diagonal = (0..precision.width()).map(|at| precision.get(at, at));
        let curvature = diagonal.fold(prior(member), f64::max);
        let progress =
            Progress { curvature, unsampled: 0.0, factored_at: (curvature, rows), is_stale: false };
        Self::from_parts(member, precision, factors, progress)
    }

    /// One whose batch is empty.
    pub(crate) fn from_parts(
        member: usize,
        precision: Triangle,
        factors: Factors,
        progress: Progress,
    ) -> Self {
        let (steps, rows, direction) =
            (Vec::with_capacity(LONGEST_BATCH), Buffer::default(), Buffer::default());
        let mut batched = Self {
            member,
            precision: precision.into(),
            factors,
            progress,
            bias: Bias::default(),
            calm: Calm::default(),
            is_alone: false,
            steps,
            rows,
            direction,
        };
        batched.make_room();
        batched
    }

    fn make_room(&mut self) {
        self.rows.0.resize(LONGEST_BATCH * self.precision.stride());
        self.direction.0.resize(self.precision.stride());
        self.bias.gradient.resize(self.precision.stride());
    }

    /// The `z` of a row of this batch.
    pub(crate) fn row(&self, at: usize) -> &[f64] {
        &self.rows.0[at * self.precision.stride()..][..self.precision.width()]
    }

    /// Where the `z` of the next row goes.
    #[inline(always)]
    pub(crate) fn next_place(&mut self) -> &mut [f64] {
        self.places().next().expect("a batch ends before it is full")
    }

    /// The same for each row that this batch has room for.
    #[inline(always)]
    pub(crate) fn places(&mut self) -> impl Iterator<Item = &mut [f64]> {
        let stride = self.precision.stride();
        self.rows.0[self.steps.len() * stride..].chunks_exact_mut(stride)
    }

    /// Zeros to write the next row's `z` over.
    #[inline(always)]
    pub(crate) fn next_row(&mut self) -> &mut [f64] {
        let row = self.next_place();
        row.as_chunks_mut().0.iter_mut().for_each(|block| *block = [0.0; BLOCK]);
        row
    }

    /// The row that was last written.
    #[inline(always)]
    pub(crate) fn last_row(&self) -> &[f64] {
        &self.rows.0[self.steps.len() * self.precision.stride()..][..self.precision.stride()]
    }

    /// Takes that row, and tells whether it ends the batch, as row number `rows`.
    #[inline(always)]
    pub(crate) fn add_row(&mut self, step: (f64, f64), rows: u64) -> bool {
        self.steps.push(step);
        self.steps.len() as u64 >= (rows / ROWS_PER_BATCH_ROW).min(LONGEST_BATCH as u64)
    }

    /// Takes the batch's step, on up to so many `threads`.
    #[inline(never)]
    pub(crate) fn end_batch(&mut self, rows: u64, mut coupled: Coupled<'_>, threads: usize) {
        vectorized(
            #[inline(always)]
            || {
                let Progress { curvature, factored_at: (factored, since), is_stale, .. } =
                    self.progress;
                if curvature > GROWTH * factored || is_stale && rows - since > rows / PATIENCE {
                    self.factor(rows, &coupled, threads);
                }
                self.step(&mut coupled);
                self.sample(threads);
                self.steps.clear();
            },
        );
    }

    /// Whether its [bias](super::bias) is within chance.
    pub(crate) fn is_unbiased(&mut self) -> bool {
        vectorized(
            #[inline(always)]
            || {
                self.bias.is_chance(
                    &self.factors,
                    self.progress.factored_at.0,
                    &mut self.direction.0,
                )
            },
        )
    }

    /// About how far a unit pull would move a row's margin.
    #[inline(always)]
    pub(crate) fn usual_reach(&self) -> f64 {
        self.precision.width() as f64 / self.progress.curvature
    }

    /// The rows of `H`, end to end, as it would be factored.
    pub(crate) fn precision(&self, slots: &[Slot], features: &[u32]) -> Vec<f64> {
        let precision = self.precision.whole();
        let entry = |at: usize| {
            let (row, column) = (at / features.len(), at % features.len());
            let least = if row == column {
                least_precision(&slots[features[row] as usize], self.member)
            } else {
                f64::MIN
            };
            precision.get(row, column).max(least)
        };
        (0..features.len().pow(2)).map(entry).collect()
    }

    #[inline(always)]
    fn factor(&mut self, rows: u64, coupled: &Coupled<'_>, threads: usize) {
        let least =
            |at: usize| least_precision(&coupled.slots[coupled.features[at] as usize], self.member);
        self.factors.factor(self.precision.settle(threads), least, 0.5 * prior(self.member));
        self.progress.factored_at = (self.progress.curvature, rows);
        self.progress.is_stale = false;
    }

    #[inline(always)]
    fn step(&mut self, coupled: &mut Coupled<'_>) {
        let (direction, stride) = (&mut *self.direction.0, self.precision.stride());
        // The sums of members that rest grow as they have grown for the commonest feature.
        let sums = coupled.slots[coupled.features[0] as usize].sums;
        let multiples = sums.map(|sum| (sum / sums.0[self.member]).min(MOST_MULTIPLE));
        let batch = || self.rows.0.chunks_exact(stride).zip(&self.steps);
        for (at, block) in direction.as_chunks_mut::<BLOCK>().0.iter_mut().enumerate() {
            let (mut sums, mut squares) = ([0.0; BLOCK], [0.0; BLOCK]);
            for (row, (pull, curvature)) in batch() {
                let part = &row.as_chunks::<BLOCK>().0[at];
                sums = std::array::from_fn(|lane| sums[lane] + pull * part[lane]);
                if self.is_alone {
                    squares = std::array::from_fn(|lane| {
                        squares[lane] + curvature * part[lane] * part[lane]
                    });
                }
            }
            *block = sums;
            for (&index, square) in
                coupled.features[at * BLOCK..].iter().zip(squares).filter(|_| self.is_alone)
            {
                coupled.slots[index as usize].add_to_sums(square, multiples);
            }
        }
        self.bias.add(direction, self.steps.iter().map(|it| it.0));
        let (gain, mut own) = (self.factors.solve(direction), 0.0);
        for (row, (_, curvature)) in batch() {
            own += curvature * dot(row, direction).powi(2);
        }
        let past = gain * self.progress.curvature / self.progress.factored_at.0;
        self.progress.is_stale |= own > past;
        self.descend(gain / (past + own), coupled);
    }

    /// Moves the weights against the direction. A `size` that is NaN, as that of no gradient, is 0.
    #[inline(always)]
    fn descend(&self, size: f64, Coupled { slots, features, unit }: &mut Coupled<'_>) {
        for (&index, along) in features.iter().zip(&*self.direction.0) {
            let weight = &mut slots[index as usize].weights.0[self.member];
            let moved = f64::from(*weight) - size / *unit * along;
            *weight = if moved.abs() < 1e15 { moved as f32 } else { *weight };
        }
    }

    /// Adds some of the batch's rows to `H`, each with a chance in proportion to its curvature.
    #[inline(always)]
    fn sample(&mut self, threads: usize) {
        let Self { precision, progress, steps, rows, .. } = self;
        let samples = (SAMPLES_PER_FEATURE * precision.width()).max(LEAST_SAMPLES);
        let (least, stride) = (progress.curvature / samples as f64, precision.stride());
        for (row, &(_, curvature)) in rows.0.chunks_exact(stride).zip(&*steps) {
            progress.curvature += curvature;
            progress.unsampled += curvature;
            if progress.unsampled >= least {
                progress.unsampled -= curvature.max(least);
                precision.add_square(curvature.max(least), row, threads);
            }
        }
    }

    /// Adds a feature that the rows so far have lacked.
    pub(super) fn add_feature(&mut self) {
        let old = self.precision.stride();
        self.precision.settle(1).grow(prior(self.member));
        self.factors.grow(prior(self.member));
        let new = self.precision.stride();
        if new > old {
            self.make_room();
            for at in (0..self.steps.len()).rev() {
                self.rows.0.copy_within(at * old..(at + 1) * old, at * new);
                self.rows.0[at * new..][old..new].fill(0.0);
            }
        }
    }

    /// Restates one feature for a scale `1/ratio` times as large. Its prior stays as it is.
    pub(super) fn tighten_prior(&mut self, position: usize, ratio: f64) {
        let precision = self.precision.settle(1);
        precision.scale(position, ratio);
        *precision.diagonal_mut(position) += prior(self.member) * (1.0 - ratio * ratio);
        self.bias.gradient[position] *= ratio;
        let rows = self.rows.0.chunks_exact_mut(self.precision.stride()).take(self.steps.len());
        rows.for_each(|row| row[position] *= ratio);
        self.progress.is_stale = true;
    }

    /// Charges the prior of each feature from `first` on once more, as rows that say they are 0.
    pub(super) fn renew_prior(&mut self, first: usize, rows: u64, mut coupled: Coupled<'_>) {
        self.direction.0.fill(0.0);
        for (position, &index) in coupled.features.iter().enumerate().skip(first) {
            let weight = coupled.slots[index as usize].weights.0[self.member];
            self.direction.0[position] = prior(self.member) * coupled.unit * f64::from(weight);
            *self.precision.settle(1).diagonal_mut(position) += prior(self.member);
        }
        self.factor(rows, &coupled, 1);
        self.factors.solve(&mut self.direction.0);
        self.descend(1.0, &mut coupled);
    }
}

/// `k`.
fn prior(member: usize) -> f64 {
    PRIORS.0[member].into()
}

/// A sample can miss a rare feature, whose slot has its exact curvature. Raising every entry of the
/// diagonal to that would add the sample's noise to it, which swamps what tells close columns apart.
#[inline(always)]
fn least_precision(slot: &Slot, member: usize) -> f64 {
    0.5 * f64::from(slot.sums.0[member])
}
