//! The mean of several points' mirror images, as storage.

use std::mem::discriminant;

use regretless_geometry::Result;
use regretless_numerics::coordinate::step_size;

use super::{Header, Map, Normalized, Slot};
use crate::portion::{Pool, UNLIKE};
use crate::{Form, Portion};

impl Normalized {
    pub(in crate::sparse) fn merged(portions: &[Portion<'_, Self>]) -> Result<Self> {
        let pool = Pool::new(portions, |it| (it.header.rounds, it.dimension()))?;
        let mut merged = pool.first().clone();
        if !portions.iter().all(|it| are_alike(&it.learner.header, &merged.header)) {
            return Err(UNLIKE);
        }
        merged.require_room(pool.dimension)?;
        (merged.header.rounds, merged.header.rate) = (pool.rounds, pool.rate(|it| it.header.rate)?);
        let is_descent = merged.header.form == Form::MirrorDescent;
        let scale_of =
            |header: &Header| if is_descent { header.scale } else { unprojected_scale(header) };
        let image =
            pool.mean(|it| it.slots.iter().map(|slot| slot.value * scale_of(&it.header)).collect());
        let scale = if is_descent { 1.0 } else { unprojected_scale(&merged.header) };
        let slot = |entry: f64| Slot {
            value: if entry == 0.0 { 0.0 } else { entry / scale },
            ..Slot::default()
        };
        (merged.slots, merged.header.scale) = (image.into_iter().map(slot).collect(), scale);
        merged.move_pivot();
        merged.factor = merged.header.normalize(merged.sum.value());
        Ok(merged)
    }
}

/// What FTRL multiplies its sum by, before any ball shortens it.
fn unprojected_scale(&Header { form, charge, rate, map, rounds, .. }: &Header) -> f64 {
    let l2 = if let Map::Power { penalty, .. } = map { penalty.l2() } else { 0.0 };
    step_size(rate.weight() + l2 * form.penalty_weight(charge, rounds))
}

fn are_alike(left: &Header, right: &Header) -> bool {
    let shape = |map| match map {
        Map::Power { regularizer, radius, .. } => (regularizer.exponent(), radius),
        Map::Simplex(entropy) => (1.0, Some(entropy.simplex().total())),
        Map::L1Ball(entropy) => (1.0, Some(entropy.ball().radius())),
    };
    left.form == right.form
        && discriminant(&left.map) == discriminant(&right.map)
        && shape(left.map) == shape(right.map)
}
