//! What goes down a stack of reductions.

use std::{iter::once, ops::Range};

use regretless_data::{Batch, Example, Place, Schema, Stored};
use regretless_geometry::{DenseRows, Row};
use regretless_oracles::{Labelled, Loss};
use serde::{Deserialize, Serialize};

use super::{answers::Forecast, rewritten::Rewritten};
use crate::{Result, Settings};

/// The state of fewer features than this stays in the cache, and needs no prefetching.
const CACHED_FEATURES: usize = 512;
/// So many rows stay in the cache between their check and their turn.
const CHECKED_ROWS: usize = 24;

/// Consecutive rows, with their targets.
#[derive(Clone, Copy)]
pub(crate) struct Block<'a> {
    rows: Source<'a>,
    /// What takes the place of their features, from this row of it on.
    rewritten: Option<(&'a Rewritten, usize)>,
    /// Whether that has values for the numbers that they lack.
    is_filled: bool,
    pub(crate) targets: &'a [Target],
    /// The loss of a margin.
    pub(crate) loss: Loss,
    /// In learning a single row, what was predicted for it earlier, and is judged in place of a fresh margin.
    pub(crate) served: Option<&'a Forecast>,
    /// In predicting, whether the answer is the one that a run would serve, which a delay holds back.
    pub(crate) is_serving: bool,
    pub(crate) context: &'a Context<'a>,
}

#[derive(Clone, Copy)]
enum Source<'a> {
    /// From this position on.
    Batch(&'a Batch, usize),
    One(Features<'a>),
}

/// A few rows of a block, which have been checked.
pub(crate) struct Checked<'a, 'b> {
    block: &'b Block<'a>,
    /// The position of the first.
    at: usize,
    /// Their [stored](Stored) features, and where each row is among them.
    listed: Row<'a>,
    dense: DenseRows<'a>,
    places: &'b [Place],
    targets: &'a [Target],
}

impl<'a> Checked<'a, '_> {
    #[inline(always)]
    pub(crate) fn iter(&self) -> impl Iterator<Item = (Row<'a>, &'a Target)> {
        (0..self.places.len()).map(
            #[inline(always)]
            |at| {
                self.block.prefetch(self.at + at);
                let row = match &self.places[at] {
                    Place::Listed(span) => self
                        .listed
                        .part(span.clone())
                        .with_upcoming(self.block.upcoming(self.at + at)),
                    Place::Dense(position) => self.dense.row(*position),
                };
                (row, &self.targets[at])
            },
        )
    }
}

/// Writes down the places of some rows, and gives their features.
#[inline(always)]
fn kept<'a>(
    (stored, places): (Stored<'a>, impl Iterator<Item = Place>),
    room: &mut [Place],
) -> Stored<'a> {
    room.iter_mut().zip(places).for_each(|(kept, place)| *kept = place);
    stored
}

/// What holds for a whole pass.
pub(crate) struct Context<'a> {
    pub(crate) settings: &'a Settings,
    /// It has the features of all rows so far.
    pub(crate) schema: &'a Schema,
    /// Among many classes, the label of each.
    pub(crate) classes: &'a [String],
    /// Whether the rows have been learned before, and so are no news of what is to come.
    pub(crate) is_repeat: bool,
}

/// The features of one row.
#[derive(Clone, Copy, Default)]
pub(crate) struct Features<'a> {
    pub(crate) indices: &'a [u32],
    pub(crate) values: &'a [f64],
    /// The numbers that it lacks.
    pub(crate) missing: &'a [u32],
    /// The features of a row that comes soon, whose state is worth loading now.
    pub(crate) upcoming: &'a [u32],
}

/// What a row asks of a prediction.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Target {
    /// NaN if the row has none.
    pub(crate) label: f64,
    /// The number of its class, or 0 in regression. Of two, the positive one is 1.
    pub(crate) class: usize,
    pub(crate) weight: f64,
    pub(crate) offset: f64,
}

