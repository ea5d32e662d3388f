//! A fitted rate.

use regretless_geometry::Result;
use regretless_numerics::check;

use super::Summary;

/// `y ≈ constant·x^exponent`, fitted by least squares in logarithms.
///
/// ```
/// use regretless_analysis::PowerLaw;
///
/// let law = PowerLaw::fit(&[(100.0, 30.0), (400.0, 60.0), (1600.0, 120.0)])?;
/// assert!((law.exponent().mean() - 0.5).abs() < 1e-12 && (law.constant() - 3.0).abs() < 1e-12);
/// # Ok::<(), regretless_analysis::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PowerLaw {
    constant: f64,
    exponent: Summary,
}

impl PowerLaw {
    /// The law through `points`, each `(x, y)`.
    ///
    /// # Errors
    ///
    /// Unless there are three or more, all positive and finite, and not all at one `x`.
    pub fn fit(points: &[(f64, f64)]) -> Result<Self> {
        let count = check::number(
            "the number of points",
            "at least 3",
            points.len() as f64,
            points.len() >= 3,
        )?;
        let log = |value: f64| -> Result<f64> {
            Ok(check::number(
                "each coordinate",
                "finite and above 0",
                value,
                value > 0.0 && value.is_finite(),
            )?
            .ln())
        };
        let logs: Vec<(f64, f64)> =
            points.iter().map(|&(x, y)| Ok((log(x)?, log(y)?))).collect::<Result<_>>()?;
        let sum =
            |term: &dyn Fn(f64, f64) -> f64| logs.iter().map(|&(x, y)| term(x, y)).sum::<f64>();
        let (mean_x, mean_y) = (sum(&|x, _| x) / count, sum(&|_, y| y) / count);
        let spread = sum(&|x, _| (x - mean_x).powi(2));
        check::number("the spread of x", "above 0", spread, spread > 1e-20)?;
        let slope = sum(&|x, y| (x - mean_x) * (y - mean_y)) / spread;
        let residual = sum(&|x, y| (y - mean_y - slope * (x - mean_x)).powi(2));
        let standard_error = (residual / (count - 2.0) / spread).sqrt();
        let exponent =
            Summary { mean: slope, standard_error, degrees_of_freedom: points.len() - 2 };
        Ok(Self { constant: (mean_y - slope * mean_x).exp(), exponent })
    }

    /// The constant.
    pub fn constant(&self) -> f64 {
        self.constant
    }

    /// The exponent, with its standard error.
    pub fn exponent(&self) -> Summary {
        self.exponent
    }
}
