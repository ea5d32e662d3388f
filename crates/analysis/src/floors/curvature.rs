//! The floor from a parabola under each loss.

use regretless_divergences::ScalarLoss;
use regretless_geometry::{Bounded, Error, Result, Row, Shape};
use regretless_numerics::{Scratch, check};
use regretless_oracles::{Labelled, LossKind};
use serde::{Deserialize, Serialize};

use super::quadratic::{Parabola, Quadratic};
use super::{Intercept, Tangent};
use crate::{Evaluation, Hindsight};

pub(super) const MAX_DIMENSION: usize = 1024;
/// The duality gap to reach, as a share of the run's loss.
const TOLERANCE: f64 = 1e-8;
const MAX_PASSES: u64 = 300;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct CurvatureFloor<X> {
    set: X,
    /// Whether each parabola is the loss itself, and so is below it outside the set too.
    is_exact: bool,
    sum: Quadratic,
}

impl<X: Bounded + PartialEq> CurvatureFloor<X> {
    pub(super) fn new(dimension: usize, set: X) -> Result<Self> {
        let (name, holds) = ("the dimension of a curvature floor", dimension <= MAX_DIMENSION);
        check::number(name, "at most 1024", dimension as f64, holds)?;
        check::length("a point of the set", dimension, set.dimension().unwrap_or(dimension))?;
        Ok(Self { set, is_exact: true, sum: Quadratic::zero(dimension) })
    }

    /// A parabola that is below `loss` at every prediction of the set, or `None` if the floor cannot
    /// follow the row into its dimension.
    pub(super) fn parabola(
        &self,
        row: Row<'_>,
        tangent: Tangent,
        loss: &Labelled,
    ) -> Result<Option<Parabola>> {
        let dimension = self.sum.dimension().max(row.dimension());
        if !self.holds_in(dimension) {
            return Ok(None);
        }
        let (tangent, curvature) = match loss.loss().kind() {
            LossKind::Squared => (tangent, loss.weight()),
            LossKind::Logistic | LossKind::Huber(_) | LossKind::Poisson => {
                let ends =
                    [-self.support(row, -1.0, dimension)?, self.support(row, 1.0, dimension)?];
                let nearest = tangent.prediction.max(ends[0]).min(ends[1]);
                let [low, high] = ends.map(|end| mean_curvature(loss, nearest, end));
                (Tangent::new(loss, nearest)?, low.min(high))
            }
            _ => (tangent, 0.0),
        };
        Ok(Some(Parabola { tangent, curvature }))
    }

    /// Whether the parabolas so far are a floor in `dimension`, which is at least their own.
    fn holds_in(&self, dimension: usize) -> bool {
        // In other sets, a new feature can widen what the earlier rows may be predicted.
        let shape = self.set.shape();
        let may_grow = shape.is_sign_symmetric() || matches!(shape, Shape::Box(_));
        dimension == self.sum.dimension() || (dimension <= MAX_DIMENSION && may_grow)
    }

    /// The most that the set predicts for `sign·row`.
    fn support(&self, row: Row<'_>, sign: f64, dimension: usize) -> Result<f64> {
        let mut direction = Scratch::filled(dimension, 0.0);
        for (index, value) in row.entries() {
            direction[index] = sign * value;
        }
        match self.set.support(&direction) {
            Err(Error::Unbounded) => Ok(f64::INFINITY),
            support => support,
        }
    }

    pub(super) fn record(&mut self, row: Row<'_>, parabola: Parabola, loss: &Labelled) {
        self.is_exact &= loss.loss().kind() == LossKind::Squared;
        self.sum.add(row, parabola);
    }

    /// The floor, which is 0 where the parabolas do not hold or their minimum cannot be certified.
    pub(super) fn floor(&self, set: &X, intercept: Intercept, total_loss: f64) -> Result<f64> {
        let dimension = self.sum.dimension();
        let holds = self.is_exact || (*set == self.set && intercept == Intercept::InTheSet);
        if !holds || dimension == 0 || set.diameter(dimension)?.is_infinite() {
            return Ok(0.0);
        }
        let best = Hindsight::new(dimension, TOLERANCE * total_loss)?
            .with_max_passes(MAX_PASSES)
            .with_curvatures(self.sum.curvatures())?
            .minimize_with(set, |weights, _, slope| {
                let (value, error) = self.sum.evaluate(weights, intercept, slope);
                Ok::<_, Error>(Evaluation::new(value + error, value - error))
            })?;
        Ok(best.loss() - best.gap())
    }
}

impl<X: Bounded + PartialEq + Clone> CurvatureFloor<X> {
    pub(super) fn plus(&self, other: &Self) -> Option<Self> {
        let dimension = self.sum.dimension().max(other.sum.dimension());
        (self.set == other.set && self.holds_in(dimension) && other.holds_in(dimension)).then(
            || {
                let is_exact = self.is_exact && other.is_exact;
                Self { set: self.set.clone(), is_exact, sum: self.sum.plus(&other.sum) }
            },
        )
    }

    pub(super) fn renumbered(&self, ids: &[u32]) -> Option<Self> {
        let ids = ids.get(..self.sum.dimension())?;
        let dimension = ids.iter().max().map_or(0, |&last| last as usize + 1);
        // A set of any dimension treats all coordinates alike.
        let is_blind =
            self.set.dimension().is_none() || ids.iter().copied().eq(0..ids.len() as u32);
        (is_blind && self.holds_in(dimension)).then(|| Self {
            set: self.set.clone(),
            is_exact: self.is_exact,
            sum: self.sum.renumbered(ids, dimension),
        })
    }
}

/// `2·B(to, from)/(to − from)²`, which is a mean of `ℓ″` between the two.
fn mean_curvature(loss: &Labelled, from: f64, to: f64) -> f64 {
    let distance = to - from;
    match distance.abs() {
        0.0 => loss.curvature(from),
        // The square of a shorter or a longer distance is out of range, and 0 is always safe.
        1e-100..1e100 => (2.0 * loss.divergence(to, from) / (distance * distance)).max(0.0),
        _ => 0.0,
    }
}
