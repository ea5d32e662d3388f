//! Where the diagonal members of all groups keep their state.
//!
//! A feature's slots lie side by side. With a table for each class, a rare feature would cost a
//! wait for an address to be translated in each, and those waits would be most of a softmax step.

use regretless_geometry::Result;
use regretless_numerics::table;

use super::{
    diagonal::{Slot, Slots, SlotsMut},
    strided::Strided,
};
use crate::features::scale::Scale;

/// A [`Slot`] for each feature and group.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SlotTable {
    /// The first feature's slots, padded to `stride`, then the next feature's.
    slots: Vec<Slot>,
    stride: usize,
    /// Whether the slots of the only group hold their [scales](crate::quick::packed).
    is_packed: bool,
}

/// Rounds up to three binary digits, so that groups can be added one by one in linear time.
pub(crate) fn stride_for(groups: usize) -> usize {
    groups.next_multiple_of(1 << groups.ilog2().saturating_sub(2))
}

impl SlotTable {
    /// A table for at least one group, whose only feature is the intercept if there is one.
    pub(crate) fn new(groups: usize, intercept: bool) -> Self {
        let stride = stride_for(groups);
        Self {
            slots: vec![Slot::INTERCEPT; stride * usize::from(intercept)],
            stride,
            is_packed: false,
        }
    }

    /// The table of these slots of each group, of which there is at least one, all of one length.
    pub(crate) fn from_groups(mut groups: Vec<Vec<Slot>>, intercept: bool) -> Result<Self> {
        if let [only] = &mut groups[..] {
            return Ok(Self { slots: std::mem::take(only), stride: 1, is_packed: false });
        }
        let mut table = Self::new(groups.len(), intercept);
        table.make_room(groups[0].len())?;
        for (group, slots) in groups.into_iter().enumerate() {
            table.of_mut(group).iter_mut().zip(slots).for_each(|(place, slot)| *place = slot);
        }
        Ok(table)
    }

    #[inline]
    pub(crate) fn make_room(&mut self, dimension: usize) -> Result<()> {
        let unseen = if self.is_packed { Slot::UNSEEN_PACKED } else { Slot::UNSEEN };
        Ok(table::grow(&mut self.slots, dimension.saturating_mul(self.stride), unseen)?)
    }

    #[inline(always)]
    pub(crate) fn is_packed(&self) -> bool {
        self.is_packed
    }

    /// Has each slot of the only group hold its scale. Without `scales`, they must do so already.
    pub(crate) fn pack(&mut self, scales: &[Scale]) {
        self.slots.iter_mut().zip(scales).for_each(|(slot, scale)| *slot = slot.packed(scale));
        self.is_packed = true;
    }

    /// The inverse of [`Self::pack`], which appends to `scales`.
    pub(crate) fn unpack(&mut self, scales: &mut Vec<Scale>) {
        scales.extend(
            self.slots.iter_mut().map(|slot| std::mem::replace(slot, slot.unpacked()).scale()),
        );
        self.is_packed = false;
    }

    /// Adds groups that have learned nothing, until there are at least `groups`.
    pub(crate) fn make_groups(&mut self, groups: usize, intercept: bool) -> Result<()> {
        let (old, new) = (self.stride, stride_for(groups));
        if new > old {
            let dimension = self.slots.len() / old;
            table::grow(&mut self.slots, dimension.saturating_mul(new), Slot::UNSEEN)?;
            for index in (0..dimension).rev() {
                self.slots.copy_within(index * old..(index + 1) * old, index * new);
                self.slots[index * new..][old..new].fill(Slot::unseen(index, intercept));
            }
            self.stride = new;
        }
        Ok(())
    }

    /// Every slot, with the padding.
    pub(crate) fn all(&self) -> &[Slot] {
        &self.slots
    }

    #[inline(always)]
    pub(crate) fn all_mut(&mut self) -> &mut [Slot] {
        &mut self.slots
    }

    #[inline(always)]
    pub(crate) fn of(&self, group: usize) -> Slots<'_> {
        Strided { entries: self.slots.get(group..).unwrap_or_default(), stride: self.stride }
    }

    #[inline(always)]
    pub(crate) fn of_mut(&mut self, group: usize) -> SlotsMut<'_> {
        Strided { entries: self.slots.get_mut(group..).unwrap_or_default(), stride: self.stride }
    }
}

#[cfg(test)]
mod tests {
    use super::{Slot, SlotTable};
    use crate::lanes::Lanes;

    #[test]
    fn groups_that_are_added_leave_the_others_as_they_were() {
        let marked = |group: usize, index: usize| Slot {
            weights: Lanes::splat((100 * group + index) as f32),
            ..Slot::UNSEEN
        };
        let mut table = SlotTable::new(1, true);
        table.make_room(3).unwrap();
        for group in 0..41 {
            table.make_groups(group + 1, true).unwrap();
            let new = [0, 1, 2].map(|index| table.of(group)[index]);
            assert_eq!(new, [Slot::INTERCEPT, Slot::UNSEEN, Slot::UNSEEN]);
            (0..3).for_each(|index| table.of_mut(group)[index] = marked(group, index));
        }
        let groups = (0..41).map(|group| (0..3).map(|index| marked(group, index)).collect());
        assert_eq!(table, SlotTable::from_groups(groups.collect(), true).unwrap());
        assert_eq!(table.of(17)[2], marked(17, 2));
    }
}
