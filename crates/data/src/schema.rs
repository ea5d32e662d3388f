//! What a model remembers in order to read more files the same way.

use std::sync::Arc;

use regretless_readers::{
    cells::{Edition, Start},
    csv::Dialect,
};

use crate::{
    Format, Layout, Missing, Mode, Options, Result,
    columns::{
        Catalogue, Column, ColumnKind, Interactions, Profile, Role, Rules, find_column,
        kinds::AnyKind,
    },
    fault,
    ids::Key,
    limits,
    negatives::Negatives,
    parts::{NewFeatures, Parts},
};

/// A [`Layout`] together with what rows have shown: the columns with their kinds and plans, and the
/// id of every feature.
///
/// Equal schemas serialize to equal bytes, and deserialization refuses an inconsistent one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Schema {
    layout: Layout,
    pub(crate) format: Option<Format>,
    pub(crate) columns: Vec<Column>,
    /// The index or slot of each feature but the intercept, in order of id. Clones share it.
    pub(crate) keys: Arc<Vec<u64>>,
    /// Takes the place of `keys` for a table that is not hashed.
    pub(crate) cells: Arc<Parts>,
    pub(crate) edition: Edition,
    /// Format 1 did not keep it.
    pub(crate) dialect: Option<Dialect>,
    pub(crate) plan: Option<Arc<Interactions>>,
    pub(crate) negatives: Negatives,
}

/// How far a schema had grown at some time.
#[derive(Clone, Copy)]
pub(crate) struct Extent {
    format: Option<Format>,
    pub(crate) columns: usize,
    pub(crate) features: usize,
    negatives: [bool; 2],
}

impl Schema {
    /// A schema that has seen no row.
    pub fn new(layout: Layout) -> Self {
        Self {
            layout,
            format: None,
            columns: Vec::new(),
            keys: Arc::default(),
            cells: Arc::default(),
            edition: Edition::LATEST,
            dialect: Some(Dialect::USUAL),
            plan: None,
            negatives: Negatives::default(),
        }
    }

    /// The user's settings.
    #[inline]
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The one text format that can be read with this schema, once it has seen a row. That is CSV
    /// for any table, wherever its rows came from, and LIBSVM after sparse rows in memory.
    pub fn format(&self) -> Option<Format> {
        self.format
    }

    /// The bits of a slot, if features are hashed, whether by choice or by the format's default.
    pub fn bits(&self) -> Option<u32> {
        let mask = self.layout.key_mask(self.format.unwrap_or(Format::Libsvm));
        (mask != u64::MAX).then(|| mask.count_ones())
    }

    /// The CSV column of labels, whether it was named or taken by default.
    pub fn label_column(&self) -> Option<&str> {
        Role::Label.position_in(&self.columns).map(|position| self.columns[position].name.as_str())
    }

    /// The names of a table's columns in the order of a [dense row](crate::Record::dense): all but
    /// the label and the weight.
    pub fn input_columns(&self) -> impl Iterator<Item = &str> {
        self.columns.iter().filter(|it| !it.role.is_target()).map(|column| column.name.as_str())
    }

    /// The names of those that a table must have: all whose cells the model has learned from, and
    /// still reads.
    pub fn needed_columns(&self) -> impl Iterator<Item = &str> {
        let is_needed = |it: &&Column| {
            it.role.is_read() && !it.role.is_target() && it.notation.start != Start::Open
        };
        self.columns.iter().filter(is_needed).map(|column| column.name.as_str())
    }

    /// Under [`Labels::Positive`](crate::Labels::Positive), the other label, if training has met just one.
    pub fn negative_label(&self) -> Option<&str> {
        self.negatives.only()
    }

    /// The version of the saved format whose rules for cells it follows. A schema keeps those that it
    /// was made with, so that its features keep their meaning.
    pub fn edition(&self) -> u32 {
        self.edition as u32 + 1
    }

    /// The number of features, counting the intercept. Every id is below it.
    #[inline]
    pub fn features(&self) -> usize {
        usize::from(self.layout.intercept()) + self.keys.len() + self.cells.len()
    }

