//! Rows to read, perhaps more than once.

mod pipe;
mod source;
mod spill;

use std::{io::Cursor, path::PathBuf, sync::Arc};

use regretless_data::{
    Batches, Encoder, Format, Message, Mode, Options, Reader, RecordReader, Records, Schema, Source,
};

use self::source::InMemory;
use crate::{Error, Result, Spec};

pub use self::source::RowSource;
pub(crate) use self::spill::Spill;

/// Where rows come from, and the choices that belong to one run rather than to a model.
///
/// A file's format is the one given, or else the one that [it shows](Source::format), or else the
/// model's, or else the one that [its lines look like](Source::apparent_format), or else LIBSVM. A pipe
/// whose label has a column is CSV.
/// See the [front page](crate) for an example.
#[derive(Clone, Debug)]
pub struct Input {
    name: String,
    origin: Origin,
    format: Option<Format>,
    encoding: Option<String>,
    sheet: Option<String>,
    options: Options,
}

#[derive(Clone, Debug)]
enum Origin {
    Paths(PathBuf, Vec<PathBuf>),
    Stdin,
    Rewound(pipe::Rewound),
    /// A pipe that has been read to its end.
    Spilled(spill::Spilled),
    Bytes(Arc<[u8]>),
    Records(InMemory),
    Source(Arc<dyn RowSource>),
}

impl Input {
    /// The file or the folder of parts at `path`, as [`Source::path`] reads it.
    pub fn path(path: impl Into<PathBuf>) -> Self {
        Self::paths(path, None::<PathBuf>)
    }

    /// Files or folders as one stream, in this order. Their columns match by name.
    pub fn paths(first: impl Into<PathBuf>, later: impl IntoIterator<Item: Into<PathBuf>>) -> Self {
        let (first, later) = (first.into(), later.into_iter().map(Into::into).collect::<Vec<_>>());
        let name = match later.len() {
            0 => first.display().to_string(),
            more => format!("{} and {more} more", first.display()),
        };
        Self::new(name, Origin::Paths(first, later))
    }

    /// Standard input. It can be read only once.
    pub fn stdin() -> Self {
        Self::new("standard input".into(), Origin::Stdin)
    }

    /// The contents of a file, under the `name` that errors will give.
    pub fn bytes(name: impl Into<String>, contents: impl AsRef<[u8]>) -> Self {
        Self::new(name.into(), Origin::Bytes(contents.as_ref().into()))
    }

    /// Rows in memory, under the `name` that errors will give. They are read with no thread.
    pub fn records(name: impl Into<String>, records: impl Records + 'static) -> Self {
        Self::shared_records(name, Arc::new(records))
    }

    pub(crate) fn shared_records(name: impl Into<String>, records: Arc<dyn Records>) -> Self {
        Self::new(name.into(), Origin::Records(InMemory(records)))
    }

    /// Any other source, under the `name` that errors will give. It does its own reading, so the
    /// format, the encoding and the options have no effect on it.
    pub fn from_source(name: impl Into<String>, source: impl RowSource + 'static) -> Self {
        Self::new(name.into(), Origin::Source(Arc::new(source)))
    }

    fn new(name: String, origin: Origin) -> Self {
        Self { name, origin, format: None, encoding: None, sheet: None, options: Options::new() }
    }

    /// Sets the format.
    #[must_use]
    pub fn with_format(self, format: Format) -> Self {
        Self { format: Some(format), ..self }
    }

    /// Names the encoding, such as `windows-1252`.
    #[must_use]
    pub fn with_encoding(self, label: impl Into<String>) -> Self {
        Self { encoding: Some(label.into()), ..self }
    }

    /// Names the sheet of a workbook.
    #[must_use]
    pub fn with_sheet(self, name: impl Into<String>) -> Self {
        Self { sheet: Some(name.into()), ..self }
    }

    /// Sets the number of threads, whether bad rows are skipped, and what tags each row.
    #[must_use]
    pub fn with_options(self, options: Options) -> Self {
        Self { options, ..self }
    }

    /// Takes on what `spec` says of how rows are read: their format, encoding and sheet, the number
    /// of threads, and whether bad rows are skipped.
    ///
    /// # Errors
    ///
    /// If there is no such format.
    pub fn read_as(self, spec: &Spec) -> Result<Self> {
        let run = spec.run()?;
        let skips = run.skip_bad_rows || self.skips_bad_rows();
        let options = self.options.with_skip_bad_rows(skips);
        let options = if run.threads > 0 { options.with_threads(run.threads) } else { options };
        let (encoding, sheet) = (run.encoding.or(self.encoding), run.sheet.or(self.sheet));
        Ok(Self { format: run.format.or(self.format), encoding, sheet, options, ..self })
    }

    /// The same rows, for a look that goes on past bad ones, on one thread.
    #[must_use]
    pub fn for_survey(&self) -> Self {
        self.clone().with_options(self.options.clone().with_skip_bad_rows(true).with_threads(1))
    }

    pub(crate) fn threads(&self) -> usize {
        self.options.thread_count()
    }

