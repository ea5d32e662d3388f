//! A group of eight members, which score a row and then step on it.
//!
//! All eight are [`diagonal`] learners. The last two leave the most frequent features to a
//! [`full_matrix`] each, which also learns how those move together, for as long as that pays.

pub(crate) mod batched;
pub(crate) mod bias;
pub(crate) mod blocks;
pub(crate) mod calm;
pub(crate) mod close_columns;
pub(crate) mod coupling;
pub(crate) mod diagonal;
pub(crate) mod full_matrix;
mod matrices;
pub(crate) mod penalty;
mod precision;
pub(crate) mod priors;
mod restating;
pub(crate) mod slots;
mod strided;
pub(crate) mod triangle;

use regretless_geometry::Result;
use regretless_numerics::check::SIZE_LIMIT;
use regretless_oracles::Loss;

use self::{
    batched::BatchedNewton,
    coupling::Coupling,
    diagonal::{DiagonalMembers, Moves, PRIORS, Shrinkage, Sizes, Slots, SlotsMut, Totals},
    full_matrix::FullMatrixNewton,
    penalty::Penalty,
};
use crate::{
    Buffer,
    features::Entry,
    labels::{
        first_spread,
        normalized_loss::{NormalizedLoss, PerMember},
    },
    lanes::{LANES, Lanes, Portable},
};

/// The members that start with a full matrix.
pub(crate) const MATRIX_MEMBERS: [usize; 2] = [LANES - 2, LANES - 1];

/// Which of them has the looser prior.
pub(crate) const LOOSE: usize = 1;

/// A row, with the features that the matrices cover first.
#[derive(Clone, Copy)]
pub(crate) struct SplitRow<'a> {
    pub(crate) entries: &'a [Entry],
    /// The first entries again, each under its position in the matrices.
    pub(crate) coupled: &'a [Entry],
    pub(crate) coupling: &'a Coupling,
}

/// All but its slots, which are in a [table](slots::SlotTable) with those of the other groups.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Group {
    pub(crate) diagonal: DiagonalMembers,
    /// Those of [`MATRIX_MEMBERS`], until they are retired.
    pub(crate) matrices: [Option<FullMatrixNewton>; 2],
    /// What has taken the place of both, in a long run.
    pub(crate) batched: Option<Box<BatchedNewton>>,
    /// Each member's recent mean error in regression, and 1 in classification.
    pub(crate) spreads: PerMember,
    /// The variance by which each member supposes a weight to move in a row.
    pub(crate) drift: Lanes,
    scored: Buffer<Scored>,
}

/// What scoring a row leaves for the step.
#[derive(Clone, Debug, Default)]
struct Scored {
    directions: Vec<Lanes>,
    reaches: PerMember,
    matrix_reaches: [f64; 2],
}

/// The prior variance of a weight in one of [`MATRIX_MEMBERS`].
pub(crate) fn prior_variance(member: usize) -> f64 {
    f64::from(PRIORS.0[member]).recip()
}

impl Group {
    pub(crate) fn new(loss: Loss, drift: Lanes) -> Self {
        Self {
            diagonal: DiagonalMembers::NEW,
            matrices: MATRIX_MEMBERS.map(|it| Some(FullMatrixNewton::new(prior_variance(it)))),
            batched: None,
            spreads: [first_spread(loss); LANES],
            drift,
            scored: Buffer::default(),
        }
    }

    /// A group that has learned nothing, with the same matrices as this one.
    pub(crate) fn new_alike(&self, loss: Loss, width: usize) -> Self {
        let mut group = Self::new(loss, self.drift);
        for (matrix, own) in group.matrices.iter_mut().zip(&self.matrices) {
            matrix.take_if(|_| own.is_none());
        }
        (0..width).for_each(|_| group.couple_feature());
        group
    }

    /// The diagonal step sizes of coupled features, and of the others.
    #[inline(always)]
    fn sizes(&self) -> [Sizes; 2] {
        let (sizes, mut mask) = (self.diagonal.sizes(&self.spreads), Lanes::ONE);
        for (matrix, member) in self.matrices.iter().zip(MATRIX_MEMBERS) {
            mask.0[member] = f32::from(matrix.is_none());
        }
        [sizes.masked(mask), sizes]
    }

    /// Each member's margin. `upcoming` are the features of a row that comes soon.
    #[inline(always)]
    pub(crate) fn score(
        &mut self,
        slots: Slots<'_>,
        row: SplitRow<'_>,
        upcoming: &[u32],
        penalty: Option<Penalty<'_>>,
    ) -> PerMember {
        let unit = self.diagonal.unit;
        let totals = match penalty.map(|penalty| penalty.for_group(&self.spreads)) {
            None => self.score_diagonally(slots, row, upcoming, |_| None),
            Some(penalty) => self.score_diagonally(
                slots,
                row,
                upcoming,
                #[inline(always)]
                |it| Some(penalty.shrinkage(it, unit)),
            ),
        };
        self.scored.0.reaches = totals.reaches.0.map(f64::from);
        let mut margins = totals.margins.0.map(|margin| unit * f64::from(margin));
        for (at, member) in MATRIX_MEMBERS.into_iter().enumerate() {
            let Some(matrix) = &mut self.matrices[at] else { continue };
            let (margin, reach) = matrix.score(row.coupled, penalty.is_some());
            if margin.abs() <= SIZE_LIMIT && (0.0..=SIZE_LIMIT).contains(&reach) {
                margins[member] += margin;
                self.scored.0.reaches[member] += reach;
                self.scored.0.matrix_reaches[at] = reach;
            } else {
                // Rounding has spoiled the matrix. The member starts afresh on its features.
                self.matrices[at] = None;
            }
        }
        margins
    }

