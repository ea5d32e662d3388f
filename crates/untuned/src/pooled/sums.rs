//! What the pooled members keep of a feature, beside its weights, and the step sizes that come of it.
//!
//! The low half of a register has their four sums. The high half has what stands under the root in each size: the
//! prior plus `n_j` for the AdaGrad members, and 1 for the Newton members.

use super::MEMBERS;
use crate::{
    lanes::{Lanes, Register, Registers},
    members::priors::Priors,
    quick::sweeps::{HALVE, INVERSE, INVERSE_ROOT},
};

const GAINS: Lanes = Lanes::twice([0.5, 4.0, 3.0, 2.0]);
pub(super) const PRIORS: Priors = Priors {
    sums: Lanes::twice([0.3, 3.0, 1.0, 30.0]),
    is_newton: Lanes::twice([0.0, 0.0, 1.0, 1.0]),
};
/// 1 in the lanes that count rows.
const COUNTS: Lanes = Lanes::of_halves([0.0; MEMBERS], [1.0, 1.0, 0.0, 0.0]);
const IS_SUM: Lanes = Lanes::of_halves([1.0; MEMBERS], [0.0; MEMBERS]);

/// The register of a feature whose rows have added this `evidence` to the priors. It takes each `z` to have been ±1, so
/// after a merge a feature's usual value is learned anew.
pub(crate) fn of_evidence(evidence: [f32; MEMBERS], is_intercept: bool) -> Lanes {
    let priors = if is_intercept { PRIORS.of_intercept() } else { PRIORS.sums };
    (IS_SUM + COUNTS).where_below(Lanes::ONE, Lanes::ONE, priors + Lanes::twice(evidence))
}

/// That of a feature which no row has had.
pub(super) fn unseen(is_intercept: bool) -> Lanes {
    of_evidence([0.0; MEMBERS], is_intercept)
}

/// What a feature's rows have added to each member's prior.
pub(crate) fn evidence(sums: Lanes, is_intercept: bool) -> [f32; MEMBERS] {
    *(sums - unseen(is_intercept)).max(Lanes::ZERO).half_mut(0)
}

/// Each member's step size, in both halves.
#[inline(always)]
pub(super) fn sizes<S: Registers>(set: S, sums: Lanes) -> S::Register {
    const MINUENDS: Lanes = Lanes::of_halves([INVERSE; MEMBERS], [INVERSE_ROOT; MEMBERS]);
    const SHIFTS: Lanes = Lanes::of_halves([0.0; MEMBERS], [HALVE; MEMBERS]);
    let (sums, one) = (set.load(sums), set.splat(1.0));
    let factors = sums.bits_from(set.load(MINUENDS), set.load(SHIFTS))
        * set.load(IS_SUM).where_below(one, sums, one);
    factors * factors.swap_halves() * set.load(GAINS)
}

/// What a row of this `weight` adds: the first for each `z²`, and the second in any case. `variance` is `q·(1 − q)`.
#[inline(always)]
pub(super) fn growth<S: Registers>(set: S, variance: S::Register, weight: f32) -> [S::Register; 2] {
    let one = set.splat(1.0);
    let curvature = set.load(PRIORS.is_newton).where_below(one, one, variance);
    [curvature * set.load(IS_SUM) * weight, set.load(COUNTS) * weight]
}

/// Lets `change` the four sums, as they would stand in both halves.
#[inline(always)]
pub(super) fn restate<T>(sums: &mut Lanes, change: impl FnOnce(&mut Lanes) -> T) -> T {
    let mut twice = Lanes::twice(*sums.half_mut(0));
    let outcome = change(&mut twice);
    *sums.half_mut(0) = *twice.half_mut(0);
    outcome
}

#[cfg(test)]
mod tests {
    use super::{evidence, growth, of_evidence, restate, sizes};
    use crate::lanes::{Lanes, Portable};

    #[test]
    fn the_sizes_follow_their_formulas_to_the_precision_of_the_bits() {
        let [per_square, per_row] = growth(Portable, Lanes::splat(0.25), 2.0);
        let mut sums = of_evidence([0.0; 4], false);
        for z in [1.0, 0.25, -0.5, 0.1].repeat(10) {
            sums = sums + per_square * (z * z) + per_row;
        }
        let (rows, squares) = (80.0_f32, 20.0 * 1.3225);
        let expected = Lanes::twice([
            0.5 * (0.3 + rows).sqrt() / (0.3 + squares),
            4.0 * (3.0 + rows).sqrt() / (3.0 + squares),
            3.0 / (1.0 + 0.25 * squares),
            2.0 / (30.0 + 0.25 * squares),
        ]);
        let ratios = sizes(Portable, sums) / expected;
        assert!(ratios.0.iter().all(|ratio| (ratio - 1.0).abs() < 0.09), "{ratios:?}");
        assert!((evidence(sums, false)[0] - squares).abs() < 1e-3);
    }

    #[test]
    fn restating_leaves_the_counts() {
        let mut sums = of_evidence([7.0; 4], true);
        restate(&mut sums, |own| *own = *own * 2.0);
        assert_eq!(sums.0, [14.6, 16.0, 16.0, 16.0, 7.3, 8.0, 1.0, 1.0]);
    }
}
