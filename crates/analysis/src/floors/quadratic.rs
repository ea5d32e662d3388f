//! A sum of parabolas of linear predictions, as a function of the weights.

use regretless_geometry::{Error, Result, Row, Vector};
use regretless_numerics::check;
use serde::{Deserialize, Serialize};

use super::{Intercept, Tangent};

/// The place of the intercept in `x`. The constant is before it, and the weights are after it.
const INTERCEPT: usize = 1;
const WEIGHTS: usize = 2;

/// `m ↦ tangent(m) + curvature·(m − tangent.prediction)²/2`.
#[derive(Clone, Copy)]
pub(super) struct Parabola {
    pub(super) tangent: Tangent,
    pub(super) curvature: f64,
}

/// `xᵀMx/2`, where `x = (1, intercept, weights)`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Saved")]
pub(super) struct Quadratic {
    terms: u64,
    /// The rows of `M` up to its diagonal, so that a new feature moves none of them.
    lower: Vec<Vec<f64>>,
}

impl Quadratic {
    pub(super) fn zero(dimension: usize) -> Self {
        let mut zero = Self { terms: 0, lower: Vec::new() };
        zero.grow(dimension);
        zero
    }

    fn grow(&mut self, dimension: usize) {
        self.lower.extend((self.lower.len()..WEIGHTS + dimension).map(|i| vec![0.0; i + 1]));
    }

    pub(super) fn dimension(&self) -> usize {
        self.lower.len() - WEIGHTS
    }

    /// Adds the parabola of `intercept + ⟨row, weights⟩`.
    pub(super) fn add(&mut self, row: Row<'_>, Parabola { tangent, curvature }: Parabola) {
        let Tangent { prediction, value, slope } = tangent;
        let slope_at_zero = slope - curvature * prediction;
        self.grow(row.dimension());
        self.terms = self.terms.saturating_add(1);
        self.lower[0][0] += 2.0 * value - (slope + slope_at_zero) * prediction;
        let entries =
            row.entries().map(|(index, entry)| (WEIGHTS + index, entry)).chain([(INTERCEPT, 1.0)]);
        for (i, entry) in entries.clone() {
            let sums = &mut self.lower[i];
            sums[0] += slope_at_zero * entry;
            for (j, other) in entries.clone().filter(|&(j, _)| j <= i) {
                sums[j] += curvature * entry * other;
            }
        }
    }

    pub(super) fn plus(&self, other: &Self) -> Self {
        let mut sum = self.clone();
        sum.grow(other.dimension());
        sum.terms = self.terms.saturating_add(other.terms);
        for (row, added) in sum.lower.iter_mut().zip(&other.lower) {
            row.add_scaled(1.0, added);
        }
        sum
    }

    /// With weight `j` moved to `ids[j]`. The ids are distinct, and below `dimension`.
    pub(super) fn renumbered(&self, ids: &[u32], dimension: usize) -> Self {
        let place = |i: usize| i.checked_sub(WEIGHTS).map_or(i, |j| WEIGHTS + ids[j] as usize);
        let mut moved = Self { terms: self.terms, ..Self::zero(dimension) };
        for (i, row) in self.lower.iter().enumerate() {
            for (j, &entry) in row.iter().enumerate() {
                moved.lower[place(i).max(place(j))][place(i).min(place(j))] = entry;
            }
        }
        moved
    }

    /// The second derivative along each weight.
    pub(super) fn curvatures(&self) -> Vec<f64> {
        (WEIGHTS..self.lower.len()).map(|i| self.lower[i][i]).collect()
    }

    /// The value, and an allowance for its rounding. Writes the gradient in the weights to `slope`.
    ///
    /// A free intercept takes its best value. The terms cancel when the labels are large and are
    /// predicted well, so the allowance is measured against their sizes.
    pub(super) fn evaluate(
        &self,
        weights: &[f64],
        intercept: Intercept,
        slope: &mut [f64],
    ) -> (f64, f64) {
        let mut point = [&[1.0, 0.0], weights].concat();
        let total_curvature = self.lower[INTERCEPT][INTERCEPT];
        if intercept == Intercept::Free && total_curvature > 0.0 {
            point[INTERCEPT] = -self.times(&point)[INTERCEPT] / total_curvature;
        }
        let product = self.times(&point);
        slope.copy_from_slice(&product[WEIGHTS..]);
        let root_of_size: f64 = point
            .iter()
            .enumerate()
            .map(|(i, entry)| entry.abs() * self.lower[i][i].abs().sqrt())
            .sum();
        let operations = self.terms as f64 + point.len() as f64;
        (0.5 * product.dot(&point), operations * f64::EPSILON * root_of_size * root_of_size)
    }

    fn times(&self, point: &[f64]) -> Vec<f64> {
        let mut product = vec![0.0; point.len()];
        for (i, row) in self.lower.iter().enumerate() {
            product[i] = row.dot(&point[..=i]);
            product[..i].add_scaled(point[i], &row[..i]);
        }
        product
    }
}

#[derive(Deserialize)]
struct Saved {
    terms: u64,
    lower: Vec<Vec<f64>>,
}

impl TryFrom<Saved> for Quadratic {
    type Error = Error;

    fn try_from(Saved { terms, lower }: Saved) -> Result<Self> {
        check::length("the saved curvature", lower.len().max(WEIGHTS), lower.len())?;
        for (i, row) in lower.iter().enumerate() {
            check::vector("a row of the saved curvature", Some(i + 1), row)?;
        }
        Ok(Self { terms, lower })
    }
}
