//! From a row in memory to a sparse row.

mod codes;
mod given;
mod learning;
mod lookup;
mod new_columns;
mod variation;

use std::{
    fmt,
    sync::{Arc, OnceLock},
};

use regretless_readers::{
    Cells,
    cells::{CellRules, Start},
    csv::Dialect,
};

use self::{
    codes::CodeFinder,
    given::{Given, Matching},
    lookup::ColumnLookup,
};
use crate::{
    Batch, Example, Format, Message, Mode, Options, Record, Result, Schema, Value, columns::Column,
    fault, notices, parsed::Parsed, record::Shape, schema::Extent, vocabulary::Vocabulary,
};

/// Turns [`Record`]s into sparse rows, with the features and ids that a file of them would give.
///
/// It starts no thread, and allocates only for a new column or feature, or to grow the buffer.
///
/// ```
/// use regretless_data::{Encoder, Layout, Record, RowBuffer, Schema};
///
/// let (mut encoder, mut buffer) = (Encoder::new(Schema::new(Layout::new())), RowBuffer::new());
/// let fields = [("size", 4.5.into()), ("town", "Graz".into())];
/// encoder.learn(Record::named(&fields).with_label(120), &mut buffer)?;
/// assert_eq!(encoder.schema().name(1).as_deref(), Some("town=Graz"));
///
/// let row = encoder.encode(Record::named(&[("town", "Graz".into())]), &mut buffer)?;
/// assert_eq!((row.indices(), row.missing()), (&[1][..], &[0][..]));
/// # Ok::<(), regretless_data::Error>(())
/// ```
pub struct Encoder {
    schema: Schema,
    /// The schema before the last row that was learned.
    before: Extent,
    /// The open columns that that row has settled, as they were.
    unsettled: Vec<(usize, Column)>,
    /// The hashed columns in which that row had a new value.
    respelled: Vec<usize>,
    codes: CodeFinder,
    cells: CellRules,
    /// Whether the rows are those of one table, whose names match as a header's do.
    is_table: bool,
    // A model that reads only files never builds these.
    vocabulary: OnceLock<Arc<Vocabulary>>,
    lookup: OnceLock<ColumnLookup>,
}

/// Room for an [`Encoder`] to work in. Keep one for each thread, and reuse it.
#[derive(Default)]
pub struct RowBuffer {
    /// The place of the row in its input, or 0 if it has none.
    pub(crate) line: u64,
    given: Given,
    parsed: Parsed,
    batch: Batch,
}

impl RowBuffer {
    /// An empty buffer, which grows to fit.
    pub fn new() -> Self {
        Self::default()
    }

    /// The row that was last encoded, as a batch of one.
    pub fn batch(&self) -> &Batch {
        &self.batch
    }
}

impl Encoder {
    /// An encoder that goes on from `schema`, which may be new.
    pub fn new(schema: Schema) -> Self {
        let mut cells = CellRules::new(&schema.layout().conventions, schema.edition);
        if schema.layout().decimal_comma().is_none() {
            cells.decimal = Dialect::among_strings(schema.dialect, &Cells::new([]), schema.edition);
        }
        let (before, vocabulary, lookup) = (schema.extent(), OnceLock::new(), OnceLock::new());
        Self {
            schema,
            before,
            unsettled: Vec::new(),
            respelled: Vec::new(),
            codes: CodeFinder::default(),
            cells,
            is_table: false,
            vocabulary,
            lookup,
        }
    }

    /// A copy that shares the index of the features, so that it takes no time in proportion to them.
    pub(crate) fn shared(&self) -> Self {
        Self { vocabulary: Arc::clone(self.vocabulary()).into(), ..Self::new(self.schema.clone()) }
    }

    /// The same, for the rows of one table that is written as `options` say.
    pub(crate) fn for_table(mut self, options: &Options, mode: Mode) -> Self {
        self.schema.take_date_order(options, mode);
        let layout = self.schema.layout().written_as(&options.dialect);
        let decimal = self.cells.decimal;
        self.cells = CellRules::new(&layout.conventions, self.schema.edition);
        if layout.decimal_comma().is_none() {
            self.cells.decimal = decimal;
        }
        Self { is_table: true, ..self }
    }

    /// Goes by the decimal mark that a table's first rows show. A new schema remembers it.
    pub(crate) fn take_decimal_mark(&mut self, sample: &Cells, mode: Mode) {
        if self.cells.decimal.is_guessed() {
            self.cells.decimal =
                Dialect::among_strings(self.schema.dialect, sample, self.schema.edition);
        }
        if self.schema.columns.is_empty() && mode.is_training() {
            self.schema.dialect = Some(Dialect::of_strings(self.cells.decimal));
        }
    }

    pub(crate) fn cell_rules(&self) -> &CellRules {
        &self.cells
    }

    /// The columns and features so far.
    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// Gives the schema back.
    pub fn into_schema(self) -> Schema {
        self.schema
    }

