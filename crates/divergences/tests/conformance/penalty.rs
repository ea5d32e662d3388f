//! [`Penalty`]: no direction descends from the proximal point.

use proptest::test_runner::TestCaseResult;
use proptest::{prop_assert, prop_assert_eq};
use regretless_divergences::{
    ElasticNet, Function, GroupLasso, L1Penalty, L2Penalty, NoPenalty, Penalty,
};
use regretless_geometry::Vector;

use crate::sample::{Sample, conform, edited, product, times};

conform! { suite;
    no_penalty: |_| NoPenalty,
    l1: |s| L1Penalty::new(s.radius)?,
    l2: |s| L2Penalty::new(s.radius)?,
    elastic_net: |s| ElasticNet::new(s.radius, s.fraction)?,
    group_lasso: |s| GroupLasso::new(s.radius, s.groups())?,
}

fn suite(penalty: &impl Penalty, sample: &Sample) -> TestCaseResult {
    let Sample { metric, y, .. } = sample;
    let point = edited(y, |point| penalty.prox(metric, point))?;
    let pull = product(metric, &y.minus(&point));
    // At a kink the derivative jumps, so this also requires zeros to be exact.
    for direction in sample.rows.iter().chain([&pull, &point]) {
        for direction in [times(1.0, direction), times(-1.0, direction)] {
            let slope = penalty.derivative(&point, &direction)? - pull.dot(&direction);
            let allowed = 1e-12 * (1.0 + product(metric, y).length()) * direction.length();
            prop_assert!(slope >= -allowed, "{direction:?} descends from {point:?} at {slope:e}");
        }
    }
    prop_assert!(penalty.value(y)? >= 0.0 && penalty.divergence(y, &sample.x)? >= 0.0);
    if let Some(net) = penalty.as_elastic_net() {
        prop_assert_eq!(net.value(y)?, penalty.value(y)?);
    }
    let mut point = y.clone();
    for metric in sample.non_finite().into_iter().chain([times(-1.0, &sample.weights), vec![]]) {
        prop_assert!(penalty.prox(&metric, &mut point).is_err() && point == *y);
    }
    Ok(())
}
