//! The loops over a row, with eight features across the lanes, and a register for each of their numbers.
//!
//! The first turns each eight records on their side, and the last turns them back. So a record is read once and
//! written once. No loop branches on what it has loaded: a wrong guess would throw away the loads that follow.

use regretless_geometry::{Result, Row};
use regretless_numerics::{coordinate::descend, table};

use super::{
    counting::{count_ordinary, count_routine},
    record::{self, EVIDENCE, INVERSE, MEMBERS, STAND_INS, TALLY, WITNESS},
};
use crate::{
    features::Entry,
    lanes::{Bits, LANES, Lanes, Register, Registers},
    members::diagonal::{ADAGRAD_LANES, GAINS, Moves, PRIORS, Totals},
    quick::sweeps::{self, HALVE, INVERSE_ROOT},
};

/// Eight lanes of a mask that fail, and eight that hold.
static MASKS: [[u32; LANES]; 2] = [[0; LANES], [u32::MAX; LANES]];

/// The row that is being learned, in buffers that serve row after row.
#[derive(Clone, Debug, Default)]
pub(super) struct Sideways {
    /// Its octets, and what is left of longer rows.
    octets: Vec<Octet>,
    count: usize,
    /// The positions of the octets that have a value which is not [ordinary](count_ordinary).
    unfinished: Vec<usize>,
}

/// Eight features. The last octet ends where the row does, and so may start with features that it must leave alone.
#[derive(Clone, Copy, Debug, Default)]
struct Octet {
    /// Each number of their records.
    numbers: [Lanes; LANES],
    /// Each member's `size·z`, without its gain.
    directions: [Lanes; MEMBERS.len()],
    /// Their `x` and their `z`, which are 0 in a lane to leave alone.
    values: Lanes,
    relative: Lanes,
    /// The mask of the values that are still to be counted.
    is_left: Lanes,
    indices: [u32; LANES],
}

/// The eight entries that end with the octet at this `position`, if there are so many.
#[inline(always)]
fn eight<T>(entries: &[T], position: usize) -> Option<&[T; LANES]> {
    entries[..entries.len().min(LANES * (position + 1))].last_chunk()
}

/// Fewer than eight `entries`, after copies of the first.
#[inline(always)]
fn padded<T: Copy>(entries: &[T]) -> [T; LANES] {
    std::array::from_fn(|lane| entries[(lane + entries.len()).saturating_sub(LANES)])
}

