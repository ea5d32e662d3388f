//! Filling in missing numbers with their columns' means.

mod late;
mod merge;

use std::collections::BTreeMap;

use foldhash::fast::RandomState;
use indexmap::IndexMap;
use regretless_data::{Missing, Schema};
use regretless_geometry::Row;
use regretless_untuned::AutoLearner;
use serde::{Deserialize, Serialize, Serializer};

use self::late::LateColumns;
use super::counting::{counts, stretches};
use super::{
    Answers, Block, Context, Design, Features, Layer, Layers, Parts, Reduction, Rewritten, Stack,
};
use crate::Result;

/// One of a column's two largest values is left out of its mean if it is this many times the third.
const WILD: f64 = 30.0;

/// By id, in order of first appearance.
type Means = IndexMap<u32, Mean, RandomState>;

/// The mean of each numeric column so far.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Imputed {
    rows: u64,
    /// The rows that have counted.
    counted: u64,
    #[serde(serialize_with = "in_order")]
    means: Means,
    #[serde(default, skip_serializing_if = "LateColumns::is_empty")]
    late: LateColumns,
    /// Which features are numeric columns, up to the last that is, and how many have been looked at.
    #[serde(skip)]
    is_number: Vec<bool>,
    #[serde(skip)]
    known: usize,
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

impl Reduction for Imputed {
    fn new(design: &Design<'_>, _: &mut Stack) -> Result<Option<Self>> {
        Ok((design.settings.missing() == Some(Missing::Mean)).then(Self::default))
    }

    fn predict(&self, inner: &[Layer], block: Block<'_>, answers: &mut Answers) -> Result<()> {
        self.with_filled_block(block, |filled| inner.predict(filled, answers))
    }

    fn learn(
        &mut self,
        inner: &mut [Layer],
        block: Block<'_>,
        answers: &mut Answers,
    ) -> Result<()> {
        if !block.context.schema.has_columns() {
            return inner.learn(block, answers);
        }
        if self.late.is_empty() && !(0..block.len()).any(|at| block.has_blanks(at)) {
            // No row needs a mean, so all can be counted afterwards.
            let (first, outcome) = (answers.len(), inner.learn(block, answers));
            (0..answers.len() - first)
                .for_each(|at| self.observe(|| block.features(at), block.context));
            return outcome;
        }
        for part in stretches(block, self.rows) {
            if self.late.may_turn_in(part) {
                part.singly().try_for_each(|one| self.learn_stretch(inner, one, answers))?;
            } else {
                self.learn_stretch(inner, part, answers)?;
            }
        }
        Ok(())
    }

    fn freeze(&self, frozen: &mut Stack, _: &[String]) {
        frozen.push(
            Self {
                rows: self.rows,
                counted: self.counted,
                means: self.means.clone(),
                ..Self::default()
            }
            .into(),
        );
    }

    fn merge(parts: &Parts<'_>, _: &mut Stack) -> Result<Option<Self>> {
        let shards: Vec<_> =
            parts.all.iter().filter_map(|it| Some((it.stack.find()?, it.ids, it.rows))).collect();
        Ok(Self::merged(&shards))
    }

    fn is_valid(own: Option<&Self>, _: &[Layer], context: &Context<'_>) -> bool {
        own.is_none_or(|it| {
            it.late.are_valid(context.schema.features())
                && it.means().all(|(_, mean)| mean.abs() <= 2.0 * Row::VALUE_LIMIT)
        })
    }
}

impl Imputed {
    /// Learns a `part` of a block, during which the means stand still.
    fn learn_stretch(
        &mut self,
        inner: &mut [Layer],
        part: Block<'_>,
        answers: &mut Answers,
    ) -> Result<()> {
        let first = answers.len();
        let outcome = self.with_filled_block(part, |filled| {
            let outcome = inner.learn(filled, answers);
            for at in (0..answers.len() - first).filter(|&at| part.has_blanks(at)) {
                let (own, Features { indices, values, .. }) =
                    (part.features(at).indices.len(), filled.features(at));
                answers.set_imputed(
                    first + at,
                    indices[own..].iter().copied().zip(values[own..].iter().copied()),
                );
            }
            outcome
        });
        // Each of the first rows counts, and so is a part of its own.
        if self.rows < AutoLearner::WARM_UP_ROWS as u64
            && outcome.is_ok()
            && part.targets[0].weight > 0.0
        {
            let is_unknown = |id: &u32| !self.means.contains_key(id);
            let unfilled: Vec<_> =
                part.features(0).missing.iter().copied().filter(is_unknown).collect();
            inner.note_blanks_in_all(&unfilled, 1);
        }
        (0..answers.len() - first).for_each(|at| self.observe(|| part.features(at), part.context));
        outcome?;
        self.late.tell(self.rows, |id, numbers| inner.centre_in_all(id, numbers))
    }

