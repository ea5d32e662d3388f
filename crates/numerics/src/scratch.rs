//! Working memory that is kept per thread, so that repeated calls do not allocate.

use std::cell::RefCell;
use std::ops::{Deref, DerefMut};

thread_local! {
    static POOL: RefCell<Vec<Vec<f64>>> = const { RefCell::new(Vec::new()) };
}

/// A borrowed buffer, which returns to its thread's pool when dropped.
#[derive(Debug)]
pub struct Scratch(Vec<f64>);

impl Scratch {
    /// An empty buffer with room for `capacity` entries.
    pub fn with_capacity(capacity: usize) -> Self {
        let mut buffer =
            POOL.try_with(|pool| pool.borrow_mut().pop()).ok().flatten().unwrap_or_default();
        buffer.clear();
        buffer.reserve(capacity);
        Self(buffer)
    }

    /// A buffer of `len` copies of `value`.
    pub fn filled(len: usize, value: f64) -> Self {
        std::iter::repeat_n(value, len).collect()
    }

    /// A copy of `values`.
    pub fn copy_of(values: &[f64]) -> Self {
        values.iter().copied().collect()
    }
}

impl FromIterator<f64> for Scratch {
    #[inline(always)]
    fn from_iter<I: IntoIterator<Item = f64>>(values: I) -> Self {
        let mut buffer = Self::with_capacity(0);
        buffer.extend(values);
        buffer
    }
}

impl Deref for Scratch {
    type Target = Vec<f64>;

    fn deref(&self) -> &Vec<f64> {
        &self.0
    }
}

impl DerefMut for Scratch {
    fn deref_mut(&mut self) -> &mut Vec<f64> {
        &mut self.0
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        // While a thread exits its pool may be gone, and then the buffer is simply freed.
        let _ = POOL.try_with(|pool| pool.borrow_mut().push(std::mem::take(&mut self.0)));
    }
}
