//! Any `f_t`, chosen after seeing `x_t`.

use std::fmt;

use regretless_divergences::Function;
use regretless_geometry::Result;

use crate::round::Round;
use crate::{Oracle, Sample};

/// Losses of any type, from a closure that sees the point. A query allocates only if the closure
/// does.
///
/// ```
/// use regretless_divergences::LinearLoss;
/// use regretless_oracles::{Error, LogWealth, Oracle, Scripted};
///
/// let prices = [[1.5, 0.5], [0.5, 1.5]];
/// let mut days = prices.iter();
/// let mut market = Scripted::new(2, |_portfolio| {
///     let day = days.next().ok_or(Error::Incompatible("the market has closed"))?;
///     Ok(LinearLoss::new(LogWealth, &day[..]))
/// });
/// assert_eq!(market.gradient_at(&[0.5, 0.5])?, [-1.5, -0.5]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone)]
pub struct Scripted<C, F> {
    script: C,
    round: Round<F>,
}

impl<C: FnMut(&[f64]) -> Result<F>, F: Function> Scripted<C, F> {
    /// Each round, `script(point)` gives the loss, or the error of the query.
    pub fn new(dimension: usize, script: C) -> Self {
        Self { script, round: Round::new(dimension) }
    }
}

impl<C: FnMut(&[f64]) -> Result<F>, F: Function> Oracle for Scripted<C, F> {
    fn dimension(&self) -> usize {
        self.round.dimension()
    }

    fn query(&mut self, point: &[f64]) -> Result<Sample<'_>> {
        self.round.open(point)?;
        self.round.answer((self.script)(point)?)
    }
}

impl<C, F> fmt::Debug for Scripted<C, F> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let dimension = self.round.dimension();
        formatter.debug_struct("Scripted").field("dimension", &dimension).finish_non_exhaustive()
    }
}
