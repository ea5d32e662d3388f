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
        // `χ²` in `n` degrees has the mean `n` and the variance `2n`, so this is over five standard deviations out.
        let limit = (2 * factors.pivots.len() + 16) as f64;
        factors.solve(room) * curvature <= limit * self.squares
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::{Bias, Blocks, Factors};

    /// The share of 1000 batches after which the bias is within chance, where each of 16 features is ±1 and
    /// the first has a weight that is off by this `error`.
    fn calm_share(error: f64) -> f64 {
        let (mut random, mut bias, mut factors) =
            (Xoshiro256PlusPlus::seed_from_u64(1), Bias::default(), Factors::default());
        let (mut sign, mut room) = (|| if random.random() { 1.0 } else { -1.0 }, Blocks::default());
        (0..16).for_each(|_| factors.grow(5000.0));
        bias.gradient.resize(16);
        room.resize(16);
        let mut is_calm = || {
            let rows = [(); 128]
                .map(|()| [(); 16].map(|()| sign()))
                .map(|z| (3.0 * (sign() + error * z[0]), z));
            let gradient: [f64; 16] =
                std::array::from_fn(|at| rows.iter().map(|(pull, z)| pull * z[at]).sum());
            bias.add(&gradient, rows.iter().map(|it| it.0));
            bias.is_chance(&factors, 5000.0, &mut room)
        };
        (0..1000).filter(|_| is_calm()).count() as f64 / 1000.0
    }

    /// An error adds `16384·error²` to a statistic whose mean is 16, and whose limit is 48. That takes some 60 batches.
    #[test]
    fn a_bias_shows_once_it_passes_the_limit() {
        assert!(calm_share(0.0) == 1.0 && calm_share(0.02) > 0.95 && calm_share(0.07) < 0.2);
    }
}
