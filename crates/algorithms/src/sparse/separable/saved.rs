//! Checking separable storage that is read back.

use regretless_geometry::{Error, Result};
use regretless_numerics::check;
use serde::Deserialize;

use super::{CoordinateTable, Curvature, Rule, Slot, Stage};
use crate::limits::{check_reciprocal, checked_offset};
use crate::saved::{ROOT_LIMIT, STATE_LIMIT, check_rounds, require};
use crate::sparse::check_form;

#[derive(Deserialize)]
pub(super) struct Saved {
    rule: Rule,
    rounds: u64,
    clock: f64,
    carry: f64,
    slots: Vec<Slot>,
    stamps: Vec<f64>,
}

impl TryFrom<Saved> for CoordinateTable {
    type Error = Error;

    fn try_from(Saved { rule, rounds, clock, carry, slots, stamps }: Saved) -> Result<Self> {
        check_rounds(rounds)?;
        check_form(rule.form, rule.charge, matches!(rule.curvature, Curvature::Own { .. }))?;
        if let Curvature::Own { scale, offset } = rule.curvature {
            check_reciprocal("the saved step size", scale)?;
            checked_offset("the saved offset", offset)?;
        }
        let is_valid = |&Slot { value, root }: &Slot| {
            value.abs() <= STATE_LIMIT && (0.0..=ROOT_LIMIT).contains(&root)
        };
        require(slots.iter().all(is_valid), "the saved weights are not valid")?;
        check::length(
            "the saved stamps",
            if rule.is_lazy() { slots.len() } else { 0 },
            stamps.len(),
        )?;
        let is_past = |time: &f64| (0.0..=clock.min(STATE_LIMIT)).contains(time);
        require(
            stamps.iter().chain([&clock, &carry.abs()]).all(is_past),
            "the saved clock is not valid",
        )?;
        let storage = Self { rule, rounds, clock, carry, slots, stamps, stage: Stage::default() };
        storage.require_room(storage.slots.len()).map(|()| storage)
    }
}
