//! Sums and maxima over slices, in a fixed number of independent lanes.

use crate::{exp, larger, ln, vectorized};

/// Enough independent additions to keep two 512-bit adders busy.
const LANES: usize = 32;
/// Two vectors of this length stay in the first cache from one loop to the next.
pub const CACHED: usize = 1024;

/// Folds `K` quantities at once over two slices of one length.
///
/// # Panics
///
/// If the lengths differ.
#[inline(always)]
pub fn fold<const K: usize>(
    first: &[f64],
    second: &[f64],
    identity: f64,
    combine: impl Fn(f64, f64) -> f64,
    terms: impl Fn(f64, f64) -> [f64; K],
) -> [f64; K] {
    assert_eq!(first.len(), second.len(), "the vectors differ in length");
    vectorized(
        first.len(),
        #[inline(always)]
        || {
            let (first_blocks, first_tail) = first.as_chunks::<LANES>();
            let (second_blocks, second_tail) = second.as_chunks::<LANES>();
            let mut totals = [identity; K];
            if !first_blocks.is_empty() {
                let mut lanes = [[identity; LANES]; K];
                for (left, right) in first_blocks.iter().zip(second_blocks) {
                    for lane in 0..LANES {
                        let terms = terms(left[lane], right[lane]);
                        for k in 0..K {
                            lanes[k][lane] = combine(lanes[k][lane], terms[k]);
                        }
                    }
                }
                // Hidden from the optimizer, which would otherwise narrow the loop to suit this.
                let mut lanes = std::hint::black_box(lanes);
                for (total, lanes) in totals.iter_mut().zip(&mut lanes) {
                    for half in [16, 8, 4, 2, 1] {
                        for lane in 0..half {
                            lanes[lane] = combine(lanes[lane], lanes[lane + half]);
                        }
                    }
                    *total = lanes[0];
                }
            }
            for (&left, &right) in first_tail.iter().zip(second_tail) {
                for (total, term) in totals.iter_mut().zip(terms(left, right)) {
                    *total = combine(*total, term);
                }
            }
            totals
        },
    )
}

/// `K` sums at once over two slices of one length.
#[inline(always)]
pub fn sums<const K: usize>(
    first: &[f64],
    second: &[f64],
    terms: impl Fn(f64, f64) -> [f64; K],
) -> [f64; K] {
    fold(first, second, 0.0, |total, term| total + term, terms)
}

/// `Σ term(x_j)`.
#[inline(always)]
pub fn sum(values: &[f64], term: impl Fn(f64) -> f64) -> f64 {
    sums(
        values,
        values,
        #[inline(always)]
        |value, _| [term(value)],
    )[0]
}

/// `max term(x_j)`, or `−∞` of nothing.
#[inline(always)]
pub fn max(values: &[f64], term: impl Fn(f64) -> f64) -> f64 {
    fold(
        values,
        values,
        f64::NEG_INFINITY,
        larger,
        #[inline(always)]
        |value, _| [term(value)],
    )[0]
}

/// `min x_j`, or `+∞` of nothing.
pub fn min(values: &[f64]) -> f64 {
    -max(values, |value| -value)
}

/// Whether `holds` of every entry. It does not stop early, so it vectorizes.
#[inline(always)]
pub fn all(values: &[f64], holds: impl Fn(f64) -> bool) -> bool {
    vectorized(
        values.len(),
        #[inline(always)]
        || values.iter().fold(true, |so_far, &value| so_far & holds(value)),
    )
}

/// `⟨x, y⟩`.
pub fn dot(first: &[f64], second: &[f64]) -> f64 {
    sums(first, second, |left, right| [left * right])[0]
}

/// `‖x‖_∞`.
pub fn max_size(values: &[f64]) -> f64 {
    max(values, f64::abs).max(0.0)
}

/// `‖x‖_p`, which overflows or underflows only if the result does. Only `p` of 1 or 2 passes on a
/// NaN.
pub fn lp_norm(values: &[f64], p: f64) -> f64 {
    if p == 1.0 {
        return sum(values, f64::abs);
    }
    if p == 2.0 {
        // In this range nothing overflowed, and whatever underflowed is below rounding.
        let squares = sum(values, |value| value * value);
        if (1e-280..=f64::MAX).contains(&squares) || squares.is_nan() {
            return squares.sqrt();
        }
    }
    let largest = max_size(values);
    if largest == 0.0 || largest.is_infinite() || p.is_infinite() {
        largest
    } else if p == 2.0 {
        largest * sum(values, |value| (value / largest) * (value / largest)).sqrt()
    } else {
        let powers = sum(
            values,
            #[inline(always)]
            |value| exp(p * ln(value.abs() / largest)),
        );
        largest * powers.powf(p.recip())
    }
}
