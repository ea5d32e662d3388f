//! Dense vectors: plain slices.

use super::Vector;
use crate::Result;
use crate::internal::{check, reduce, vectorized};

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
        assert_eq!(self.len(), other.len(), "the vectors differ in length");
        vectorized(
            self.len(),
            #[inline(always)]
            || {
                for (entry, addend) in self.iter_mut().zip(other) {
                    *entry += factor * addend;
                }
            },
        );
    }

    fn assign(&mut self, other: &Self) {
        self.copy_from_slice(other);
    }

    #[inline(always)]
    fn check(&self, name: &'static str, other: &Self) -> Result<()> {
        check::length(name, self.len(), other.len())?;
        check::moderate(name, other)
    }

    fn origin(&self) -> Vec<f64> {
        vec![0.0; self.len()]
    }
}
