//! The life of a group's matrices. Each starts as a filter, and then goes on in batches or is retired.

use super::{
    Group, MATRIX_MEMBERS, batched::BatchedNewton, coupling::Coupling, diagonal::SlotsMut,
    full_matrix::FullMatrixNewton,
};
use crate::lanes::vectorized;

impl Group {
    pub(crate) fn couple_feature(&mut self) {
        self.matrices.iter_mut().flatten().for_each(FullMatrixNewton::add_feature);
        self.batched.iter_mut().for_each(|batched| batched.add_feature());
    }

    /// Lets one of [`MATRIX_MEMBERS`] go on in batches, after so many `rows`.
    pub(crate) fn batch_matrix(
        &mut self,
        slots: SlotsMut<'_>,
        at: usize,
        coupling: &Coupling,
        rows: u64,
    ) {
        let Some(covariance) = self.matrices[at].as_ref().map(FullMatrixNewton::covariance) else {
            return;
        };
        let batched = vectorized(
            #[inline(always)]
            || BatchedNewton::new(MATRIX_MEMBERS[at], &covariance, rows),
        );
        self.batched = Some(Box::new(batched));
        self.retire_matrix(slots, at, coupling);
    }

    /// The member that goes on alone, if the others rest.
    #[inline(always)]
    pub(crate) fn lone_member(&self) -> Option<usize> {
        self.batched.as_ref().filter(|it| it.is_alone).map(|it| it.member)
    }

    /// Whether no member is a filter.
    #[inline(always)]
    pub(crate) fn has_no_filter(&self) -> bool {
        self.matrices.iter().all(Option::is_none)
    }

    /// Lets one of [`MATRIX_MEMBERS`] go on from its weights as a diagonal learner.
    pub(crate) fn retire_matrix(
        &mut self,
        mut slots: SlotsMut<'_>,
        at: usize,
        coupling: &Coupling,
    ) {
        let Some(matrix) = self.matrices[at].take() else { return };
        for (position, &index) in coupling.features().iter().enumerate() {
            let weight = (matrix.weight(position) / self.diagonal.unit).clamp(-1e15, 1e15);
            slots[index as usize].weights.0[MATRIX_MEMBERS[at]] = weight as f32;
        }
    }
}