    /// Refuses a file that is not there, without reading any.
    pub(crate) fn require_present(&self) -> Result<()> {
        let Origin::Paths(first, later) = &self.origin else { return Ok(()) };
        let require = |path: &PathBuf| {
            path.metadata().map(drop).map_err(|error| Error::io("read", path, error))
        };
        [first].into_iter().chain(later).try_for_each(require)
    }

    /// The name that errors give.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether it can be read again, as a pipe cannot. A missing file fails when it is opened.
    pub fn is_repeatable(&self) -> bool {
        match &self.origin {
            Origin::Paths(first, later) => [first]
                .into_iter()
                .chain(later)
                .all(|path| path.metadata().map_or(true, |it| it.is_file() || it.is_dir())),
            Origin::Stdin | Origin::Rewound(_) => false,
            Origin::Spilled(_) | Origin::Bytes(_) | Origin::Records(_) => true,
            Origin::Source(source) => source.is_repeatable(),
        }
    }

    /// Whether it was a pipe, whose rows are lost unless they are learned now.
    pub(crate) fn is_spilled(&self) -> bool {
        matches!(self.origin, Origin::Spilled(_))
    }

    /// The same rows, whose pass keeps up to so many `bytes` of them for a replay.
    pub(crate) fn with_replay(&self, bytes: usize) -> Self {
        self.clone().with_options(self.options.clone().with_replay(bytes))
    }

    pub(crate) fn is_scoring(&self) -> bool {
        self.options.is_scoring()
    }

    /// Whether bad rows are counted and passed over.
    pub fn skips_bad_rows(&self) -> bool {
        self.options.skips_bad_rows()
    }

    pub(crate) fn require_repeatable(&self, purpose: &str) -> Result<()> {
        let name = Message::escape(&self.name);
        let reason = || format!("{purpose} needs a file: {name} can be read only once");
        if self.is_repeatable() { Ok(()) } else { Err(Error::setting(reason())) }
    }

    /// Starts a pass, as [`RowSource::open`] does.
    ///
    /// # Errors
    ///
    /// If a file is missing, or its format does not go with the schema or the options.
    pub fn open(&self, schema: Schema, mode: Mode, pass: u32) -> Result<Box<dyn Batches>> {
        let source = match &self.origin {
            Origin::Records(InMemory(records)) => {
                return Ok(Box::new(RecordReader::new(
                    &self.name,
                    Arc::clone(records),
                    schema,
                    mode,
                    &self.options,
                )));
            }
            Origin::Source(source) => return source.open(schema, mode, pass),
            _ => self.file()?,
        };
        let format = self.format.or_else(|| source.format()).or(schema.format());
        let is_pipe = self.is_spilled() || !self.is_repeatable();
        let last_resort = if is_pipe && schema.layout().label_column().is_some() {
            Format::Csv
        } else {
            Format::Libsvm
        };
        let format = format.or_else(|| self.apparent_format(&source)).unwrap_or(last_resort);
        Ok(Box::new(Reader::open(source, format, schema, mode, self.options.clone())?))
    }

    fn apparent_format(&self, source: &Source) -> Option<Format> {
        if let Origin::Spilled(_) = self.origin {
            self.file().ok()?.into_apparent_format()
        } else {
            source.apparent_format()
        }
    }

    /// As [`Self::open`], for a pass that adds nothing to the schema of `encoder`.
    pub(crate) fn open_with(&self, encoder: &Encoder, mode: Mode) -> Result<Box<dyn Batches>> {
        let Origin::Records(InMemory(records)) = &self.origin else {
            return self.open(encoder.schema().clone(), mode, 0);
        };
        Ok(Box::new(RecordReader::sharing(
            &self.name,
            Arc::clone(records),
            encoder,
            mode,
            &self.options,
        )))
    }

    /// The same rows, where they can be read again. A pipe is copied to a temporary file.
    ///
    /// # Errors
    ///
    /// If the pipe fails, or has over 2 GB.
    pub fn into_repeatable(mut self) -> Result<Self> {
        if let Some(mut spill) = Spill::start(&self)? {
            while spill.advance(&mut self)? {}
        }
        self.require_repeatable("a second pass").map(|()| self)
    }

    /// The format that was given, or else the one that the file [shows](Source::format).
    pub fn format(&self) -> Option<Format> {
        self.format.or_else(|| self.file().ok()?.format())
    }

    /// The bytes of its files.
    ///
    /// # Errors
    ///
    /// If its rows are not those of a file, or there is no such encoding.
    pub fn file(&self) -> Result<Source> {
        let source = match &self.origin {
            Origin::Paths(first, later) => {
                later.iter().map(Source::path).fold(Source::path(first), Source::chain)
            }
            Origin::Stdin => Source::stdin(),
            Origin::Rewound(pipe) => pipe.source(&self.name),
            Origin::Spilled(pipe) => Source::reader(&self.name, pipe.clone()),
            Origin::Bytes(bytes) => Source::reader(&self.name, Cursor::new(Arc::clone(bytes))),
            Origin::Records(_) | Origin::Source(_) => {
                return Err(Error::setting("this needs a file").at(&self.name));
            }
        };
        let source =
            self.encoding.as_deref().into_iter().try_fold(source, Source::with_encoding)?;
        Ok(self.sheet.as_deref().into_iter().fold(source, Source::with_sheet))
    }
}
