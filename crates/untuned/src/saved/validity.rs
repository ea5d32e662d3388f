//! The checks on a learner that was loaded or merged.

use regretless_geometry::Result;

use super::{require, within};
use crate::learner::LARGEST_START;
use crate::{
    AutoLearner,
    cautious::{CautiousMembers, PORTIONS},
    ensemble::Ensemble,
    features::scale::{self, LEAST_SCALE, MANY_ABOVE, WINDOWS},
    labels::fence,
    learner::MAX_DIMENSION,
    members::{
        self,
        diagonal::{PRIORS, Slot},
        full_matrix::{FullMatrixNewton, LEAST_LEVERAGE},
    },
    pooled::{
        PooledMembers,
        temperatures::{self, Temperatures},
    },
};

/// Requires every number to be one that a run could have led to, so that steps stay finite.
pub(crate) fn check(AutoLearner { ensemble, warm_up }: &AutoLearner) -> Result<()> {
    let Ensemble { settings, features, labels, groups, slots, mixer, start, .. } = ensemble;
    let dimension = ensemble.dimension();
    require((usize::from(settings.intercept)..=MAX_DIMENSION).contains(&dimension))?;
    require(features.scales.iter().all(is_valid_scale))?;
    require(features.origins.iter().all(|(_, origin)| origin.abs() <= 1e51))?;
    let is_valid_level = |&(index, least, greatest): &(u32, f64, f64)| {
        (index as usize) < dimension
            && (index > 0 || least == greatest)
            && least.abs().max(greatest.abs()) <= 1e50
    };
    require(ensemble.levels.0.iter().all(is_valid_level))?;
    require(features.far.values().all(|far| within(far.farthest, 0.0, 1e160)))?;
    require(labels.base.abs() <= 1e200 && within(labels.spread, LEAST_SCALE, 1e250))?;
    require(labels.rows < u64::MAX / 2 && within(labels.total_weight, 0.0, 1e100))?;
    require(is_valid_fence(&labels.label_fence) && is_valid_fence(&labels.weight_fence))?;
    require(groups.iter().all(is_valid_group))?;
    require(if slots.is_packed() {
        let is_valid = |slot: &Slot| {
            is_valid_slot(&slot.unpacked())
                && is_valid_scale(&slot.scale())
                && slot.scale().can_be_packed()
        };
        warm_up.is_none() && slots.all().iter().all(is_valid)
    } else {
        slots.all().iter().all(is_valid_slot)
    })?;
    require(
        ensemble
            .cautious
            .iter()
            .all(|it| warm_up.is_none() && ensemble.allows_caution() && are_valid_cautious(it)),
    )?;
    require(ensemble.pooled.iter().all(|it| warm_up.is_none() && is_valid_pool(it, dimension)))?;
    require(ensemble.recent_losses.0.as_flattened().iter().all(|&it| within(it, 0.0, 1e300)))?;
    require(mixer.shares().len() == settings.members())?;
    require(start.len() <= if ensemble.pooled.is_some() { 0 } else { ensemble.outputs() })?;
    require(
        start.iter().all(|it| {
            it.len() <= dimension && it.iter().all(|weight| weight.abs() <= LARGEST_START)
        }),
    )?;
    require(warm_up.as_ref().is_none_or(|warm_up| !warm_up.is_over(settings.loss)))
}

fn is_valid_scale(scale: &scale::Scale) -> bool {
    within(scale.inverse, 1e-52, LEAST_SCALE.recip())
        && within(scale.sum.into(), 0.0, 1e3)
        && scale.above < MANY_ABOVE
        && WINDOWS.get(usize::from(scale.window)).is_some_and(|&length| scale.remaining <= length)
}

fn is_valid_fence(fence: &fence::Fence) -> bool {
    within(fence.largest, 0.0, 1e250)
        && fence.suspects.iter().all(|it| within(it.size, 0.0, 1e250) && it.withheld.abs() <= 1e250)
}

fn is_valid_slot(Slot { weights, sums }: &Slot) -> bool {
    let is_valid =
        |(weight, sum): (&f32, &f32)| (weight.abs() <= 1e30) & (0.01..=1e30).contains(sum);
    // Without an early exit, this vectorizes.
    weights.0.iter().zip(&sums.0).fold(true, |so_far, lane| so_far & is_valid(lane))
}

fn is_valid_group(group: &members::Group) -> bool {
    let is_valid_matrix = |matrix: &FullMatrixNewton| {
        let (weights, covariance) = matrix.to_parts();
        let subgradients = matrix.subgradients.iter().map(|subgradient| subgradient.value);
        weights.into_iter().chain(subgradients).all(|entry| entry.abs() <= 1e150)
            && covariance.iter().all(|entry| entry.abs() <= 1e12)
            && within(matrix.leverage, 0.0, LEAST_LEVERAGE)
    };
    within(group.diagonal.unit, LEAST_SCALE, 1e200)
        && group.spreads.iter().all(|&spread| within(spread, LEAST_SCALE, 1e250))
        && group.matrices.iter().flatten().all(is_valid_matrix)
}

fn are_valid_cautious(members: &CautiousMembers) -> bool {
    let is_valid = |(slot, scale): (Slot, scale::Scale)| {
        is_valid_slot(&slot)
            && slot.sums.0[0] >= PRIORS.0[0]
            && is_valid_scale(&scale)
            && scale.can_be_packed()
    };
    members.portions.0.iter().all(|it| (PORTIONS.0..=PORTIONS.1).contains(it))
        && members.features().all(is_valid)
}

fn is_valid_pool(
    PooledMembers { table, temperatures, .. }: &PooledMembers,
    dimension: usize,
) -> bool {
    let Temperatures { inverses, precisions } = temperatures;
    let is_valid = |feature: &[_]| {
        feature.iter().all(|&weights| is_valid_slot(&Slot { weights, sums: feature[0] }))
    };
    [table.dimension(), table.features().count()] == [dimension; 2]
        && table.features().all(is_valid)
        && inverses
            .0
            .iter()
            .all(|it| (temperatures::RANGE.recip()..=temperatures::RANGE).contains(it))
        && precisions.0.iter().all(|it| (1.0..=1e20).contains(it))
}
