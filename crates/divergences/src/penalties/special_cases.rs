//! The elastic net's special cases. They are types of their own because some regularizers admit
//! one and not another.

use std::borrow::Borrow;

use regretless_geometry::{Result, Vector};
use serde::{Deserialize, Serialize};

use super::strength::Strength;
use super::{ElasticNet, Penalty};
use crate::Function;

/// The zero penalty.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct NoPenalty;

/// `strength·‖x‖₁`, which gives exact zeros. See [`Penalty`] for an example.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct L1Penalty(Strength);

/// `strength·‖x‖₂²/2`, in any space.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct L2Penalty(Strength);

impl L1Penalty {
    /// The penalty of the given strength.
    ///
    /// # Errors
    ///
    /// Unless `strength` is between 0 and `1e100`.
    pub fn new(strength: f64) -> Result<Self> {
        Ok(Self(ElasticNet::new(strength, 0.0)?.l1))
    }
}

impl L2Penalty {
    /// The penalty of the given strength.
    ///
    /// # Errors
    ///
    /// Unless `strength` is between 0 and `1e100`.
    pub fn new(strength: f64) -> Result<Self> {
        Ok(Self(ElasticNet::new(0.0, strength)?.l2))
    }
}

/// A penalty that is a multiple of `‖x‖₁`, perhaps the zero multiple.
#[diagnostic::on_unimplemented(
    message = "this regularizer cannot take the penalty `{Self}`",
    note = "the squared norm and the entropies take `L1Penalty` or `NoPenalty`"
)]
pub trait L1Only {
    /// The multiple.
    fn l1(&self) -> f64;
}

/// A penalty that is a multiple of `‖x‖₂²/2`, perhaps the zero multiple.
#[diagnostic::on_unimplemented(
    message = "the penalty `{Self}` needs dense points",
    note = "in a sparse or kernel space, use `L2Penalty` or `NoPenalty`"
)]
pub trait L2Only {
    /// The multiple.
    fn l2(&self) -> f64;
}

impl L1Only for NoPenalty {
    fn l1(&self) -> f64 {
        0.0
    }
}

impl L1Only for L1Penalty {
    fn l1(&self) -> f64 {
        self.0.get()
    }
}

impl L2Only for NoPenalty {
    fn l2(&self) -> f64 {
        0.0
    }
}

impl L2Only for L2Penalty {
    fn l2(&self) -> f64 {
        self.0.get()
    }
}

macro_rules! special_case_of_elastic_net {
    ($penalty:ty, $as_net:expr) => {
        impl From<$penalty> for ElasticNet {
            #[inline]
            fn from(penalty: $penalty) -> Self {
                $as_net(penalty)
            }
        }

        impl Function for $penalty {
            fn value(&self, point: &[f64]) -> Result<f64> {
                ElasticNet::from(*self).value(point)
            }

            fn subgradient(&self, point: &[f64], subgradient: &mut [f64]) -> Result<()> {
                ElasticNet::from(*self).subgradient(point, subgradient)
            }

            fn derivative(&self, point: &[f64], direction: &[f64]) -> Result<f64> {
                ElasticNet::from(*self).derivative(point, direction)
            }

            fn divergence(&self, to: &[f64], from: &[f64]) -> Result<f64> {
                ElasticNet::from(*self).divergence(to, from)
            }
        }

        impl Penalty for $penalty {
            fn prox(&self, metric: &[f64], point: &mut [f64]) -> Result<()> {
                ElasticNet::from(*self).prox(metric, point)
            }

            #[inline]
            fn as_elastic_net(&self) -> Option<ElasticNet> {
                Some((*self).into())
            }
        }
    };
}

special_case_of_elastic_net!(NoPenalty, |_| ElasticNet::ZERO);
special_case_of_elastic_net!(L1Penalty, |L1Penalty(l1)| ElasticNet { l1, ..ElasticNet::ZERO });
special_case_of_elastic_net!(L2Penalty, |L2Penalty(l2)| ElasticNet { l2, ..ElasticNet::ZERO });

macro_rules! function_in_any_space {
    ($penalty:ty) => {
        impl<V: Vector> Function<V> for $penalty {
            fn value(&self, point: &V) -> Result<f64> {
                Ok(0.5 * self.l2() * point.length() * point.length())
            }

            fn subgradient(&self, point: &V, subgradient: &mut V) -> Result<()> {
                subgradient.check("the point", point)?;
                subgradient.assign(point);
                subgradient.scale(self.l2());
                Ok(())
            }

            fn divergence(&self, to: &V, from: &V) -> Result<f64> {
                from.check("the point", to)?;
                Function::<V>::value(self, to.minus(from).borrow())
            }
        }
    };
}

function_in_any_space!(NoPenalty);
function_in_any_space!(L2Penalty);
