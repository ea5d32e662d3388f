//! The adaptive method with the least bound on a sample.

use std::collections::BTreeMap;
use std::f64::consts::SQRT_2;

use regretless_geometry::{AnySet, Bounded, ConvexSet, LpBall, Vector};
use regretless_numerics::{check, reduce};
use serde::{Deserialize, Serialize};

use super::axes::{UNBOUNDED, conjugate, l1_like_exponent};
use super::candidate::{ada_hedge_bound, descent_bound, first_least, leader_bound};
use super::geometry::UNKNOWN_SET;
use super::{GradientSample, Method};
use crate::Result;

/// The entropy's tuned step moves in stairs, up to a quarter below the smooth one. That raises half
/// of its bound by as much.
const STAIRS: f64 = 1.125;

/// The answer of [`choose_adaptive`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Choice {
    method: Method,
    bound: f64,
    reason: String,
}

impl Choice {
    /// The method, to be run with the [`Tuned`](regretless_algorithms::Tuned) step.
    pub fn method(&self) -> Method {
        self.method
    }

    /// A bound on its regret, if the sample were the gradients.
    pub fn bound(&self) -> f64 {
        self.bound
    }

    /// Why this method, in a sentence.
    pub fn reason(&self) -> &str {
        &self.reason
    }
}

/// The named method whose regret bound on `sample`, with the [`Tuned`](regretless_algorithms::Tuned)
/// step, is least. Rescaling the whole sample does not change the choice.
///
/// | Set | Compared, with a tie going to the first |
/// | --- | --- |
/// | a box, or the ℓ∞ ball | [`Method::AdaGrad`], [`Method::AdaGradNorm`] |
/// | the ℓ1 ball | [`Method::ExponentiatedGradient`], and the two forms of AdaGrad |
/// | an ℓp ball with `1 < p < 2` | [`Method::PNorm`], and the two forms of AdaGrad |
/// | any other ball, or one with weights | [`Method::AdaGradNorm`], [`Method::AdaGrad`] |
/// | the simplex | [`Method::AdaHedge`], and the two forms of AdaGrad |
///
/// ```
/// use regretless_analysis::advisor::{GradientSample, Method, choose_adaptive};
/// use regretless_geometry::{BoxSet, L2Ball, Row};
///
/// let mut sample = GradientSample::new();
/// sample.record_row(Row::new(&[0, 7], &[1.0, 0.5])?);
/// sample.record_row(Row::new(&[0, 90], &[1.0, 2.0])?);
/// let on_box = choose_adaptive(&BoxSet::cube(1.0)?.into(), 100, &sample)?;
/// let on_ball = choose_adaptive(&L2Ball::new(1.0)?.into(), 100, &sample)?;
/// assert_eq!((on_box.method(), on_ball.method()), (Method::AdaGrad, Method::AdaGradNorm));
/// # Ok::<(), regretless_analysis::Error>(())
/// ```
///
/// # Errors
///
/// If the set is unbounded, or `dimension` is 0, is not the set's, or is less than the sample's.
pub fn choose_adaptive(set: &AnySet, dimension: usize, sample: &GradientSample) -> Result<Choice> {
    check::number("the dimension", "at least 1", dimension as f64, dimension > 0)?;
    sample.check_within(dimension)?;
    let diameter = set.diameter(dimension)?;
    if diameter.is_infinite() {
        return Err(UNBOUNDED);
    }
    let scalar =
        (Method::AdaGradNorm, descent_bound(diameter, sample.norms(2.0, |_| 1.0).length()));
    let diagonal = (Method::AdaGrad, adagrad_bound(set, sample)?);
    let (first, others) = match set {
        AnySet::Ball(ball) if ball.norm().p().is_finite() => {
            match mirror(ball, dimension, sample) {
                Some(mirror) => (mirror, vec![scalar, diagonal]),
                None => (scalar, vec![diagonal]),
            }
        }
        AnySet::Simplex(simplex) => {
            let ranges: Vec<f64> =
                sample.gradients().map(|entries| range(entries, dimension)).collect();
            let bound = ada_hedge_bound(dimension, ranges.length(), reduce::max_size(&ranges));
            ((Method::AdaHedge, simplex.total() * bound), vec![scalar, diagonal])
        }
        _ => (diagonal, vec![scalar]),
    };
    let (method, bound) = first_least(first, others.iter().copied(), |entry| entry.1);
    check::number("the bound on the sample", "finite", bound, bound.is_finite())?;
    let rivals = others.into_iter().chain([first]).filter(|entry| entry.0 != method);
    let name = method.in_words();
    let reason = match rivals.min_by(|left, right| left.1.total_cmp(&right.1)) {
        Some((rival, next)) if bound > 0.0 => format!(
            "On a sample of {}, {name} has the least regret bound; that of {} is {:.2} times as large.",
            sample.len(),
            rival.in_words(),
            next / bound
        ),
        _ => format!("The sample cannot tell the methods apart, and {name} suits the set."),
    };
    Ok(Choice { method, bound, reason })
}

/// `Σ_j (width_j²/(2·step) + step)·√Σ_t g_j²`, at the step `widest/√2`.
fn adagrad_bound(set: &AnySet, sample: &GradientSample) -> Result<f64> {
    let width = |j: usize| match set {
        AnySet::Box(sides) => Ok(sides.interval(j).1 - sides.interval(j).0),
        AnySet::Ball(ball) => Ok(2.0 * ball.radius() / ball.norm().weights().map_or(1.0, |w| w[j])),
        AnySet::Simplex(simplex) => Ok(simplex.total()),
        _ => Err(UNKNOWN_SET),
    };
    let distinct = set.dimension().unwrap_or(1);
    let widest = (0..distinct).try_fold(0.0, |widest, j| width(j).map(|next| next.max(widest)))?;
    let mut roots = BTreeMap::new();
    for &(j, value) in sample.gradients().flatten() {
        let root = roots.entry(j).or_insert(0.0);
        *root = value.hypot(*root);
    }
    let share = |width: f64| if width > 0.0 { width * (width / widest) + widest } else { 0.0 };
    roots.into_iter().map(|(j, root)| Ok(share(width(j)?) / SQRT_2 * root)).sum()
}

/// The mirror method for an unweighted ball with `p < 2`, and its bound.
fn mirror(ball: &LpBall, dimension: usize, sample: &GradientSample) -> Option<(Method, f64)> {
    let (p, radius) = (ball.norm().p(), ball.radius());
    if p >= 2.0 || radius == 0.0 || ball.norm().weights().is_some() {
        return None;
    }
    let bound = |reach: f64, dual: f64| {
        let norms = sample.norms(dual, |_| 1.0);
        leader_bound(radius * reach, norms.length(), reduce::max_size(&norms))
    };
    if p == 1.0 {
        let reach = (2.0 * (2.0 * dimension as f64).ln()).sqrt();
        return Some((Method::ExponentiatedGradient, STAIRS * bound(reach, f64::INFINITY)));
    }
    let exponent = p.max(l1_like_exponent(dimension).min(2.0));
    Some((Method::PNorm { exponent }, bound((exponent - 1.0).sqrt().recip(), conjugate(exponent))))
}

/// The largest difference between two entries of a gradient, given those that are not 0.
fn range(entries: &[(usize, f64)], dimension: usize) -> f64 {
    let zero = (entries.len() < dimension).then_some(0.0);
    let values = || entries.iter().map(|entry| entry.1).chain(zero);
    values().fold(f64::NEG_INFINITY, f64::max) - values().fold(f64::INFINITY, f64::min)
}
