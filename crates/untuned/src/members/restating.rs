//! What changes a group between its steps: a feature's new scale or origin, and another pass.

use super::{
    Group, LOOSE, MATRIX_MEMBERS,
    batched::Coupled,
    coupling::Coupling,
    diagonal::{DiagonalMembers, Slot, SlotsMut},
};
use crate::{
    features::scale::{Change, is_gradual},
    labels::normalized_loss::PerMember,
    lanes::Lanes,
};

impl Group {
    /// Restates a feature for its new scale.
    #[inline(always)]
    pub(crate) fn rescale(
        &mut self,
        mut slots: SlotsMut<'_>,
        index: u32,
        change: Change,
        coupling: &Coupling,
    ) {
        slots[index as usize].rescale(change);
        let Some(position) = coupling.position(index) else { return };
        if let (Some(batched), Change::Record { ratio } | Change::Rise { ratio }) =
            (&mut self.batched, change)
        {
            batched.tighten_prior(position, ratio);
        }
        for (at, matrix) in self.matrices.iter_mut().enumerate() {
            let Some(matrix) = matrix else { continue };
            match change {
                Change::First => {}
                // What it knows of the gap between two columns must outlast their common trend.
                Change::Rise { ratio }
                    if at == LOOSE && is_gradual(ratio) && matrix.restate(position, ratio) => {}
                Change::Fall { ratio } => matrix.loosen_prior(position, ratio),
                Change::Record { ratio } | Change::Rise { ratio } => {
                    matrix.tighten_prior(position, ratio);
                }
            }
        }
    }

    /// Lets a feature that has these `weights` start afresh, and has the intercept take over what it adds at this `z`.
    pub(crate) fn restart_feature(
        &mut self,
        mut slots: SlotsMut<'_>,
        (index, z): (u32, f64),
        weights: &PerMember,
        coupling: &Coupling,
    ) {
        let mut shifts = weights.map(|weight| weight * z);
        for (matrix, member) in self.matrices.iter_mut().zip(MATRIX_MEMBERS) {
            if let Some(matrix) = matrix.as_mut().filter(|_| coupling.position(0).is_some()) {
                matrix.restart_feature(
                    coupling.position(index),
                    z,
                    std::mem::take(&mut shifts[member]),
                );
            }
        }
        if let Some((batched, position)) = self.batched.as_mut().zip(coupling.position(index)) {
            batched.tighten_prior(position, 0.0);
        }
        slots[0].weights = slots[0].weights
            + Lanes::from_fn(|member| (shifts[member] / self.diagonal.unit) as f32);
        slots[index as usize] = Slot::UNSEEN;
    }

    /// Charges each member's prior once more, after `passes` passes and so many `rows`. An intercept
    /// is left alone, and so is a `spared` lane.
    pub(crate) fn renew_priors(
        &mut self,
        (mut slots, spared): (SlotsMut<'_>, Option<usize>),
        coupling: &Coupling,
        (passes, rows): (u32, u64),
        intercept: bool,
    ) {
        let (features, first) = (coupling.features(), intercept.into());
        let mut renewed = Vec::new();
        if let Some(batched) = &mut self.batched {
            batched.renew_prior(
                first,
                rows,
                Coupled { slots: slots.entries, features, unit: self.diagonal.unit },
            );
            renewed.extend(
                features
                    .iter()
                    .map(|&it| (it as usize, batched.member, slots[it as usize].weights)),
            );
        }
        DiagonalMembers::renew_priors(slots.iter_mut().skip(first), passes, spared);
        for (index, member, weights) in renewed {
            slots[index].weights.0[member] = weights.0[member];
        }
        self.matrices.iter_mut().flatten().for_each(|matrix| matrix.renew_prior(first));
    }
}