    #[inline(always)]
    fn score_diagonally(
        &mut self,
        slots: Slots<'_>,
        row: SplitRow<'_>,
        upcoming: &[u32],
        shrinkage: impl Fn(u32) -> Option<Shrinkage> + Copy,
    ) -> Totals {
        let (sizes, directions) = (self.sizes(), &mut self.scored.0.directions);
        if directions.len() < row.entries.len() {
            directions.resize(row.entries.len(), Lanes::ZERO);
        }
        let (mut totals, mut upcoming) = (Totals::new(Portable), upcoming.iter());
        let coupled = row.coupled.len();
        for (part, sizes) in [0..coupled, coupled..row.entries.len()].into_iter().zip(&sizes) {
            for (entry, direction) in row.entries[part.clone()].iter().zip(&mut directions[part]) {
                if let Some(&later) = upcoming.next() {
                    slots.prefetch(later);
                }
                let slot = &slots[entry.index as usize];
                let sizes = sizes.of(slot);
                let weights = shrinkage(entry.index).map_or(
                    slot.weights,
                    #[inline(always)]
                    |it| it.apply(slot.weights, sizes),
                );
                *direction = totals.add(weights, entry.single, sizes);
            }
        }
        slots.prefetch_each(upcoming.as_slice());
        totals
    }

    /// Takes each member's implicit step on the row that was last scored, which gave `margins`.
    #[inline(always)]
    pub(crate) fn step(
        &mut self,
        mut slots: SlotsMut<'_>,
        row: SplitRow<'_>,
        margins: &PerMember,
        loss: &NormalizedLoss,
        penalty: Option<Penalty<'_>>,
    ) -> Result<()> {
        if let Some(factor) = self.diagonal.cover(loss.size_of_margins()) {
            slots.iter_mut().for_each(|slot| slot.weights = slot.weights * factor);
        }
        let (sizes, unit) = (self.sizes(), self.diagonal.unit);
        let penalty = penalty.map(|penalty| penalty.for_group(&self.spreads));
        let scored = &self.scored.0;
        let steps = loss.steps(margins, &scored.reaches, &mut self.spreads)?;
        let (moves, directions) = (Moves::of(Portable, &steps, unit), &scored.directions);
        match penalty {
            None => DiagonalMembers::step(
                &mut slots,
                row.entries,
                &sizes[1],
                |_| None,
                directions,
                &moves,
            ),
            Some(penalty) => {
                let shrinkage = |index| Some(penalty.shrinkage(index, unit));
                DiagonalMembers::step(
                    &mut slots,
                    row.entries,
                    &sizes[1],
                    shrinkage,
                    directions,
                    &moves,
                );
            }
        }
        let drifts = self.drift.0[0] > 0.0;
        if drifts {
            DiagonalMembers::forget(slots, row.entries, self.drift);
        }
        // The one that was scored last is still in the cache.
        for (at, member) in MATRIX_MEMBERS.into_iter().enumerate().rev() {
            let Some(matrix) = &mut self.matrices[at] else { continue };
            matrix.step(scored.matrix_reaches[at], steps.pulls[member], steps.curvatures[member]);
            if drifts {
                matrix.forget(self.drift.0[member].into());
            }
            if let Some(penalty) = penalty {
                for position in row.coupled.iter().map(|entry| entry.index as usize) {
                    let (l1, l2) = penalty.strengths(row.coupling.features()[position], member);
                    matrix.penalize(position, l1, l2);
                }
            }
        }
        Ok(())
    }

    /// Each member's weight of a feature's `z`.
    #[inline(always)]
    pub(crate) fn weights(
        &self,
        slots: Slots<'_>,
        index: u32,
        coupling: &Coupling,
        penalty: Option<Penalty<'_>>,
    ) -> PerMember {
        let (unit, slot) = (self.diagonal.unit, &slots[index as usize]);
        let lanes = penalty.map_or(slot.weights, |penalty| {
            let shrinkage = penalty.for_group(&self.spreads).shrinkage(index, unit);
            shrinkage.weights(slot, &self.diagonal.sizes(&self.spreads))
        });
        let mut weights = lanes.0.map(|weight| unit * f64::from(weight));
        for (matrix, member) in self.matrices.iter().zip(MATRIX_MEMBERS) {
            if let Some((matrix, position)) = matrix.as_ref().zip(coupling.position(index)) {
                weights[member] = matrix.weight(position);
            }
        }
        weights
    }
}
