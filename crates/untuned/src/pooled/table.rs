//! Where the pooled members keep their state. All of a feature's lies side by side.

use regretless_geometry::Result;
use regretless_numerics::table;

use super::sums;
use crate::lanes::Lanes;
use crate::members::slots::stride_for;

/// For each feature its sums, and then its weights for each pair of classes, with room for a few more.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct PooledTable {
    pub(crate) registers: Vec<Lanes>,
    stride: usize,
}

impl PooledTable {
    /// A table of these `registers`, for so many classes.
    pub(crate) fn from_registers(registers: Vec<Lanes>, classes: usize) -> Self {
        Self { registers, stride: 1 + stride_for(classes.div_ceil(2)) }
    }

    /// A table that has learned nothing.
    pub(crate) fn new(dimension: usize, classes: usize, intercept: bool) -> Result<Self> {
        let mut table = Self::from_registers(Vec::new(), classes);
        table.make_room(dimension)?;
        if intercept {
            *table.feature_mut(0).0 = sums::unseen(true);
        }
        Ok(table)
    }

    pub(crate) fn dimension(&self) -> usize {
        self.registers.len() / self.stride
    }

    /// Each feature's sums, followed by its weights. The last is cut short if the table is not whole.
    pub(crate) fn features(&self) -> impl Iterator<Item = &[Lanes]> {
        self.registers.chunks(self.stride)
    }

    #[inline]
    pub(crate) fn make_room(&mut self, dimension: usize) -> Result<()> {
        let known = self.registers.len();
        table::grow(&mut self.registers, dimension.saturating_mul(self.stride), Lanes::ZERO)?;
        for unseen in self.registers[known..].iter_mut().step_by(self.stride) {
            *unseen = sums::unseen(false);
        }
        Ok(())
    }

    /// Adds classes whose weights are all 0, until there are at least so many.
    pub(crate) fn make_classes(&mut self, classes: usize) -> Result<()> {
        let (old, new) = (self.stride, Self::from_registers(Vec::new(), classes).stride);
        if new > old {
            let dimension = self.dimension();
            table::grow(&mut self.registers, dimension.saturating_mul(new), Lanes::ZERO)?;
            for index in (0..dimension).rev() {
                self.registers.copy_within(index * old..(index + 1) * old, index * new);
                self.registers[index * new..][old..new].fill(Lanes::ZERO);
            }
            self.stride = new;
        }
        Ok(())
    }

    /// A feature's sums and its weights.
    #[inline(always)]
    pub(crate) fn feature(&self, index: u32) -> (&Lanes, &[Lanes]) {
        let all = &self.registers[index as usize * self.stride..][..self.stride];
        (&all[0], &all[1..])
    }

    #[inline(always)]
    pub(crate) fn feature_mut(&mut self, index: u32) -> (&mut Lanes, &mut [Lanes]) {
        let all = &mut self.registers[index as usize * self.stride..][..self.stride];
        all.split_first_mut().expect("a feature has its sums")
    }

    /// Lets `change` a feature's sums, and multiplies its weights by the factors that this gives.
    #[inline(always)]
    pub(super) fn restate(&mut self, index: u32, change: impl FnOnce(&mut Lanes) -> Lanes) {
        let (sums, weights) = self.feature_mut(index);
        let factors = sums::restate(sums, change);
        for pair in weights {
            *pair = *pair * factors;
        }
    }

    /// Asks for a feature's first cache lines. The processor foresees the rest by itself.
    #[inline(always)]
    pub(super) fn prefetch(&self, index: u32) {
        const MOST_REGISTERS: usize = 16;
        let first = (index as usize).wrapping_mul(self.stride);
        for at in (0..=self.stride.min(MOST_REGISTERS)).step_by(2) {
            table::prefetch(&self.registers, first.wrapping_add(at.min(self.stride - 1)));
        }
    }
}
