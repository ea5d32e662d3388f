//! Repeats over seeds, and what to report of them.

use std::num::NonZero;
use std::ops::Range;

use regretless_geometry::Result;
use regretless_geometry::internal::check;

/// Runs `trial` once for each seed, on all cores. The results are in the order of the seeds, and do
/// not depend on the number of cores.
///
/// ```
/// use regretless_analysis::{Error, Summary, repeat};
///
/// let values = repeat(0..5, |seed| Ok::<_, Error>(seed as f64))?;
/// let (low, high) = Summary::of(&values)?.interval();
/// assert!((low - 0.04).abs() < 0.01 && (high - 3.96).abs() < 0.01);
/// # Ok::<(), Error>(())
/// ```
///
/// # Errors
///
/// The error of the first seed that fails.
pub fn repeat<T: Send, E: Send>(
    seeds: Range<u64>,
    trial: impl Fn(u64) -> Result<T, E> + Sync,
) -> Result<Vec<T>, E> {
    let seeds: Vec<u64> = seeds.collect();
    let threads = std::thread::available_parallelism().map_or(1, NonZero::get);
    let run = |share: &[u64]| share.iter().map(|&seed| trial(seed)).collect::<Result<Vec<T>, E>>();
    std::thread::scope(|scope| {
        let workers: Vec<_> = seeds
            .chunks(seeds.len().div_ceil(threads).max(1))
            .map(|share| scope.spawn(|| run(share)))
            .collect();
        let mut results = Vec::with_capacity(seeds.len());
        for worker in workers {
            results.extend(worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?);
        }
        Ok(results)
    })
}

/// An estimate with its standard error. See [`repeat`] for an example.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Summary {
    mean: f64,
    standard_error: f64,
    degrees_of_freedom: usize,
}

impl Summary {
    /// The mean of independent `values`.
    ///
    /// # Errors
    ///
    /// If there are fewer than two, or one is not finite.
    pub fn of(values: &[f64]) -> Result<Self> {
        check::moderate("the values", values)?;
        let count = check::number(
            "the number of values",
            "at least 2",
            values.len() as f64,
            values.len() >= 2,
        )?;
        let mean = values.iter().sum::<f64>() / count;
        let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
        Ok(Self {
            mean,
            standard_error: (squares / (count * (count - 1.0))).sqrt(),
            degrees_of_freedom: values.len() - 1,
        })
    }

    /// The estimate.
    pub fn mean(&self) -> f64 {
        self.mean
    }

    /// Its standard error.
    pub fn standard_error(&self) -> f64 {
        self.standard_error
    }

    /// Student's 95% confidence interval.
    pub fn interval(&self) -> (f64, f64) {
        // The quantile's expansion in 1/ν is within 0.2% from ν = 3.
        let quantile = match self.degrees_of_freedom {
            1 => 12.706,
            2 => 4.303,
            many => [1.59, 2.556, 2.823, 2.372, 1.96]
                .into_iter()
                .fold(0.0, |sum, term| sum / many as f64 + term),
        };
        (self.mean - quantile * self.standard_error, self.mean + quantile * self.standard_error)
    }
}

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
        let log = |value: f64| {
            check::number(
                "each coordinate",
                "finite and above 0",
                value,
                value > 0.0 && value.is_finite(),
            )
            .map(f64::ln)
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
