//! Bad arguments give errors.

use regretless_divergences::ScalarLoss;
use regretless_oracles::{
    Adversary, Dataset, Drifting, EuclideanTrap, Linear, LinearStream, LogWealth, Loss, MiniBatch,
    Noisy, NonConvexSum, Oracle, Preconditioner, Problem, Quadratic, RandomSigns, RectangleSigns,
    Result,
};

macro_rules! assert_refused {
    ($($call:expr),* $(,)?) => { $(assert!($call.is_err(), "{}", stringify!($call));)* };
}

#[test]
fn bad_numbers_are_refused() -> Result<()> {
    let (problem, matrix) = (Problem::non_smooth(vec![0.0])?, Preconditioner::scalar(1, 1.0)?);
    for bad in [f64::NAN, f64::INFINITY, -1e200] {
        assert_refused![
            Loss::huber(bad),
            Loss::quantile(bad),
            Loss::LOGISTIC.at(1.0).implicit_slope(0.0, bad),
            Loss::HINGE.at(1.0).weighted(bad).implicit_slope(0.0, 1.0),
            Linear::new(vec![bad]),
            Quadratic::isotropic(bad, vec![0.0]),
            Dataset::new([[bad]], &[1.0], Loss::SQUARED),
            Dataset::new([[1.0]], &[bad], Loss::SQUARED),
            Problem::quadratic(vec![0.0], bad),
            Problem::star_convex(vec![bad]),
            Problem::tau_star_convex(vec![0.0], bad),
            LinearStream::regression(vec![0.0], bad, 1),
            LinearStream::classification(vec![bad], 1),
            NonConvexSum::new(vec![0.0], bad, 1),
            Noisy::gaussian(problem.clone(), bad, 1),
            Noisy::heavy_tailed(problem.clone(), 1.0, bad, 1),
            Drifting::random_walk(problem.clone(), bad, 1),
            Adversary::new(1, |_, gradient| gradient[0] = bad).query(&[0.0]),
            Preconditioner::full(2, |i, j| if i == j { 1.0 } else { bad }),
            EuclideanTrap::lp_ball(bad, &matrix, 4),
            EuclideanTrap::unit_box(&[bad], &matrix, 4),
        ];
    }
    Ok(())
}

#[test]
fn bad_shapes_are_refused() -> Result<()> {
    let (problem, matrix) = (Problem::non_smooth(vec![0.0])?, Preconditioner::scalar(1, 1.0)?);
    assert_refused![
        LogWealth.implicit_slope(0.0, 0.0),
        Quadratic::new(vec![1.0], vec![]),
        Dataset::new([[0.0]; 0], &[], Loss::SQUARED),
        Dataset::new([vec![1.0], vec![1.0, 2.0]], &[1.0, 1.0], Loss::SQUARED),
        Dataset::new([[1.0]], &[], Loss::SQUARED),
        Dataset::new([[1.0]], &[2.0], Loss::LOGISTIC),
        Problem::quadratic(vec![], 2.0),
        MiniBatch::new(problem.clone(), 0),
        Drifting::along(problem, vec![]),
        RandomSigns::along(vec![], 1),
        RectangleSigns::new(vec![1.0], vec![], 1),
        RectangleSigns::new(vec![1.0; 2], vec![u64::MAX, 1], 1),
        Preconditioner::scalar(0, 1.0),
        Preconditioner::full(2, |i, j| if i == j { 1.0 } else { -2.0 }),
        EuclideanTrap::lp_ball(1.0, &matrix, 6),
        EuclideanTrap::unit_box(&[1.0; 2], &matrix, 4),
    ];
    Ok(())
}
