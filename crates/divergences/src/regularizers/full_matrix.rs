//! The full-matrix quadratic.

use regretless_geometry::{
    BoxSet, ConvexSet, MatrixMetric, MatrixQuadratic, Norm, Result, Shape, Vector,
};
use regretless_numerics::{Scratch, check, split};
use serde::{Deserialize, Serialize};

use super::{Minimize, Regularizer, Step, function_from_the_origin};
use crate::Penalty;

/// `h(x) = xᵀAx/2`, for a positive definite `A`.
///
/// A step costs `O(d²)` with no penalty and no active constraint, and otherwise at least `O(d³)`.
///
/// ```
/// use regretless_divergences::{FullMatrix, Minimize, Step};
/// use regretless_geometry::{MatrixMetric, Whole};
///
/// let regularizer = FullMatrix::new(MatrixMetric::from_rows(&[[4.0, 2.0], [2.0, 2.0]])?);
/// let mut point = vec![0.0, 0.0];
/// regularizer.minimize(&Whole, &Step::new(&[2.0, 0.0][..], 1.0)?, &mut point)?;
/// assert_eq!(point, [-1.0, 1.0]);
/// # Ok::<(), regretless_divergences::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FullMatrix(MatrixMetric);

impl FullMatrix {
    /// The regularizer of the given matrix.
    pub fn new(metric: MatrixMetric) -> Self {
        Self(metric)
    }

    /// The matrix.
    pub fn metric(&self) -> &MatrixMetric {
        &self.0
    }

    /// The matrix, for a schedule to update.
    pub fn metric_mut(&mut self) -> &mut MatrixMetric {
        &mut self.0
    }
}

impl Regularizer for FullMatrix {
    type Point = [f64];
    type Iterate = Vec<f64>;

    fn iterate(&self, point: &[f64]) -> Result<Vec<f64>> {
        check::vector("the point", Some(self.0.dimension()), point)?;
        Ok(point.to_vec())
    }

    fn distance(&self, to: &Vec<f64>, from: &Vec<f64>) -> Result<f64> {
        check::length("the point", from.len(), to.len())?;
        Ok(0.5 * self.0.norm(&to.minus(from))?.powi(2))
    }

    fn norm(&self, vector: &[f64]) -> Result<f64> {
        self.0.norm(vector)
    }

    fn dual_norm(&self, gradient: &[f64]) -> Result<f64> {
        self.0.dual_norm(gradient)
    }

    fn add_gradient_change(&self, factor: f64, to: &Vec<f64>, from: &Vec<f64>, sum: &mut [f64]) {
        let change = to.minus(from);
        for (total, row) in sum.iter_mut().zip(self.0.rows()) {
            *total += factor * row.dot(&change);
        }
    }
}

function_from_the_origin!(FullMatrix);

impl<X: ConvexSet, P: Penalty> Minimize<X, P> for FullMatrix {
    fn minimize(&self, set: &X, step: &Step<'_, [f64], P>, point: &mut Vec<f64>) -> Result<()> {
        check::length("the linear term", point.len(), step.linear().len())?;
        // Everything is multiplied by the step size, which leaves the matrix as it is.
        let weight = step.size() * step.penalty_weight();
        let net = step.penalty().as_elastic_net().map(|net| (weight * net.l1(), weight * net.l2()));
        let (l1, l2) = net.unwrap_or_default();
        let shape = set.shape();
        let (shift, l1) = if shape == Shape::NonNegative { (l1, 0.0) } else { (0.0, l1) };
        let bounds = match shape {
            _ if weight == 0.0 || (net.is_some() && l1 == 0.0) => None,
            Shape::Whole if net.is_some() => Some(&BoxSet::UNBOUNDED),
            Shape::Box(bounds) if net.is_some() => Some(bounds),
            _ => return self.by_splitting(set, step, point),
        };

        let shifted = (l2 > 0.0).then(|| self.0.affine(1.0, l2)).transpose()?;
        let metric = shifted.as_ref().unwrap_or(&self.0);
        let pull = |(entry, linear): (&f64, &f64)| step.size() * linear + l2 * entry + shift;
        let mut change: Scratch = point.iter().zip(step.linear()).map(pull).collect();
        metric.solve(&mut change)?;
        point.add_scaled(-1.0, &change);
        match bounds {
            Some(bounds) => metric.prox_l1(bounds, l1, point),
            None => set.project_matrix(metric, point),
        }
    }
}

impl FullMatrix {
    /// The set and the penalty each act on a copy of the point, and the quadratic ties the copies
    /// together. So no iterative solver runs inside another.
    fn by_splitting<P: Penalty>(
        &self,
        set: &impl ConvexSet,
        step: &Step<'_, [f64], P>,
        point: &mut [f64],
    ) -> Result<()> {
        let (len, weight) = (point.len(), step.size() * step.penalty_weight());
        check::vector("the point", Some(self.0.dimension()), point)?;
        let linear: Scratch = step.linear().iter().map(|slope| step.size() * slope).collect();
        let mut quadratic = MatrixQuadratic::new(&self.0, point, &linear)?;
        let curvature = quadratic.least_curvature();
        let together = |stiffness: f64, copies: &mut [f64]| {
            let (mean, other) = copies.split_at_mut(len);
            mean.add_scaled(1.0, other);
            mean.scale(0.5);
            quadratic.prox(2.0 * stiffness, mean).map(|()| other.copy_from_slice(mean))
        };
        let apart = |stiffness: f64, copies: &mut [f64]| {
            let (constrained, penalized) = copies.split_at_mut(len);
            set.project(constrained)?;
            step.penalty().prox(&Scratch::filled(len, stiffness / weight), penalized)
        };
        let mut copies: Scratch = point.iter().chain(&*point).copied().collect();
        split("a penalized step in a matrix metric", curvature, &mut copies, together, apart)?;
        let (constrained, penalized) = copies.split_at(len);
        point.copy_from_slice(if set.contains(penalized) { penalized } else { constrained });
        Ok(())
    }
}
