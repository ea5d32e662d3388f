//! From a group of eight members for each class to the [pooled](crate::pooled) members, and back.

use regretless_geometry::Result;

use super::Ensemble;
use crate::{
    lanes::{Lanes, Register},
    members::{
        coupling::Coupling,
        diagonal::{self, Slot},
        slots::SlotTable,
    },
    pooled::{
        MEMBER_AT, PLACE_OF, PooledMembers, sums, table::PooledTable, temperatures::Temperatures,
    },
};

impl Ensemble {
    /// Lets each pooled member go on from the one in its place, at these `temperatures`.
    pub(crate) fn pool(&mut self, temperatures: Temperatures) -> Result<()> {
        let (dimension, intercept) = (self.dimension(), self.settings.intercept);
        let mut table = PooledTable::new(dimension, self.outputs(), intercept)?;
        for index in (0..dimension).filter(|&index| !self.features.scales[index].is_unseen()) {
            let ((sums, pairs), unseen) =
                (table.feature_mut(index as u32), Slot::unseen(index, intercept));
            let mut evidence = Lanes::ZERO;
            for class in 0..self.outputs() {
                let (weights, slot) = (
                    self.weights_in_group(class, index as u32, None),
                    &self.slots.of(class)[index],
                );
                *pairs[class / 2].half_mut(class % 2) = std::array::from_fn(|it| {
                    weights[PLACE_OF[it]] as f32 / temperatures.inverses.0[it]
                });
                evidence = evidence.max(slot.sums - unseen.sums);
            }
            *sums =
                sums::of_evidence(PLACE_OF.map(|place| evidence.0[place]), intercept && index == 0);
        }
        self.groups.iter_mut().for_each(|group| group.matrices = [None, None]);
        (self.coupling, self.slots) = (Coupling::default(), SlotTable::new(1, false));
        self.pooled = Some(Box::new(PooledMembers::new(table, temperatures)));
        Ok(())
    }

    /// Lets each class's members go on from the pooled ones in their places, at these `temperatures`.
    pub(crate) fn unpool(&mut self, temperatures: Temperatures) -> Result<()> {
        let intercept = self.settings.intercept;
        let mut slots = SlotTable::new(self.outputs(), intercept);
        slots.make_room(self.dimension())?;
        let Some(mut pooled) = self.pooled.take() else { return Ok(()) };
        pooled.temperatures = temperatures;
        for index in 0..self.dimension() {
            let evidence =
                sums::evidence(*pooled.table.feature(index as u32).0, intercept && index == 0);
            let sums = Slot::unseen(index, intercept).sums
                + Lanes(MEMBER_AT.map(|member| evidence[member]));
            for class in 0..self.outputs() {
                let weights =
                    Lanes(pooled.weights(class, index as u32).map(|weight| weight as f32));
                slots.of_mut(class)[index] = Slot { weights, sums };
            }
        }
        self.groups
            .iter_mut()
            .for_each(|group| group.diagonal = diagonal::DiagonalMembers { unit: 1.0 });
        self.slots = slots;
        Ok(())
    }
}
