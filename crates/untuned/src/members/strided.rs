//! A view of every `stride`-th entry of a slice, such as one column of a table.

use std::ops::{Deref, DerefMut, Index, IndexMut};

use regretless_numerics::table;

#[derive(Clone, Copy)]
pub(crate) struct Strided<S> {
    /// The view's first entry, and all that follow it.
    pub(crate) entries: S,
    pub(crate) stride: usize,
}

impl<T, S: Deref<Target = [T]>> Strided<S> {
    #[inline(always)]
    pub(crate) fn prefetch(&self, index: u32) {
        table::prefetch(&self.entries, (index as usize).wrapping_mul(self.stride));
    }

    #[inline(always)]
    pub(crate) fn prefetch_each(&self, indices: &[u32]) {
        for &index in indices {
            self.prefetch(index);
        }
    }
}

impl<T> Strided<&mut [T]> {
    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.entries.iter_mut().step_by(self.stride)
    }
}

impl<T, S: Deref<Target = [T]>> Index<usize> for Strided<S> {
    type Output = T;

    #[inline(always)]
    fn index(&self, index: usize) -> &T {
        &self.entries[index * self.stride]
    }
}

impl<T, S: DerefMut<Target = [T]>> IndexMut<usize> for Strided<S> {
    #[inline(always)]
    fn index_mut(&mut self, index: usize) -> &mut T {
        &mut self.entries[index * self.stride]
    }
}
