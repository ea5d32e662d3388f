//! The suites for `Oracle` and `Stochastic`. To test a new oracle, add a line to a list.

use regretless_divergences::Function;
use regretless_geometry::Vector;
use regretless_oracles::{
    Adversary, Dataset, Delayed, Drifting, EuclideanTrap, Exact, LinearStream, Loss, MiniBatch,
    Noisy, NonConvexSum, Oracle, Preconditioner, Problem, Quadratic, RandomSigns, RectangleSigns,
    Result, Scripted, Stochastic,
};

use crate::{CENTRE, assert_mean, assert_near, distance, gradient, points};

/// Oracles, each with the text that made it.
type List<O> = Vec<(&'static str, Box<O>)>;

macro_rules! list {
    ($($oracle:expr),* $(,)?) => { Ok(vec![$((stringify!($oracle), Box::new($oracle))),*]) };
}

fn data(loss: Loss) -> Result<Dataset> {
    Dataset::new(points(3, 2.0, 9).take(5), &[1.0, -1.0, -1.0, 1.0, 1.0], loss)
}

fn bowl() -> Result<Problem> {
    Problem::quadratic(CENTRE.into(), 10.0)
}

fn stochastic(seed: u64) -> Result<List<dyn Stochastic>> {
    list![
        Exact::new(3, data(Loss::huber(1.0)?)?),
        bowl()?,
        Problem::non_smooth(CENTRE.into())?,
        Problem::star_convex(CENTRE.into())?,
        Problem::tau_star_convex(CENTRE.into(), 0.5)?,
        data(Loss::HINGE)?.sampled(seed),
        LinearStream::regression(CENTRE.into(), 0.5, seed)?,
        LinearStream::classification(CENTRE.into(), seed)?,
        NonConvexSum::new(CENTRE.into(), 2.0, seed)?,
        RandomSigns::along(CENTRE.into(), seed)?,
        RandomSigns::independent(CENTRE.into(), seed)?,
        Noisy::gaussian(bowl()?, 2.0, seed)?,
        Noisy::bounded(data(Loss::LOGISTIC)?.sampled(seed), 2.0, seed)?,
        Noisy::heavy_tailed(bowl()?, 1.0, 2.5, seed)?,
        MiniBatch::new(Noisy::gaussian(data(Loss::ABSOLUTE)?.sampled(seed), 1.0, seed)?, 3)?,
        Delayed::fixed(data(Loss::SQUARED)?.sampled(seed), 2),
        Delayed::random(bowl()?, 4, seed),
    ]
}

fn dependent(seed: u64) -> Result<List<dyn Oracle>> {
    list![
        data(Loss::quantile(0.3)?)?.in_order(),
        data(Loss::LOGISTIC)?.shuffled(seed),
        Adversary::new(3, |point, gradient| gradient.copy_from_slice(point)),
        Scripted::new(3, |point| Quadratic::new(point.into(), CENTRE.into())),
        Drifting::along(Problem::non_smooth(CENTRE.into())?, vec![0.1, 0.0, -0.1])?,
        Drifting::random_walk(bowl()?, 0.1, seed)?,
        RectangleSigns::new(CENTRE.into(), vec![20, 0, 20], seed)?,
        EuclideanTrap::lp_ball(1.5, &Preconditioner::scalar(3, 0.1)?, 40)?,
    ]
}

fn every_oracle(seed: u64) -> List<dyn Oracle> {
    let mut oracles = dependent(seed).unwrap();
    oracles.extend(stochastic(seed).unwrap().into_iter().map(|(name, boxed)| (name, boxed as _)));
    oracles
}

fn transcript(mut oracle: impl Oracle) -> Vec<Vec<f64>> {
    points(3, 4.0, 2).take(40).map(|point| oracle.gradient_at(&point).unwrap().to_vec()).collect()
}

/// The derivative and the divergence must agree with the values, and `slope` be a subgradient.
fn assert_consistent(function: &dyn Function, point: &[f64], slope: &[f64], name: &str) {
    const STEP: f64 = 1e-7;
    for direction in points(3, 2.0, 3).take(4) {
        let moved = |length: f64| point.iter().zip(&direction).map(move |(x, z)| x + length * z);
        let (near, far): (Vec<_>, Vec<_>) = moved(STEP).zip(moved(1.0)).unzip();
        let rise = |to: &[f64]| function.value(to).unwrap() - function.value(point).unwrap();
        let derivative = function.derivative(point, &direction).unwrap();
        assert_near(derivative, rise(&near) / STEP, 1e-5, name);
        assert!(slope.dot(&direction) <= derivative + 1e-12, "{name}");
        assert_near(
            function.divergence(&far, point).unwrap(),
            rise(&far) - derivative,
            1e-11,
            name,
        );
    }
}

#[test]
fn a_gradient_is_a_subgradient_of_its_loss_at_its_point() {
    let queries: Vec<_> = [CENTRE.into()].into_iter().chain(points(3, 4.0, 4).take(30)).collect();
    for (name, mut oracle) in every_oracle(1) {
        for (round, point) in queries.iter().enumerate() {
            let sample = oracle.query(point).unwrap();
            assert_eq!(sample.point(), queries[round - sample.delay() as usize], "{name}");
            assert_consistent(sample.loss(), sample.point(), sample.gradient(), name);
        }
    }
}

#[test]
fn a_seed_repeats_and_another_differs() {
    let [first, again, other] = [1, 1, 2].map(every_oracle);
    for (((name, first), (_, again)), (_, other)) in first.into_iter().zip(again).zip(other) {
        let first = transcript(first);
        assert_eq!(first, transcript(again), "{name}");
        assert_eq!(first != transcript(other), name.contains("seed"), "{name}");
    }
}

#[test]
fn a_bad_point_is_refused_and_spends_no_round() {
    let bad: [&[f64]; 4] = [&[], &[0.0; 4], &[0.0, f64::NAN, 0.0], &[0.0, 0.0, 1e200]];
    for ((name, mut troubled), (_, fresh)) in every_oracle(1).into_iter().zip(every_oracle(1)) {
        assert!(bad.iter().all(|point| troubled.query(point).is_err()), "{name}");
        assert_eq!(transcript(&mut *troubled), transcript(fresh), "{name}");
    }
    for (name, mut oracle) in every_oracle(1) {
        let loss = oracle.query(&CENTRE).unwrap().loss();
        assert!(bad[..3].iter().all(|point| loss.value(point).is_err()), "{name}");
        assert!(loss.subgradient(&CENTRE, &mut [0.0; 2]).is_err(), "{name}");
        assert!(loss.derivative(&CENTRE, bad[1]).is_err(), "{name}");
        assert!(loss.divergence(bad[2], &CENTRE).is_err(), "{name}");
    }
}

#[test]
fn losses_and_gradients_average_to_the_objective() {
    let (point, elsewhere) = ([0.3, 0.8, -1.1], [-2.0, 0.1, 3.0]);
    for (name, mut oracle) in stochastic(5).unwrap() {
        let draw = |_| {
            let sample = oracle.query(&point).unwrap();
            (sample.loss().value(&elsewhere).unwrap(), sample.gradient().to_vec())
        };
        let (values, gradients): (Vec<_>, Vec<_>) = (0..20_000).map(draw).unzip();
        let objective = oracle.objective();
        assert_mean(values.into_iter(), objective.value(&elsewhere).unwrap(), name);
        let mean = gradient(objective, &point);
        for (j, &entry) in mean.iter().enumerate() {
            assert_mean(gradients.iter().map(|gradient| gradient[j]), entry, name);
        }
        assert_consistent(objective, &point, &mean, name);
    }
}

#[test]
fn noise_levels_are_as_stated() -> Result<()> {
    let squares = |oracle: &mut dyn Oracle| -> Vec<f64> {
        let square = |_| distance(oracle.gradient_at(&CENTRE).unwrap(), &[0.0; 3]).powi(2);
        (0..20_000).map(square).collect()
    };
    let assert_level = |level: f64, oracle: &mut dyn Oracle| {
        assert_mean(squares(oracle).into_iter(), level * level, "the squared noise");
    };
    for mut noisy in [
        Noisy::gaussian(bowl()?, 2.0, 1)?,
        Noisy::bounded(bowl()?, 2.0, 1)?,
        Noisy::heavy_tailed(bowl()?, 2.0, 6.0, 1)?,
    ] {
        assert_level(noisy.noise_level(), &mut noisy);
        assert_level(noisy.noise_level() / 2.0, &mut MiniBatch::new(noisy, 4)?);
    }
    let mut sum = NonConvexSum::new(CENTRE.into(), 2.0, 1)?;
    assert_level(sum.noise_level(), &mut sum);
    let mut stream = LinearStream::regression(CENTRE.into(), 0.5, 1)?;
    assert_level(stream.noise_level(), &mut stream);
    let mut stream = LinearStream::classification(CENTRE.into(), 1)?;
    let share = squares(&mut stream).iter().sum::<f64>() / 20_000.0 / stream.noise_level().powi(2);
    assert!((0.5..1.0).contains(&share));

    let mut wild = Noisy::heavy_tailed(bowl()?, 1.0, 1.5, 1)?;
    assert_eq!(wild.noise_level(), f64::INFINITY);
    let is_beyond_four = squares(&mut wild).into_iter().map(|square| f64::from(square > 16.0));
    assert_mean(is_beyond_four, 0.125, "the Pareto tail");
    Ok(())
}
