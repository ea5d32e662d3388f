//! Playing a game, and random problems.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use regretless_algorithms::Learner;
use regretless_analysis::advisor::Gradients;
use regretless_analysis::{Certificate, Result};
use regretless_geometry::Bounded;
use regretless_oracles::Oracle;

pub(crate) type Random = Xoshiro256PlusPlus;

pub(crate) const INFINITY: f64 = f64::INFINITY;

pub(crate) fn random(seed: u64) -> Random {
    Random::seed_from_u64(seed)
}

/// Positive numbers, log-uniform within a factor `spread` of 1.
pub(crate) fn scales(random: &mut Random, count: usize, spread: f64) -> Vec<f64> {
    (0..count).map(|_| spread.powf(random.random_range(-1.0..1.0))).collect()
}

pub(crate) fn weighted(q: f64, weights: &[f64]) -> Result<Gradients> {
    Gradients::new(q, 1.0)?.with_weights(weights.to_vec())
}

/// The regret against the best point of `set`, on the linear losses that `gradient` picks from the
/// round and the point. Every point played must be in the set.
pub(crate) fn regret(
    mut learner: impl Learner<Point = [f64]>,
    set: &impl Bounded,
    rounds: u64,
    mut gradient: impl FnMut(u64, &[f64]) -> Result<Vec<f64>>,
) -> Result<f64> {
    let mut certificate = Certificate::new(learner.point().len());
    for round in 0..rounds {
        assert!(set.contains(learner.point()), "round {round}: {:?}", learner.point());
        let gradient = gradient(round, learner.point())?;
        certificate.record(learner.point(), &gradient)?;
        learner.update(&gradient)?;
    }
    certificate.value(set)
}

pub(crate) fn regret_against(
    learner: impl Learner<Point = [f64]>,
    set: &impl Bounded,
    rounds: u64,
    oracle: &mut dyn Oracle,
) -> Result<f64> {
    regret(learner, set, rounds, |_, point| oracle.gradient_at(point).map(<[f64]>::to_vec))
}

#[track_caller]
pub(crate) fn assert_close(actual: f64, expected: f64, tolerance: f64) {
    let error = (actual - expected).abs();
    assert!(error <= tolerance * expected.abs(), "{actual} is not {expected}");
}
