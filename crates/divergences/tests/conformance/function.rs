//! [`Function`]: derivatives are one-sided limits, and divergences follow from them.

use proptest::prop_assert;
use proptest::test_runner::TestCaseResult;
use regretless_divergences::{
    Closures, Diagonal, ElasticNet, Entropy, Euclidean, Function, GroupLasso, L1Penalty, L2Penalty,
    LinearLoss, NoPenalty, Scaled, Shifted, SquaredNorm, Sum,
};
use regretless_geometry::Vector;

use crate::sample::{Sample, along, close, conform, edited};
use crate::users_own::{Absolute, Cosh};

conform! { suite;
    no_penalty: |_| NoPenalty,
    l1: |s| L1Penalty::new(s.radius)?,
    l2: |s| L2Penalty::new(s.radius)?,
    elastic_net: |s| ElasticNet::new(s.radius, s.fraction)?,
    group_lasso: |s| GroupLasso::new(s.radius, s.groups())?,
    euclidean: |_| Euclidean::DENSE,
    diagonal: |s| Diagonal::new(s.weights.clone())?,
    #[cfg(feature = "matrix")]
    full_matrix: |s| regretless_divergences::FullMatrix::new(s.matrix()?),
    sum: |s| Sum::new(L1Penalty::new(s.radius)?, Cosh),
    scaled: |s| Scaled::new(s.radius, GroupLasso::new(1.0, s.groups())?)?,
    concave: |s| Scaled::new(-s.radius, Cosh)?,
    shifted: |s| Shifted::<_>::new(L1Penalty::new(1.0)?, vec![0.5; s.len()]),
    linear_loss: |s| LinearLoss::new(Absolute, &s.rows[0][..]),
    closures: |_| Closures::new(|x| x[0].sin(), |x, g| g[0] = x[0].cos()),
    users_own: |_| Box::new(&Cosh) as Box<dyn Function>,
    // Their slopes change too fast at a zero coordinate for any difference to follow.
    squared_norm: |s| Shifted::<_>::new(SquaredNorm::new(1.0 + s.fraction)?, vec![0.1; s.len()]),
    entropy: |s| Shifted::<_>::new(Entropy::default(), vec![-4.0; s.len()]),
}

fn suite(function: &dyn Function, sample: &Sample) -> TestCaseResult {
    // On a grid, a point is either on a kink or well clear of it.
    let on_grid = |point: &[f64]| -> Vec<f64> {
        point.iter().map(|entry| (entry.clamp(-3.0, 3.0) * 16.0).round() / 16.0).collect()
    };
    let (from, to) = (on_grid(&sample.x), on_grid(&sample.y));
    let (direction, at_from, at_to) =
        (to.minus(&from), function.value(&from)?, function.value(&to)?);
    let slope = function.derivative(&from, &direction)?;
    let size = 1.0 + at_from.abs() + at_to.abs() + slope.abs();

    let difference = |length| {
        function.value(&along(&from, length, &direction)).map(|value| (value - at_from) / length)
    };
    let length = 0.5f64.powi(26);
    close(2.0 * difference(length)? - difference(2.0 * length)?, slope, 1e-6 * size)?;

    let gradient = edited(&sample.z, |output| function.subgradient(&from, output))?;
    prop_assert!(gradient.dot(&direction) <= slope + 1e-12 * size);

    let divergence = function.divergence(&to, &from)?;
    close(divergence, at_to - at_from - slope, 1e-12 * size)?;
    close(function.divergence(&from, &from)?, 0.0, 0.0)?;

    // The divergence is additive, and blind to a linear term.
    let (tilt, other) = (&sample.rows[0], ElasticNet::new(1.0, 1.0)?);
    let linear = Closures::new(|x| x.dot(tilt), |_, g| g.copy_from_slice(tilt));
    let total = Sum::new(function, Sum::new(other, linear));
    let by_definition =
        total.value(&to)? - total.value(&from)? - total.derivative(&from, &direction)?;
    close(divergence + other.divergence(&to, &from)?, by_definition, 1e-11 * size)?;
    close(total.divergence(&to, &from)?, by_definition, 1e-11 * size)?;

    for bad in sample.non_finite() {
        prop_assert!(function.value(&bad).is_err() && function.derivative(&from, &bad).is_err());
        prop_assert!(
            function.divergence(&bad, &from).is_err() && function.divergence(&to, &bad).is_err()
        );
    }
    prop_assert!(function.divergence(&to[1..], &from).is_err());
    Ok(())
}
