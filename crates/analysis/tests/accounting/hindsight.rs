//! The best point in hindsight, on problems whose optimum is planted through its optimality condition.

use regretless_analysis::{Comparator, Error, Evaluation, Hindsight};
use regretless_divergences::{
    Closures, ElasticNet, Function, L1Penalty, LinearLoss, ScalarLoss, Scaled, Shifted, Sum,
};
use regretless_geometry::{
    Bounded, BoxSet, CappedSimplex, HalfSpace, Intersection, L1Ball, L2Ball, LpBall, Product,
    Result, Simplex, SquareRoot, Vector,
};
use regretless_oracles::{Labelled, LogWealth, Loss, Quadratic};

use crate::support::{Dice, Outcome, assert_close};

const DIMENSION: usize = 6;

fn sets() -> Result<Vec<(&'static str, Box<dyn Bounded>)>> {
    let weights = vec![0.5, 1.0, 2.0, 1.5, 0.7, 1.0];
    let cut = HalfSpace::new(vec![1.0, -2.0, 0.5, 1.0, 0.0, 1.0], 0.1)?;
    Ok(vec![
        ("cube", Box::new(BoxSet::cube(1.0)?)),
        ("box", Box::new(BoxSet::new(vec![-1.0, 0.0, 0.5, -2.0, -0.1, -1.0], weights.clone())?)),
        ("ℓ1 ball", Box::new(L1Ball::new(3.0)?)),
        ("ℓ2 ball", Box::new(L2Ball::new(2.0)?)),
        ("ℓ1.5 ball", Box::new(LpBall::new(1.5, 2.0)?)),
        ("weighted ℓ3 ball", Box::new(LpBall::new(3.0, 1.5)?.with_weights(weights)?)),
        ("simplex", Box::new(Simplex::new(2.0)?)),
        ("capped simplex", Box::new(CappedSimplex::new(2.0, 0.6)?)),
        ("product", Box::new(Product::new(Simplex::STANDARD, 3, L2Ball::new(1.0)?))),
        ("intersection", Box::new(Intersection::new(L2Ball::new(2.0)?, cut))),
        ("square root", Box::new(SquareRoot::new(LpBall::new(2.0, 2.0)?)?)),
    ])
}

/// `⟨tilt, x⟩ + Σ ℓ_i(⟨a_i, x⟩)`, tilted so that with the penalty it is least at a known point.
struct Planted {
    rows: Vec<(Labelled, Vec<f64>)>,
    tilt: Vec<f64>,
    penalty: ElasticNet,
    minimum: f64,
}

impl Planted {
    fn new(set: &dyn Bounded, loss: Loss, penalty: ElasticNet, dice: &mut Dice) -> Result<Self> {
        // What a projection removes is normal to the set, so its opposite is an optimal gradient.
        let mut outside = dice.vector(DIMENSION, 2.0);
        outside[0] = 0.0;
        let mut optimum = outside.clone();
        set.project(&mut optimum)?;
        let (mut tilt, mut rows) = (optimum.minus(&outside), Vec::new());
        for (entry, &at) in tilt.iter_mut().zip(&optimum) {
            let side = if at == 0.0 { dice.between(-1.0, 1.0) } else { at.signum() };
            *entry -= penalty.l1() * side + penalty.l2() * at;
        }
        for index in 0..30 {
            let features = dice.vector(DIMENSION, 1.0);
            let (prediction, label) = (features.dot(&optimum), dice.sign());
            // A few rows have their kink at the optimum, with a subgradient from inside it.
            let at_kink = !loss.is_smooth() && index < 3;
            let row = loss.at(label).shifted(if at_kink { label - prediction } else { 0.0 });
            let (left, right) =
                if at_kink { loss.at(label).slopes(label) } else { row.slopes(prediction) };
            tilt.add_scaled(-(left + dice.between(0.2, 0.8) * (right - left)), &features);
            rows.push((row, features));
        }
        let planted = Self { rows, tilt, penalty, minimum: 0.0 };
        Ok(Self { minimum: planted.total(&optimum)?, ..planted })
    }

    fn total(&self, point: &[f64]) -> Result<f64> {
        let add =
            |sum, (loss, features): &(Labelled, Vec<f64>)| sum + loss.value(features.dot(point));
        Ok(self.rows.iter().fold(self.tilt.dot(point), add) + self.penalty.value(point)?)
    }