impl Sideways {
    /// Takes a row's records, and counts its values. It stops, and gives `false`, at a scale that no record can
    /// hold. Nothing is written to the `records`, but for values that are counted singly.
    #[inline(always)]
    pub(super) fn take<S: Registers>(
        &mut self,
        set: S,
        records: &mut [Lanes],
        row: &Row<'_>,
        far: &mut Vec<Entry>,
    ) -> Result<bool> {
        let (length, mut left) = (row.indices().len(), 0);
        let short =
            (1..LANES).contains(&length).then(|| (padded(row.indices()), padded(row.values())));
        let (indices, values) =
            short.as_ref().map_or((row.indices(), row.values()), |it| (&it.0, &it.1));
        let values = &values[..indices.len()];
        self.count = length.div_ceil(LANES);
        table::grow(&mut self.octets, self.count, Octet::default())?;
        table::grow(&mut self.unfinished, self.count, 0)?;
        let (octets, unfinished) = (&mut self.octets[..self.count], &mut self.unfinished[..]);
        for (at, octet) in octets.iter_mut().enumerate() {
            let own = &MASKS.as_flattened()[LANES.min(length - LANES * at)..];
            let (Some(indices), Some(values), Some(&is_own)) =
                (eight(indices, at), eight(values, at), own.first_chunk::<LANES>())
            else {
                break;
            };
            let (mut numbers, is_own) =
                (gather(set, records, indices), set.load(bytemuck::cast(is_own)));
            let values = set.narrow(values).and(is_own);
            octet.indices = *indices;
            let relative = values * numbers[INVERSE];
            let (tally, is_left) = count_ordinary(numbers[TALLY], relative.abs());
            numbers[TALLY] = tally;
            octet.keep(&numbers);
            (octet.values, octet.relative, octet.is_left) =
                (values.lanes(), relative.lanes(), is_left.and(is_own).lanes());
            unfinished[left] = at;
            left += usize::from(is_left.and(is_own).marks() != 0);
        }
        for &at in &unfinished[..left] {
            let octet = &mut octets[at];
            let (mut numbers, singles) = (octet.registers(set), set.load(octet.values));
            let marks = count_routine(&mut numbers, (singles, set.load(octet.is_left))).marks();
            octet.relative = (singles * numbers[INVERSE]).lanes();
            octet.keep(&numbers);
            if marks != 0
                && eight(values, at)
                    .and_then(|it| octet.count_singly(records, (it, marks), far))
                    .is_none()
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Gives the `far` entries their values as they stand. They are in order of feature.
    pub(super) fn restore(&mut self, far: &[Entry]) {
        for Octet { relative, indices, .. } in &mut self.octets[..self.count] {
            for (value, index) in relative.0.iter_mut().zip(indices).filter(|it| *it.0 != 0.0) {
                *value = far
                    .binary_search_by_key(index, |it| it.index)
                    .map_or(*value, |at| far[at].single);
            }
        }
    }

    /// The margins and the reaches, by the members' lanes. `boost` is the first member's `β`.
    #[inline(always)]
    pub(super) fn score<S: Registers>(
        &mut self,
        set: S,
        portions: &Lanes,
        boost: f32,
    ) -> Totals<S::Register> {
        let mut sums = [Totals::new(set); LANES];
        for octet in &mut self.octets[..self.count] {
            let (numbers, values) = (octet.registers(set), set.load(octet.relative));
            for (member, &lane) in MEMBERS.iter().enumerate() {
                let (weights, evidence) = (numbers[member], numbers[EVIDENCE]);
                let mut direction = values
                    * if lane < ADAGRAD_LANES {
                        (evidence * portions.0[lane] + PRIORS.0[lane])
                            .bits_from(set.splat(INVERSE_ROOT), set.splat(HALVE))
                    } else {
                        (evidence + PRIORS.0[lane])
                            .bits_from(set.splat(sweeps::INVERSE), set.splat(0.0))
                    };
                if lane == 0 {
                    direction = direction * (weights.abs() * (boost * GAINS.0[0].recip()) + 1.0);
                }
                let Totals { margins, reaches } = sums[member];
                sums[member] = Totals {
                    margins: margins + weights * values,
                    reaches: reaches + direction * values,
                };
                octet.directions[member] = direction.lanes();
            }
        }
        let (mut margins, mut reaches, mut gains) =
            ([set.splat(0.0); LANES], [set.splat(0.0); LANES], GAINS);
        for (lane, &member) in STAND_INS.iter().enumerate() {
            (margins[lane], reaches[lane]) = (sums[member].margins, sums[member].reaches);
            gains.0[lane] = GAINS.0[MEMBERS[member]];
        }
        Totals {
            margins: Register::sums(margins),
            reaches: Register::sums(reaches) * set.load(gains),
        }
    }

    /// Writes the row's `records`, after these `moves`.
    #[inline(always)]
    pub(super) fn step<S: Registers>(
        &self,
        set: S,
        records: &mut [Lanes],
        moves: &Moves<S::Register>,
    ) {
        let (pulls, growths) = ((moves.pulls * set.load(GAINS)).lanes(), moves.growths.lanes());
        // Of two lanes that have the same feature, the one that counts is written last.
        for octet in self.octets[..self.count].iter().rev() {
            let (mut numbers, values) = (octet.registers(set), set.load(octet.relative));
            for (member, &lane) in MEMBERS.iter().enumerate() {
                let weights = &mut numbers[member];
                *weights =
                    descend(*weights, set.splat(pulls.0[lane]), set.load(octet.directions[member]));
            }
            numbers[EVIDENCE] = numbers[EVIDENCE] + values * values * growths.0[WITNESS];
            for (&index, record) in octet.indices.iter().zip(Register::transposed(numbers)) {
                records[index as usize] = record.lanes();
            }
        }
    }
}

/// A register for each number of the records at `indices`.
#[inline(always)]
fn gather<S: Registers>(set: S, records: &[Lanes], indices: &[u32; LANES]) -> [S::Register; LANES] {
    let mut all = [set.splat(0.0); LANES];
    for (register, &index) in all.iter_mut().zip(indices) {
        *register = set.load(records[index as usize]);
    }
    Register::transposed(all)
}

impl Octet {
    #[inline(always)]
    fn keep<R: Register>(&mut self, numbers: &[R]) {
        for (kept, number) in self.numbers.iter_mut().zip(numbers) {
            *kept = number.lanes();
        }
    }

    #[inline(always)]
    fn registers<S: Registers>(&self, set: S) -> [S::Register; LANES] {
        let mut all = [set.splat(0.0); LANES];
        for (register, &kept) in all.iter_mut().zip(&self.numbers) {
            *register = set.load(kept);
        }
        all
    }

    /// Counts the `values` of the `marked` lanes in their records, and takes over what comes of that.
    #[cold]
    #[inline(never)]
    fn count_singly(
        &mut self,
        records: &mut [Lanes],
        (values, marked): (&[f64; LANES], u8),
        far: &mut Vec<Entry>,
    ) -> Option<()> {
        for lane in (0..LANES).filter(|lane| marked >> lane & 1 == 1) {
            let (index, record) = (self.indices[lane], &mut records[self.indices[lane] as usize]);
            self.relative.0[lane] = record::count(record, Entry::new(index, values[lane]), far)?;
            for (kept, number) in self.numbers.iter_mut().zip(record.0) {
                kept.0[lane] = number;
            }
        }
        Some(())
    }
}
