//! What a model remembers in order to read more files the same way.

use serde::{Deserialize, Serialize};

use crate::{
    Format, Layout,
    csv::{Cells, Column},
    fault::Setting,
    limits,
};

/// A [`Layout`] together with what reading has found out: the format, the types of CSV columns,
/// and the id of every feature.
///
/// Equal schemas serialize to equal bytes, and deserialization refuses an inconsistent one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct Schema {
    layout: Layout,
    format: Option<Format>,
    pub(crate) columns: Vec<Column>,
    /// The index or slot of each feature but the intercept, in order of id.
    pub(crate) keys: Vec<u64>,
    /// Takes the place of `keys` for CSV that is not hashed.
    pub(crate) cells: Cells,
}

impl Schema {
    /// A schema that has seen no file.
    pub fn new(layout: Layout) -> Self {
        Self {
            layout,
            format: None,
            columns: Vec::new(),
            keys: Vec::new(),
            cells: Cells::default(),
        }
    }

    /// The user's settings.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The format of the files read so far. No other format can be read with this schema.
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
        self.columns.iter().find(|column| column.is_label()).map(|column| column.name.as_str())
    }

    /// The number of features, counting the intercept. Every id is below it.
    pub fn features(&self) -> usize {
        usize::from(self.layout.intercept()) + self.keys.len() + self.cells.len()
    }

    /// The name of a feature: a LIBSVM index, the slot of a hashed feature, the name of a numeric
    /// column, or `column=value` for a category. The intercept and unused ids have none.
    pub fn name(&self, id: u32) -> Option<String> {
        let position = id.checked_sub(self.layout.intercept().into())? as usize;
        if let Some(key) = self.keys.get(position) {
            return Some(key.to_string());
        }
        let (column, category) = self.cells.get(position)?;
        let name = &self.columns[column].name;
        Some(if category.is_empty() { name.clone() } else { format!("{name}={category}") })
    }

    /// Commits the schema to `format`.
    pub(crate) fn adopt(&mut self, format: Format) -> Result<(), Setting> {
        if let Some(trained) = self.format.filter(|&trained| trained != format) {
            return Err(Setting::OtherFormat { trained, given: format });
        }
        self.layout.check(format)?;
        self.format = Some(format);
        Ok(())
    }

    /// Whether features are remembered in `cells` rather than `keys`.
    pub(crate) fn names_cells(&self) -> bool {
        self.format == Some(Format::Csv) && self.layout.bits().is_none()
    }

    /// The key of each feature but the intercept, in order of id.
    pub(crate) fn all_keys(&self) -> impl Iterator<Item = u64> {
        let cells = self.cells.iter().map(|(column, category)| Cells::key(column, category));
        self.keys.iter().copied().chain(cells)
    }

    /// Forgets all but the first `features` features. The intercept stays.
    pub(crate) fn truncate(&mut self, features: usize) {
        let kept = features.saturating_sub(self.layout.intercept().into());
        self.keys.truncate(kept);
        self.cells.truncate(kept);
    }

    fn is_consistent(&self) -> bool {
        let keys_fit = match self.format {
            Some(format) if !self.names_cells() => {
                let mask = self.layout.key_mask(format);
                self.keys.iter().all(|&key| key <= mask)
            }
            _ => self.keys.is_empty(),
        };
        keys_fit
            && self.format.is_none_or(|format| self.layout.check(format).is_ok())
            && (self.columns.is_empty()
                || self.format == Some(Format::Csv) && Column::are_consistent(&self.columns))
            && (self.names_cells() || self.cells.len() == 0)
            && self.cells.fit(&self.columns)
            && self.features() <= limits::FEATURES
    }

    fn has_repeats(&self) -> bool {
        let mut keys: Vec<u64> = self.all_keys().collect();
        keys.sort_unstable();
        keys.windows(2).any(|pair| pair[0] == pair[1])
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Unchecked {
    layout: Layout,
    format: Option<Format>,
    columns: Vec<Column>,
    keys: Vec<u64>,
    cells: Cells,
}

impl TryFrom<Unchecked> for Schema {
    type Error = &'static str;

    fn try_from(saved: Unchecked) -> Result<Self, Self::Error> {
        let Unchecked { layout, format, columns, keys, cells } = saved;
        let schema = Self { layout, format, columns, keys, cells };
        if !schema.is_consistent() {
            Err("the schema's features, columns and settings disagree")
        } else if schema.has_repeats() {
            Err("the schema lists a feature twice")
        } else {
            Ok(schema)
        }
    }
}