    /// Each row's line is its tangent where a proximal step of length `smoothing` lands.
    fn evaluate(&self, point: &[f64], smoothing: f64, slope: &mut [f64]) -> Result<Evaluation> {
        slope.add_scaled(1.0, &self.tilt);
        let (mut value, mut floor) = (self.tilt.dot(point), self.tilt.dot(point));
        for (loss, features) in &self.rows {
            let prediction = features.dot(point);
            let steepness = loss.implicit_slope(prediction, smoothing)?;
            slope.add_scaled(steepness, features);
            value += loss.value(prediction);
            floor +=
                loss.value(prediction - smoothing * steepness) + smoothing * steepness * steepness;
        }
        Ok(Evaluation::new(value, floor))
    }

    /// Whatever the search did, its point is feasible, its loss is true and its gap is certain.
    fn solve(&self, set: &dyn Bounded, search: Hindsight) -> Result<Comparator> {
        let search = search.with_penalty(self.penalty, 1.0)?;
        let found = search
            .minimize_with(set, |point, smoothing, slope| self.evaluate(point, smoothing, slope))?;
        assert!(set.contains(found.point()));
        assert_eq!(found.loss(), self.total(found.point())?);
        let excess = found.loss() - self.minimum;
        assert!(
            -1e-10 <= excess && excess <= found.gap() + 1e-10,
            "{excess} is not within {found:?}"
        );
        Ok(found)
    }
}

/// Every set, with and without each penalty, reaches `tolerance`.
fn solve_all(
    losses: &[Loss],
    tolerance: f64,
    prepare: fn(Hindsight) -> Result<Hindsight>,
) -> Outcome {
    let (mut dice, mut passes, mut failures) = (Dice::new(1), Vec::new(), Vec::new());
    for (name, set) in sets()? {
        for &loss in losses {
            for (l1, l2) in [(0.0, 0.0), (1.0, 0.0), (0.0, 1.0), (0.5, 0.5)] {
                let problem = Planted::new(&*set, loss, ElasticNet::new(l1, l2)?, &mut dice)?;
                let case = format!("{loss} on the {name}, with ℓ1 {l1} and ℓ2 {l2}");
                match problem.solve(&*set, prepare(Hindsight::new(DIMENSION, tolerance)?)?) {
                    Ok(found) if found.gap() <= tolerance => passes.push(found.passes()),
                    found => failures.push(format!("{case}: {:?}", found.map(|found| found.gap()))),
                }
            }
        }
    }
    passes.sort_unstable();
    let (median, most) = (passes.get(passes.len() / 2), passes.last());
    println!("{losses:?}: {} cases took {median:?} passes, and at most {most:?}", passes.len());
    assert!(failures.is_empty(), "{failures:#?}");
    Ok(())
}

#[test]
fn smooth_losses_reach_their_planted_optimum_on_every_set() -> Outcome {
    let losses = [Loss::SQUARED, Loss::LOGISTIC, Loss::huber(0.5)?];
    solve_all(&losses, 1e-8, Ok)?;
    solve_all(&losses[1..2], 1e-8, |search| {
        search.with_curvatures(vec![1.0, 9.0, 0.2, 3.0, 0.0, 0.5])
    })
}

#[test]
fn kinked_losses_reach_their_planted_optimum_when_smoothed() -> Outcome {
    solve_all(&[Loss::HINGE, Loss::ABSOLUTE], 1e-5, |search| search.with_smoothing(1.0))
}

#[test]
fn kinked_losses_reach_their_planted_optimum_from_subgradients_alone() -> Outcome {
    solve_all(&[Loss::HINGE, Loss::quantile(0.3)?], 1e-5, Ok)
}

#[test]
fn the_gap_is_certain_when_the_passes_run_out() -> Outcome {
    let (set, mut dice) = (L2Ball::new(2.0)?, Dice::new(2));
    for loss in [Loss::LOGISTIC, Loss::ABSOLUTE] {
        let problem = Planted::new(&set, loss, ElasticNet::ZERO, &mut dice)?;
        for passes in 1..8 {
            let found =
                problem.solve(&set, Hindsight::new(DIMENSION, 0.0)?.with_max_passes(passes))?;
            assert!(found.passes() == passes && found.gap() > 0.0);
        }
    }
    Ok(())
}

