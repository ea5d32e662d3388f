//! `exp`, `ln` and `1/x` without branches or calls, so that loops over them vectorize. Each is
//! within two units in the last place.

use std::f64::consts::{FRAC_1_SQRT_2, LOG2_E};

/// `ln 2` in two parts. The first has 21 trailing zero bits, so its small multiples are exact.
const LN_2_HIGH: f64 = f64::from_bits(0x3FE6_2E42_FEE0_0000);
const LN_2_LOW: f64 = 1.908_214_929_270_587_7e-10;
/// Adding `1.5·2⁵²` rounds to an integer, and leaves that integer in the low bits.
const ROUNDER: f64 = 6_755_399_441_055_744.0;
const MANTISSA_BITS: u32 = 52;
const EXPONENT_BIAS: u64 = 1023;

/// `2/(2k + 1)` for `k` from 1 to 10.
const ATANH_SERIES: [f64; 10] = {
    let (mut series, mut k) = ([0.0; 10], 0);
    while k < series.len() {
        series[k] = 2.0 / (2 * k + 3) as f64;
        k += 1;
    }
    series
};

/// The larger of two numbers in one instruction. Unlike `f64::max`, it keeps a NaN in `second`.
#[inline(always)]
pub fn larger(first: f64, second: f64) -> f64 {
    if first > second { first } else { second }
}

/// The smaller of two numbers in one instruction. Unlike `f64::min`, it keeps a NaN in `second`.
#[inline(always)]
pub fn smaller(first: f64, second: f64) -> f64 {
    if first < second { first } else { second }
}

/// `eˣ`, for any `x`.
#[inline(always)]
pub fn exp(x: f64) -> f64 {
    /// Leaves the biases of two exponents in the low bits as well.
    const BIASED_ROUNDER: f64 = ROUNDER + (2 * EXPONENT_BIAS) as f64;
    let x = smaller(710.0, larger(-746.0, x));
    let rounded = x * LOG2_E + BIASED_ROUNDER;
    let doublings = rounded - BIASED_ROUNDER;
    let rest = (x - doublings * LN_2_HIGH) - doublings * LN_2_LOW;
    // Padé's approximant of order 6, `(even + odd)/(even − odd)`, is good to 2e-19 here.
    let square = rest * rest;
    let even = 1.0 + square * (5.0 / 44.0 + square * (1.0 / 792.0 + square * (1.0 / 665_280.0)));
    let odd = rest * (0.5 + square * (1.0 / 66.0 + square * (1.0 / 15_840.0)));
    let near_one = 1.0 + (odd + odd) / (even - odd);
    // Two factors reach the subnormals and infinity, which one power of two cannot.
    let (both, first) = (rounded.to_bits(), rounded.to_bits() >> 1);
    near_one * power_of_two(first) * power_of_two(both - first)
}

/// `ln x`, for finite `x ≥ 0`.
#[inline(always)]
pub fn ln(x: f64) -> f64 {
    let subnormal = x < f64::MIN_POSITIVE;
    let (normal, lift) =
        if subnormal { (x * power_of_two(EXPONENT_BIAS + 54), 54.0) } else { (x, 0.0) };
    // Split into 2ᵏ·m with m in [√½, √2), so that ln m = 2·atanh(s) with |s| < 0.172.
    let shifted = normal.to_bits().wrapping_add(1f64.to_bits() - FRAC_1_SQRT_2.to_bits());
    let biased = f64::from_bits(ROUNDER.to_bits() | (shifted >> MANTISSA_BITS)) - ROUNDER;
    let doublings = biased - (EXPONENT_BIAS as f64 + lift);
    let mantissa = shifted & ((1 << MANTISSA_BITS) - 1);
    let excess = f64::from_bits(mantissa + FRAC_1_SQRT_2.to_bits()) - 1.0;
    let s = excess / (2.0 + excess);
    let tail = s * s * polynomial(&ATANH_SERIES, s * s);
    let result = doublings * LN_2_HIGH + (excess - (s * (excess - tail) - doublings * LN_2_LOW));
    if x == 0.0 { f64::NEG_INFINITY } else { result }
}

/// `1/x` without dividing, for `x` from `1e-300` to `1e300`.
///
/// Square roots and divisions share one unit, which on many processors gains nothing from wide
/// vectors. In a loop that takes a root, this runs beside it.
#[inline(always)]
pub fn reciprocal(x: f64) -> f64 {
    /// Subtracting a number's bits from these negates its exponent, and is right to 5.1%.
    const MIRROR: u64 = 0x7FDE_6238_22FC_16E6;
    let guess = f64::from_bits(MIRROR.wrapping_sub(x.to_bits()));
    let miss = 1.0 - x * guess;
    let square = miss * miss;
    // Eight terms of `guess/(1 − miss)` leave an error of 5e-11, which Newton's step squares.
    let near = guess * (1.0 + miss) * ((1.0 + square) * (1.0 + square * square));
    near + near * (1.0 - x * near)
}

/// The power of two whose biased exponent is in the low bits.
#[inline(always)]
fn power_of_two(biased: u64) -> f64 {
    f64::from_bits(biased << MANTISSA_BITS)
}

/// Horner's rule on pairs of terms, which halves the chain of dependent operations.
#[inline(always)]
fn polynomial<const N: usize>(coefficients: &[f64; N], x: f64) -> f64 {
    let square = x * x;
    let mut sum = coefficients[N - 2] + coefficients[N - 1] * x;
    let mut k = N - 2;
    while k > 0 {
        k -= 2;
        sum = sum * square + (coefficients[k] + coefficients[k + 1] * x);
    }
    sum
}
