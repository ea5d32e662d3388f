//! Short names, whose hashes are found side by side.

#[cfg(target_arch = "x86_64")]
mod avx2;

use crate::scan::simd::Simd;

pub(crate) const GROUP: usize = 8;
pub(crate) const LONGEST_NAME: u32 = 16;
/// What stands for a name that is not a number of up to eight digits.
pub(crate) const NO_NUMBER: u32 = u32::MAX;

pub(crate) struct ShortNames {
    /// The first four bytes from the start of each, the next four, and so on.
    pub(crate) blocks: [[u32; GROUP]; 4],
    pub(crate) lengths: [u32; GROUP],
    #[cfg_attr(
        not(target_arch = "x86_64"),
        expect(dead_code, reason = "the plain twin reads the digits")
    )]
    pub(crate) numbers: [u32; GROUP],
}

/// Whether a name that starts with this `block` is whole among [`ShortNames`], and is known if it is a number.
#[inline(always)]
pub(crate) fn is_short(block: u32, length: u32) -> bool {
    length.wrapping_sub(1) < if (block as u8).is_ascii_digit() { 8 } else { LONGEST_NAME }
}

impl ShortNames {
    /// The hashes under a `mask`, and a bit for each name that is not [short](is_short), whose hash has no meaning.
    #[inline(always)]
    pub(crate) fn hashes(&self, simd: Simd, seed: u32, mask: u32) -> ([u32; GROUP], u8) {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = simd.avx2 {
            return avx2::hashes(avx2, self, seed, mask);
        }
        let _ = simd;
        let hash = |at: usize| {
            let bytes = self.blocks.map(|block| block[at].to_le_bytes());
            super::wrapping_name(
                &bytes.as_flattened()[..self.lengths[at].min(LONGEST_NAME) as usize],
                seed,
            ) & mask
        };
        let others = (0..GROUP)
            .map(|at| u8::from(!is_short(self.blocks[0][at], self.lengths[at])) << at)
            .sum();
        (std::array::from_fn(hash), others)
    }
}

#[cfg(test)]
mod tests {
    use std::array::from_fn;

    use proptest::prelude::*;

    use super::{GROUP, NO_NUMBER, ShortNames, Simd};

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn the_vector_kernel_agrees_with_its_twin(names in prop::collection::vec("[0-9]{0,9}|[/09:aé]{0,18}", GROUP), seed: u32) {
            let block = |at: usize, block: usize| u32::from_le_bytes(format!("{}~~~~~~~~~~~~~~~~", names[at]).as_bytes().as_chunks().0[block]);
            let group = ShortNames {
                blocks: from_fn(|number| from_fn(|at| block(at, number))),
                lengths: from_fn(|at| names[at].len() as u32),
                numbers: from_fn(|at| names[at].parse().ok().filter(|_| names[at].len() <= 8).unwrap_or(NO_NUMBER)),
            };
            let (quick, plain) = (Simd::run(|simd| group.hashes(simd, seed, 0xff_ffff)), group.hashes(Simd::PLAIN, seed, 0xff_ffff));
            prop_assert_eq!(quick.1, plain.1);
            prop_assert!((0..GROUP).all(|at| quick.0[at] == plain.0[at] || plain.1 >> at & 1 == 1));
        }
    }
}
