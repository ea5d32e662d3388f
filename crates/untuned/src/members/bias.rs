//! Whether the rows still pull a matrix's weights in no direction but by chance.
//!
//! ```text
//! G ← λ·G + Σ e·z        P ← λ²·P + Σ e²        S = GᵀC⁻¹G/P
//! ```
//!
//! The sums are over a batch, `λ` forgets, and `C` is the mean of `zzᵀ` under the curvatures. While the best
//! weights stand still, `S` is about `χ²` in as many degrees as there are features. If they move, and that
//! costs `δ` a row, it gains about `4δ` for each row that is remembered.

use super::{blocks::Blocks, triangle::Factors};

/// A row counts `1/e` after so many others.
const MEMORY: f64 = 8192.0;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Bias {
    /// `G`.
    pub(crate) gradient: Blocks,
    /// `P`.
    pub(crate) squares: f64,
}

impl Bias {
    /// Adds the `gradient` of a batch of rows that have these `pulls`.
    #[inline(always)]
    pub(super) fn add(&mut self, gradient: &[f64], pulls: impl ExactSizeIterator<Item = f64>) {
        let kept = 1.0 - pulls.len() as f64 / MEMORY;
        self.gradient.iter_mut().zip(gradient).for_each(|(sum, more)| *sum = kept * *sum + more);
        self.squares = kept * kept * self.squares + pulls.map(|pull| pull * pull).sum::<f64>();
    }

    /// Whether `S` is as small as chance makes it. The `factors` are those of `C` times this `curvature`.
    #[inline(always)]
    pub(super) fn is_chance(&self, factors: &Factors, curvature: f64, room: &mut [f64]) -> bool {
        room.copy_from_slice(&self.gradient);
        // That is twice its mean, and more than five standard deviations above it.
        let limit = (2 * factors.pivots.len() + 16) as f64;
        factors.solve(room) * curvature <= limit * self.squares
    }
}
