//! The diagonal quadratic.

use regretless_geometry::{ConvexSet, Error, Result, Vector};
use regretless_numerics::{Scratch, check, reduce};
use serde::{Deserialize, Serialize};

use super::{
    CoordinateStep, Minimize, Regularizer, Step, function_from_the_origin, quadratic_step,
};
use crate::Penalty;

/// `h(x) = Σ a_j·x_j²/2`, with curvatures `a_j ≥ 0`. See [`Regularizer`] for an example.
///
/// A coordinate of zero curvature moves only when the linear term, a penalty or the set moves it.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<f64>")]
pub struct Diagonal(Vec<f64>);

impl Diagonal {
    /// The regularizer with the given curvatures.
    ///
    /// # Errors
    ///
    /// If one is negative or not finite.
    pub fn new(curvatures: Vec<f64>) -> Result<Self> {
        check::non_negative("the curvatures", &curvatures)?;
        Ok(Self(curvatures))
    }

    /// The curvatures.
    pub fn curvatures(&self) -> &[f64] {
        &self.0
    }

    /// Replaces the curvatures, without allocating.
    ///
    /// # Errors
    ///
    /// If their number differs, or one is negative or not finite. Nothing changes then.
    pub fn set_curvatures(&mut self, curvatures: &[f64]) -> Result<()> {
        check::length("the curvatures", self.0.len(), curvatures.len())?;
        check::non_negative("the curvatures", curvatures)?;
        self.0.copy_from_slice(curvatures);
        Ok(())
    }

    /// For the built-in schedules, whose curvatures are valid by construction. Not public API.
    #[doc(hidden)]
    pub fn curvatures_mut(&mut self) -> &mut Vec<f64> {
        &mut self.0
    }

    fn weighted_length(&self, vector: &[f64], weigh: impl Fn(f64, f64) -> f64) -> Result<f64> {
        check::vector("the vector", Some(self.0.len()), vector)?;
        let term = |(&entry, curvature): (&f64, &f64)| {
            if entry == 0.0 { 0.0 } else { weigh(entry, curvature.sqrt()) }
        };
        Ok(vector.iter().zip(&self.0).map(term).collect::<Scratch>().length())
    }
}

impl Clone for Diagonal {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    fn clone_from(&mut self, source: &Self) {
        self.0.clone_from(&source.0);
    }
}

impl TryFrom<Vec<f64>> for Diagonal {
    type Error = Error;

    fn try_from(curvatures: Vec<f64>) -> Result<Self> {
        Self::new(curvatures)
    }
}

impl Regularizer for Diagonal {
    type Point = [f64];
    type Iterate = Vec<f64>;

    fn iterate(&self, point: &[f64]) -> Result<Vec<f64>> {
        check::vector("the point", Some(self.0.len()), point)?;
        Ok(point.to_vec())
    }

    fn distance(&self, to: &Vec<f64>, from: &Vec<f64>) -> Result<f64> {
        check::vector("the point", Some(self.0.len()), to)?;
        check::vector("the point", Some(self.0.len()), from)?;
        let change: Scratch = to.iter().zip(from).map(|(to, from)| to - from).collect();
        Ok(reduce::sums(&self.0, &change, |curvature, change| [0.5 * curvature * change * change])
            [0])
    }

    fn norm(&self, vector: &[f64]) -> Result<f64> {
        self.weighted_length(vector, |entry, root| entry * root)
    }

    fn dual_norm(&self, gradient: &[f64]) -> Result<f64> {
        self.weighted_length(gradient, |entry, root| entry / root)
    }

    fn add_gradient_change(&self, factor: f64, to: &Vec<f64>, from: &Vec<f64>, sum: &mut [f64]) {
        for (((total, curvature), to), from) in sum.iter_mut().zip(&self.0).zip(to).zip(from) {
            *total += factor * curvature * (to - from);
        }
    }
}

function_from_the_origin!(Diagonal);

impl<X: ConvexSet, P: Penalty> Minimize<X, P> for Diagonal {
    #[inline]
    fn minimize(&self, set: &X, step: &Step<'_, [f64], P>, point: &mut Vec<f64>) -> Result<()> {
        check::length("the point", self.0.len(), point.len())?;
        quadratic_step::minimize(Some(&self.0), set, step, point)
    }

    #[inline]
    fn is_exact(&self, set: &X, penalty: &P) -> bool {
        quadratic_step::is_exact(set, penalty)
    }

    #[inline(always)]
    fn separate<'a>(set: &'a X, step: &Step<'a, [f64], P>) -> Option<CoordinateStep<'a>> {
        CoordinateStep::of(set, step)
    }
}

#[cfg(test)]
mod tests {
    use regretless_geometry::{Result, Whole};

    use super::{Diagonal, Minimize, Step};

    #[test]
    fn a_step_divides_by_curvatures_of_any_size() -> Result<()> {
        let curvatures = [-400, 0, 400, 1010].map(|power| 2_f64.powi(power));
        let (diagonal, mut point) = (Diagonal::new(curvatures.into())?, vec![0.0; 4]);
        diagonal.minimize(&Whole, &Step::new(&curvatures[..], 1.0)?, &mut point)?;
        assert_eq!(point, [-1.0; 4]);
        Ok(())
    }
}
