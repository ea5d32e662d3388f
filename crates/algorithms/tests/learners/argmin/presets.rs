//! The regularizers of each named method, from its formula.

use std::array::from_fn;
use std::rc::Rc;

use regretless_algorithms::{
    DiagonalSchedule, Engine, Form, Rate, Result, ScalarSchedule, Tuned, methods,
};
use regretless_divergences::{ElasticNet, Entropy, Euclidean, GroupLasso, L1Penalty, SquaredNorm};
use regretless_geometry::{
    AnySet, BoxSet, CappedSimplex, HalfSpace, L1Ball, LpBall, Simplex, Whole,
};

use super::convex::{
    Convex, diagonal, elastic_net, entropy, euclidean, quadratic, scaled, signed_entropy,
    squared_norm,
};
use super::{Region, Seen, Update, assert_plays_argmin};
use crate::support::{dot, norm};

pub(super) fn sets() -> Result<Vec<(AnySet, Region)>> {
    let (lower, upper) = ([-0.3, 0.1, -2.0], [0.4, 0.6, 0.05]);
    let mut sets = vec![
        (Whole.into(), Region::Whole),
        (BoxSet::new(lower.to_vec(), upper.to_vec())?.into(), Region::Box { lower, upper }),
        (Simplex::STANDARD.into(), Region::Simplex { total: 1.0, cap: 1.0 }),
    ];
    for (p, radius) in [(1.0, 0.75), (2.0, 0.5), (3.5, 0.375)] {
        sets.push((LpBall::new(p, radius)?.into(), Region::Ball { p, radius }));
    }
    Ok(sets)
}

pub(super) fn nets() -> Result<Vec<(ElasticNet, Convex)>> {
    let net = |(l1, l2)| Ok((ElasticNet::new(l1, l2)?, elastic_net(l1, l2)));
    [(0.0, 0.0), (0.2, 0.0), (0.0, 0.5), (0.1, 0.3)].into_iter().map(net).collect()
}

fn lassos() -> Result<Vec<(L1Penalty, Convex)>> {
    [0.0, 0.15].into_iter().map(|l1| Ok((L1Penalty::new(l1)?, elastic_net(l1, 0.0)))).collect()
}

/// `√Σ‖g‖_p²`.
fn root_of_squares(seen: &[Seen], p: f64) -> f64 {
    seen.iter().map(|round| norm(&round.surprise, p).powi(2)).sum::<f64>().sqrt()
}

fn adagrad_law(step: f64, offset: f64) -> impl Fn(&[Seen]) -> Convex {
    move |seen| {
        let root =
            |j: usize| seen.iter().map(|round| round.surprise[j].powi(2)).sum::<f64>().sqrt();
        quadratic(diagonal(from_fn(|j| (offset + root(j)) / step)))
    }
}

/// A test for each method that takes any set.
macro_rules! on_every_set {
    ($($name:ident: |$set:ident| $method:expr => $law:expr;)*) => {$(
        #[test]
        fn $name() -> Result<()> {
            for ($set, region) in sets()? {
                assert_plays_argmin(&$method?, region, &$law, &nets()?, Update::ALL)?;
            }
            Ok(())
        }
    )*};
}

on_every_set! {
    gradient_descent: |set| methods::gradient_descent(set, 3, 0.7)
        => |seen| euclidean((seen.len().max(1) as f64).sqrt() / 0.7);
    dual_averaging: |set| methods::dual_averaging(set, 3, 1.2)
        => |seen| euclidean((seen.len().max(1) as f64).sqrt() / 1.2);
    adagrad_norm: |set| methods::adagrad_norm(set, 3, 0.6)
        => |seen| euclidean(root_of_squares(seen, 2.0) / 0.6);
    strongly_convex_descent: |set| methods::strongly_convex_descent(set, 3, 1.5)
        => |seen| euclidean(1.5 * seen.len() as f64);
    follow_the_leader: |set| methods::follow_the_leader(set, 3, 0.8)
        => |seen| euclidean(0.8 * seen.len() as f64);
    ada_delay_which_is_not_monotone: |set| methods::ada_delay(set, 3, 2.0, 0.25) => |seen| {
        let age = seen.last().map_or(1, |round| seen.len() as u64 + round.delay);
        euclidean(0.25 + (age as f64).sqrt() / 2.0)
    };
    adagrad: |set| methods::adagrad(set, 3, 0.4) => adagrad_law(0.4, 0.0);
    adagrad_with_an_offset:
        |set| Engine::new(Form::Ftrl, DiagonalSchedule::new(3, 0.9, 0.5)?, set, &[0.0; 3])
        => adagrad_law(0.9, 0.5);
    preconditioned_descent: |set| methods::preconditioned_descent(set, vec![0.5, 2.0, 7.0], 0.5)
        => |_| quadratic(diagonal([1.0, 4.0, 14.0]));
}

