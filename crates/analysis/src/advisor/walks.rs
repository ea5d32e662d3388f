//! Means of simple random walks `S_n`, computed without sampling.

use std::f64::consts::PI;

/// A longer walk is taken as one of this length, scaled. Its tails are a little lighter, so the
/// means come out low, by about one part in 10⁴ or less.
const LONGEST: u64 = 1 << 16;
/// Past this exponent the max norm stands in for the ℓp norm, which is never smaller.
const MAX_EXPONENT: f64 = 128.0;
/// Positions less likely than this, beside the likeliest, are dropped.
const NEGLIGIBLE: f64 = 1e-24;

/// `E|S_n|`, which is `2m·C(2m, m)/4^m` for `m = ⌈n/2⌉`.
pub(super) fn mean_distance(steps: u64) -> f64 {
    let m = steps.div_ceil(2);
    if m <= 32 {
        (1..=m).fold(2.0 * m as f64, |mean, k| mean * (1.0 - 0.5 / k as f64))
    } else {
        let x = (m as f64).recip();
        (4.0 / (PI * x)).sqrt() * (-x / 8.0 + x.powi(3) / 192.0 - x.powi(5) / 640.0).exp()
    }
}

/// The mean of a maximum over independent walks, `least + ∫ (1 − F(y)^count) dy`, for any count.
pub(super) struct Walks {
    least: f64,
    /// The width of each piece of the integral, and `1 − F` there.
    pieces: Vec<(f64, f64)>,
}

impl Walks {
    /// For `E max_j S_j`.
    pub(super) fn maximum(steps: u64) -> Self {
        let distances = distances(steps);
        let side = |sign: f64| distances.iter().map(move |(at, chance)| (sign * at, chance / 2.0));
        Self::of_law(&side(-1.0).rev().chain(side(1.0)).collect::<Vec<_>>())
    }

    /// For `E‖S‖_p`, with `p ≥ 2`.
    ///
    /// If the `Z_j` are Fréchet variables of shape `p`, then `max |S_j|·Z_j` has the law of
    /// `‖S‖_p·Z`. That turns the norm into a maximum, with `F(y) = E exp(−(|S|/y)^p)`. The
    /// trapezoid rule in `ln y` is accurate to ten digits, and cutting its ends only lowers it.
    pub(super) fn norm(p: f64, steps: u64) -> Self {
        let distances = distances(steps);
        if p > MAX_EXPONENT {
            return Self::of_law(&distances);
        }
        let logs: Vec<_> = distances.iter().map(|(at, chance)| (at.ln(), *chance)).collect();
        let beyond = |log_y: f64| -> f64 {
            let exceeds = |x: f64| if x > 4.0 { 1.0 } else { -(-x.exp()).exp_m1() };
            logs.iter().map(|(log, chance)| chance * exceeds(p * (log - log_y))).sum()
        };
        let typical = (steps as f64).ln() / 2.0;
        let (first, last, spacing) = (typical - 21.0, typical + 2.5 + 40.0 / (p - 1.0), 0.4 / p);
        let width = spacing / gamma(1.0 - p.recip());
        let nodes = (0..=((last - first) / spacing) as usize).map(|i| first + i as f64 * spacing);
        Self {
            least: 0.0,
            pieces: nodes.map(|log_y| (width * log_y.exp(), beyond(log_y))).collect(),
        }
    }

    /// For the maximum of a law, given as increasing values with their chances.
    fn of_law(law: &[(f64, f64)]) -> Self {
        let mut beyond = 0.0;
        let pieces = law.windows(2).rev().map(|pair| {
            beyond += pair[1].1;
            (pair[1].0 - pair[0].0, beyond)
        });
        Self { least: law[0].0, pieces: pieces.collect() }
    }

    /// The mean over `count` walks.
    pub(super) fn mean(&self, count: usize) -> f64 {
        let any_beyond = |beyond: f64| -(count as f64 * (-beyond.min(1.0)).ln_1p()).exp_m1();
        self.least
            + self.pieces.iter().map(|&(width, beyond)| width * any_beyond(beyond)).sum::<f64>()
    }
}

/// The law of `|S_n|`: increasing values with their chances.
fn distances(steps: u64) -> Vec<(f64, f64)> {
    let n = steps.min(LONGEST) as f64;
    let stretch = (steps as f64 / n).sqrt();
    let (mut law, mut at, mut weight) = (Vec::new(), n % 2.0, 1.0);
    while weight > NEGLIGIBLE {
        law.push((stretch * at, if at == 0.0 { weight } else { 2.0 * weight }));
        weight *= (n - at) / (n + at + 2.0);
        at += 2.0;
    }
    let total: f64 = law.iter().map(|(_, weight)| weight).sum();
    law.into_iter().map(|(at, weight)| (at, weight / total)).collect()
}

/// `Γ(x) = ∫ exp(x·u − eᵘ) du` by the trapezoid rule, for `x` from ½ to 1.
fn gamma(x: f64) -> f64 {
    (-320..=16).map(|i| f64::from(i) / 4.0).map(|u| (x * u - u.exp()).exp() / 4.0).sum()
}
