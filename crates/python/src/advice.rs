//! The advisor, and projections.

use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyDict};
use regretless::analysis::advisor::{self, Gradients, Method};
use regretless::geometry::{AnySet, ConvexSet, LpBall};
use regretless::models::Constraint;

use crate::arrays::{Floats, to_bytes};
use crate::errors::{Failure, Result, guarded};
use crate::learner::Learner;
use crate::space::{checked_dimension, parse_set};

#[pyclass(frozen, module = "regretless._native")]
pub(crate) struct Advice {
    inner: advisor::Advice<AnySet>,
    set: AnySet,
    dimension: usize,
}

/// The name of a set, and perhaps the weights in its norm.
type Weighted = (String, Option<Vec<f64>>);

#[pymethods]
impl Advice {
    #[new]
    fn new(
        py: Python<'_>,
        set: Weighted,
        gradients: Weighted,
        dimension: usize,
        rounds: u64,
        adaptive: bool,
    ) -> Result<Self> {
        let advise = || {
            let (p, radius) = ball(&gradients.0, "gradients")?;
            let mut bound = Gradients::new(p, radius)?;
            if let Some(weights) = gradients.1 {
                bound = bound.with_weights(weights)?;
            }
            let set = if let Some(weights) = set.1 {
                let (p, radius) = ball(&set.0, "set_weights")?;
                LpBall::new(p, radius)?.with_weights(weights)?.into()
            } else {
                parse_set(&set.0)?
            };
            let advisor =
                if adaptive { advisor::advise_adaptive::<AnySet> } else { advisor::advise };
            Ok(Self { inner: advisor(&set, &bound, dimension, rounds)?, set, dimension })
        };
        guarded(|| py.detach(advise))
    }

    fn figures<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let (advice, all) = (&self.inner, PyDict::new(py));
        let exponent = match advice.method() {
            Method::PNorm { exponent } => Some(exponent),
            _ => None,
        };
        all.set_item("method", advice.method().to_string())?;
        all.set_item("family", advice.family().to_string())?;
        all.set_item("regime", advice.regime().to_string())?;
        all.set_item("quadratically_convex", advice.is_quadratically_convex())?;
        all.set_item("optimal", advice.is_optimal())?;
        all.set_item("step", advice.step())?;
        all.set_item("exponent", exponent)?;
        all.set_item("preconditioner", advice.preconditioner())?;
        all.set_item("upper", advice.upper())?;
        all.set_item("lower", advice.lower())?;
        all.set_item("gradient_descent", advice.gradient_descent())?;
        all.set_item("cost_of_adapting", advice.cost_of_adapting())?;
        all.set_item("reason", advice.reason())?;
        Ok(all)
    }

    fn learner(&self) -> Result<Learner> {
        checked_dimension(self.dimension)?;
        guarded(|| Ok(Learner::of(Box::new(self.inner.learner()), Some(self.set.clone()))))
    }
}

fn ball(name: &str, argument: &str) -> Result<(f64, f64)> {
    let refusal = || Failure::value(format!("`{argument}` needs a ball, not the simplex"));
    name.parse::<Constraint>()?.as_ball().ok_or_else(refusal)
}

#[pyfunction]
pub(crate) fn project<'py>(
    py: Python<'py>,
    point: Floats,
    set: &str,
) -> Result<Bound<'py, PyByteArray>> {
    let (mut point, set) = (point.to_vec(py)?, parse_set(set)?);
    guarded(|| Ok(py.detach(|| set.project(&mut point))?))?;
    Ok(to_bytes(py, &point))
}
