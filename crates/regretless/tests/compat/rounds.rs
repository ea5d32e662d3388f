//! The rounds that the release's learners played, made with exact arithmetic.

use std::ops::Range;

use regretless::geometry::Row;

pub(crate) const DIMENSION: usize = 5;
/// The rounds before a named method was saved, and those after.
pub(crate) const BEFORE: Range<u64> = 0..12;
pub(crate) const AFTER: Range<u64> = 12..24;

/// An irregular multiple of `2⁻¹⁰` in `[−1, 1)`.
pub(crate) fn number(round: u64, place: u64) -> f64 {
    let mix = |bits: u64| (bits ^ (bits >> 29)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (mix(mix(mix(round + 1) ^ place)) >> 53) as f64 / 1024.0 - 1.0
}

pub(crate) fn gradient(round: u64) -> [f64; DIMENSION] {
    std::array::from_fn(|j| number(round, j as u64) + 0.125 * (j as f64 - 2.0))
}

pub(crate) struct Example {
    indices: Vec<u32>,
    values: Vec<f64>,
    pub(crate) label: f64,
}

impl Example {
    /// Feature 0 is 1. Then comes one feature from each block of `stride`, up to `dimension`.
    pub(crate) fn new(round: u64, dimension: usize, stride: usize) -> Self {
        let (mut indices, mut values, mut label) = (vec![0], vec![1.0], 0.25);
        for start in (1..=dimension - stride).step_by(stride) {
            let place = start as u64;
            let index = start + ((number(round, 2 * place) + 1.0) * 0.5 * stride as f64) as usize;
            let value = number(round, 2 * place + 1);
            label += 2.0 * number(u64::MAX - 1, index as u64) * value;
            indices.push(index as u32);
            values.push(value);
        }
        Self { indices, values, label: label + 0.5 * number(round, 0) }
    }

    pub(crate) fn row(&self) -> Row<'_> {
        Row::new(&self.indices, &self.values).unwrap()
    }
}