/// With this many coordinates, each model must forget or merge most of what it has seen.
#[test]
fn the_gap_is_certain_with_a_short_memory() -> Outcome {
    let centre = Dice::new(3).vector(8192, 2.0);
    let minimum: f64 = centre.iter().map(|entry| (entry.abs() - 1.0).max(0.0)).sum();
    let total = Shifted::<_>::new(L1Penalty::new(1.0)?, centre);
    let search = Hindsight::new(8192, 0.0)?.with_max_passes(150);
    let found = search.minimize(&BoxSet::cube(1.0)?, &total)?;
    assert!(found.loss() - found.gap() <= minimum * (1.0 + 1e-12) && minimum <= found.loss());
    assert!(found.gap() < 0.01 * minimum, "{}", found.gap());
    Ok(())
}

/// A bet that pays 2 to 1 on each side of a 3:1 coin is best split 3:1, and ruinous at either corner.
#[test]
fn a_loss_may_be_infinite_on_part_of_the_set() -> Outcome {
    let heads = LinearLoss::new(LogWealth, &[2.0, 0.0][..]);
    let tails = LinearLoss::new(LogWealth, &[0.0, 2.0][..]);
    let total = Sum::new(Scaled::new(3.0, heads)?, tails);
    let found = Hindsight::new(2, 1e-10)?.minimize(&Simplex::STANDARD, &total)?;
    assert!(found.gap() <= 1e-10);
    assert_close(found.loss(), -3.0 * 1.5_f64.ln() - 0.5_f64.ln(), 1e-10);
    Ok(())
}

#[test]
fn the_search_does_not_depend_on_units() -> Outcome {
    for (length, height) in [(1e-20, 1e-30), (1e-20, 1e30), (1e20, 1e-30), (1e20, 1e30)] {
        let curvatures = [1.0, 30.0, 900.0].map(|curvature| curvature * height / (length * length));
        let total =
            Quadratic::new(curvatures.to_vec(), vec![3.0 * length, 0.5 * length, -0.1 * length])?;
        let found = Hindsight::new(3, 1e-9 * height)?.minimize(&BoxSet::cube(length)?, &total)?;
        assert!(found.gap() <= 1e-9 * height, "{found:?}");
        assert_close(found.loss() / height, 2.0, 1e-9);
    }
    Ok(())
}

#[test]
fn a_flat_loss_or_a_single_point_takes_one_pass() -> Outcome {
    let (flat, bowl) =
        (Quadratic::isotropic(0.0, vec![1.0; 2])?, Quadratic::isotropic(1.0, vec![1.0; 2])?);
    for (radius, total) in [(1.0, flat), (0.0, bowl)] {
        let found = Hindsight::new(2, 0.0)?.minimize(&L2Ball::new(radius)?, &total)?;
        assert_eq!((found.passes(), found.gap()), (1, 0.0));
    }
    Ok(())
}

#[test]
fn bad_input_is_refused() -> Outcome {
    let (search, ball) = (Hindsight::new(2, 1e-6)?, L2Ball::new(1.0)?);
    let bowl = Quadratic::isotropic(1.0, vec![1.0; 2])?;
    assert!(Hindsight::new(2, -1.0).is_err());
    assert!(search.clone().with_curvatures(vec![1.0]).is_err());
    assert!(search.clone().with_curvatures(vec![1.0, -1.0]).is_err());
    assert!(search.minimize(&BoxSet::UNBOUNDED, &bowl).is_err());
    assert!(search.minimize(&BoxSet::new(vec![0.0; 3], vec![1.0; 3])?, &bowl).is_err());
    for (value, slope) in [(f64::NAN, 0.0), (f64::INFINITY, 0.0), (0.0, f64::NAN)] {
        let total = Closures::new(|_: &[f64]| value, |_: &[f64], g: &mut [f64]| g.fill(slope));
        assert!(search.minimize(&ball, &total).is_err());
    }
    let failed = search.minimize_with(&ball, |_, _, _| Err(Error::Unbounded));
    assert_eq!(failed, Err(Error::Unbounded));

    // A tangent that lies above a value shows that no gap can be trusted.
    let dome = Closures::new(
        |x: &[f64]| x[0] - 5.0 * x.dot(x),
        |x: &[f64], g: &mut [f64]| g.copy_from_slice(&[1.0 - 10.0 * x[0], -10.0 * x[1]]),
    );
    assert!(search.minimize(&ball, &dome).unwrap_err().to_string().contains("convex"));
    Ok(())
}
