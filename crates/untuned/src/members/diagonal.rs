//! Eight learners with a step size for each feature, in the lanes of one vector register.
//!
//! The first four are AdaGrad, with the size `(gain + β·|weight|)/√sum`, where the sum is of squared
//! gradients. The rest are diagonal Newton, with `1/sum`, where it is of curvatures.

use std::hint::black_box;

use regretless_numerics::coordinate::descend;

use super::{priors::Priors, strided::Strided};
use crate::{
    features::{
        Entry,
        scale::{Change, LEAST_SCALE},
    },
    labels::normalized_loss::{PerMember, Steps},
    lanes::{Lanes, Portable, Register, Registers},
};

pub(crate) const GAINS: Lanes = Lanes([0.03, 0.2, 1.2, 9.0, 1.0, 1.0, 1.0, 1.0]);
/// Where the sums start. For a Newton member this is the precision of its prior.
pub(crate) const PRIORS: Lanes = Lanes([0.3, 0.3, 0.3, 0.3, 100.0, 3.0, 0.33, 0.0125]);
pub(crate) const ADAGRAD_LANES: usize = 4;
/// The member with the longest steps.
pub(crate) const BOLDEST: usize = 3;
/// 1 in the Newton lanes.
pub(crate) const IS_NEWTON: Lanes = Lanes([0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0]);
pub(crate) const STARTS: Priors = Priors { sums: PRIORS, is_newton: IS_NEWTON };
pub(crate) const IS_BOOSTED: Lanes = Lanes([1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]);
/// Labels may be this many times the unit of the weights.
const LABEL_RANGE: f64 = 1e6;
/// Keeps a sum finite however surprising a label is.
pub(crate) const MAX_GROWTH: f32 = 1e12;

/// One feature's state in all eight members, which fills one cache line.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C, align(64))]
pub(crate) struct Slot {
    /// The weights of `z`, before any penalty.
    pub(crate) weights: Lanes,
    pub(crate) sums: Lanes,
}

/// One group's slots, by feature.
pub(crate) type Slots<'a> = Strided<&'a [Slot]>;
pub(crate) type SlotsMut<'a> = Strided<&'a mut [Slot]>;

/// What the step sizes of a row have in common.
#[derive(Clone, Copy)]
pub(crate) struct Sizes {
    /// A member whose gain is 0 leaves the feature alone.
    gains: Lanes,
    /// Each member's `β`.
    boosts: Lanes,
}

/// A feature's penalty in each member's own units.
#[derive(Clone, Copy)]
pub(crate) struct Shrinkage {
    pub(crate) l1: Lanes,
    pub(crate) l2: Lanes,
}

/// What the members know apart from their slots.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct DiagonalMembers {
    /// The unit of the weights, so that single precision holds them whatever the labels' size.
    pub(crate) unit: f64,
}

/// A row's margins and its reaches `Σ size·z²`, as they are summed.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Totals<R = Lanes> {
    pub(crate) margins: R,
    pub(crate) reaches: R,
}

impl Totals {
    #[inline(always)]
    pub(crate) fn load<S: Registers>(&self, set: S) -> Totals<S::Register> {
        Totals { margins: set.load(self.margins), reaches: set.load(self.reaches) }
    }
}

impl<R: Register> Totals<R> {
    #[inline(always)]
    pub(crate) fn new(set: impl Registers<Register = R>) -> Self {
        Self { margins: set.splat(0.0), reaches: set.splat(0.0) }
    }

    #[inline(always)]
    pub(crate) fn lanes(self) -> Totals {
        Totals { margins: self.margins.lanes(), reaches: self.reaches.lanes() }
    }

    /// Adds a feature whose `z` is `value`, and gives its direction `size·z`.
    #[inline(always)]
    pub(crate) fn add(&mut self, weights: R, value: f32, sizes: R) -> R {
        self.margins = self.margins + weights * value;
        self.reaches = self.reaches + sizes * value * value;
        sizes * value
    }
}

/// What a row does to the slot of each of its features.
#[derive(Clone, Copy)]
pub(crate) struct Moves<R = Lanes> {
    /// In the unit of the weights.
    pub(crate) pulls: R,
    /// What the sums gain where `z` is 1.
    pub(crate) growths: R,
}

impl<R: Register> Moves<R> {
    #[inline(always)]
    pub(crate) fn new(
        set: impl Registers<Register = R>,
        pulls: R,
        gradients: R,
        curvatures: R,
    ) -> Self {
        // Shown the constants, the optimizer would treat each lane apart.
        let growths = set.load(*black_box(&IS_NEWTON)).where_below(
            set.splat(1.0),
            gradients * gradients,
            curvatures,
        );
        Self { pulls, growths: growths.min(set.splat(MAX_GROWTH)) }
    }

    #[inline(always)]
    pub(crate) fn of(set: impl Registers<Register = R>, steps: &Steps, unit: f64) -> Self {
        let per_unit = unit.recip();
        Self::new(
            set,
            set.load(Lanes::from_fn(|lane| (per_unit * steps.pulls[lane]) as f32)),
            set.load(Lanes::from_fn(|lane| steps.gradients[lane] as f32)),
            set.load(Lanes::from_fn(|lane| steps.curvatures[lane] as f32)),
        )
    }

    /// Moves the weights by `−pull·direction`, and adds to the sums in proportion to `z²`.
    #[inline(always)]
    pub(crate) fn apply(
        &self,
        set: impl Registers<Register = R>,
        slot: &Slot,
        value: f32,
        direction: Lanes,
    ) -> Slot {
        let value = set.splat(value);
        Slot {
            weights: descend(set.load(slot.weights), self.pulls, set.load(direction)).lanes(),
            sums: (set.load(slot.sums) + self.growths * (value * value)).lanes(),
        }
    }
}

