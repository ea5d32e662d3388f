//! Changes to a slice in place.

use crate::vectorized;

/// `sum ← sum + factor·addend`.
///
/// # Panics
///
/// If the lengths differ.
#[inline(always)]
pub fn add_scaled(sum: &mut [f64], factor: f64, addend: &[f64]) {
    assert_eq!(sum.len(), addend.len(), "the vectors differ in length");
    vectorized(
        sum.len(),
        #[inline(always)]
        || {
            for (entry, addend) in sum.iter_mut().zip(addend) {
                *entry += factor * addend;
            }
        },
    );
}
