//! A table with a record for each feature, saved as strings of little-endian bytes.
//!
//! Each string holds a few records, so neither saving nor loading makes a second copy of the table.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;

use regretless_numerics::table;
use serde::de::{self, SeqAccess, Visitor};
use serde::ser::SerializeSeq;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_bytes::{ByteBuf, Bytes};

use crate::features::scale::Scale;
use crate::lanes::Lanes;
use crate::learner::MAX_DIMENSION;
use crate::members::diagonal::Slot;

const RECORDS_PER_STRING: usize = 1024;

pub(super) trait Record: Copy + 'static {
    const BYTES: usize;

    fn write(&self, bytes: &mut [u8]);
    fn read(bytes: &[u8]) -> Self;
}

/// The eight weights, then the eight sums.
impl Record for Slot {
    const BYTES: usize = 64;

    #[inline]
    fn write(&self, bytes: &mut [u8]) {
        self.weights.write(bytes);
        self.sums.write(&mut bytes[Lanes::BYTES..]);
    }

    #[inline]
    fn read(bytes: &[u8]) -> Self {
        Self { weights: Lanes::read(bytes), sums: Lanes::read(&bytes[Lanes::BYTES..]) }
    }
}

impl Record for Lanes {
    const BYTES: usize = 32;

    #[inline]
    fn write(&self, bytes: &mut [u8]) {
        bytes[..Self::BYTES].copy_from_slice(self.0.map(f32::to_le_bytes).as_flattened());
    }

    #[inline]
    fn read(bytes: &[u8]) -> Self {
        Self::from_fn(|lane| f32::from_le_bytes(field(bytes, 4 * lane)))
    }
}

impl Record for Scale {
    const BYTES: usize = 16;

    #[inline]
    fn write(&self, bytes: &mut [u8]) {
        bytes[..8].copy_from_slice(&self.inverse.to_le_bytes());
        bytes[8..12].copy_from_slice(&self.sum.to_le_bytes());
        bytes[12..14].copy_from_slice(&self.remaining.to_le_bytes());
        (bytes[14], bytes[15]) = (self.above, self.window);
    }

    #[inline]
    fn read(bytes: &[u8]) -> Self {
        Self {
            inverse: f64::from_le_bytes(field(bytes, 0)),
            sum: f32::from_le_bytes(field(bytes, 8)),
            remaining: u16::from_le_bytes(field(bytes, 12)),
            above: bytes[14],
            window: bytes[15],
        }
    }
}

impl Record for f64 {
    const BYTES: usize = 8;

    #[inline]
    fn write(&self, bytes: &mut [u8]) {
        bytes[..Self::BYTES].copy_from_slice(&self.to_le_bytes());
    }

    #[inline]
    fn read(bytes: &[u8]) -> Self {
        Self::from_le_bytes(field(bytes, 0))
    }
}

#[inline(always)]
fn field<const N: usize>(bytes: &[u8], start: usize) -> [u8; N] {
    *bytes[start..].first_chunk().expect("a record is whole")
}

/// Every `stride`-th of some records. A table that was read has them all.
pub(super) struct Table<'a, T: Record> {
    records: Cow<'a, [T]>,
    stride: usize,
}

impl<'a, T: Record> Table<'a, T> {
    pub(super) fn new(records: &'a [T], stride: usize) -> Self {
        Self { records: records.into(), stride }
    }

    pub(super) fn len(&self) -> usize {
        self.records.len().div_ceil(self.stride)
    }

    pub(super) fn into_records(self) -> Vec<T> {
        match self.stride {
            1 => self.records.into_owned(),
            stride => self.records.iter().step_by(stride).copied().collect(),
        }
    }
}

impl<T: Record> Serialize for Table<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let strings = self.records.chunks(RECORDS_PER_STRING * self.stride);
        let (mut all, mut room) = (
            serializer.serialize_seq(Some(strings.len()))?,
            vec![0; self.len().min(RECORDS_PER_STRING) * T::BYTES],
        );
        for records in strings {
            let bytes = &mut room[..records.len().div_ceil(self.stride) * T::BYTES];
            for (at, bytes) in bytes.chunks_exact_mut(T::BYTES).enumerate() {
                records[at * self.stride].write(bytes);
            }
            all.serialize_element(Bytes::new(bytes))?;
        }
        all.end()
    }
}

impl<'de, T: Record> Deserialize<'de> for Table<'_, T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let records = deserializer.deserialize_seq(Records(PhantomData))?;
        Ok(Self { records: records.into(), stride: 1 })
    }
}

struct Records<T>(PhantomData<T>);

impl<'de, T: Record> Visitor<'de> for Records<T> {
    type Value = Vec<T>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "strings of records of {} bytes", T::BYTES)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut strings: A) -> Result<Vec<T>, A::Error> {
        let mut records = Vec::new();
        while let Some(bytes) = strings.next_element::<ByteBuf>()? {
            if bytes.len() % T::BYTES != 0 || records.len() > MAX_DIMENSION {
                return Err(de::Error::invalid_length(bytes.len(), &self));
            }
            table::reserve(&mut records, bytes.len() / T::BYTES).map_err(de::Error::custom)?;
            records.extend(bytes.chunks_exact(T::BYTES).map(T::read));
        }
        Ok(records)
    }
}
