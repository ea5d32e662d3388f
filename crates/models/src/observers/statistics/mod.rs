//! What a model remembers of its rows, in bounded space.
//!
//! Classes are counted on every row. All else comes from a sample that thins as the rows go by: each
//! doubling of their number adds about as many to it as the last, and a sampled row weighs as many
//! as it stands for. Only its place among the rows decides whether a row is taken.

mod change;
mod digest;
mod join;

use regretless_data::{Example, Owner, Owners, Schema};
use regretless_numerics::table;
use serde::{Deserialize, Serialize};

pub use self::change::Change;
pub(crate) use self::change::Watch;
use self::digest::Digest;
pub(crate) use self::digest::{Distribution, moments};
use super::Observer;
use crate::reductions::Played;

/// The first so many columns of a table have statistics, or features of rows without columns.
const COLUMNS: usize = 1024;
const INDEXED_COLUMNS: usize = 256;
/// The first so many features have moments. Ids go by first appearance, so later ones are rare.
const FEATURES: usize = 1 << 14;
/// A doubling of the rows adds about this many cells of a wide table to the sample.
const CELLS_PER_DOUBLING: u64 = 1 << 15;

#[derive(Clone, Copy)]
struct Thinning {
    /// A power of two.
    per_doubling: u64,
    longest_stride: u64,
}

impl Thinning {
    /// The weight of the row with this number, if it is taken.
    #[inline]
    fn weight(self, row: u64) -> Option<f64> {
        let halvings = (row >> self.per_doubling.ilog2()).clamp(1, self.longest_stride).ilog2();
        // Multiples of the golden ratio fall in step with no period of the rows.
        let phase = row.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (phase <= u64::MAX >> halvings).then(|| f64::from(1_u32 << halvings))
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Statistics {
    rows: u64,
    /// The rows of each class: negative and positive, or in the order of the model's.
    classes: Vec<u64>,
    /// The mean weight of each class's rows. It is 1 where it is not listed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    mean_weights: Vec<f64>,
    /// The sums of the sampled rows' weights, and of the squares of those.
    weight: f64,
    squared_weights: f64,
    /// By position. Where rows have no columns, each feature is one, by its id.
    columns: Vec<Tally>,
    label: Tally,
    features: Vec<Moments>,
    #[serde(skip)]
    owners: Owners,
}

/// Each figure is a weight of sampled rows.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Tally {
    /// Those from before the column had its type.
    earlier: f64,
    /// Those that lack its number.
    missing: f64,
    /// Those that have one of its categories or words.
    with_level: f64,
    numbers: Digest,
}

/// The sampled rows that have a feature, and the weighted sums of its values and of their squares.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Moments(u32, f64, f64);

/// The entry at `position`, which `all` grows to have.
fn grown<T: Default>(all: &mut Vec<T>, position: usize) -> &mut T {
    if all.len() <= position {
        all.resize_with(position + 1, T::default);
    }
    &mut all[position]
}

impl Observer for Statistics {
    fn observe(&mut self, played: Played<'_>) {
        let mut thinning = self.lifetime(played.schema);
        for round in played.iter() {
            let class = round.class();
            if let Some(class) = class {
                self.weigh_class(class, 1, round.target.weight);
            }
            if let Some(weight) = self.offer(class, thinning) {
                self.take(&round.example(), weight, class.is_none(), played.schema);
                thinning = self.lifetime(played.schema);
            }
        }
    }
}

impl Statistics {
    /// Adds a row to the sample.
    fn take(&mut self, example: &Example<'_>, weight: f64, has_real_label: bool, schema: &Schema) {
        example
            .indices()
            .iter()
            .for_each(|&id| table::prefetch(&self.features, FEATURES.min(id as usize)));
        self.count_columns(example, weight, has_real_label, schema.features(), schema);
        for (&id, &value) in
            example.indices().iter().zip(example.values()).filter(|it| (*it.0 as usize) < FEATURES)
        {
            let Moments(rows, sum, squares) = grown(&mut self.features, id as usize);
            (*rows, *sum) = (rows.saturating_add(1), *sum + weight * value);
            *squares += weight * value * value;
        }
    }