    /// The name of a feature: a LIBSVM index, the slot of a hashed feature, the name of a numeric
    /// column, `column=value` for a category, or a description of a built feature. The intercept and
    /// unused ids have none.
    ///
    /// A column named `c=x` is put in quotes if there is also a column `c`, so that names differ.
    pub fn name(&self, id: u32) -> Option<String> {
        let position = id.checked_sub(self.layout.intercept().into())? as usize;
        if let Some(key) = self.keys.get(position) {
            return Some(key.to_string());
        }
        let (position, part) = self.cell(id)?;
        self.catalogue().name(position, part)
    }

    /// Its layout, with each choice that was left to the sample written out. Training with that gives
    /// the same features.
    pub fn chosen(&self) -> Layout {
        let names = |is_it: &dyn Fn(usize, &Column) -> bool| -> Vec<_> {
            self.columns
                .iter()
                .enumerate()
                .filter(|(at, it)| is_it(*at, it))
                .map(|(_, it)| &it.name)
                .collect()
        };
        let of_kind =
            |is_it: fn(&AnyKind) -> bool| names(&|_, column| column.role.kind().is_some_and(is_it));
        let Some(plan) = &self.plan else { return self.layout.clone() };
        let is_declared = |at: usize| {
            self.layout.categorical().iter().any(|it| find_column(&self.columns, it) == Some(at))
        };
        let has_numerals = |at: usize| matches!(plan.profiles.get(at), Some(Profile::Commonest(text)) if text.parse::<i128>().is_ok());
        let ngrams = self.columns.iter().find_map(|it| {
            if let AnyKind::Text(text) = it.role.kind()? { Some(text.ngrams) } else { None }
        });
        let layout = (self.layout.clone())
            .with_ignored(names(&|_, it| it.role == Role::Ignored && !it.name.is_empty()))
            .with_categorical(names(&|at, it| {
                it.role == Role::CATEGORICAL && (is_declared(at) || has_numerals(at))
            }))
            .with_texts(of_kind(|kind| matches!(kind, AnyKind::Text(_))))
            .with_dates(of_kind(|kind| kind.as_date().is_some()))
            .with_curves(of_kind(|kind| matches!(kind, AnyKind::Curve(_) | AnyKind::Logarithm(_))))
            .with_expand(self.layout.expand() && plan.forest.is_none())
            .with_trees(plan.forest.is_some());
        ngrams
            .filter(|&it| it > 1)
            .and_then(|it| layout.clone().with_ngrams(it).ok())
            .unwrap_or(layout)
    }

    /// The number of trees, and of the rows that they were grown on, if there are any.
    pub fn trees(&self) -> Option<(usize, usize)> {
        let forest = self.plan.as_ref()?.forest.as_ref()?;
        Some((forest.trees(), forest.sample_rows()))
    }

