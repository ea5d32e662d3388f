//! The root of a monotone function of one variable.

use crate::{Error, Result};

/// More than bisection needs to cross every `f64`, at one halving in three steps.
const MAX_STEPS: usize = 6600;

/// Where the non-decreasing `function` changes sign in `[low, high]`, to the last bit or two; the
/// nearer end if it does not. It may jump.
///
/// This is the Illinois form of false position, with a bisection whenever two steps fail to halve
/// the bracket.
pub fn increasing_root<E: From<Error>>(
    mut low: f64,
    mut high: f64,
    mut function: impl FnMut(f64) -> Result<f64, E>,
) -> Result<f64, E> {
    let mut at_low = function(low)?;
    if at_low >= 0.0 {
        return Ok(low);
    }
    let mut at_high = function(high)?;
    if at_high <= 0.0 {
        return Ok(high);
    }
    let mut earlier_widths = [f64::INFINITY; 2];
    let mut was_below = None;
    for _ in 0..MAX_STEPS {
        let width = high - low;
        let resolution = f64::EPSILON * low.abs().max(high.abs()) + f64::MIN_POSITIVE;
        if width <= 2.0 * resolution {
            return Ok(low.midpoint(high));
        }
        let secant = low + width * (at_low / (at_low - at_high));
        let guess = if width > 0.5 * earlier_widths[0] || secant.is_nan() {
            low.midpoint(high)
        } else {
            secant.clamp(low + resolution, high - resolution)
        };
        earlier_widths = [earlier_widths[1], width];
        let value = function(guess)?;
        if value == 0.0 {
            return Ok(guess);
        } else if value.is_nan() {
            break;
        }
        let is_below = value < 0.0;
        let damping = if was_below == Some(is_below) { 0.5 } else { 1.0 };
        if is_below {
            (low, at_low, at_high) = (guess, value, at_high * damping);
        } else {
            (high, at_high, at_low) = (guess, value, at_low * damping);
        }
        was_below = Some(is_below);
    }
    Err(Error::NotConverged { solver: "a one-dimensional solve", residual: high - low }.into())
}
