//! In every regime, regret stays below `upper`, and random signs force `lower`.

use rand::RngExt;
use regretless_algorithms::Learner;
use regretless_analysis::advisor::{
    Advice, Advisable, Gradients, Method, Regime, advise, advise_adaptive,
};
use regretless_analysis::{Result, Summary};
use regretless_geometry::{
    BoxSet, Intersection, L1Ball, L2Ball, LpBall, Norm, Product, Simplex, SquareRoot, Vector,
};

use crate::support::{INFINITY, random, regret, regret_against, scales, weighted};

const SEEDS: u64 = 200;

struct Game<'a, X> {
    set: &'a X,
    gradients: &'a Gradients,
    dimension: usize,
    rounds: u64,
}

impl<X: Advisable> Game<'_, X> {
    /// The allowed gradient that reaches furthest along `direction`.
    fn strongest(&self, direction: &[f64]) -> Result<Vec<f64>> {
        let mut gradient = vec![0.0; self.dimension];
        self.gradients.norm().maximize_linear(direction, &mut gradient)?;
        gradient.scale(self.gradients.radius());
        Ok(gradient)
    }

    /// The worst regret against adversaries that watch the learner, as a share of `upper`.
    fn worst_share(&self, advice: &Advice<X>) -> Result<f64> {
        let (mut random, mut worst) = (random(1), 0.0);
        let centre = advice.learner().point().to_vec();
        for style in 0..12 {
            let push: Vec<f64> =
                (0..self.dimension).map(|_| random.random_range(-1.0..1.0)).collect();
            let mut target = vec![0.0; self.dimension];
            self.set.minimize_linear(&push, &mut target)?;
            let regret = regret(advice.learner(), self.set, self.rounds, |round, point| {
                // Punish each step away from the centre, and then pull towards one corner.
                let is_pulling = round >= self.rounds * (style % 4) / 4;
                let mut direction = point.to_vec();
                direction.add_scaled(-1.0, if is_pulling { &target } else { &centre });
                direction.add_scaled(1e-9, &push);
                let mut gradient = self.strongest(&direction)?;
                // Gradients that start tiny lure an adaptive step into being too long.
                if style >= 8 {
                    gradient.scale(0.5f64.powi(20 - round.min(20) as i32));
                }
                Ok(gradient)
            })?;
            worst = f64::max(worst, regret / advice.upper());
        }
        Ok(worst)
    }

    fn regrets_on_signs(&self, advice: &Advice<X>) -> Result<Vec<f64>> {
        let play = |seed| {
            let mut oracle = advice.adversary(seed)?;
            let gradient = oracle.gradient_at(&vec![0.0; self.dimension])?;
            assert!(
                self.gradients.norm().norm(gradient)? <= self.gradients.radius() * (1.0 + 1e-12)
            );
            regret_against(advice.learner(), self.set, self.rounds, &mut *advice.adversary(seed)?)
        };
        (0..SEEDS).map(play).collect()
    }
}

/// Plays the fixed and the adaptive advice. `method` is the fixed one's name.
fn check<X: Advisable>(
    set: &X,
    gradients: &Gradients,
    (dimension, rounds): (usize, u64),
    regime: Regime,
    method: &str,
) -> Result<()> {
    let game = Game { set, gradients, dimension, rounds };
    let fixed = advise(set, gradients, dimension, rounds)?;
    assert_eq!((fixed.regime(), &*fixed.method().to_string()), (regime, method));
    let regrets = game.regrets_on_signs(&fixed)?;
    let signs = Summary::of(&regrets)?;
    assert!(
        signs.mean() + 4.0 * signs.standard_error() >= fixed.lower() * (1.0 - 1e-9),
        "{signs:?}"
    );
    let worst = (regrets.iter())
        .fold(game.worst_share(&fixed)?, |worst, regret| worst.max(regret / fixed.upper()));
    assert!(worst <= 1.0 + 1e-9, "{method} paid {worst} times its bound");

    let adaptive = advise_adaptive(set, gradients, dimension, rounds)?;
    assert_ne!(adaptive.method(), Method::Stay);
    let adaptive_worst = game.worst_share(&adaptive)?;
    assert!(adaptive_worst <= 1.0, "{} paid {adaptive_worst} times its bound", adaptive.method());
    println!(
        "{regime:20} {method:14} upper/lower {:.2}, mean/lower {:.2} ± {:.2}, worst/upper {worst:.2}; \
         {} costs {:.2}, worst/upper {adaptive_worst:.2}",
        fixed.upper() / fixed.lower(),
        signs.mean() / fixed.lower(),
        signs.standard_error() / fixed.lower(),
        adaptive.method(),
        adaptive.cost_of_adapting(),
    );
    Ok(())
}

