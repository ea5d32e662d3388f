//! Weighted ℓp balls and boxes, in closed form.
//!
//! All depends on the stakes `c_j`: the set's reach along axis `j`, times the gradients' scale.

use std::f64::consts::SQRT_2;

use regretless_numerics::{LEAST_RELATIVE_WEIGHT, reduce};

use super::axes::{Axes, conjugate, embedding, holder_exponent, l1_like_exponent, relative_powers};
use super::candidate::Candidate;
use super::candidate_bounds::CandidateBounds;
use super::gradients::GradientBall;
use super::lower::LowerBound;
use super::walks::Walks;
use super::{Method, Regime};

/// Numbers this close are taken as equal in naming the regime. No bound depends on it.
const ROUNDING: f64 = 1e-9;

pub(super) fn candidate_bounds(
    axes: &Axes,
    gradients: &GradientBall,
    rounds: u64,
) -> CandidateBounds {
    let (p, q, dimension) = (axes.p, gradients.q, axes.reach.len());
    let stakes = product(&axes.reach, &gradients.scales);
    let is_quadratically_convex = p >= 2.0 || dimension == 1 || axes.radius == 0.0;
    let preconditioner = best_preconditioner(axes, &stakes, q);
    let mut rivals = vec![diagonal(Method::Preconditioned, axes, gradients, &preconditioner)];
    let mut lower = on_one_line(axes, gradients, &stakes, rounds);
    if p > 2.0 && q < 2.0 {
        let shares = relative_powers(&stakes, holder_exponent(p, 2.0));
        let split = LowerBound::on_rectangle(gradients, &shares, rounds);
        let bound = support(axes, &split.direction);
        lower = lower.or(split.worth(bound));
    }
    if !is_quadratically_convex {
        rivals.extend(mirrors(axes, gradients));
        if q > 2.0 {
            let walks = Walks::norm(conjugate(p), rounds);
            lower = lower.or(LowerBound::on_many_lines(gradients, &stakes, &walks));
        }
    }
    let regime = if is_quadratically_convex {
        Regime::quadratically_convex(q)
    } else {
        regime(p, q, &stakes)
    };
    CandidateBounds {
        rounds,
        regime,
        is_quadratically_convex,
        preconditioner,
        adagrad: p
            .is_infinite()
            .then(|| (SQRT_2 * axes.radius, (0..dimension).map(|j| axes.weight(j)).collect())),
        descent: diagonal(Method::GradientDescent, axes, gradients, &vec![1.0; dimension]),
        rivals,
        staying: embedding(&stakes, q, conjugate(p)),
        lower,
    }
}

/// The theorem for `p < 2` is about the dual norm, with the dual weights.
fn regime(p: f64, q: f64, stakes: &[f64]) -> Regime {
    let is_dual = (p.recip() + q.recip() - 1.0).abs() <= ROUNDING
        && reduce::min(stakes) >= (1.0 - ROUNDING) * reduce::max_size(stakes);
    if !is_dual {
        Regime::Unproved
    } else if p <= l1_like_exponent(stakes.len()) {
        Regime::NearL1
    } else {
        Regime::BetweenL1AndL2
    }
}

/// `λ_j ∝ c_j^(k(1 − 2/p))/reach_j²` with `1/k = 1 − 1/p − 1/q`, where `p` and `q` are raised to 2.
fn best_preconditioner(axes: &Axes, stakes: &[f64], q: f64) -> Vec<f64> {
    let (set_gap, norm_gap) = (0.5 - axes.p.recip(), 0.5 - q.max(2.0).recip());
    let power = if set_gap > 0.0 { 2.0 * set_gap / (set_gap + norm_gap) } else { 0.0 };
    let log = |(stake, reach): (&f64, &f64)| {
        (*reach > 0.0).then(|| power * stake.ln() - 2.0 * reach.ln())
    };
    let logs: Vec<Option<f64>> = stakes.iter().zip(&axes.reach).map(log).collect();
    let top = logs.iter().flatten().copied().fold(f64::NEG_INFINITY, f64::max);
    let relative = |log: f64| (log - top).exp().max(LEAST_RELATIVE_WEIGHT);
    logs.into_iter().map(|log| log.map_or(1.0, relative)).collect()
}

/// Descent in the metric `λ`: the radius is `sup ‖√λ ⊙ θ‖₂`, and the slope `sup ‖g/√λ‖₂`.
fn diagonal(method: Method, axes: &Axes, gradients: &GradientBall, metric: &[f64]) -> Candidate {
    let roots: Vec<f64> = metric.iter().map(|weight| weight.sqrt()).collect();
    let unless_pinned = |j: usize| if axes.reach[j] > 0.0 { roots[j].recip() } else { 0.0 };
    Candidate {
        method,
        radius: embedding(&product(&roots, &axes.reach), axes.p, 2.0),
        slope: gradients.largest(2.0, unless_pinned),
    }
}

/// The mirror maps for `p < 2`, which act on `w ⊙ θ`.
fn mirrors(axes: &Axes, gradients: &GradientBall) -> impl Iterator<Item = Candidate> {
    let (dimension, radius) = (axes.reach.len(), axes.radius);
    let largest = |p| gradients.largest(p, |j| axes.weight(j).recip());
    // Below the dual of the gradients' exponent, a smaller one only weakens the convexity.
    let exponent = axes.p.max(l1_like_exponent(dimension)).max(conjugate(gradients.q));
    let p_norm = (exponent < 2.0).then(|| Candidate {
        method: Method::PNorm { exponent },
        radius: radius / (exponent - 1.0).sqrt(),
        slope: largest(conjugate(exponent)),
    });
    let entropy = (axes.p == 1.0).then(|| Candidate {
        method: Method::ExponentiatedGradient,
        radius: (2.0 * radius * (2.0 * dimension as f64).ln()).sqrt(),
        slope: radius.sqrt() * largest(f64::INFINITY),
    });
    entropy.into_iter().chain(p_norm)
}

/// Random signs on the gradient that pairs best with the set.
fn on_one_line(axes: &Axes, gradients: &GradientBall, stakes: &[f64], rounds: u64) -> LowerBound {
    let k = holder_exponent(gradients.q, conjugate(axes.p));
    let direction = if k.is_finite() {
        relative_powers(stakes, k / gradients.q)
    } else {
        let top = reduce::max_size(stakes);
        let first = stakes.iter().position(|&stake| stake == top);
        (0..stakes.len()).map(|j| f64::from(Some(j) == first)).collect()
    };
    let gradient = gradients.on_surface(direction);
    LowerBound::on_one_line(support(axes, &gradient), gradient, rounds)
}

/// The support function, about the centre.
fn support(axes: &Axes, direction: &[f64]) -> f64 {
    reduce::lp_norm(&product(&axes.reach, direction), conjugate(axes.p))
}

fn product(first: &[f64], second: &[f64]) -> Vec<f64> {
    first.iter().zip(second).map(|(left, right)| left * right).collect()
}
