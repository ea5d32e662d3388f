//! `Σ h_j(x_j − c_j)`.

use regretless_divergences::Function;
use regretless_geometry::{Result, Vector};
use regretless_numerics::check;

use super::profiles::Profile;
use crate::round::check_point;

/// A sum over the coordinates, each with its own profile and centre.
#[derive(Clone, Debug)]
pub struct SeparableSum(pub(super) Vec<(Profile, f64)>);

impl SeparableSum {
    /// The same profile about each entry of `centre`.
    pub(super) fn about(centre: &[f64], profile: Profile) -> Self {
        Self(centre.iter().map(|&entry| (profile, entry)).collect())
    }

    /// Each profile, with its argument at `point`.
    fn terms(&self, point: &[f64]) -> Result<impl Iterator<Item = (Profile, f64)>> {
        check_point(self.0.len(), point)?;
        Ok(self.0.iter().zip(point).map(|(&(profile, centre), entry)| (profile, entry - centre)))
    }
}

impl Function for SeparableSum {
    fn value(&self, point: &[f64]) -> Result<f64> {
        Ok(self.terms(point)?.map(|(profile, offset)| profile.value(offset)).sum())
    }

    fn subgradient(&self, point: &[f64], subgradient: &mut [f64]) -> Result<()> {
        check::length("the subgradient", self.0.len(), subgradient.len())?;
        for ((profile, offset), slope) in self.terms(point)?.zip(subgradient) {
            *slope = profile.slope(offset);
        }
        Ok(())
    }

    fn derivative(&self, point: &[f64], direction: &[f64]) -> Result<f64> {
        let terms = self.terms(point)?.zip(direction);
        point.check("the direction", direction)?;
        Ok(terms.map(|((profile, offset), &step)| profile.derivative(offset, step)).sum())
    }
}
