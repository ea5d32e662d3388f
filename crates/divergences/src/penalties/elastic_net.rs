//! The elastic net.

use regretless_geometry::{Result, Vector};
use regretless_numerics::{check, coordinate, reduce};
use serde::{Deserialize, Serialize};

use super::Penalty;
use super::strength::Strength;
use crate::Function;

/// `l1·‖x‖₁ + l2·‖x‖₂²/2`.
///
/// ```
/// use regretless_divergences::{ElasticNet, Function};
///
/// assert_eq!(ElasticNet::new(1.0, 2.0)?.value(&[3.0, -4.0])?, 32.0);
/// # Ok::<(), regretless_divergences::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ElasticNet {
    pub(super) l1: Strength,
    pub(super) l2: Strength,
}

impl ElasticNet {
    /// No penalty at all.
    pub const ZERO: Self = Self { l1: Strength::ZERO, l2: Strength::ZERO };

    /// The penalty with the given strengths.
    ///
    /// # Errors
    ///
    /// Unless both are between 0 and `1e100`.
    pub fn new(l1: f64, l2: f64) -> Result<Self> {
        Ok(Self {
            l1: Strength::new("the ℓ1 penalty", l1)?,
            l2: Strength::new("the ℓ2 penalty", l2)?,
        })
    }

    /// The strength of the ℓ1 part.
    #[inline]
    pub fn l1(&self) -> f64 {
        self.l1.get()
    }

    /// The strength of the ℓ2 part.
    #[inline]
    pub fn l2(&self) -> f64 {
        self.l2.get()
    }

    /// The subgradient of least size in one coordinate.
    fn slope(self, entry: f64) -> f64 {
        if entry == 0.0 { 0.0 } else { self.l1().copysign(entry) + self.l2() * entry }
    }
}

impl Function for ElasticNet {
    fn value(&self, point: &[f64]) -> Result<f64> {
        check::finite("the point", point)?;
        Ok(reduce::sum(point, |entry| entry.abs() * (self.l1() + 0.5 * self.l2() * entry.abs())))
    }

    fn subgradient(&self, point: &[f64], subgradient: &mut [f64]) -> Result<()> {
        check::vector("the point", Some(subgradient.len()), point)?;
        for (slope, &entry) in subgradient.iter_mut().zip(point) {
            *slope = self.slope(entry);
        }
        Ok(())
    }

    fn derivative(&self, point: &[f64], direction: &[f64]) -> Result<f64> {
        check::finite("the point", point)?;
        point.check("the direction", direction)?;
        let term = |entry: f64, change: f64| {
            if entry == 0.0 { self.l1() * change.abs() } else { self.slope(entry) * change }
        };
        Ok(reduce::sums(point, direction, |entry, change| [term(entry, change)])[0])
    }

    fn divergence(&self, to: &[f64], from: &[f64]) -> Result<f64> {
        check::finite("the point", from)?;
        check::vector("the point", Some(from.len()), to)?;
        let term = |to: f64, from: f64| {
            let crossed = (to > 0.0 && from < 0.0) || (to < 0.0 && from > 0.0);
            0.5 * self.l2() * (to - from) * (to - from)
                + if crossed { 2.0 * self.l1() * to.abs() } else { 0.0 }
        };
        Ok(reduce::sums(to, from, |to, from| [term(to, from)])[0])
    }
}

impl Penalty for ElasticNet {
    fn prox(&self, metric: &[f64], point: &mut [f64]) -> Result<()> {
        check::non_negative("the metric", metric)?;
        check::vector("the point", Some(metric.len()), point)?;
        for (entry, weight) in point.iter_mut().zip(metric) {
            // A product, as subtracting the ℓ2 part would cancel where it outweighs the metric.
            let weight = weight.max(f64::MIN_POSITIVE);
            let curvature = weight + self.l2();
            *entry = coordinate::descend_penalized(
                *entry * (weight / curvature),
                0.0,
                curvature.recip(),
                self.l1(),
                0.0,
            );
        }
        Ok(())
    }

    #[inline]
    fn as_elastic_net(&self) -> Option<Self> {
        Some(*self)
    }
}
