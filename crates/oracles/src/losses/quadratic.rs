//! `Σ a_j (x_j − c_j)²/2`.

use regretless_divergences::Function;
use regretless_geometry::{Result, Vector};
use regretless_numerics::{Scratch, check};

/// `x ↦ Σ a_j (x_j − c_j)²/2`, with curvatures `a` and centre `c`. It is convex when no curvature
/// is negative.
///
/// ```
/// use regretless_divergences::Function;
/// use regretless_oracles::Quadratic;
///
/// let bowl = Quadratic::new(vec![1.0, 4.0], vec![0.0, 1.0])?;
/// assert_eq!(bowl.value(&[2.0, 2.0])?, 4.0);
/// assert_eq!(Quadratic::isotropic(2.0, vec![0.0, 1.0])?.value(&[2.0, 2.0])?, 5.0);
/// # Ok::<(), regretless_oracles::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Quadratic {
    curvatures: Vec<f64>,
    centre: Vec<f64>,
}

impl Quadratic {
    /// The quadratic with a curvature for each coordinate.
    ///
    /// # Errors
    ///
    /// If the lengths differ, or an entry is NaN or above `1e100` in size.
    pub fn new(curvatures: Vec<f64>, centre: Vec<f64>) -> Result<Self> {
        check::moderate("the centre", &centre)?;
        centre.check("the curvatures", &curvatures)?;
        Ok(Self { curvatures, centre })
    }

    /// `curvature·‖x − centre‖²/2`.
    ///
    /// # Errors
    ///
    /// If a number is NaN or above `1e100` in size.
    pub fn isotropic(curvature: f64, centre: Vec<f64>) -> Result<Self> {
        Self::new(vec![curvature; centre.len()], centre)
    }

    /// The curvatures `a`.
    pub fn curvatures(&self) -> &[f64] {
        &self.curvatures
    }

    /// The centre `c`.
    pub fn centre(&self) -> &[f64] {
        &self.centre
    }
}

impl Function for Quadratic {
    fn value(&self, point: &[f64]) -> Result<f64> {
        self.divergence(point, &self.centre)
    }

    fn subgradient(&self, point: &[f64], subgradient: &mut [f64]) -> Result<()> {
        self.centre.check("the point", point)?;
        check::length("the subgradient", point.len(), subgradient.len())?;
        let terms = self.curvatures.iter().zip(&self.centre).zip(point);
        for (slope, ((curvature, centre), entry)) in subgradient.iter_mut().zip(terms) {
            *slope = curvature * (entry - centre);
        }
        Ok(())
    }

    fn derivative(&self, point: &[f64], direction: &[f64]) -> Result<f64> {
        self.centre.check("the direction", direction)?;
        let mut gradient = Scratch::filled(direction.len(), 0.0);
        self.subgradient(point, &mut gradient)?;
        Ok(gradient.dot(direction))
    }

    fn divergence(&self, to: &[f64], from: &[f64]) -> Result<f64> {
        self.centre.check("the point", to)?;
        self.centre.check("the point", from)?;
        let changes = to.iter().zip(from).map(|(to, from)| to - from);
        Ok(changes.zip(&self.curvatures).map(|(change, a)| 0.5 * a * change * change).sum())
    }
}
