//! Losses of a prediction, and of a point.

mod example;
mod linear;
mod log_wealth;
mod mean;
mod quadratic;
mod supervised;

pub(crate) use example::Example;
pub use linear::Linear;
pub use log_wealth::LogWealth;
pub use mean::Mean;
pub use quadratic::Quadratic;
use regretless_geometry::Result;
use regretless_numerics::check;
pub use supervised::{Labelled, Loss, LossKind};

/// `eˣ − 1 − x` for `|x| ≤ 1`, by its series, which does not cancel near 0.
#[inline]
fn exp_excess(x: f64) -> f64 {
    let tail = (3..=19).rev().fold(1.0, |tail, order| 1.0 + tail * x / f64::from(order));
    0.5 * x * x * tail
}

/// Requires the arguments of an implicit step.
#[inline]
fn check_step(prediction: f64, reach: f64) -> Result<()> {
    check::number("the prediction", "finite", prediction, prediction.is_finite())?;
    check::number("the reach", "finite and at least 0", reach, reach >= 0.0 && reach.is_finite())?;
    Ok(())
}

/// Implements `Function` for a type by way of a function that it holds, or can make for nothing.
macro_rules! function_through {
    ([$($generics:tt)*] $type:ty, |$this:ident| $function:expr) => {
        impl<$($generics)*> Function for $type {
            fn value(&$this, point: &[f64]) -> Result<f64> {
                $function.value(point)
            }

            fn subgradient(&$this, point: &[f64], subgradient: &mut [f64]) -> Result<()> {
                $function.subgradient(point, subgradient)
            }

            fn derivative(&$this, point: &[f64], direction: &[f64]) -> Result<f64> {
                $function.derivative(point, direction)
            }

            fn divergence(&$this, to: &[f64], from: &[f64]) -> Result<f64> {
                $function.divergence(to, from)
            }
        }
    };
}
pub(crate) use function_through;
