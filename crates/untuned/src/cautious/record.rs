//! What a feature keeps, in one register.

use crate::{
    features::{Entry, scale::Scale},
    lanes::{LANES, Lanes},
    members::diagonal::{PRIORS, STARTS, Slot},
};

/// The lane of each member in a slot. Their weights come first in a record.
pub(super) const MEMBERS: [usize; 5] = [0, 1, 3, 4, 5];
/// The member that stands in each lane of a slot. It is the one most like the lane's own.
pub(super) const STAND_INS: [usize; LANES] = [0, 1, 1, 2, 3, 4, 4, 4];
/// The lane of the member whose curvatures are the evidence of all.
pub(super) const WITNESS: usize = 5;

/// Where a record has that evidence, and its [packed scale](crate::quick::tally).
pub(super) const EVIDENCE: usize = 5;
pub(super) const INVERSE: usize = 6;
pub(super) const TALLY: usize = 7;

/// The record of a feature whose scale can be packed.
#[inline(always)]
pub(super) fn pack(slot: &Slot, scale: &Scale) -> Lanes {
    let mut record = Lanes::ZERO;
    record.0[..EVIDENCE].copy_from_slice(&MEMBERS.map(|lane| slot.weights.0[lane]));
    record.0[EVIDENCE] = (slot.sums.0[WITNESS] - PRIORS.0[WITNESS]).max(0.0);
    [record.0[INVERSE], record.0[TALLY]] = scale.packed();
    record
}

/// Its slot and its scale. Each lane has its portion of the evidence, and a stand-in if it has no member.
#[inline(always)]
pub(super) fn unpack(Lanes(record): &Lanes, portions: Lanes) -> (Slot, Scale) {
    let slot = Slot {
        weights: Lanes::from_fn(|lane| record[STAND_INS[lane]]),
        sums: PRIORS + portions * record[EVIDENCE],
    };
    (slot, Scale::unpacked([record[INVERSE], record[TALLY]]))
}

/// Multiplies each member's weight by the factor in its lane.
#[inline(always)]
pub(super) fn scale_weights(record: &mut Lanes, factors: Lanes) {
    record.0.iter_mut().zip(MEMBERS).for_each(|(weight, lane)| *weight *= factors.0[lane]);
}

/// Counts any value, and gives its `z`, unless its scale can then be packed no more. This is the plain twin of
/// [`counting`](super::counting).
#[cold]
#[inline(never)]
pub(super) fn count(record: &mut Lanes, entry: Entry, far: &mut Vec<Entry>) -> Option<f32> {
    let (mut slot, mut scale) = unpack(record, Lanes::ONE);
    let (value, change) = scale.count_unpacked(entry, far)?;
    if let Some(change) = change {
        slot.weights = slot.weights * STARTS.rescale(&mut slot.sums, change);
    }
    *record = pack(&slot, &scale);
    Some(value)
}
