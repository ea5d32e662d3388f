//! The fast path for words of the form `index:value`, which make up nearly all of a large file.
//!
//! Finding where words start is a serial chain, so one tight loop does only that, for a run of
//! values of one shape. A second loop, which vectorizes, turns their digits into numbers.

use pulp::{Arch, Simd, WithSimd};
use regretless_geometry::internal::instruction_set;

use super::{
    Entry,
    swar::{Digits, Shape},
};
use crate::limits;

/// The most pairs that are converted at once.
const RUN: usize = 64;

#[derive(Clone)]
pub(super) struct PairScanner {
    arch: Arch,
    digits: Run<Digits, Digits>,
    numbers: Run<u64, f64>,
}

#[derive(Clone)]
struct Run<I, V> {
    indices: [I; RUN],
    values: [V; RUN],
}

impl<I: Copy + Default, V: Copy + Default> Run<I, V> {
    fn new() -> Self {
        Self { indices: [I::default(); RUN], values: [V::default(); RUN] }
    }
}

impl PairScanner {
    pub(super) fn new() -> Self {
        Self { arch: instruction_set(), digits: Run::new(), numbers: Run::new() }
    }

    /// Appends `entry(index, value)` for the pairs that `text` starts with, each followed by one
    /// space or the newline. Gives their length, counting that last byte.
    pub(super) fn scan(
        &mut self,
        text: &[u8],
        entries: &mut Vec<Entry>,
        entry: impl Fn(u64, f64) -> Entry + Copy,
    ) -> usize {
        let (mut rest, mut end) = (text, b' ');
        while end == b' '
            && let Some((index, start, short)) = split_pair(rest)
        {
            if let Some(shape) = Shape::of(short).filter(|shape| ends_pair(short[shape.length()])) {
                let count;
                (count, end) = self.stage_run(&mut rest, shape);
                self.arch.dispatch(Conversion { scanner: self, shape, count });
                let Run { indices, values } = &self.numbers;
                let run = indices[..count].iter().zip(values);
                entries.extend(run.map(move |(&index, &value)| entry(index, value)));
            } else if let Some((value, [last, after @ ..])) = any_value(&rest[start..]) {
                entries.push(entry(index.value(), value));
                (end, rest) = (*last, after);
            } else {
                break;
            }
        }
        text.len() - rest.len()
    }

    /// Moves the digits of the leading pairs whose values have `shape` out of `text`. Gives their
    /// number, which is at least one if the first value gave the shape, and the last byte taken.
    #[inline(never)]
    fn stage_run(&mut self, text: &mut &[u8], shape: Shape) -> (usize, u8) {
        let (mut rest, mut count, mut end) = (*text, 0, b' ');
        while count < RUN
            && end == b' '
            && let Some((index, start, short)) = split_pair(rest)
            && let Some(value) = shape.digits(short)
            && let [last, after @ ..] = &rest[start + shape.length()..]
            && ends_pair(*last)
        {
            (self.digits.indices[count], self.digits.values[count]) = (index, value);
            count += 1;
            (end, rest) = (*last, after);
        }
        *text = rest;
        (count, end)
    }
}

/// Turns the first `count` staged pairs into numbers.
struct Conversion<'a> {
    scanner: &'a mut PairScanner,
    shape: Shape,
    count: usize,
}

impl WithSimd for Conversion<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) {
        const LANES: usize = 8;
        let PairScanner { digits, numbers, .. } = self.scanner;
        // Whole vectors cost less than a scalar tail, and stale digits convert harmlessly.
        let count = self.count.next_multiple_of(LANES);
        for (index, digits) in numbers.indices[..count].iter_mut().zip(&digits.indices) {
            *index = digits.value();
        }
        for (value, digits) in numbers.values[..count].iter_mut().zip(&digits.values) {
            *value = self.shape.value(*digits);
        }
    }
}

/// The index that `text` starts with, where the value starts, and the value's first eight bytes.
#[inline(always)]
fn split_pair(text: &[u8]) -> Option<(Digits, usize, [u8; 8])> {
    let window = text.first_chunk::<16>()?;
    let (index, colon) = Digits::leading(*window.first_chunk()?)?;
    let short = *window[colon + 1..].first_chunk()?;
    (window[colon] == b':').then_some((index, colon + 1, short))
}

/// The number in range that `text` starts with, and what follows, if that is a space or newline.
#[inline(never)]
fn any_value(text: &[u8]) -> Option<(f64, &[u8])> {
    let (value, length) = fast_float2::parse_partial::<f64, _>(text).ok()?;
    let after = &text[length..];
    (value.abs() <= limits::MAGNITUDE && ends_pair(*after.first()?)).then_some((value, after))
}

#[inline(always)]
fn ends_pair(byte: u8) -> bool {
    byte == b' ' || byte == b'\n'
}