    /// Takes the `mean` weight of so many `rows` into that of their class, before they are counted.
    #[inline]
    fn weigh_class(&mut self, class: usize, rows: u64, mean: f64) {
        let own = self.mean_weight(class);
        if mean != own && rows > 0 {
            let (earlier, rows) = (*self.classes.get(class).unwrap_or(&0) as f64, rows as f64);
            self.mean_weights.resize(self.mean_weights.len().max(class + 1), 1.0);
            self.mean_weights[class] = (earlier * own + rows * mean) / (earlier + rows);
        }
    }

    #[inline]
    fn mean_weight(&self, class: usize) -> f64 {
        self.mean_weights.get(class).copied().unwrap_or(1.0)
    }

    /// The number of each class's rows, and their total weight.
    pub(crate) fn class_totals(&self) -> Vec<(u64, f64)> {
        self.classes
            .iter()
            .enumerate()
            .map(|(class, &rows)| (rows, rows as f64 * self.mean_weight(class)))
            .collect()
    }

    /// A sampled number costs many times its learning, so a wide table gives fewer rows.
    #[inline]
    fn lifetime(&self, schema: &Schema) -> Thinning {
        let width = if schema.has_columns() { self.columns.len().next_power_of_two() } else { 1 };
        let per_doubling = (CELLS_PER_DOUBLING >> width.ilog2()).clamp(128, 512);
        Thinning { per_doubling, longest_stride: 512 }
    }

    /// Counts a row and its class, and gives its weight if it is sampled.
    #[inline]
    fn offer(&mut self, class: Option<usize>, thinning: Thinning) -> Option<f64> {
        self.rows = self.rows.saturating_add(1);
        if let Some(class) = class {
            let count = grown(&mut self.classes, class);
            *count = count.saturating_add(1);
        }
        thinning.weight(self.rows)
    }

    /// Only categories and words among the first `known` features count.
    fn count_columns(
        &mut self,
        example: &Example<'_>,
        weight: f64,
        has_real_label: bool,
        known: usize,
        schema: &Schema,
    ) {
        self.weight += weight;
        self.squared_weights += weight * weight;
        match example.label().filter(|_| has_real_label) {
            None => self.label.missing += weight,
            Some(0.0) => {}
            Some(label) => self.label.numbers.add(label, weight),
        }
        self.owners.update(schema);
        // Between two sampled rows, the digests leave the cache. A row of a table has most of them.
        self.columns.iter().take(example.indices().len()).for_each(|it| it.numbers.prefetch());
        // A column's features come together, so this tells its first word from the others.
        let mut last = None;
        for (&id, &value) in example.indices().iter().zip(example.values()) {
            match owner(&self.owners, schema, id) {
                Some(Owner::Number(at)) => grown(&mut self.columns, at).numbers.add(value, weight),
                Some(Owner::Level(at)) if (id as usize) < known && last.replace(at) != Some(at) => {
                    grown(&mut self.columns, at).with_level += weight;
                }
                _ => {}
            }
        }
        for &id in example.missing() {
            if let Some(Owner::Number(at)) = owner(&self.owners, schema, id) {
                grown(&mut self.columns, at).missing += weight;
            }
        }
    }

    /// The weight of the sample so far.
    #[inline]
    pub(crate) fn weight(&self) -> f64 {
        self.weight
    }

    /// Takes the sample's first rows, of this `weight`, to have lacked the number of the column at `position`.
    pub(crate) fn note_missing(&mut self, position: usize, weight: f64) {
        if position < COLUMNS {
            grown(&mut self.columns, position).missing += weight;
        }
    }

    /// Forgets the column at `position`, which has a new type from now on.
    pub(crate) fn restart_column(&mut self, position: usize) {
        if position < COLUMNS {
            *grown(&mut self.columns, position) =
                Tally { earlier: self.weight, ..Tally::default() };
        }
    }

    #[inline]
    pub(crate) fn class_counts(&self) -> &[u64] {
        &self.classes
    }

    /// The number of rows of equal weight that would tell as much as the sample.
    pub(crate) fn effective_rows(&self) -> f64 {
        if self.weight > 0.0 { self.weight * self.weight / self.squared_weights } else { 0.0 }
    }

    /// What is known of the column at `position`, if anything is.
    pub(crate) fn column(&self, position: usize) -> Option<Seen> {
        let zeros = Tally::default();
        self.seen(self.columns.get(position).unwrap_or(&zeros)).filter(|_| position < COLUMNS)
    }

    /// The same for a label that is a number.
    pub(crate) fn label(&self) -> Option<Seen> {
        self.seen(&self.label).filter(|label| !label.numbers.is_empty())
    }