#[test]
fn quadratically_convex_sets_and_norms() -> Result<()> {
    let (regime, size) = (Regime::QuadraticallyConvex, (6, 200));
    let (w, beta) = (scales(&mut random(1), 6, 4.0), scales(&mut random(2), 6, 4.0));
    check(&L2Ball::new(3.0)?, &Gradients::euclidean(0.5)?, size, regime, "sgd")?;
    check(&BoxSet::cube(2.0)?, &weighted(INFINITY, &beta)?, size, regime, "preconditioned")?;
    let ball = LpBall::new(3.0, 2.0)?.with_weights(w.clone())?;
    check(&ball, &weighted(4.0, &beta)?, size, regime, "preconditioned")?;
    let ball = LpBall::new(INFINITY, 2.0)?.with_weights(w)?;
    check(&ball, &weighted(2.0, &beta)?, size, regime, "preconditioned")?;
    // Off the origin, with one coordinate pinned.
    let sides = BoxSet::new(vec![1.0, -3.0, 5.0], vec![2.0, 9.0, 5.0])?;
    check(&sides, &Gradients::max_norm(2.0)?, (3, 200), regime, "preconditioned")
}

#[test]
fn quadratically_convex_sets_with_sparse_gradients() -> Result<()> {
    let (regime, beta) = (Regime::SparseGradients, scales(&mut random(3), 6, 3.0));
    check(&BoxSet::cube(1.0)?, &weighted(1.0, &beta)?, (6, 400), regime, "preconditioned")?;
    check(&LpBall::new(4.0, 2.0)?, &weighted(1.5, &beta)?, (6, 400), regime, "preconditioned")?;
    check(&L2Ball::new(1.0)?, &weighted(1.0, &beta)?, (6, 400), regime, "sgd")?;
    check(&BoxSet::cube(1.0)?, &Gradients::new(1.0, 1.0)?, (50, 10), regime, "stay")
}

#[test]
fn lp_balls_on_both_sides_of_the_threshold() -> Result<()> {
    let (size, max_norm) = ((64, 128), Gradients::max_norm(3.0)?);
    check(&L1Ball::new(2.0)?, &max_norm, size, Regime::NearL1, "eg")?;
    check(&L1Ball::new(2.0)?, &max_norm, (3, 128), Regime::NearL1, "sgd")?;
    check(&L1Ball::new(2.0)?, &max_norm, (64, 4), Regime::NearL1, "stay")?;
    check(&LpBall::new(1.1, 2.0)?, &Gradients::new(11.0, 3.0)?, size, Regime::NearL1, "p-norm")?;
    let (ball, dual) = (LpBall::new(1.5, 2.0)?, Gradients::new(3.0, 3.0)?);
    check(&ball, &dual, size, Regime::BetweenL1AndL2, "p-norm")?;

    let w = scales(&mut random(4), 64, 10.0);
    let beta: Vec<f64> = w.iter().map(|weight| weight.recip()).collect();
    let ball = ball.with_weights(w.clone())?;
    check(&ball, &weighted(3.0, &beta)?, size, Regime::BetweenL1AndL2, "p-norm")?;
    let ball = LpBall::new(1.0, 2.0)?.with_weights(w)?;
    check(&ball, &weighted(INFINITY, &beta)?, size, Regime::NearL1, "eg")
}

#[test]
fn the_simplex() -> Result<()> {
    let (simplex, max_norm) = (Simplex::new(3.0)?, Gradients::max_norm(2.0)?);
    check(&simplex, &max_norm, (50, 200), Regime::Simplex, "hedge")?;
    check(&simplex, &max_norm, (2, 200), Regime::Simplex, "sgd")?;
    check(&simplex, &max_norm, (50, 1), Regime::Simplex, "stay")
}

#[test]
fn sets_solved_numerically() -> Result<()> {
    let (size, beta) = ((4, 40), [1.0, 0.3, 2.0, 0.7]);
    let capped = Intersection::new(L2Ball::new(1.5)?, BoxSet::cube(1.0)?);
    check(&capped, &weighted(4.0, &beta)?, size, Regime::QuadraticallyConvex, "preconditioned")?;
    let product = Product::new(L2Ball::new(3.0)?, 2, BoxSet::cube(0.5)?);
    check(&product, &weighted(1.0, &beta)?, size, Regime::SparseGradients, "preconditioned")?;
    let own = SquareRoot::new(LpBall::new(1.7, 2.0)?)?;
    check(&own, &weighted(INFINITY, &beta)?, size, Regime::QuadraticallyConvex, "preconditioned")
}

#[test]
fn pairings_outside_the_theorems() -> Result<()> {
    let (regime, beta) = (Regime::Unproved, scales(&mut random(5), 64, 1.5));
    check(&L1Ball::new(1.0)?, &weighted(INFINITY, &beta)?, (64, 128), regime, "eg")?;
    check(&L1Ball::new(1.0)?, &Gradients::new(3.0, 1.0)?, (64, 128), regime, "p-norm")?;
    check(&LpBall::new(1.5, 1.0)?, &Gradients::max_norm(1.0)?, (64, 128), regime, "p-norm")?;
    check(&Simplex::STANDARD, &weighted(6.0, &beta)?, (64, 128), regime, "hedge")?;
    check(&Simplex::STANDARD, &Gradients::euclidean(1.0)?, (64, 128), regime, "sgd")?;
    let capped = Intersection::new(L1Ball::new(1.5)?, BoxSet::cube(1.0)?);
    check(&capped, &Gradients::max_norm(1.0)?, (4, 40), regime, "sgd")
}
