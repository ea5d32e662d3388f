//! Counting lines, a block at a time.

use super::simd::Simd;

/// The number of newlines in `text`.
pub(crate) fn count_lines(text: &[u8]) -> u64 {
    let (blocks, rest) = text.as_chunks();
    let mut count = memchr::memchr_iter(b'\n', rest).count() as u64;
    Simd::run_on_delimiters(
        #[inline(always)]
        |simd| {
            for block in blocks {
                count += u64::from(simd.marks(block, *b"\n").count_ones());
            }
        },
    );
    count
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::count_lines;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn lines_are_counted(text in "\n{0,130}[aé\n]{0,200}") {
            prop_assert_eq!(count_lines(text.as_bytes()), text.matches('\n').count() as u64);
        }
    }
}
