//! The origin and the scale of each merged feature, which must cover the values of every shard.

use std::collections::BTreeMap;

use super::part::{Part, Parts, weighted_median};
use crate::ensemble::Ensemble;
use crate::features::origins::Origins;
use crate::features::scale::{Scale, YOUNG_WINDOWS};
use crate::features::{FENCE, FarValues};

/// Returns whether the shards lie apart: whether one's origin is a far value at every shard's scale.
pub(super) fn merge(parts: &Parts<'_>, merged: &mut Ensemble) -> bool {
    let scales = &mut merged.features.scales;
    for part in &parts.all {
        for (index, id) in part.features() {
            scales[id] = wider(scales[id], part.ensemble.features.scales[index]);
        }
    }
    let (mut origins, mut lie_apart) = (Vec::new(), false);
    for (id, own) in centred(parts) {
        let shares = parts.all.iter().map(|part| part.share);
        let origin = weighted_median(own.iter().copied().zip(shares).collect());
        let farthest = own.iter().map(|own| (own - origin).abs()).fold(0.0, f64::max);
        lie_apart |= farthest * scales[id].inverse > FENCE;
        if farthest > 0.0 {
            let scale = scales[id].inverse.recip().hypot(farthest).min(1e51);
            scales[id] = Scale::new(scale, scales[id].window);
        }
        origins.extend((origin != 0.0).then_some((id as u32, origin)));
    }
    merged.features.origins = Origins::new(&origins);
    merged.features.far = far_values(parts);
    lie_apart
}

/// The larger scale. That of a young feature is its largest value, which may be wild, so it yields.
fn wider(left: Scale, right: Scale) -> Scale {
    let rank = |scale: Scale| (scale.window >= YOUNG_WINDOWS, -scale.inverse);
    if rank(right) > rank(left) { right } else { left }
}

/// Each feature that any shard has centred, with its origin in every shard.
pub(super) fn centred(parts: &Parts<'_>) -> BTreeMap<usize, Vec<f64>> {
    let mut all = BTreeMap::new();
    for (at, part) in parts.all.iter().enumerate() {
        for (index, origin) in part.ensemble.features.origins.iter() {
            let id = part.shard.id(index as usize);
            all.entry(id).or_insert_with(|| vec![0.0; parts.all.len()])[at] = origin;
        }
    }
    all
}

/// How far a shard's intercept moves when its features are measured from the merged origins, and its
/// labels from the merged base. `weight` gives its weight of a feature's `z`.
pub(super) fn intercept_shift(
    part: &Part<'_>,
    merged: &Ensemble,
    moved: &[usize],
    weight: impl Fn(usize) -> f64,
) -> f64 {
    let own = &part.ensemble.features;
    let of_feature = |&index: &usize| {
        let distance = merged.features.origins.of(part.shard.id(index)) - own.origins.of(index);
        weight(index) * own.scales[index].inverse * distance
    };
    part.ensemble.labels.base - merged.labels.base + moved.iter().map(of_feature).sum::<f64>()
}

/// A shard's features whose origin is another in the merged learner.
pub(super) fn moved_features(part: &Part<'_>, merged: &Ensemble) -> Vec<usize> {
    let (own, merged) = (&part.ensemble.features.origins, &merged.features.origins);
    part.features().filter(|&(index, id)| own.of(index) != merged.of(id)).map(|it| it.0).collect()
}

fn far_values(parts: &Parts<'_>) -> BTreeMap<u32, FarValues> {
    let earlier = parts.start.map(|start| start.features.far.clone()).unwrap_or_default();
    let mut all = earlier.clone();
    for part in &parts.all {
        for (&index, own) in &part.ensemble.features.far {
            let id = part.shard.id(index as usize) as u32;
            let (before, total) =
                (earlier.get(&id).copied().unwrap_or_default(), all.entry(id).or_default());
            total.clipped =
                total.clipped.saturating_add(own.clipped.saturating_sub(before.clipped));
            total.votes = total.votes.saturating_add(own.votes.saturating_sub(before.votes));
            total.farthest = total.farthest.max(own.farthest);
        }
    }
    all
}