#[test]
fn a_set_and_a_penalty_with_no_closed_form() -> Result<()> {
    let (normal, offset) = ([1.0, -2.0, 0.5], 0.1);
    let (set, region) =
        (HalfSpace::new(normal.to_vec(), offset)?, Region::HalfSpace { normal, offset });
    let groups: Convex = Rc::new(|x| {
        let pair = x[0].hypot(x[2]).max(f64::MIN_POSITIVE);
        (pair + x[1].abs(), [x[0] / pair, x[1].signum(), x[2] / pair])
    });
    let penalties = [(GroupLasso::new(0.2, vec![vec![0, 2], vec![1]])?, scaled(0.2, groups))];
    let rate = Rate::adaptive(0.5, 0.2)?.with_smoothness(1.0)?;
    let method =
        Engine::new(Form::Ftrl, ScalarSchedule::new(Euclidean::DENSE, rate), set, &[0.0; 3])?;
    let law = |seen: &[Seen]| euclidean(1.0 + (0.2 + root_of_squares(seen, 2.0)) / 0.5);
    assert_plays_argmin(&method, region, &law, &penalties, &[Update::Explicit, Update::Implicit])
}

#[test]
fn p_norm() -> Result<()> {
    for (p, radius) in [(1.5, 0.5), (1.0, 0.625), (3.0, 0.4375)] {
        let method = methods::p_norm(LpBall::new(p, radius)?, 3, 1.5, 0.8)?;
        let law = |_: &[Seen]| scaled(1.25, squared_norm(1.5));
        assert_plays_argmin(&method, Region::Ball { p, radius }, &law, &lassos()?, Update::ALL)?;
    }
    let schedule = ScalarSchedule::new(SquaredNorm::new(1.25)?, Rate::adaptive(2.0, 0.0)?);
    let method = Engine::new(Form::Ftrl, schedule, Whole, &[0.0; 3])?;
    let law = |seen: &[Seen]| scaled(root_of_squares(seen, 5.0) / 2.0, squared_norm(1.25));
    assert_plays_argmin(&method, Region::Whole, &law, &lassos()?, Update::ALL)
}

#[test]
fn hedge() -> Result<()> {
    let (simplex, region) = (Simplex::new(2.0)?, Region::Simplex { total: 2.0, cap: 2.0 });
    let law = |_: &[Seen]| scaled(2.0, entropy());
    assert_plays_argmin(&methods::hedge(simplex, 3, 0.5)?, region, &law, &lassos()?, Update::ALL)?;

    // The tuned weight is rounded up to a multiple of a quarter of the power of two below it.
    let law = |seen: &[Seen]| {
        let weight = root_of_squares(seen, f64::INFINITY) / 3f64.ln().sqrt();
        let stair = weight.max(1e-9).log2().floor().exp2() / 4.0;
        scaled((weight / stair).ceil() * stair, entropy())
    };
    assert_plays_argmin(&methods::hedge(simplex, 3, Tuned)?, region, &law, &lassos()?, Update::ALL)
}

#[test]
fn hedge_on_the_capped_simplex() -> Result<()> {
    let schedule = ScalarSchedule::new(Entropy::default(), Rate::inverse_sqrt(1.5)?);
    let method = Engine::new(Form::Ftrl, schedule, CappedSimplex::new(1.0, 0.45)?, &[1.0; 3])?;
    let law = |seen: &[Seen]| scaled((seen.len().max(1) as f64).sqrt() / 1.5, entropy());
    let region = Region::Simplex { total: 1.0, cap: 0.45 };
    assert_plays_argmin(&method, region, &law, &lassos()?, Update::ALL)
}

#[test]
fn ada_hedge() -> Result<()> {
    let add_gap = |weight: f64, Seen { point, surprise, .. }: &Seen| {
        let least = surprise.iter().copied().fold(f64::INFINITY, f64::min);
        let mix = dot(point, &surprise.map(|loss| ((least - loss) / weight).exp()));
        let mix_loss = if weight == 0.0 { least } else { least - weight * mix.ln() };
        weight + (dot(point, surprise) - mix_loss) / 3f64.ln()
    };
    let law = |seen: &[Seen]| scaled(seen.iter().fold(0.0, add_gap), entropy());
    let (method, region) =
        (methods::ada_hedge(Simplex::STANDARD, 3)?, Region::Simplex { total: 1.0, cap: 1.0 });
    assert_plays_argmin(&method, region, &law, &lassos()?, Update::ALL)
}

#[test]
fn exponentiated_gradient() -> Result<()> {
    let method = methods::exponentiated_gradient(L1Ball::new(1.5)?, 3, 0.5)?;
    let law = |_: &[Seen]| scaled(2.0, signed_entropy(1.5));
    assert_plays_argmin(
        &method,
        Region::Ball { p: 1.0, radius: 1.5 },
        &law,
        &lassos()?,
        Update::ALL,
    )
}
