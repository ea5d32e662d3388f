//! `−ln p`.

use regretless_divergences::ScalarLoss;
use regretless_geometry::Result;
use regretless_numerics::{check, larger};

use super::{check_step, exp_excess};

/// `−ln p`: the loss of a portfolio whose wealth is multiplied by `p`. It is `+∞` at `p ≤ 0`.
///
/// ```
/// use regretless_divergences::{Function, LinearLoss};
/// use regretless_oracles::LogWealth;
///
/// // One price doubles and the other halves.
/// let day = LinearLoss::new(LogWealth, &[2.0, 0.5][..]);
/// assert_eq!(day.value(&[0.5, 0.5])?, -1.25f64.ln());
/// # Ok::<(), regretless_oracles::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LogWealth;

/// The wealth that is left after a fall to 0 or below: exactly `+0`.
#[inline]
fn floored(wealth: f64) -> f64 {
    larger(0.0, wealth).abs()
}

impl ScalarLoss for LogWealth {
    #[inline]
    fn value(&self, prediction: f64) -> f64 {
        -floored(prediction).ln()
    }

    #[inline]
    fn slope(&self, prediction: f64) -> f64 {
        -floored(prediction).recip()
    }

    #[inline]
    fn curvature(&self, prediction: f64) -> f64 {
        self.slope(prediction).powi(2)
    }

    #[inline]
    fn divergence(&self, to: f64, from: f64) -> f64 {
        if to <= 0.0 || from <= 0.0 {
            return f64::INFINITY;
        }
        let growth = (to - from) / from;
        if growth.abs() <= 0.5 {
            exp_excess(growth.ln_1p())
        } else {
            growth - (to.ln() - from.ln())
        }
    }

    /// A step of any positive reach lands inside the domain, even from outside it.
    #[inline]
    fn implicit_slope(&self, prediction: f64, reach: f64) -> Result<f64> {
        check_step(prediction, reach)?;
        // The root of reach·s² − prediction·s − 1, in whichever form does not cancel.
        let half = 0.5 * prediction;
        let sum = half.abs() + half.hypot(reach.sqrt());
        let slope = if prediction >= 0.0 { -sum.recip() } else { -sum / reach };
        Ok(check::number("the loss's slope", "finite", slope, slope.is_finite())?)
    }
}
