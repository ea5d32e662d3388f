//! [`Norm`]: the axioms, and Hölder's inequality with its case of equality.

use proptest::prop_assert;
use proptest::test_runner::TestCaseResult;
use regretless_geometry::{GroupNorm, LpNorm, Norm, Vector};

use crate::sample::{Sample, along, close, conform, edited, times};

const ROUNDING: f64 = 1e-12;

conform! { suite;
    lp: |s| LpNorm::new(s.p)?,
    weighted: |s| s.weighted_ball()?.norm().clone(),
    dual: |s| s.weighted_ball()?.norm().dual(),
    group: |s| GroupNorm::new(s.groups(), LpNorm::new(s.p)?.with_weights(vec![s.radius, 1.0])?)?,
    #[cfg(feature = "matrix")]
    matrix: |s| s.matrix()?,
}

fn suite(norm: &impl Norm, sample: &Sample) -> TestCaseResult {
    let Sample { x, y, .. } = sample;
    let (size, dual_size) = (norm.norm(x)?, norm.dual_norm(y)?);
    prop_assert!((size > 0.0) == (x.length() > 0.0));
    prop_assert!(norm.norm(&along(x, 1.0, y))? <= (size + norm.norm(y)?) * (1.0 + ROUNDING));
    prop_assert!(x.dot(y) <= size * dual_size * (1.0 + ROUNDING));
    for scale in [1.0, -1e-250, 1e250] {
        let direction = times(scale, y);
        close(norm.norm(&times(scale, x))? / scale.abs(), size, ROUNDING * size)?;
        close(norm.dual_norm(&direction)? / scale.abs(), dual_size, ROUNDING * dual_size)?;
        let steepest = edited(x, |output| norm.maximize_linear(&direction, output))?;
        prop_assert!(norm.norm(&steepest)? <= 1.0 + ROUNDING);
        close(direction.dot(&steepest) / scale.abs(), dual_size, ROUNDING * dual_size)?;
    }
    for bad in sample.non_finite() {
        prop_assert!(norm.norm(&bad).is_err() && norm.dual_norm(&bad).is_err());
        prop_assert!(norm.maximize_linear(&bad, &mut x.clone()).is_err());
    }
    prop_assert!(norm.maximize_linear(y, &mut x[1..].to_vec()).is_err());
    Ok(())
}
