//! Penalties: terms that a step keeps whole instead of linearizing.

mod elastic_net;
mod group_lasso;
mod special_cases;
mod strength;

pub use elastic_net::ElasticNet;
pub use group_lasso::GroupLasso;
use regretless_geometry::Result;
pub use special_cases::{L1Only, L1Penalty, L2Only, L2Penalty, NoPenalty};

use crate::Function;

/// A convex function `ψ ≥ 0` with a proximal operator in any diagonal metric.
///
/// ```
/// use regretless_divergences::{L1Penalty, Penalty};
///
/// let mut point = [3.0, -0.5];
/// L1Penalty::new(1.0)?.prox(&[1.0, 1.0], &mut point)?;
/// assert_eq!(point, [2.0, 0.0]);
/// # Ok::<(), regretless_divergences::Error>(())
/// ```
pub trait Penalty: Function {
    /// Replaces `y` with `argmin ψ(x) + Σ metric_j·(x_j − y_j)²/2`.
    ///
    /// # Errors
    ///
    /// If a length is wrong, an entry is not finite, or a weight is negative.
    fn prox(&self, metric: &[f64], point: &mut [f64]) -> Result<()>;

    /// The penalty as an elastic net, if it is one. Steps then have a closed form.
    fn as_elastic_net(&self) -> Option<ElasticNet> {
        None
    }
}
