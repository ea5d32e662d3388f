//! Filling in missing numbers with their columns' means.

mod merge;

use std::cell::Cell;
use std::collections::BTreeMap;

use foldhash::HashMap;
use regretless_data::{Missing, Schema};
use regretless_geometry::Row;
use serde::{Deserialize, Serialize, Serializer};

use crate::example::Encoded;
use crate::{Result, Settings};

/// Every row up to this one counts in the means. Later, one in [`STRIDE`] is enough.
const ALL_ROWS: u64 = 4096;
const STRIDE: u64 = 16;
/// One of a column's two largest values is left out of its mean if it is this many times the third.
const WILD: f64 = 30.0;

/// The mean of each numeric column so far.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Imputer {
    rows: u64,
    /// The rows that have counted.
    counted: u64,
    #[serde(serialize_with = "in_order")]
    means: HashMap<u32, Mean>,
    /// Which of the first features are numeric columns.
    #[serde(skip)]
    is_number: Vec<bool>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Mean {
    /// The counted rows from before the column first appeared, and those in which it was missing.
    absent: u64,
    /// The three values of largest size, the largest first.
    largest: [f64; 3],
    /// The sum of the others.
    sum: f64,
}

impl Imputer {
    /// An imputer of no rows, if the settings call for one.
    pub(crate) fn of(settings: &Settings) -> Option<Self> {
        (settings.missing() == Some(Missing::Mean)).then(Self::default)
    }

    /// Counts a row that has been learned. `schema` must have its features.
    #[inline]
    pub(crate) fn observe(&mut self, row: Encoded<'_>, schema: &Schema) {
        if schema.has_columns() {
            self.rows = self.rows.saturating_add(1);
            // Multiples of the golden ratio fall in step with no period of the rows.
            let phase = self.rows.wrapping_mul(0x9e37_79b9_7f4a_7c15);
            if self.rows <= ALL_ROWS || phase < u64::MAX / STRIDE {
                self.count(row, schema);
            }
        }
    }

    fn count(&mut self, row: Encoded<'_>, schema: &Schema) {
        if self.is_number.len() < schema.features() {
            self.is_number.extend(schema.numbers_from(self.is_number.len()));
        }
        let new = Mean { absent: self.counted, largest: [0.0; 3], sum: 0.0 };
        for (&id, &value) in row.indices.iter().zip(row.values) {
            if self.is_number[id as usize] {
                self.means.entry(id).or_insert(new).add(value);
            }
        }
        for id in row.missing {
            if let Some(mean) = self.means.get_mut(id) {
                mean.absent = mean.absent.saturating_add(1);
            }
        }
        self.counted = self.counted.saturating_add(1);
    }

    /// A column that has never held a number has the mean 0.
    #[inline]
    pub(crate) fn mean(&self, id: u32) -> f64 {
        self.means.get(&id).map_or(0.0, |mean| mean.value(self.counted))
    }

    /// Each column that has held a number, with its mean.
    pub(crate) fn means(&self) -> impl Iterator<Item = (u32, f64)> {
        self.means
            .iter()
            .collect::<BTreeMap<_, _>>()
            .into_iter()
            .map(|(&id, mean)| (id, mean.value(self.counted)))
    }

    /// Each such column's mean, between a large value that it has had and that value's mirror image.
    pub(crate) fn spreads(&self) -> impl Iterator<Item = (u32, [f64; 3])> {
        self.means().map(|(id, mean)| {
            let large = self.means[&id].largest[2];
            let mirrored = 2.0 * mean - large;
            // Most columns whose mean is far from 0 keep to one side of it.
            let other = if mirrored * large < 0.0 && mean.abs() > 0.05 * large.abs() {
                0.0
            } else {
                mirrored
            };
            (id, [large.min(other), mean, large.max(other)])
        })
    }

    /// Whether a saved imputer gives means that a row can hold.
    pub(crate) fn is_valid(&self) -> bool {
        self.means().all(|(_, mean)| mean.abs() <= 2.0 * Row::VALUE_LIMIT)
    }
}

/// Equal models must save equal bytes.
fn in_order<S: Serializer>(means: &HashMap<u32, Mean>, serializer: S) -> Result<S::Ok, S::Error> {
    means.iter().collect::<BTreeMap<_, _>>().serialize(serializer)
}

impl Mean {
    fn add(&mut self, mut value: f64) {
        for held in &mut self.largest {
            if value.abs() > held.abs() {
                std::mem::swap(held, &mut value);
            }
        }
        self.sum += value;
    }

    fn value(&self, counted: u64) -> f64 {
        let limit = WILD * self.largest[2].abs();
        let wild =
            self.largest.iter().take_while(|value| limit > 0.0 && value.abs() > limit).count();
        let count = counted.saturating_sub(self.absent).saturating_sub(wild as u64);
        (self.sum + self.largest[wild..].iter().sum::<f64>()) / count.max(1) as f64
    }
}

type Features = (Vec<u32>, Vec<f64>);

thread_local! {
    /// Memory for a filled row, so that filling needs no `&mut` and no allocation.
    static SPARE: Cell<Features> = Cell::default();
}

/// A row whose missing numbers are at their means.
pub(crate) struct Filled<'a> {
    given: Encoded<'a>,
    /// Its features, if they differ from those given.
    own: Option<Features>,
}

/// Without an `imputer`, missing numbers stay 0.
#[inline]
pub(crate) fn fill<'a>(row: impl Into<Encoded<'a>>, imputer: Option<&Imputer>) -> Filled<'a> {
    let given = row.into();
    let own = imputer.filter(|_| !given.missing.is_empty()).map(|imputer| {
        let (mut indices, mut values) = SPARE.take();
        given.indices.clone_into(&mut indices);
        given.values.clone_into(&mut values);
        let means = given.missing.iter().map(|&id| (id, imputer.mean(id)));
        for (id, mean) in means.filter(|&(_, mean)| mean != 0.0) {
            indices.push(id);
            values.push(mean.clamp(-Row::VALUE_LIMIT, Row::VALUE_LIMIT));
        }
        (indices, values)
    });
    Filled { given, own }
}

impl Filled<'_> {
    #[inline]
    pub(crate) fn row(&self) -> Result<Row<'_>> {
        Ok(match &self.own {
            Some((indices, values)) => Row::from_distinct(indices, values),
            None => Row::from_distinct(self.given.indices, self.given.values),
        }?)
    }
}

impl Drop for Filled<'_> {
    #[inline]
    fn drop(&mut self) {
        if let Some(features) = self.own.take() {
            SPARE.set(features);
        }
    }
}