    pub(crate) fn catalogue(&self) -> Catalogue<'_> {
        Catalogue { columns: &self.columns, plan: self.plan.as_deref() }
    }

    /// The same features, under other settings for reading them.
    pub(crate) fn with_columns(&self, layout: Layout, columns: Vec<Column>) -> Self {
        Self { layout, columns, ..self.clone() }
    }

    /// Whether rows have columns, rather than indices.
    #[inline]
    pub fn has_columns(&self) -> bool {
        self.format == Some(Format::Csv)
    }

    /// For each id from `first` on, whether it is a column's own number, which a row can
    /// [lack](crate::Example::missing).
    pub fn numbers_from(&self, first: usize) -> impl Iterator<Item = bool> {
        let numeric =
            self.columns.iter().filter(|it| it.role.kind().is_some_and(|it| it.has_part("")));
        let slots = self
            .rules()
            .mask
            .into_iter()
            .flat_map(|mask| numeric.clone().map(move |it| it.slot(mask)));
        let slots: foldhash::HashSet<u64> = slots.collect();
        let intercept = usize::from(self.layout.intercept());
        let (unnamed, first) = ((first..intercept).map(|_| false), first.saturating_sub(intercept));
        let keys = self.keys.iter().skip(first).map(move |key| slots.contains(key));
        unnamed.chain(keys).chain(
            self.cells.bare_from(first).map(|it| it.is_some_and(|at| at < self.columns.len())),
        )
    }

    /// The column and the part of a feature, if the table is not hashed.
    #[inline]
    pub(crate) fn cell(&self, id: u32) -> Option<(usize, &str)> {
        self.cells.get(id.checked_sub(self.layout.intercept().into())? as usize)
    }

    pub(crate) fn rules(&self) -> Rules {
        Rules {
            mask: self.layout.bits().map(|_| self.layout.key_mask(Format::Csv)),
            missing: self.layout.missing().unwrap_or(Missing::Zero),
            edition: self.edition,
        }
    }

    /// For a pass that only predicts, takes on the order of days and months that `options` name.
    pub(crate) fn take_date_order(&mut self, options: &Options, mode: Mode) {
        let Some(order) = options.date_order.filter(|_| mode.only_predicts()) else { return };
        for column in &mut self.columns {
            if let Role::Feature(kind) = &mut column.role
                && let Some(date) = kind.as_date_mut()
            {
                date.order = Some(order);
            }
        }
    }

    /// Commits the schema to the `format` of a file, or to one that could hold some rows in memory.
    pub(crate) fn adopt(&mut self, format: Format, is_file: bool, mode: Mode) -> Result<()> {
        if let Some(trained) = self.format.filter(|&trained| trained != format.in_schema()) {
            return Err(fault::other_format(trained, format));
        }
        self.layout.check(format.in_schema(), is_file)?;
        let is_unplanned = self.plan.is_none() && mode != Mode::Sample;
        if let Some(setting) = self.layout.expansion.needs_sample().filter(|_| is_unplanned) {
            return Err(fault::no_sample(setting));
        }
        self.format = Some(format.in_schema());
        Ok(())
    }

    /// Whether features are remembered in `cells` rather than `keys`.
    pub(crate) fn names_cells(&self) -> bool {
        self.has_columns() && self.layout.bits().is_none()
    }

    /// The key of each feature but the intercept, in order of id.
    pub(crate) fn all_keys(&self) -> impl Iterator<Item = Key<'_>> {
        let cells = self.cells.iter().map(|(column, part)| Key::of_cell(column, part));
        self.keys.iter().copied().map(Key::Plain).chain(cells)
    }

    /// Gives the next ids to the `new` features.
    pub(crate) fn extend(&mut self, new: &NewFeatures) {
        if !new.keys.is_empty() {
            Arc::make_mut(&mut self.keys).extend(&new.keys);
        } else if new.cells.len() > 0 {
            Arc::make_mut(&mut self.cells).extend(&new.cells);
        }
    }

    /// The same columns and rules.
    pub(crate) fn without_features(&self) -> Self {
        Self { keys: Arc::default(), cells: Arc::default(), ..self.clone() }
    }

    pub(crate) fn extent(&self) -> Extent {
        Extent {
            format: self.format,
            columns: self.columns.len(),
            features: self.features(),
            negatives: self.negatives.extent(),
        }
    }

    /// Forgets all that came after `extent`.
    pub(crate) fn rewind(&mut self, extent: Extent) {
        self.format = extent.format;
        self.columns.truncate(extent.columns);
        self.truncate(extent.features);
        self.negatives.rewind(extent.negatives);
    }

    /// Forgets all but the first `features` features. The intercept stays.
    pub(crate) fn truncate(&mut self, features: usize) {
        let kept = features.saturating_sub(self.layout.intercept().into());
        if features < self.features() {
            Arc::make_mut(&mut self.keys).truncate(kept);
            Arc::make_mut(&mut self.cells).truncate(kept);
        }
    }

    pub(crate) fn is_consistent(&self) -> bool {
        let keys_fit = match self.format {
            Some(format) if !self.names_cells() => {
                let mask = self.layout.key_mask(format);
                self.keys.iter().all(|&key| key <= mask)
            }
            _ => self.keys.is_empty(),
        };
        keys_fit
            && self.format.is_none_or(|format| format == format.in_schema())
            && self.format.is_none_or(|format| self.layout.check(format, true).is_ok())
            && (self.columns.is_empty()
                || self.format == Some(Format::Csv) && Column::are_consistent(&self.columns))
            && (self.names_cells() || self.cells.len() == 0)
            && self.plan.as_ref().is_none_or(|plan| plan.is_valid(&self.columns))
            && self.cells.fit(|position, part| self.catalogue().has(position, part))
            && self.features() <= limits::FEATURES
    }

    pub(crate) fn has_repeats(&self) -> bool {
        let mut keys = self.keys.to_vec();
        keys.sort_unstable();
        keys.windows(2).any(|pair| pair[0] == pair[1]) || self.cells.has_repeats()
    }
}
