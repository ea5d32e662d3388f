//! The four members with the shortest steps, for long logistic runs on sparse rows that the other four have lost.
//!
//! They pool one sum for each feature. With `e` the sum of the last one's curvatures `h·z²`, their step sizes are
//!
//! ```text
//! (0.03 + β·|w|)/√(0.3 + c·e)      0.2/√(0.3 + c·e)      1/(100 + e)      1/(3 + e)
//! ```
//!
//! A fifth, with `9/√(0.3 + c·e)`, is a lookout: if it gains, longer steps pay again. Each AdaGrad member has its
//! own portion `c`, the ratio that its sums had to `e` when they were pooled.
//!
//! The five weights, the sum and the scale make a [`record`] of half a cache line. A member that is left out sleeps
//! in the mixer. It has a stand-in, so that the losses still see eight, and it can come back.

mod counting;
mod record;
mod sideways;

use regretless_geometry::{Result, Row};
use regretless_numerics::table;

use self::sideways::Sideways;
use crate::{
    Buffer,
    features::{Entry, scale::Scale},
    lanes::{LANES, Lanes, Register, Registers},
    members::diagonal::{ADAGRAD_LANES, BOLDEST, Moves, PRIORS, STARTS, Slot, Totals},
};

/// The lanes in a slot of the four, of their lookout, and of the members that are left out.
pub(crate) const CAUTIOUS: [usize; 4] = [0, 1, 4, 5];
pub(crate) const LOOKOUT: usize = BOLDEST;
pub(crate) const LEFT_OUT: [usize; 3] = [2, 6, 7];

/// The least and the greatest `c`.
pub(crate) const PORTIONS: (f32, f32) = (1e-3, 1e3);

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct CautiousMembers {
    pub(crate) records: Vec<Lanes>,
    /// Each lane's `c`. It is 1 for Newton members.
    pub(crate) portions: Lanes,
    row: Buffer<Sideways>,
}

impl CautiousMembers {
    pub(crate) fn new(records: Vec<Lanes>, portions: Lanes) -> Self {
        Self { records, portions, row: Buffer::default() }
    }

    /// Those that go on from these packed `slots`.
    pub(crate) fn from_packed(slots: &[Slot]) -> Result<Self> {
        let mut records = Vec::new();
        table::reserve(&mut records, slots.len())?;
        records.extend(slots.iter().map(|slot| record::pack(slot, &slot.scale())));
        let totals = slots
            .iter()
            .fold(Lanes::ZERO, |sum, slot| sum + (slot.unpacked().sums - PRIORS).max(Lanes::ZERO));
        let portion = |lane: usize| {
            (totals.0[lane] / totals.0[record::WITNESS].max(1.0)).clamp(PORTIONS.0, PORTIONS.1)
        };
        Ok(Self::new(
            records,
            Lanes::from_fn(|lane| if lane < ADAGRAD_LANES { portion(lane) } else { 1.0 }),
        ))
    }

    /// The inverse of that, with a stand-in for each member that was left out.
    pub(crate) fn to_packed(&self) -> Result<Vec<Slot>> {
        let mut slots = Vec::new();
        table::reserve(&mut slots, self.records.len())?;
        slots.extend(self.features().map(|(slot, scale)| slot.packed(&scale)));
        Ok(slots)
    }

    pub(crate) fn make_room(&mut self, dimension: usize) -> Result<()> {
        Ok(table::grow(&mut self.records, dimension, record::pack(&Slot::UNSEEN, &Scale::UNSEEN))?)
    }

    /// A feature's slot, with stand-ins, and its scale.
    #[inline(always)]
    pub(crate) fn feature(&self, index: usize) -> (Slot, Scale) {
        record::unpack(&self.records[index], self.portions)
    }

    /// Each feature's, likewise.
    pub(crate) fn features(&self) -> impl Iterator<Item = (Slot, Scale)> {
        self.records.iter().map(|record| record::unpack(record, self.portions))
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, indices: &[u32]) {
        for octet in indices.as_chunks::<LANES>().0 {
            table::prefetch_each(&self.records, octet);
        }
        // Asking twice costs less than a loop whose length is a surprise.
        match indices.last_chunk::<LANES>() {
            Some(last) => table::prefetch_each(&self.records, last),
            None => table::prefetch_each(&self.records, indices),
        }
    }

    /// Counts a row's values, and lists the `far` ones. It stops, and gives `false`, at a scale that cannot be packed.
    /// The counts are kept by a [step](Self::step).
    #[inline(always)]
    pub(crate) fn take(
        &mut self,
        set: impl Registers,
        row: &Row<'_>,
        far: &mut Vec<Entry>,
    ) -> Result<bool> {
        self.row.0.take(set, &mut self.records, row, far)
    }

    /// Gives that row's `far` entries their values as they stand. They are in order of feature.
    pub(crate) fn restore(&mut self, far: &[Entry]) {
        self.row.0.restore(far);
    }

    /// Scores that row. `boost` is the first member's `β`.
    #[inline(always)]
    pub(crate) fn score<S: Registers>(&mut self, set: S, boost: f32) -> Totals<S::Register> {
        self.row.0.score(set, &self.portions, boost)
    }

    /// Applies `moves` to its features.
    #[inline(always)]
    pub(crate) fn step<S: Registers>(&mut self, set: S, moves: &Moves<S::Register>) {
        self.row.0.step(set, &mut self.records, moves);
    }

    /// Charges the priors once more, after `passes` passes. The pooled sum has no room for them, so they only
    /// shrink the weights, from the feature `first` on.
    pub(crate) fn renew_priors(&mut self, first: usize, passes: u32) {
        for record in self.records.iter_mut().skip(first) {
            let mut sums = record::unpack(record, self.portions).0.sums;
            record::scale_weights(record, STARTS.renew(&mut sums, passes));
        }
    }
}