    fn seen(&self, column: &Tally) -> Option<Seen> {
        let weight = self.weight - column.earlier;
        (weight > 0.0).then(|| Seen {
            rows: self.effective_rows() * weight / self.weight,
            missing: (column.missing / weight).min(1.0),
            with_level: (column.with_level / weight).min(1.0),
            numbers: column.numbers.with_zeros(weight - column.missing),
        })
    }

    /// The share of the rows that have a feature, and its mean over all, for each that was sampled.
    pub(crate) fn feature_means(&self) -> impl Iterator<Item = (u32, f64, f64)> {
        // Sampled rows are not counted by weight, so the most frequent feature stands for all rows.
        let most = self.features.iter().map(|it| it.0).max().unwrap_or(0);
        let sampled = (0..).zip(&self.features).filter(|(_, it)| it.0 > 0);
        sampled.map(move |(id, it)| (id, f64::from(it.0) / f64::from(most), it.1 / self.weight))
    }

    /// The standard deviation of each of the first features, if it was sampled.
    pub(crate) fn deviations(&self, schema: &Schema) -> Vec<Option<f64>> {
        let owners = schema.owners();
        let deviation = |(id, &Moments(rows, sum, squares)): (u32, &Moments)| {
            if let Some(Owner::Number(at)) = owner(&owners, schema, id).filter(|_| rows > 0) {
                return self
                    .column(at)
                    .map(|it| it.numbers.moments().1 * (1.0 - it.missing).sqrt());
            }
            let variance = squares / self.weight - (sum / self.weight).powi(2);
            (rows > 0).then(|| variance.max(0.0).sqrt())
        };
        (0..).zip(&self.features).map(deviation).collect()
    }

    /// For each column, the sampled features that are its categories or words, the commonest first.
    pub(crate) fn levels(&self, schema: &Schema) -> Vec<Vec<Level>> {
        let (owners, mut levels) = (schema.owners(), Vec::<Vec<Level>>::new());
        for (id, &Moments(rows, sum, _)) in (0..).zip(&self.features) {
            if let (Some(Owner::Level(at)), 1..) = (owner(&owners, schema, id), rows) {
                let weight = self.weight - self.columns.get(at).map_or(0.0, |it| it.earlier);
                grown(&mut levels, at).push(Level {
                    id,
                    rows,
                    share: (sum / weight.max(1.0)).min(1.0),
                });
            }
        }
        for levels in &mut levels {
            levels.sort_by(|left, right| right.share.total_cmp(&left.share));
        }
        levels
    }

    /// Whether saved statistics are within their bounds, and give finite figures.
    pub(crate) fn is_valid(&self) -> bool {
        let is_weight = |weight: f64| weight == 0.0 || (1.0..1e30).contains(&weight);
        let is_column = |it: &Tally| {
            [it.earlier, it.missing, it.with_level].into_iter().all(is_weight)
                && it.numbers.is_valid()
        };
        let is_feature =
            |it: &Moments| it.1.is_finite() && it.2.is_finite() && (it.0 == 0 || self.weight > 0.0);
        is_weight(self.weight)
            && is_weight(self.squared_weights)
            && self.squared_weights >= self.weight
            && self.mean_weights.iter().all(|&mean| mean > 0.0 && mean < 1e100)
            && self.columns.len() <= COLUMNS
            && self.columns.iter().chain([&self.label]).all(is_column)
            && self.features.len() <= FEATURES
            && self.features.iter().all(is_feature)
    }
}

/// The column of a feature, if that column has statistics.
#[inline]
fn owner(owners: &Owners, schema: &Schema, id: u32) -> Option<Owner> {
    if schema.has_columns() {
        return owners.of(schema, id).filter(|owner| owner.column() < COLUMNS);
    }
    let indexed = usize::from(schema.layout().intercept())..INDEXED_COLUMNS;
    indexed.contains(&(id as usize)).then_some(Owner::Number(id as usize))
}

/// What the sample shows of one column.
pub(crate) struct Seen {
    /// The effective number of rows.
    rows: f64,
    /// The share that lack its number.
    pub(crate) missing: f64,
    /// The share that have one of its categories or words.
    pub(crate) with_level: f64,
    pub(crate) numbers: Distribution,
}

/// A category or a word.
pub(crate) struct Level {
    pub(crate) id: u32,
    /// The sampled rows that have it.
    rows: u32,
    pub(crate) share: f64,
}
