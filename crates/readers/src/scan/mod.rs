//! Kernels that read many bytes at a time.

#[cfg(target_arch = "x86_64")]
mod compress;
pub(crate) mod decimal;
pub(crate) mod decimals;
pub(crate) mod lines;
pub(crate) mod marks;
pub(crate) mod quotes;
pub(crate) mod simd;
pub(crate) mod swar;
