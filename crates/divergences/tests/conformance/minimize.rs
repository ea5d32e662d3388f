//! [`Minimize`]: a step meets its variational inequality, for every pairing of set and penalty.

use std::borrow::Borrow;

use proptest::prop_assert;
use proptest::test_runner::TestCaseResult;
use regretless_divergences::{
    Diagonal, ElasticNet, Entropy, Euclidean, GroupLasso, L1Penalty, L2Penalty, Minimize,
    NoPenalty, Penalty, Regularizer, Result, SignedEntropy, SquaredNorm, Step,
};
use regretless_geometry::{
    BoxSet, ConvexSet, Intersection, L1Ball, L2Ball, LpBall, Product, Simplex, SparseVector,
    SquareRoot, Vector, Whole,
};

use crate::sample::{Opaque, Sample, along, conform, edited, for_all, near, times};
use crate::users_own::Cosh;

const TOLERANCE: f64 = 1e-9;
/// The step size that stands for no curvature at all.
const FLAT: f64 = 1e150;

conform! { quadratics_on_an_unbounded_set;
    whole: |_| Whole,
    orthant: |_| BoxSet::uniform(0.0, f64::INFINITY)?,
    half_space: |s| s.half_space()?,
}

conform! { quadratics;
    any_box: |s| s.any_box()?,
    l1_ball: |s| L1Ball::new(s.radius)?,
    l2_ball: |s| L2Ball::new(s.radius)?,
    weighted_ball: |s| s.weighted_ball()?,
    simplex: |s| Simplex::new(s.radius)?,
    capped_simplex: |s| s.capped_simplex()?,
    simplex_times_ball: |s| Product::new(Simplex::STANDARD, s.len().div_ceil(2), L2Ball::new(s.radius)?),
    ball_and_box: |s| Intersection::new(L1Ball::new(s.radius)?, s.centred_box()?),
    square_root: |s| SquareRoot::new(L2Ball::new(s.radius)?)?,
    users_own_set: |s| Opaque(L1Ball::new(s.radius)?),
}

conform! { pairing;
    squared_norm_anywhere: |s| (SquaredNorm::new(1.0 + s.fraction)?, Whole, L1Penalty::new(0.5)?),
    squared_norm_on_its_ball: |s| (SquaredNorm::new(1.0 + s.fraction)?, LpBall::new(1.0 + s.fraction, s.radius)?, NoPenalty),
    squared_norm_on_l1_ball: |s| (SquaredNorm::new(1.0 + s.fraction)?, L1Ball::new(s.radius)?, L1Penalty::new(0.5)?),
    squared_norm_on_l2_ball: |s| (SquaredNorm::new(1.0 + s.fraction)?, L2Ball::new(s.radius)?, NoPenalty),
    squared_norm_on_any_ball: |s| (SquaredNorm::new(1.0 + s.fraction)?, s.ball()?, L1Penalty::new(0.5)?),
    entropy: |s| (Entropy::new(Simplex::new(s.radius)?), Simplex::new(s.radius)?, L1Penalty::new(0.5)?),
    capped_entropy: |s| (Entropy::new(Simplex::new(s.radius)?), s.capped_simplex()?, NoPenalty),
    signed_entropy: |s| (SignedEntropy::new(L1Ball::new(s.radius)?)?, L1Ball::new(s.radius)?, L1Penalty::new(0.5)?),
    users_own_regularizer: |s| (Cosh, s.any_box()?, NoPenalty),
}

fn quadratics(set: &dyn ConvexSet, sample: &Sample) -> TestCaseResult {
    // The digits of an unrelated number choose, so that each sample pays for one pairing.
    let choice = sample.fraction.to_bits() % 13;
    let size = if choice < 4 { FLAT } else { sample.weights[0] };
    let Sample { metric, radius, fraction, .. } = sample;
    match choice % 4 {
        0 => each_quadratic(set, &NoPenalty, metric, size, sample),
        1 => each_quadratic(set, &L1Penalty::new(*fraction)?, metric, size, sample),
        2 => each_quadratic(set, &ElasticNet::new(*fraction, *radius)?, metric, size, sample),
        _ => {
            each_quadratic(set, &GroupLasso::new(*fraction, sample.groups())?, metric, size, sample)
        }
    }
}

fn quadratics_on_an_unbounded_set(set: &dyn ConvexSet, sample: &Sample) -> TestCaseResult {
    let (curvatures, size) = (&sample.weights, sample.radius);
    each_quadratic(set, &NoPenalty, curvatures, size, sample)?;
    // Without curvature, only a penalty that outweighs the linear term keeps the step finite.
    for (size, strength) in [(size, sample.fraction), (FLAT, sample.y.length() + 0.1)] {
        each_quadratic(set, &L1Penalty::new(strength)?, curvatures, size, sample)?;
        each_quadratic(set, &ElasticNet::new(sample.fraction, 1.0)?, curvatures, size, sample)?;
        each_quadratic(
            set,
            &GroupLasso::new(strength, sample.groups())?,
            curvatures,
            size,
            sample,
        )?;
    }
    Ok(())
}

fn each_quadratic(
    set: &dyn ConvexSet,
    penalty: &impl Penalty,
    curvatures: &[f64],
    size: f64,
    sample: &Sample,
) -> TestCaseResult {
    is_optimal(&Euclidean::DENSE, &set, penalty, size, sample)?;
    #[cfg(feature = "matrix")]
    is_optimal(
        &regretless_divergences::FullMatrix::new(sample.matrix()?),
        &set,
        penalty,
        size,
        sample,
    )?;
    is_optimal(&Diagonal::new(curvatures.to_vec())?, &set, penalty, size, sample)
}

