//! The absence of a constraint.

use regretless_numerics::check;
use serde::{Deserialize, Serialize};

use super::{ConvexSet, Radial, Shape};
use crate::Result;
use crate::projections::normalized_metric;

/// The whole space. Projecting onto it changes nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Whole;

impl ConvexSet for Whole {
    fn contains(&self, point: &[f64]) -> bool {
        check::finite("the point", point).is_ok()
    }

    fn project(&self, point: &mut [f64]) -> Result<()> {
        Ok(check::finite("the point", point)?)
    }

    fn project_diagonal(&self, metric: &[f64], point: &mut [f64]) -> Result<()> {
        normalized_metric(metric, point.len())?;
        self.project(point)
    }

    #[inline]
    fn shape(&self) -> Shape<'_> {
        Shape::Whole
    }

    #[inline]
    fn is_exact(&self) -> bool {
        true
    }
}

impl Radial for Whole {
    fn radius(&self) -> f64 {
        f64::INFINITY
    }
}
