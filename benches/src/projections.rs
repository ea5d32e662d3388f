//! Projections of a point with standard normal entries.

use anyhow::Result;
use regretless_geometry::{AnySet, LpBall, LpNorm, Norm, Simplex};

/// A set, sized for the point that is projected onto it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Projection {
    /// The simplex of total 1, which keeps a handful of entries.
    Simplex,
    /// The ℓ1 ball of radius 1, which does too.
    UnitL1Ball,
    /// The ℓp ball of this `p` whose radius is half the point's norm. It keeps most entries.
    HalfNorm(f64),
}

impl Projection {
    /// Each job, with the name that selects it.
    pub const ALL: [(&str, Self); 5] = [
        ("simplex", Self::Simplex),
        ("l1-unit", Self::UnitL1Ball),
        ("l1-half", Self::HalfNorm(1.0)),
        ("l1.5-half", Self::HalfNorm(1.5)),
        ("l3-half", Self::HalfNorm(3.0)),
    ];

    /// The radius, or the simplex's total.
    pub fn radius(self, point: &[f64]) -> Result<f64> {
        Ok(match self {
            Self::Simplex | Self::UnitL1Ball => 1.0,
            Self::HalfNorm(p) => 0.5 * LpNorm::new(p)?.norm(point)?,
        })
    }

    /// The set.
    pub fn set(self, point: &[f64]) -> Result<AnySet> {
        let radius = self.radius(point)?;
        Ok(match self {
            Self::Simplex => Simplex::new(radius)?.into(),
            Self::UnitL1Ball => LpBall::new(1.0, radius)?.into(),
            Self::HalfNorm(p) => LpBall::new(p, radius)?.into(),
        })
    }
}
