//! Kernels that read many bytes at a time.

pub(crate) mod decimal;
pub(crate) mod decimals;
pub(crate) mod marks;
pub(crate) mod quotes;
pub(crate) mod simd;
pub(crate) mod swar;
