//! Slots that hold their feature's scale, so that a sparse row touches one cache line for each.
//!
//! One member gives up its lane, and from then on repeats its neighbour. Where its weight was, the
//! lane has one over the scale. Where its sum was, it has the scale's [tally](super::tally).

use regretless_geometry::Row;
use regretless_numerics::table;

use super::{
    SCALE_LANE, STAND_IN,
    sweeps::{RoughSizes, Scored},
    tally::{ABOVE, COUNT, KEEPING, NEXT, RANGE, ROUNDER, SUM, WINDOW, WITH_ROOM},
};
use crate::{
    features::{
        Entry, FENCE, NormalizedRow,
        scale::{MANY_ABOVE, Scale, TOLERATED, YOUNG_WINDOWS},
    },
    lanes::{Register, Registers},
    members::diagonal::{PRIORS, Slot, Totals},
};

impl Slot {
    pub(crate) const UNSEEN_PACKED: Self = Self::UNSEEN.packed(&Scale::UNSEEN);

    /// The same, with a `scale` that [can be packed](Scale::can_be_packed) in place of one member.
    #[inline(always)]
    pub(crate) const fn packed(self, scale: &Scale) -> Self {
        let [inverse, tally] = scale.packed();
        Self {
            weights: self.weights.with(SCALE_LANE, inverse),
            sums: self.sums.with(SCALE_LANE, tally),
        }
    }

    /// The scale in a packed slot.
    #[inline(always)]
    pub(crate) fn scale(&self) -> Scale {
        Scale::unpacked([self.weights.0[SCALE_LANE], self.sums.0[SCALE_LANE]])
    }

    /// A packed slot with all eight members. The one that had no lane starts from its stand-in.
    #[inline(always)]
    pub(crate) fn unpacked(&self) -> Self {
        let evidence = (self.sums.0[STAND_IN] - PRIORS.0[STAND_IN]).max(0.0);
        Self {
            weights: self.weights.with(SCALE_LANE, self.weights.0[STAND_IN]),
            sums: self.sums.with(SCALE_LANE, PRIORS.0[SCALE_LANE] + evidence),
        }
    }
}

/// Counts a row's values, writes its `z`, and scores it. It stops if the row brings a scale that no slot can hold.
#[inline(never)]
pub(crate) fn score<S: Registers>(
    set: S,
    slots: &mut [Slot],
    row: Row<'_>,
    boost: f32,
    normalized: &mut NormalizedRow,
    scored: &mut Scored,
) -> Option<()> {
    let (length, mut next) = (row.indices().len(), 0);
    table::prefetch_each(slots, row.upcoming().get(length..).unwrap_or_default());
    let (entries, far) = normalized.restart(length);
    scored.totals = Totals::default();
    set.run(
        #[inline(always)]
        move || loop {
            next = score_usual(set, slots, (row, next), boost, entries, scored);
            let Some((&index, &value)) = row.indices().get(next).zip(row.values().get(next)) else {
                return Some(());
            };
            let single = count_unusual(&mut slots[index as usize], index, value, far)?;
            let (mut totals, sizes) = (scored.totals.load(set), RoughSizes::new(set, boost, true));
            scored.directions[next] = sizes.add(set, &mut totals, &slots[index as usize], single);
            (entries[next].index, entries[next].single, scored.totals) =
                (index, single, totals.lanes());
            next += 1;
        },
    )
}

