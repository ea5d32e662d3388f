//! Counting eight features' values in their [packed scales](crate::quick::tally), with no branch.

use super::record::{EVIDENCE, INVERSE, MEMBERS, TALLY};
use crate::{
    features::{
        FENCE,
        scale::{MANY_ABOVE, TOLERATED, YOUNG_WINDOWS},
    },
    lanes::{LANES, Register},
    members::diagonal::{ADAGRAD_LANES, PRIORS},
    quick::tally::{ABOVE, COUNT, KEEPING, NEXT, RANGE, ROUNDER, SUM, WINDOW, WITH_ROOM},
};

/// A record counts as at most so many times the old scale, which keeps the square of their ratio a normal float.
const LARGEST_RECORD: f32 = 1e18;

/// Counts the sizes `|z|` that change nothing, as most do. Gives the new tallies, and the mask of the other lanes.
#[inline(always)]
pub(super) fn count_ordinary<R: Register>(tally: R, size: R) -> (R, R) {
    let is_left = is_full(tally).or(size.filled(TOLERATED as f32).is_below(size)).or(is_zero(size));
    (is_left.select(tally, counted(tally, size)), is_left)
}

/// Counts the `values` in the lanes that are left: records, values in a tail, and the ends of windows. There is a
/// register for each of the features' `numbers`. Gives the mask of the values that it cannot count, which are far,
/// or 0, or may change a scale that is not young.
#[inline(always)]
pub(super) fn count_routine<R: Register>(numbers: &mut [R; LANES], (values, is_left): (R, R)) -> R {
    let (tally, one) = (numbers[TALLY], values.filled(1.0));
    let (size, sum) = ((values * numbers[INVERSE]).abs(), field(tally, SUM));
    let is_above = one.filled(TOLERATED as f32).is_below(size);
    let is_record = is_above.and(
        field(tally, 0x3 << WINDOW).is_below(tally.with_bits(u32::from(YOUNG_WINDOWS) << WINDOW)),
    );
    let ratio = is_record.select(one / size.min(one.filled(LARGEST_RECORD)), one);
    restate(numbers, ratio);
    numbers[INVERSE] = is_record.select(one / values.abs(), numbers[INVERSE]);

    // The record itself is not counted.
    let restated = field((sum.or(one.filled(ROUNDER)) - ROUNDER) * ratio + ROUNDER, SUM);
    let in_tail = counted(tally, size).add_bits(tally.with_bits(1 << ABOVE));
    let next = is_full(tally).select(tally.look_up::<{ WINDOW.cast_signed() }>(NEXT), in_tail);
    numbers[TALLY] = is_record.select(field(tally, !SUM).or(restated), is_left.select(next, tally));

    let is_crowded =
        tally.with_bits(u32::from(MANY_ABOVE - 2) << ABOVE).is_below(field(tally, 0xf << ABOVE));
    let may_fall =
        is_full(tally).and(sum.is_below(tally.look_up::<{ WINDOW.cast_signed() }>(KEEPING)));
    let is_odd = one.filled(FENCE as f32).is_below(size).or(is_zero(size));
    let is_beyond = (values.abs().is_below(one.filled(2.0 / RANGE as f32)))
        .or(one.filled(0.5 * RANGE as f32).is_below(values.abs()));
    is_left.and(is_record.select(is_beyond, is_odd.or(is_above.and(is_crowded)).or(may_fall)))
}

/// As [`Priors::rescale`](crate::members::priors::Priors::rescale) for records, each with its `ratio`. One of 1
/// changes nothing.
#[inline(always)]
fn restate<R: Register>(numbers: &mut [R; LANES], ratio: R) {
    let (old, new) = (numbers[EVIDENCE], numbers[EVIDENCE] * (ratio * ratio));
    for (weights, lane) in numbers.iter_mut().zip(MEMBERS) {
        if lane >= ADAGRAD_LANES {
            *weights = *weights * ((old + PRIORS.0[lane]) * ratio / (new + PRIORS.0[lane]));
        }
    }
    numbers[EVIDENCE] = new;
}

/// The `tally` with one more value, of this `size`.
#[inline(always)]
fn counted<R: Register>(tally: R, size: R) -> R {
    tally.add_bits(tally.with_bits(COUNT)).add_bits(size.min(size.filled(1.0)) + ROUNDER)
}

#[inline(always)]
fn field<R: Register>(tally: R, bits: u32) -> R {
    tally.and(tally.with_bits(bits))
}

#[inline(always)]
fn is_full<R: Register>(tally: R) -> R {
    tally.is_below(tally.with_bits(WITH_ROOM))
}

#[inline(always)]
fn is_zero<R: Register>(size: R) -> R {
    size.is_below(size.with_bits(1))
}

#[cfg(test)]
mod tests {
    use super::{INVERSE, TALLY, count_ordinary, count_routine};
    use crate::{
        cautious::record::{self, EVIDENCE},
        features::{Entry, scale::Scale},
        lanes::{Bits, Lanes, Register},
        members::diagonal::Slot,
    };

    #[test]
    fn values_are_counted_as_their_twin_counts_them() {
        let (mut routine, mut left) = (0, 0);
        for feature in 1..200 {
            let mut twin = record::pack(&Slot::UNSEEN, &Scale::UNSEEN);
            for turn in 1..900 {
                // A heavy tail, at a level that falls or rises for some features.
                let value = f64::from(feature * turn).tan() * f64::from(turn).powi(1 - feature % 3);
                let (values, mut numbers) = (Lanes::splat(value as f32), twin.0.map(Lanes::splat));
                let (tally, is_left) =
                    count_ordinary(numbers[TALLY], (values * numbers[INVERSE]).abs());
                numbers[TALLY] = tally;
                let (is_counted, mut far) =
                    (count_routine(&mut numbers, (values, is_left)).marks() == 0, Vec::new());
                let z = record::count(&mut twin, Entry::new(0, value), &mut far).unwrap();
                if is_counted {
                    let own = numbers.map(|it| it.0[0]);
                    let is_near =
                        |(own, twin): (&f32, &f32)| (own - twin).abs() <= 1e-4 * twin.abs() + 1e-6;
                    assert!(
                        own[..TALLY].iter().zip(&twin.0).all(is_near),
                        "{feature}, {turn}: {own:?}, {twin:?}"
                    );
                    // A sum may round to the next 64th.
                    assert!(
                        own[TALLY].to_bits().abs_diff(twin.0[TALLY].to_bits()) <= 1,
                        "{feature}, {turn}"
                    );
                    assert!((value as f32 * own[INVERSE] - z).abs() < 1e-6 && far.is_empty());
                    routine += usize::from(is_left.marks() != 0);
                }
                left += usize::from(!is_counted);
                twin.0[..=EVIDENCE].iter_mut().for_each(|number| *number += 0.25);
            }
        }
        assert!(routine > 1000 && left > 1000, "{routine}, {left}");
    }
}
