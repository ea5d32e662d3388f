//! The choice of instructions, made once for a kernel.
//!
//! Only kernels that find delimiters get AVX-512. In the others, the optimizer would turn short chains of scalar steps into
//! longer chains of vector ones.

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::__m256i;

#[cfg(target_arch = "x86_64")]
use pulp::x86::{V3, V4};

#[cfg(target_arch = "x86_64")]
use super::compress;

/// The instructions that a kernel may use.
#[derive(Clone, Copy)]
pub(crate) struct Simd {
    #[cfg(target_arch = "x86_64")]
    pub(crate) avx2: Option<V3>,
    #[cfg(target_arch = "x86_64")]
    avx512: Option<V4>,
}

impl Simd {
    /// Only those that every processor has.
    pub(crate) const PLAIN: Self = Self {
        #[cfg(target_arch = "x86_64")]
        avx2: None,
        #[cfg(target_arch = "x86_64")]
        avx512: None,
    };

    /// Runs `kernel`, which must be `#[inline(always)]`, with the best that there are.
    #[inline(always)]
    pub(crate) fn run<T>(kernel: impl FnOnce(Self) -> T) -> T {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = regretless_numerics::avx2() {
            return avx2.vectorize(
                #[inline(always)]
                move || kernel(Self { avx2: Some(avx2), avx512: None }),
            );
        }
        kernel(Self::PLAIN)
    }

    /// The same for a kernel that finds delimiters.
    #[inline(always)]
    pub(crate) fn run_on_delimiters<T>(kernel: impl FnOnce(Self) -> T) -> T {
        #[cfg(target_arch = "x86_64")]
        if let pulp::Arch::V4(avx512) = regretless_numerics::instruction_set() {
            return avx512.vectorize(
                #[inline(always)]
                move || kernel(Self { avx2: None, avx512: Some(avx512) }),
            );
        }
        Self::run(kernel)
    }

    /// As [`flatten`](super::marks::flatten).
    #[inline(always)]
    pub(crate) fn flatten(self, marks: u64, first: u32, room: &mut [u32; 64]) -> usize {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx512) = self.avx512 {
            return compress::flatten(avx512, marks, first, room);
        }
        super::marks::flatten(marks, first, room)
    }

    /// As [`marks`](super::marks::marks).
    #[inline(always)]
    pub(crate) fn marks<const K: usize>(self, block: &[u8; 64], sought: [u8; K]) -> u64 {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx512) = self.avx512 {
            return compress::marks(avx512, block, sought);
        } else if let Some(V3 { avx2, .. }) = self.avx2 {
            let mut marks = 0;
            for (at, &half) in block.as_chunks::<32>().0.iter().enumerate() {
                let mut are_sought = pulp::cast([0_u8; 32]);
                for byte in sought {
                    let are_equal =
                        avx2._mm256_cmpeq_epi8(pulp::cast(half), pulp::cast([byte; 32]));
                    are_sought = avx2._mm256_or_si256(are_sought, are_equal);
                }
                marks |= u64::from(avx2._mm256_movemask_epi8(are_sought) as u32) << (32 * at);
            }
            return marks;
        }
        super::marks::marks(block, sought)
    }
}

/// `number` in every lane.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub(crate) fn splat(number: u32) -> __m256i {
    pulp::cast([number; 8])
}