fn pairing<X: ConvexSet, P: Penalty>(
    (regularizer, set, penalty): &(impl Minimize<X, P, Point = [f64]>, X, P),
    sample: &Sample,
) -> TestCaseResult {
    [sample.weights[0], FLAT]
        .into_iter()
        .try_for_each(|size| is_optimal(regularizer, set, penalty, size, sample))
}

/// With `s` the gradient of the smooth terms at the answer, no point of the set has a lower
/// `⟨s, ·⟩ + weight·ψ`.
fn is_optimal<R: Minimize<X, P, Point = [f64]>, X: ConvexSet, P: Penalty>(
    regularizer: &R,
    set: &X,
    penalty: &P,
    size: f64,
    sample: &Sample,
) -> TestCaseResult {
    let (linear, weight) = (&sample.y[..], 1.5);
    let label =
        format!("{} with {} at {size:e}", std::any::type_name::<R>(), std::any::type_name::<P>());
    let project = |point: &[f64]| edited(point, |point| set.project(point));
    // Between two points of the set, so that an entropy starts inside its domain.
    let centre = project(&linear.origin())?;
    let start = regularizer.iterate(&along(
        &centre,
        sample.fraction,
        &project(&sample.x)?.minus(&centre),
    ))?;
    let mut next = start.clone();
    let outcome = regularizer.minimize(
        set,
        &Step::new(linear, size)?.with_penalty(penalty, weight)?,
        &mut next,
    );
    prop_assert!(outcome.is_ok(), "{label}: {outcome:?}");
    let answer: &[f64] = next.borrow();
    prop_assert!(set.contains(answer), "{label}: {answer:?} is outside");

    let mut slope = linear.to_vec();
    regularizer.add_gradient_change(size.recip(), &next, &start, &mut slope);
    let mut stiffness = linear.origin();
    regularizer.add_gradient_change(
        size.recip(),
        &next,
        &regularizer.iterate(&centre)?,
        &mut stiffness,
    );
    let force = 1.0 + linear.length() + slope.length() + stiffness.length();
    let reach = 1.0 + answer.length();
    let merit = |point: &[f64]| penalty.value(point).map(|value| slope.dot(point) + weight * value);
    let mut rivals = sample.rows.clone();
    for length in [1e-3, 1.0].map(|share| share * reach / force) {
        let descent = Step::new(&slope[..], length)?.with_penalty(penalty, weight)?;
        let mut rival = answer.to_vec();
        Euclidean::DENSE.minimize(set, &descent, &mut rival)?;
        rivals.extend([rival, along(answer, -length, &slope), times(0.999, answer)]);
    }
    for rival in rivals {
        let rival = project(&rival)?;
        let gain = merit(answer)? - merit(&rival)?;
        prop_assert!(
            gain <= TOLERANCE * force * reach,
            "{label}: {rival:?} beats {answer:?} by {gain:e}"
        );
    }
    prop_assert!(sample.non_finite().iter().all(|bad| Step::new(&bad[..], size).is_err()));
    let short = Step::new(&linear[1..], size)?.with_penalty(penalty, weight)?;
    prop_assert!(regularizer.minimize(set, &short, &mut next).is_err());
    Ok(())
}

#[test]
fn a_sparse_step_matches_the_dense_one() {
    for_all(|sample| {
        let sparse = |entries: &[f64]| SparseVector::new((0..).zip(entries.to_vec()));
        let (ball, penalty) = (L2Ball::new(sample.radius)?, L2Penalty::new(sample.fraction)?);
        let (mut dense, mut point, linear) =
            (sample.x.clone(), sparse(&sample.x)?, sparse(&sample.y)?);
        Euclidean::DENSE.minimize(
            &ball,
            &Step::new(&sample.y[..], 0.3)?.with_penalty(&penalty, 2.0)?,
            &mut dense,
        )?;
        Euclidean::<SparseVector>::default().minimize(
            &ball,
            &Step::new(&linear, 0.3)?.with_penalty(&penalty, 2.0)?,
            &mut point,
        )?;
        let entries: Vec<f64> = (0..sample.len() as u64).map(|j| point.get(j)).collect();
        near(&entries, &dense, 1e-13 * (1.0 + dense.length()))
    });
}

#[test]
fn a_weight_that_underflows_recovers() -> Result<()> {
    let entropy = Entropy::default();
    let mut weights = entropy.iterate(&[0.5, 0.5])?;
    for losses in [[0.0, 2000.0], [2000.0, 0.0]] {
        entropy.minimize(&Simplex::STANDARD, &Step::new(&losses[..], 1.0)?, &mut weights)?;
    }
    assert_eq!(weights.point(), [0.5, 0.5]);
    Ok(())
}

#[test]
fn a_tiny_signed_entropy_step_keeps_its_digits() -> Result<()> {
    let ball = L1Ball::new(1.0)?;
    let entropy = SignedEntropy::new(ball)?;
    for size in [1e-200, 1e-20, 1e-8, 1e-3, 0.09, 0.11, 3.0] {
        let mut iterate = entropy.iterate(&[0.0])?;
        entropy.minimize(&ball, &Step::new(&[-1.0][..], size)?, &mut iterate)?;
        assert!((iterate.point()[0] / size.tanh() - 1.0).abs() <= 1e-14, "at {size:e}");
    }
    Ok(())
}
