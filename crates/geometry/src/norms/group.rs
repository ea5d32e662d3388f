//! Mixed norms over groups of coordinates.

use regretless_numerics::{Scratch, check};
use serde::{Deserialize, Serialize};

use super::{LpNorm, Norm};
use crate::{Error, Result, Vector};

/// An ℓp norm of the Euclidean lengths of groups of coordinates: `‖(‖x_G‖₂)_G‖`. With an outer ℓ1
/// norm it is the group lasso's. Its dual has the dual outer norm.
///
/// ```
/// use regretless_geometry::{GroupNorm, LpNorm, Norm};
///
/// let norm = GroupNorm::new(vec![vec![0, 2], vec![1]], LpNorm::L1)?;
/// assert_eq!(norm.norm(&[3.0, -2.0, 4.0])?, 7.0);
/// assert_eq!(norm.dual_norm(&[3.0, -2.0, 4.0])?, 5.0);
/// # Ok::<(), regretless_geometry::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Saved")]
pub struct GroupNorm {
    groups: Vec<Vec<usize>>,
    outer: LpNorm,
}

impl GroupNorm {
    /// The norm with these groups of coordinates. Weights of `outer` weigh the groups.
    ///
    /// # Errors
    ///
    /// Unless the groups hold each coordinate from 0 up exactly once, and `outer` has one weight
    /// for each group or none.
    pub fn new(groups: Vec<Vec<usize>>, outer: LpNorm) -> Result<Self> {
        check::length(
            "the groups' weights",
            groups.len(),
            outer.dimension().unwrap_or(groups.len()),
        )?;
        let mut members = groups.concat();
        members.sort_unstable();
        if !members.iter().copied().eq(0..members.len()) {
            return Err(Error::Incompatible("the groups must hold each coordinate exactly once"));
        }
        Ok(Self { groups, outer })
    }

    /// The coordinates of each group.
    pub fn groups(&self) -> &[Vec<usize>] {
        &self.groups
    }

    /// The norm that is taken of the groups' lengths.
    pub fn outer(&self) -> &LpNorm {
        &self.outer
    }

    fn lengths(&self, vector: &[f64]) -> Result<Scratch> {
        check::vector("the vector", Some(self.groups.iter().map(Vec::len).sum()), vector)?;
        let length =
            |group: &Vec<usize>| group.iter().map(|&j| vector[j]).collect::<Scratch>().length();
        Ok(self.groups.iter().map(length).collect())
    }
}

impl Norm for GroupNorm {
    fn norm(&self, point: &[f64]) -> Result<f64> {
        self.outer.norm(&self.lengths(point)?)
    }

    fn dual_norm(&self, direction: &[f64]) -> Result<f64> {
        self.outer.dual_norm(&self.lengths(direction)?)
    }

    fn maximize_linear(&self, direction: &[f64], maximizer: &mut [f64]) -> Result<()> {
        check::length("the output", direction.len(), maximizer.len())?;
        let lengths = self.lengths(direction)?;
        let mut shares = Scratch::filled(lengths.len(), 0.0);
        self.outer.maximize_linear(&lengths, &mut shares)?;
        for ((group, &length), share) in self.groups.iter().zip(&*lengths).zip(&*shares) {
            for &j in group {
                maximizer[j] = if length > 0.0 { share * (direction[j] / length) } else { 0.0 };
            }
        }
        Ok(())
    }
}

#[derive(Deserialize)]
struct Saved {
    groups: Vec<Vec<usize>>,
    outer: LpNorm,
}

impl TryFrom<Saved> for GroupNorm {
    type Error = Error;

    fn try_from(saved: Saved) -> Result<Self> {
        Self::new(saved.groups, saved.outer)
    }
}
