//! The group lasso.

use regretless_geometry::{Error, GroupNorm, LpNorm, Norm, Result, Vector};
use regretless_numerics::{Scratch, check, increasing_root, larger};
use serde::{Deserialize, Serialize};

use super::{L1Only, L1Penalty, Penalty};
use crate::Function;

/// `strength·Σ_G ‖x_G‖₂`, which sets whole groups of coordinates to exactly zero.
///
/// ```
/// use regretless_divergences::{GroupLasso, Penalty};
///
/// let penalty = GroupLasso::new(2.5, vec![vec![0, 1], vec![2]])?;
/// let mut point = [3.0, 4.0, 2.0];
/// penalty.prox(&[1.0; 3], &mut point)?;
/// assert!((point[0] - 1.5).abs() < 1e-15 && point[2] == 0.0);
/// # Ok::<(), regretless_divergences::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Saved", into = "Saved")]
pub struct GroupLasso {
    strength: L1Penalty,
    norm: GroupNorm,
}

impl GroupLasso {
    /// The penalty on the given groups of coordinates.
    ///
    /// # Errors
    ///
    /// If `strength` is negative, or the groups do not hold each coordinate exactly once.
    pub fn new(strength: f64, groups: Vec<Vec<usize>>) -> Result<Self> {
        Ok(Self { strength: L1Penalty::new(strength)?, norm: GroupNorm::new(groups, LpNorm::L1)? })
    }

    fn check(&self, name: &'static str, vector: &[f64]) -> Result<()> {
        Ok(check::vector(name, Some(self.norm.groups().iter().map(Vec::len).sum()), vector)?)
    }
}

fn members(group: &[usize], vector: &[f64]) -> Scratch {
    group.iter().map(|&j| vector[j]).collect()
}

impl Function for GroupLasso {
    fn value(&self, point: &[f64]) -> Result<f64> {
        Ok(self.strength.l1() * self.norm.norm(point)?)
    }

    fn subgradient(&self, point: &[f64], subgradient: &mut [f64]) -> Result<()> {
        self.check("the point", point)?;
        check::length("the output", point.len(), subgradient.len())?;
        for group in self.norm.groups() {
            let length = members(group, point).length();
            for &j in group {
                subgradient[j] =
                    if length > 0.0 { self.strength.l1() * (point[j] / length) } else { 0.0 };
            }
        }
        Ok(())
    }

    fn derivative(&self, point: &[f64], direction: &[f64]) -> Result<f64> {
        self.check("the point", point)?;
        self.check("the direction", direction)?;
        let slope = |group: &Vec<usize>| {
            let length = members(group, point).length();
            if length > 0.0 {
                group.iter().map(|&j| point[j] / length * direction[j]).sum()
            } else {
                members(group, direction).length()
            }
        };
        Ok(self.strength.l1() * self.norm.groups().iter().map(slope).sum::<f64>())
    }

    /// For each group, `‖y‖·‖y/‖y‖ − x/‖x‖‖²/2`.
    fn divergence(&self, to: &[f64], from: &[f64]) -> Result<f64> {
        self.check("the point", to)?;
        self.check("the point", from)?;
        let turn = |group: &Vec<usize>| {
            let (to_length, from_length) =
                (members(group, to).length(), members(group, from).length());
            let squares: f64 =
                group.iter().map(|&j| (to[j] / to_length - from[j] / from_length).powi(2)).sum();
            if to_length > 0.0 && from_length > 0.0 { 0.5 * to_length * squares } else { 0.0 }
        };
        Ok(self.strength.l1() * self.norm.groups().iter().map(turn).sum::<f64>())
    }
}

impl Penalty for GroupLasso {
    /// A group that survives is `x_j = n·a_j·y_j/(n·a_j + strength)`, where `n` is its own length.
    fn prox(&self, metric: &[f64], point: &mut [f64]) -> Result<()> {
        self.check("the point", point)?;
        self.check("the metric", metric)?;
        check::non_negative("the metric", metric)?;
        let strength = self.strength.l1();
        for group in self.norm.groups().iter().filter(|_| strength > 0.0) {
            let target = members(group, point);
            let direction = |length: f64| -> Scratch {
                let weights = group.iter().map(|&j| larger(f64::MIN_POSITIVE, metric[j]));
                target
                    .iter()
                    .zip(weights)
                    .map(|(entry, weight)| entry / (length + strength / weight))
                    .collect()
            };
            let length = increasing_root(0.0, target.length(), |length| {
                Ok::<_, Error>(direction(length).length().recip() - 1.0)
            })?;
            for (&j, entry) in group.iter().zip(&*direction(length)) {
                point[j] = length * entry + 0.0;
            }
        }
        Ok(())
    }
}

#[derive(Serialize, Deserialize)]
struct Saved {
    strength: f64,
    groups: Vec<Vec<usize>>,
}

impl From<GroupLasso> for Saved {
    fn from(penalty: GroupLasso) -> Self {
        Self { strength: penalty.strength.l1(), groups: penalty.norm.groups().to_vec() }
    }
}

impl TryFrom<Saved> for GroupLasso {
    type Error = crate::Error;

    fn try_from(saved: Saved) -> Result<Self> {
        Self::new(saved.strength, saved.groups)
    }
}
