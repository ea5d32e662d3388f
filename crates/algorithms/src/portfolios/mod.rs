//! Portfolios, whose loss is `−ln⟨r, x⟩` for the price relatives `r`.

mod fees;
mod soft_bayes;

pub use fees::Fees;
use regretless_geometry::{Result, Vector};
use regretless_numerics::{Scratch, check};
pub use soft_bayes::SoftBayes;

/// The shares `x⊙r/⟨x, r⟩` that `held` has drifted to, given any negative multiple of `r`.
fn drifted(held: &[f64], gradient: &[f64]) -> Result<Scratch> {
    held.check("the gradient", gradient)?;
    check::entries("a portfolio's gradient", "at most 0", gradient, |entry| entry <= 0.0)?;
    let mut shares: Scratch = held.iter().zip(gradient).map(|(held, it)| -held * it).collect();
    let total: f64 = shares.iter().sum();
    check::number("the portfolio's growth", "above 0", total, total > 0.0)?;
    shares.iter_mut().for_each(|share| *share /= total);
    Ok(shares)
}