/// Goes on from entry `first` up to one that is for [`count_unusual`], and gives its position. With that call
/// in this loop, the totals would not stay in registers.
#[inline(always)]
fn score_usual<S: Registers>(
    set: S,
    slots: &mut [Slot],
    (row, first): (Row<'_>, usize),
    boost: f32,
    entries: &mut [Entry],
    scored: &mut Scored,
) -> usize {
    let (indices, upcoming, mut at) = (row.indices(), row.upcoming(), first);
    let (values, entries, directions) = (
        &row.values()[..indices.len()],
        &mut entries[..indices.len()],
        &mut scored.directions[..indices.len()],
    );
    let (mut totals, sizes) = (scored.totals.load(set), RoughSizes::new(set, boost, true));
    while at < indices.len() {
        if let Some(&later) = upcoming.get(at) {
            table::prefetch(slots, later as usize);
        }
        let (index, value, slot) = (indices[at], values[at], &mut slots[indices[at] as usize]);
        let (single, tally) =
            (value as f32 * slot.weights.0[SCALE_LANE], slot.sums.0[SCALE_LANE].to_bits());
        // The bits of a size order as it does, and those of 0 wrap around.
        let is_within = single.abs().to_bits().wrapping_sub(1) < (TOLERATED as f32).to_bits();
        let (single, tally) = if is_within && tally >= WITH_ROOM {
            (single, counted(tally, single.abs()))
        } else {
            std::hint::cold_path();
            let Some(counted) = count_routine(set, slot, value, single.abs(), tally) else { break };
            counted
        };
        // The whole slot is read before a part is written, or the read would wait for that.
        directions[at] = sizes.add(set, &mut totals, slot, single);
        slot.sums.0[SCALE_LANE] = f32::from_bits(tally);
        (entries[at].index, entries[at].single) = (index, single);
        at += 1;
    }
    scored.totals = totals.lanes();
    at
}

/// The `tally` with one more value, of about this `size` in scales.
#[inline(always)]
fn counted(tally: u32, size: f32) -> u32 {
    tally.wrapping_add((size + ROUNDER).to_bits().wrapping_add(COUNT))
}

/// As [`count_unusual`], for the commonest cases, which restate no weight. Gives the value's `z`, and the new tally.
#[inline(always)]
fn count_routine(
    set: impl Registers,
    slot: &mut Slot,
    value: f64,
    size: f32,
    tally: u32,
) -> Option<(f32, u32)> {
    let (window, has_room) = (tally >> WINDOW & 0x3, tally >= WITH_ROOM);
    let single = size.copysign(value as f32);
    if slot.weights.0[SCALE_LANE] == f32::MAX {
        (RANGE.recip()..=RANGE).contains(&value.abs()).then_some(())?;
        slot.weights =
            set.load(slot.weights).with(set, SCALE_LANE, value.abs().recip() as f32).lanes();
        Some((1_f32.copysign(single), tally))
    } else if size > TOLERATED as f32 {
        let is_tail =
            window >= YOUNG_WINDOWS.into() && (tally >> ABOVE & 0xf) + 1 < MANY_ABOVE.into();
        (is_tail & has_room & (size < FENCE as f32))
            .then(|| (single, counted(tally, 1.0) + (1 << ABOVE)))
    } else {
        let keeps = tally & SUM >= KEEPING[window as usize];
        (keeps & !has_room & (size > 0.0)).then_some((single, NEXT[window as usize]))
    }
}

/// Counts a value that changes its scale or its window, or lies beyond the scale. Gives its `z`.
#[cold]
#[inline(never)]
fn count_unusual(slot: &mut Slot, index: u32, value: f64, far: &mut Vec<Entry>) -> Option<f32> {
    let mut scale = slot.scale();
    let (value, change) = scale.count_unpacked(Entry::new(index, value), far)?;
    if let Some(change) = change {
        slot.rescale(change);
    }
    *slot = slot.packed(&scale);
    Some(value)
}

#[cfg(test)]
mod tests {
    use super::{SCALE_LANE, Slot, TOLERATED, WITH_ROOM, count_routine, count_unusual, counted};
    use crate::lanes::Portable;

    #[test]
    fn routine_values_are_counted_as_their_twin_counts_them() {
        let mut routine = 0;
        for feature in 1..200 {
            let mut slot = Slot::UNSEEN_PACKED;
            for turn in 1..900 {
                // A heavy tail, at a level that falls for some features.
                let value = f64::from(feature * turn).tan() * f64::from(turn).powi(-(feature % 3));
                let (size, tally) = (
                    (value as f32 * slot.weights.0[SCALE_LANE]).abs(),
                    slot.sums.0[SCALE_LANE].to_bits(),
                );
                if size <= TOLERATED as f32 && tally >= WITH_ROOM {
                    slot.sums.0[SCALE_LANE] = f32::from_bits(counted(tally, size));
                    continue;
                }
                let (mut quick, mut far) = (slot, Vec::new());
                let z = count_unusual(&mut slot, 0, value, &mut far).unwrap();
                if let Some((own, tally)) = count_routine(Portable, &mut quick, value, size, tally)
                {
                    quick.sums.0[SCALE_LANE] = f32::from_bits(tally);
                    assert!(
                        quick == slot && (own - z).abs() < 1e-6 && far.is_empty(),
                        "{feature}, {turn}"
                    );
                    routine += 1;
                }
            }
        }
        assert!(routine > 1000);
    }
}