impl Context<'_> {
    /// Whether the rows count in what a model remembers. To a named method, two passes are the rows twice.
    pub(crate) fn is_news(&self) -> bool {
        !self.is_repeat || !self.settings.is_untuned()
    }
}

impl<'a> Block<'a> {
    /// As many rows as there are `targets`, from the one at `first` on.
    pub(crate) fn new(
        batch: &'a Batch,
        first: usize,
        targets: &'a [Target],
        context: &'a Context<'a>,
    ) -> Self {
        let (rows, loss) = (Source::Batch(batch, first), context.settings.loss());
        Self {
            rows,
            rewritten: None,
            is_filled: false,
            targets,
            loss,
            served: None,
            is_serving: false,
            context,
        }
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.targets.len()
    }

    #[inline(always)]
    pub(crate) fn features(&self, at: usize) -> Features<'a> {
        let given = self.given_features(at);
        let Some((rows, first)) = self.rewritten else { return given };
        let (span, missing) = (
            rows.span(first + at..first + at + 1),
            if self.is_filled { &[] } else { given.missing },
        );
        Features {
            indices: &rows.indices[span.clone()],
            values: &rows.values[span],
            missing,
            ..given
        }
    }

    #[inline(always)]
    fn given_features(&self, at: usize) -> Features<'a> {
        match self.rows {
            Source::One(features) => features,
            Source::Batch(batch, first) => {
                Features { upcoming: self.upcoming(at), ..(&batch.get(first + at)).into() }
            }
        }
    }

    /// Whether the row at `at` lacks a number.
    #[inline]
    pub(crate) fn has_blanks(&self, at: usize) -> bool {
        match self.rows {
            _ if self.is_filled => false,
            Source::One(features) => !features.missing.is_empty(),
            Source::Batch(batch, first) => batch.has_blanks(first + at),
        }
    }

    /// The features of the row at `at`, for a learner.
    #[inline]
    pub(crate) fn row(&self, at: usize) -> Result<Row<'a>> {
        self.features(at).row()
    }

    /// Shows `visit` its rows in turn, a few at a time. Those are checked together, so the dimension of each is that of all.
    #[inline]
    pub(crate) fn each_checked(
        &self,
        mut visit: impl FnMut(Checked<'a, '_>) -> Result<()>,
    ) -> Result<()> {
        let mut places = [const { Place::Dense(0) }; CHECKED_ROWS];
        for (targets, at) in self.targets.chunks(CHECKED_ROWS).zip((0..).step_by(CHECKED_ROWS)) {
            let (rows, places) = (at..at + targets.len(), &mut places[..targets.len()]);
            let Stored { listed, dense, .. } = match (self.rewritten, self.rows) {
                (Some((own, first)), _) => {
                    kept(own.features(first + rows.start..first + rows.end), places)
                }
                (None, Source::Batch(batch, first)) => {
                    kept(batch.features(first + rows.start..first + rows.end), places)
                }
                (None, Source::One(row)) => kept(
                    (
                        Stored::listed(row.indices, row.values),
                        once(Place::Listed(0..row.indices.len())),
                    ),
                    places,
                ),
            };
            visit(Checked {
                block: self,
                at,
                listed: Row::from_distinct(listed.0, listed.1)?,
                dense: DenseRows::from_distinct(dense.0, dense.1)?,
                places,
                targets,
            })?;
        }
        Ok(())
    }

    /// The same for each row, with its target.
    #[inline]
    pub(crate) fn each_row(
        &self,
        mut visit: impl FnMut(Row<'a>, &Target) -> Result<()>,
    ) -> Result<()> {
        self.each_checked(|rows| rows.iter().try_for_each(|(row, target)| visit(row, target)))
    }

    /// Starts loading the features of a row that comes a while after the one at `at`.
    #[inline(always)]
    pub(crate) fn prefetch(&self, at: usize) {
        if let (Source::Batch(batch, first), None) = (self.rows, self.rewritten) {
            batch.prefetch(first + at + 2 * CHECKED_ROWS);
        }
    }

    /// The features whose state is worth loading during the row at `at`.
    #[inline(always)]
    fn upcoming(&self, at: usize) -> &'a [u32] {
        match self.rows {
            Source::One(features) => features.upcoming,
            Source::Batch(..) if self.context.schema.features() < CACHED_FEATURES => &[],
            Source::Batch(batch, first) => batch.upcoming(first + at),
        }
    }

    /// The loss of the row at `at`, as a function of its margin.
    #[inline]
    pub(crate) fn loss_at(&self, at: usize) -> Labelled {
        self.targets[at].under(self.loss)
    }

    /// Some of its rows.
    #[inline]
    pub(crate) fn part(self, range: Range<usize>) -> Self {
        let rows = match self.rows {
            Source::Batch(batch, first) => Source::Batch(batch, first + range.start),
            one @ Source::One(_) => one,
        };
        let rewritten = self.rewritten.map(|(rows, first)| (rows, first + range.start));
        Self { rows, rewritten, targets: &self.targets[range], ..self }
    }

    /// Each row as a block of one.
    pub(crate) fn singly(self) -> impl Iterator<Item = Self> {
        (0..self.len()).map(move |at| self.part(at..at + 1))
    }

    /// A block of one row, in the same pass.
    pub(crate) fn with_row(self, features: Features<'a>, target: &'a Target) -> Self {
        let (rows, targets) = (Source::One(features), std::slice::from_ref(target));
        Self { rows, rewritten: None, is_filled: false, targets, ..self }
    }

    /// The same rows, with other features. If those are `filled`, no row lacks a number any more.
    pub(crate) fn with_features(self, rows: &'a Rewritten, is_filled: bool) -> Self {
        Self { rewritten: Some((rows, 0)), is_filled, ..self }
    }

    /// The same rows, with as many other targets.
    pub(crate) fn with_targets(self, targets: &'a [Target]) -> Self {
        Self { targets, ..self }
    }

    /// The same row, for which `forecast` was served.
    pub(crate) fn with_served(self, forecast: Option<&'a Forecast>) -> Self {
        Self { served: forecast, ..self }
    }

    /// The same rows, to be [served](Self::is_serving).
    pub(crate) fn serving(self, is_serving: bool) -> Self {
        Self { is_serving, ..self }
    }

    /// Whether an untuned learner must keep its members' margins, to choose how fast to forget.
    pub(crate) fn wants_members(&self) -> bool {
        self.is_serving && self.context.settings.drift && self.context.settings.delay > 0
    }
}

impl<'a> Features<'a> {
    #[inline]
    pub(crate) fn row(&self) -> Result<Row<'a>> {
        Ok(Row::from_distinct(self.indices, self.values)?.with_upcoming(self.upcoming))
    }
}

impl<'a> From<&Example<'a>> for Features<'a> {
    #[inline]
    fn from(example: &Example<'a>) -> Self {
        let (indices, values) = (example.indices(), example.values());
        Self { indices, values, missing: example.missing(), upcoming: &[] }
    }
}

impl Target {
    #[inline]
    pub(crate) fn under(&self, loss: Loss) -> Labelled {
        loss.at(self.label).weighted(self.weight).shifted(self.offset)
    }

    #[inline]
    pub(crate) fn has_label(&self) -> bool {
        !self.label.is_nan()
    }

    /// That of the margin of one `class` among many, whose `others` have this log-sum of exponentials.
    /// Its logistic loss has the slope of the softmax loss.
    pub(crate) fn of_class(&self, class: usize, others: f64) -> Self {
        let is_own = class == self.class;
        Self {
            label: if is_own { 1.0 } else { -1.0 },
            class: is_own.into(),
            offset: -others,
            ..*self
        }
    }
}