    /// Shows `visit` a row whose missing numbers are at their means. Without `means`, they stay 0.
    pub(crate) fn with_filled<T>(
        means: Option<&Self>,
        row: Features<'_>,
        visit: impl FnOnce(Features<'_>) -> T,
    ) -> T {
        let Some(means) = means.filter(|_| !row.missing.is_empty()) else { return visit(row) };
        Rewritten::with(|filled| {
            filled.push(row.indices, row.values, means.fillings(row.missing));
            visit(Features {
                indices: &filled.indices,
                values: &filled.values,
                missing: &[],
                ..row
            })
        })
    }

    fn with_filled_block<T>(&self, block: Block<'_>, visit: impl FnOnce(Block<'_>) -> T) -> T {
        if !(0..block.len()).any(|at| block.has_blanks(at)) {
            return visit(block);
        }
        Rewritten::with(|filled| {
            for at in 0..block.len() {
                block.prefetch(at);
                let row = block.features(at);
                filled.push(row.indices, row.values, self.fillings(row.missing));
            }
            visit(block.with_features(filled, true))
        })
    }

    /// The features that take the place of the `missing` ones.
    fn fillings(&self, missing: &[u32]) -> impl Iterator<Item = (u32, f64)> {
        let means = missing
            .iter()
            .map(|&id| (id, self.mean(id).clamp(-Row::VALUE_LIMIT, Row::VALUE_LIMIT)));
        means.filter(|&(_, mean)| mean != 0.0)
    }

    /// Counts a row that has been learned, if it [is news](Context::is_news).
    #[inline]
    pub(crate) fn observe<'a>(&mut self, row: impl Fn() -> Features<'a>, context: &Context<'_>) {
        if context.schema.has_columns() && context.is_news() {
            self.rows = self.rows.saturating_add(1);
            if self.rows == 1 || !self.late.is_empty() {
                self.late.observe(row(), self.rows);
            }
            if counts(self.rows) {
                self.count(row(), context.schema);
            }
        }
    }

    fn count(&mut self, row: Features<'_>, schema: &Schema) {
        if self.known < schema.features() {
            schema.numbers_from(self.known).enumerate().filter(|it| it.1).for_each(|(later, _)| {
                self.is_number.resize(self.known + later, false);
                self.is_number.push(true);
            });
            self.known = schema.features();
        }
        let new = Mean { absent: self.counted, largest: [0.0; 3], sum: 0.0 };
        let (mut next, is_number) = (0, &self.is_number[..]);
        for (&id, &value) in row.indices.iter().zip(row.values) {
            if is_number.get(id as usize) == Some(&true) {
                // Most rows have their numbers in one order, which spares the lookup.
                if self.means.get_index(next).is_none_or(|it| *it.0 != id) {
                    let entry = self.means.entry(id);
                    next = entry.index();
                    entry.or_insert(new);
                }
                self.means[next].add(value, self.counted);
                next += 1;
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
    fn mean(&self, id: u32) -> f64 {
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
}

/// Equal models must save equal bytes.
fn in_order<S: Serializer>(means: &Means, serializer: S) -> Result<S::Ok, S::Error> {
    means.iter().collect::<BTreeMap<_, _>>().serialize(serializer)
}

impl Mean {
    /// Takes the `value` of the row that follows so many `counted` ones.
    #[inline]
    #[expect(clippy::float_cmp, reason = "only a column that is exactly constant is meant")]
    fn add(&mut self, mut value: f64, counted: u64) {
        // Rounding must not pile up in a constant column, or its mean would pass for a new value.
        let summed = || counted.saturating_sub(self.absent) as f64 - self.largest.len() as f64;
        if self.largest.iter().all(|&held| held == value) && self.sum == summed() * value {
            self.sum = (summed() + 1.0) * value;
            return;
        }
        if value.abs() > self.largest[2].abs() {
            for held in &mut self.largest {
                if value.abs() > held.abs() {
                    std::mem::swap(held, &mut value);
                }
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