    /// Encodes a row for prediction, as [`Mode::Predict`] reads one.
    ///
    /// # Errors
    ///
    /// If a value does not suit its column, or the row's shape does not suit the schema.
    pub fn encode<'b>(&self, record: Record<'_>, buffer: &'b mut RowBuffer) -> Result<Example<'b>> {
        self.encode_for(Mode::Predict, record, buffer)
    }

    /// As [`Self::encode`], as another `mode` reads a row. It learns no column and no feature.
    ///
    /// # Errors
    ///
    /// As [`Self::encode`], or if the mode refuses the label.
    pub fn encode_for<'b>(
        &self,
        mode: Mode,
        record: Record<'_>,
        buffer: &'b mut RowBuffer,
    ) -> Result<Example<'b>> {
        self.locate(record.shape, Matching::Loose, &mut buffer.given)?;
        self.parse(record, if mode.is_training() { Mode::Score } else { mode }, buffer)?;
        self.vocabulary().find_all(&mut buffer.parsed, &self.schema);
        buffer.batch.take(&mut buffer.parsed);
        Ok(buffer.batch.get(0))
    }

    /// A warning if `fields` lack a column of features while they have a name that is no column's, as
    /// after a typo. Prediction takes the first for missing, and ignores the second.
    ///
    /// ```
    /// use regretless_data::{Encoder, Layout, RowBuffer, Schema};
    ///
    /// let (mut encoder, mut buffer) = (Encoder::new(Schema::new(Layout::new())), RowBuffer::new());
    /// encoder.declare(&[("size", 0.into())])?;
    /// assert!(encoder.misnaming(&[("sqm", 90.into())], &mut buffer).is_some());
    /// assert!(encoder.misnaming(&[("Size", 90.into()), ("id", 7.into())], &mut buffer).is_none());
    /// # Ok::<(), regretless_data::Error>(())
    /// ```
    pub fn misnaming(
        &self,
        fields: &[(&str, Value<'_>)],
        buffer: &mut RowBuffer,
    ) -> Option<Message> {
        let given = &mut buffer.given;
        self.locate(Shape::Named(fields), Matching::Loose, given).ok()?;
        if given.unmatched.is_empty() || self.schema.layout().sparse_rows() {
            return None;
        }
        let is_needed = |it: &Column| {
            it.role.is_read() && !it.role.is_target() && it.notation.start != Start::Open
        };
        let columns = self.schema.columns.iter().zip(&given.positions);
        let lacking: Vec<_> = columns
            .filter(|it| it.1.is_none() && is_needed(it.0))
            .map(|it| it.0.name.clone())
            .collect();
        let unknown =
            || given.unmatched.iter().map(|&at| fields[at].0.to_owned()).collect::<Vec<_>>();
        (!lacking.is_empty()).then(|| notices::misnaming(&lacking, &unknown()))
    }

    /// Finds where the row has each column.
    fn locate(&self, shape: Shape<'_>, matching: Matching, given: &mut Given) -> Result<()> {
        let columns = &self.schema.columns;
        match (shape, self.schema.format()) {
            (Shape::Named(fields), None | Some(Format::Csv)) => {
                let matching =
                    if self.schema.layout().sparse_rows() { Matching::Exact } else { matching };
                Ok(given.locate_by_name(fields, columns, self.lookup(), matching)?)
            }
            (Shape::Named(_), Some(trained)) => Err(fault::no_columns(trained)),
            _ if !self.schema.layout().crosses().is_empty() => Err(fault::no_namespaces()),
            _ => Ok(given.locate_in_order(shape, columns)?),
        }
    }

    /// Leaves the row in `buffer.parsed`, unless training drops it.
    fn parse(&self, record: Record<'_>, mode: Mode, buffer: &mut RowBuffer) -> Result<()> {
        let RowBuffer { line, given, parsed, .. } = buffer;
        let intercept = self.schema.layout().intercept();
        parsed.clear();
        if self.schema.layout().sparse_rows() {
            given.complete(&self.lookup().standing);
        }
        parsed.append(*line, mode, intercept, |rows| {
            given.features(record.shape, self, rows)?;
            given.target(record, self, mode, rows).map(Some)
        })?;
        parsed.identify(parsed.rows.len(), self.vocabulary().shared(), intercept);
        Ok(())
    }

    fn lookup(&self) -> &ColumnLookup {
        self.lookup.get_or_init(|| ColumnLookup::of(&self.schema.columns))
    }

    fn vocabulary(&self) -> &Arc<Vocabulary> {
        self.vocabulary.get_or_init(|| Vocabulary::for_records(&self.schema).into())
    }
}

impl Clone for Encoder {
    fn clone(&self) -> Self {
        Self {
            before: self.before,
            unsettled: self.unsettled.clone(),
            respelled: self.respelled.clone(),
            ..Self::new(self.schema.clone())
        }
    }
}

impl fmt::Debug for Encoder {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Encoder").field("schema", &self.schema).finish_non_exhaustive()
    }
}

impl fmt::Debug for RowBuffer {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("RowBuffer").finish_non_exhaustive()
    }
}
