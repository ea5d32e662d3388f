//! The mean of several tables, as a table.

use std::mem::discriminant;

use regretless_geometry::Result;

use super::{CoordinateTable, Curvature, Slot};
use crate::portion::{Pool, UNLIKE};
use crate::{Form, Portion};

impl CoordinateTable {
    pub(in crate::sparse) fn merged(portions: &[Portion<'_, Self>]) -> Result<Self> {
        let pool = Pool::new(portions, |it| (it.rounds, it.dimension()))?;
        let mut merged = Self { rounds: pool.rounds, ..Self::new(pool.first().rule.clone()) };
        let is_alike = |it: &Self| {
            (it.rule.form, &it.rule.bounds) == (merged.rule.form, &merged.rule.bounds)
                && discriminant(&it.rule.curvature) == discriminant(&merged.rule.curvature)
        };
        if !portions.iter().all(|it| is_alike(it.learner)) {
            return Err(UNLIKE);
        }
        let (mut weights, roots) = pool.precision_mean(|it| {
            it.weights().into_iter().zip(it.slots.iter().map(|slot| slot.root)).collect()
        });
        if let Curvature::Shared(first) = merged.rule.curvature {
            let rate = |it: &Self| {
                if let Curvature::Shared(rate) = it.rule.curvature { rate } else { first }
            };
            (merged.rule.curvature, weights) =
                (Curvature::Shared(pool.rate(rate)?), pool.mean(Self::weights));
        }
        merged.make_room(pool.dimension)?;
        let formula = merged.formula();
        for ((slot, weight), root) in merged.slots.iter_mut().zip(weights).zip(roots) {
            // FTRL keeps the linear term whose minimizer is the weight.
            let value = if formula.form == Form::MirrorDescent || weight == 0.0 {
                weight
            } else {
                -weight / formula.size(root) - formula.l1.copysign(weight)
            };
            *slot = Slot { value, root };
        }
        Ok(merged)
    }
}
