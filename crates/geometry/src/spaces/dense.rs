//! Dense vectors: plain slices.

use regretless_numerics::{add_scaled, check, reduce, vectorized};

use super::Vector;
use crate::Result;

impl Vector for [f64] {
    fn dot(&self, other: &Self) -> f64 {
        reduce::dot(self, other)
    }

    fn length(&self) -> f64 {
        reduce::lp_norm(self, 2.0)
    }

    fn scale(&mut self, factor: f64) {
        vectorized(
            self.len(),
            #[inline(always)]
            || {
                for entry in self {
                    *entry *= factor;
                }
            },
        );
    }

    fn add_scaled(&mut self, factor: f64, other: &Self) {
        add_scaled(self, factor, other);
    }

    fn assign(&mut self, other: &Self) {
        self.copy_from_slice(other);
    }

    #[inline(always)]
    fn check(&self, name: &'static str, other: &Self) -> Result<()> {
        check::length(name, self.len(), other.len())?;
        Ok(check::moderate(name, other)?)
    }

    fn origin(&self) -> Vec<f64> {
        vec![0.0; self.len()]
    }
}
