//! A sum whose terms can be replaced for ever without drift.

const MANTISSA_BITS: u32 = 52;
/// Each bucket takes this many consecutive exponents.
const SPAN: u64 = 32;

/// The exact sum of up to 2⁴⁰ finite terms that are not negative.
///
/// A term is added, as an integer, to the bucket of its exponent. Removing it takes back the very
/// same integer, so the buckets always hold just the present terms, and nothing ever carries.
#[derive(Clone, Debug)]
pub(super) struct ExactSum([u128; 64]);

impl ExactSum {
    pub(super) const ZERO: Self = Self([0; 64]);

    #[inline]
    pub(super) fn add(&mut self, term: f64) {
        let (bucket, integer) = split(term);
        self.0[bucket] += integer;
    }

    /// Removes a term that was added.
    #[inline]
    pub(super) fn remove(&mut self, term: f64) {
        let (bucket, integer) = split(term);
        self.0[bucket] -= integer;
    }

    /// The sum, to rounding. Buckets more than three below the top one are beneath it.
    pub(super) fn value(&self) -> f64 {
        let Some(top) = self.0.iter().rposition(|&bucket| bucket != 0) else {
            return 0.0;
        };
        let in_top_units = (self.0[top.saturating_sub(3)..=top].iter())
            .fold(0.0, |lower, &bucket| lower / (1u64 << SPAN) as f64 + bucket as f64);
        // The top bucket's unit is 2^(32·top − 1075), in two factors that are both representable.
        let half_unit = f64::from_bits((SPAN / 2 * top as u64 + 1023 - 538) << MANTISSA_BITS);
        2.0 * in_top_units * half_unit * half_unit
    }
}

/// The bucket of a term, and the term in that bucket's units. Subnormal terms count as 0.
#[inline]
fn split(term: f64) -> (usize, u128) {
    let bits = term.abs().to_bits();
    let exponent = bits >> MANTISSA_BITS;
    let mantissa =
        if exponent == 0 { 0 } else { (bits & ((1 << MANTISSA_BITS) - 1)) | (1 << MANTISSA_BITS) };
    ((exponent / SPAN) as usize, u128::from(mantissa) << (exponent % SPAN))
}

#[cfg(test)]
mod tests {
    use super::ExactSum;

    #[test]
    fn what_remains_is_exact_whatever_passed_through() {
        let mut sum = ExactSum::ZERO;
        sum.add(3e-200);
        let passing = || (-300..300).map(|k| 1.1 * 10f64.powi(k));
        passing().for_each(|term| sum.add(term));
        assert!((sum.value() / (1.1e299 / 0.9) - 1.0).abs() < 1e-14);
        passing().for_each(|term| sum.remove(term));
        assert_eq!(sum.value(), 3e-200);
    }
}