impl Slot {
    pub(crate) const UNSEEN: Self = Self { weights: Lanes::ZERO, sums: PRIORS };
    pub(crate) const INTERCEPT: Self = Self { weights: Lanes::ZERO, sums: STARTS.of_intercept() };

    /// The slot of a feature that has not been met, in rows that may have an `intercept`.
    pub(crate) fn unseen(index: usize, intercept: bool) -> Self {
        if intercept && index == 0 { Self::INTERCEPT } else { Self::UNSEEN }
    }

    /// Adds these `multiples` of a `curvature` to the sums.
    #[inline(always)]
    pub(crate) fn add_to_sums(&mut self, curvature: f64, multiples: Lanes) {
        self.sums = self.sums + multiples * (curvature as f32).min(MAX_GROWTH);
    }

    /// Restates the feature for its new scale.
    #[inline(always)]
    pub(crate) fn rescale(&mut self, change: Change) {
        if change != Change::First {
            self.weights = self.weights * STARTS.rescale(&mut self.sums, change);
        }
    }
}

impl Sizes {
    #[inline(always)]
    pub(crate) fn of(&self, slot: &Slot) -> Lanes {
        let root = |lane: usize| slot.sums.0[lane].sqrt();
        let precisions = Lanes::from_fn(
            #[inline(always)]
            |it| if it < ADAGRAD_LANES { root(it) } else { slot.sums.0[it] },
        );
        (self.gains + self.boosts * slot.weights.abs()) / precisions
    }

    /// The same, with the members whose entry in `mask` is 0 left out.
    #[inline(always)]
    pub(crate) fn masked(self, mask: Lanes) -> Self {
        Self { gains: self.gains * mask, ..self }
    }
}

impl Shrinkage {
    /// A feature's weight in each member, in their unit.
    pub(crate) fn weights(&self, slot: &Slot, sizes: &Sizes) -> Lanes {
        self.apply(slot.weights, sizes.of(slot))
    }

    /// The proximal map of the penalty, as in FTRL-Proximal.
    #[inline(always)]
    pub(crate) fn apply(&self, weights: Lanes, sizes: Lanes) -> Lanes {
        let threshold = self.l1 * sizes;
        (weights - weights.min(threshold).max(Lanes::ZERO - threshold)) / (self.l2 * sizes + 1.0)
    }
}

impl DiagonalMembers {
    pub(crate) const NEW: Self = Self { unit: LEAST_SCALE };

    /// The first member's `β`. It takes longer steps on larger weights, which pays if few features matter.
    #[inline(always)]
    pub(crate) fn boost(&self, spreads: &PerMember) -> f32 {
        // For classes both are 1, and the row need not wait for a division.
        if self.unit == spreads[0] { 1.0 } else { (self.unit / spreads[0]).min(LABEL_RANGE) as f32 }
    }

    #[inline(always)]
    pub(crate) fn sizes(&self, spreads: &PerMember) -> Sizes {
        // Shown the constants, the optimizer would treat each lane apart.
        let [gains, is_boosted] = *black_box(&[GAINS, IS_BOOSTED]);
        Sizes { gains, boosts: is_boosted * self.boost(spreads) }
    }

    /// Applies the `moves` to the slot of each entry.
    #[inline(always)]
    pub(crate) fn step(
        slots: &mut SlotsMut<'_>,
        entries: &[Entry],
        sizes: &Sizes,
        shrinkage: impl Fn(u32) -> Option<Shrinkage>,
        directions: &[Lanes],
        moves: &Moves,
    ) {
        for (entry, &direction) in entries.iter().zip(directions) {
            let slot = &mut slots[entry.index as usize];
            if let Some(shrinkage) = shrinkage(entry.index) {
                // The new curvature is centred on the weight that was played.
                let (before, next) =
                    (sizes.of(slot), moves.apply(Portable, slot, entry.single, Lanes::ZERO));
                let played = shrinkage.apply(slot.weights, before);
                let kept = sizes.of(&next) / before.max(Lanes::splat(f32::MIN_POSITIVE));
                slot.weights = played + (slot.weights - played) * kept;
            }
            *slot = moves.apply(Portable, slot, entry.single, direction);
        }
    }

    /// Adds `variances` to the reciprocal of each entry's precision, up to the prior's.
    #[inline(always)]
    pub(crate) fn forget(mut slots: SlotsMut<'_>, entries: &[Entry], variances: Lanes) {
        for entry in entries {
            let sums = &mut slots[entry.index as usize].sums;
            *sums = (*sums / (variances * *sums + 1.0)).max(sums.min(PRIORS));
        }
    }

    /// Charges the priors in `slots` once more, after `passes` passes, except in a `spared` lane.
    pub(crate) fn renew_priors<'a>(
        slots: impl Iterator<Item = &'a mut Slot>,
        passes: u32,
        spared: Option<usize>,
    ) {
        let is_spared = Lanes::from_fn(|lane| f32::from(spared == Some(lane)));
        let renewed = |old, new| Lanes::ZERO.where_below(is_spared, old, new);
        for slot in slots {
            let mut sums = slot.sums;
            let kept = STARTS.renew(&mut sums, passes);
            *slot = Slot {
                weights: renewed(slot.weights, slot.weights * kept),
                sums: renewed(slot.sums, sums),
            };
        }
    }

    /// Makes the unit fit `label`, which must come before a step towards it. If the unit changes, all
    /// weights must be multiplied by the factor that this gives.
    #[inline(always)]
    pub(crate) fn cover(&mut self, label: f64) -> Option<f32> {
        (label.abs() > LABEL_RANGE * self.unit)
            .then(|| (std::mem::replace(&mut self.unit, label.abs()) / self.unit) as f32)
    }
}
