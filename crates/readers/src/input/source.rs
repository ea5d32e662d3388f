//! Where rows come from.

use std::{
    fmt, fs,
    io::{self, Read},
    path::{Path, PathBuf},
};

use encoding_rs::{Encoding, UTF_8};

use super::{
    Content, Opening, Partition, Stream,
    content::{Decoding, Raw},
    folder,
};
use crate::{Conventions, Error, Excerpt, Format, Progress, Result, cells::Edition, fault};

/// A file, a folder of parts, a stream, or several of these in a row.
///
/// Its first bytes show whether it is compressed, or is Parquet or a workbook. gzip is always read;
/// bzip2, xz, zstd and a zip of one file need the feature `compression`, Parquet the feature `parquet`,
/// and workbooks the feature `workbooks`.
///
/// Lines of text may end in LF, CRLF or CR. Text is UTF-8 unless a byte-order mark or
/// [`with_encoding`](Self::with_encoding) says otherwise.
pub struct Source {
    name: String,
    parts: Vec<Part>,
}

/// One file or stream. Until the source is listed, it may be a folder.
pub struct Part {
    /// What errors call it.
    pub name: String,
    origin: Origin,
    decoding: Decoding,
    /// What the names of its folders say.
    pub partition: Vec<Partition>,
}

enum Origin {
    Path(PathBuf),
    Stream(Stream),
    #[cfg(feature = "arrow-60")]
    Batches(crate::arrow::RecordBatches),
}

impl Source {
    /// The file at `path`, or the files of a folder in name order. Names that start with `_` or `.`
    /// are left out, and a folder such as `year=2024` gives its files a column.
    pub fn path(path: impl AsRef<Path>) -> Self {
        let path = path.as_ref();
        Self::new(path.display().to_string(), Origin::Path(path.into()))
    }

    /// Standard input.
    pub fn stdin() -> Self {
        Self::reader("standard input", io::stdin())
    }

    /// Any stream, under the `name` that errors will give.
    pub fn reader(name: impl Into<String>, reader: impl Read + Send + 'static) -> Self {
        Self::new(name.into(), Origin::Stream(Box::new(reader)))
    }

    /// A table in Arrow's record batches, under the `name` that errors will give. It is read as
    /// Parquet is, on other threads, and a row's line is its position counted from 1.
    #[cfg(feature = "arrow-60")]
    pub fn record_batches(
        name: impl Into<String>,
        batches: impl arrow_array::RecordBatchReader + Send + 'static,
    ) -> Self {
        Self::new(name.into(), Origin::Batches(Box::new(batches)))
    }

    fn new(name: String, origin: Origin) -> Self {
        Self {
            name: name.clone(),
            parts: vec![Part {
                name,
                origin,
                decoding: Decoding::default(),
                partition: Vec::new(),
            }],
        }
    }

    /// This source and then `next`, as one stream. Each has its own header and its own lines, and
    /// columns match by name.
    #[must_use]
    pub fn chain(mut self, next: Self) -> Self {
        self.parts.extend(next.parts);
        self
    }

    /// Names the encoding, such as `windows-1252`. A byte-order mark overrides it.
    ///
    /// # Errors
    ///
    /// If `label` names no encoding of the WHATWG Encoding Standard.
    pub fn with_encoding(mut self, label: &str) -> Result<Self> {
        let encoding = Encoding::for_label_no_replacement(label.as_bytes());
        let encoding = encoding.ok_or_else(|| fault::unknown_encoding(Excerpt::of(label)))?;
        for part in &mut self.parts {
            // A decoder would replace bad bytes, where the parsers refuse them.
            part.decoding.encoding = Some(encoding).filter(|&it| it != UTF_8);
        }
        Ok(self)
    }

    /// Names the sheet to read, in any letter case. Without it, a workbook must have just one with cells.
    #[must_use]
    pub fn with_sheet(mut self, name: &str) -> Self {
        for part in &mut self.parts {
            part.decoding.sheet = Some(name.into());
        }
        self
    }

    /// The format that the first part shows: by its [name](Format::of_path), by that of the file in
    /// a zip, or by being Parquet or a workbook. LIBSVM has no sign of its own. Nothing is taken from a stream.
    pub fn format(&self) -> Option<Format> {
        let named = |path: &Path| Some(Format::of_path(path)).filter(|&it| it != Format::Libsvm);
        let path = match &self.parts[0].origin {
            Origin::Path(path) if path.is_dir() => folder::parts(path).ok()?.swap_remove(0),
            Origin::Path(path) => path.clone(),
            Origin::Stream(_) => return named(self.name.as_ref()),
            #[cfg(feature = "arrow-60")]
            Origin::Batches(_) => return Some(Format::Parquet),
        };
        let inside = || path.is_file().then(|| Raw::open(&path).ok()?.format()).flatten();
        named(&path).or_else(inside).or_else(|| named(self.name.as_ref()))
    }

    /// The format that the first file's first lines look like, for one whose name does not tell, such
    /// as a table in `.txt`. Nothing is taken from a stream.
    pub fn apparent_format(&self) -> Option<Format> {
        let part = match &self.parts[0].origin {
            Origin::Path(path) if path.is_dir() => {
                self.parts[0].at(folder::parts(path).ok()?.swap_remove(0))
            }
            _ => self.parts[0].again()?,
        };
        Self::format_of(part)
    }

    /// The same for any source, which this uses up.
    pub fn into_apparent_format(mut self) -> Option<Format> {
        Self::format_of(self.parts.swap_remove(0))
    }

    fn format_of(part: Part) -> Option<Format> {
        const LINES: usize = 32;
        let (progress, conventions, wanted) =
            (&Progress::default(), &Conventions::default(), &|names: &[String]| {
                vec![false; names.len()]
            });
        match part
            .open(Opening { progress, conventions, edition: Edition::LATEST, wanted, threads: 1 })
            .ok()?
        {
            Content::Text { mut text, .. } => {
                Format::of_lines(text.peek(|lines, _| lines == LINES).ok()?)
            }
            #[cfg(feature = "arrow-60")]
            Content::Batches(_) => Some(Format::Parquet),
        }
    }

    /// What errors call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The parts, with folders listed, and a fresh count of their bytes. Unlike opening a named
    /// pipe, this does not block.
    pub fn into_parts(self) -> Result<(Vec<Part>, Progress)> {
        let mut parts = Vec::new();
        for part in self.parts {
            let Origin::Path(path) = &part.origin else {
                parts.push(part);
                continue;
            };
            let files = if path.is_dir() {
                folder::parts(path).map_err(|it| part.failure(it))?
            } else {
                vec![path.clone()]
            };
            parts.extend(
                files.into_iter().map(|file| Part {
                    partition: Partition::all_of(&file, path),
                    ..part.at(file)
                }),
            );
        }
        Partition::mark_varying(
            &mut parts.iter_mut().map(|part| &mut part.partition).collect::<Vec<_>>(),
        );
        let lengths = parts.iter().map(Part::length).collect::<Result<Vec<_>, _>>()?;
        Ok((parts, Progress::of(lengths.into_iter().sum())))
    }
}

impl Part {
    /// The same rows once more, if they are in a regular file.
    pub fn again(&self) -> Option<Self> {
        match &self.origin {
            Origin::Path(path) if path.is_file() => Some(self.at(path.clone())),
            _ => None,
        }
    }

    /// Starts reading it.
    pub fn open(self, opening: Opening<'_>) -> Result<Content> {
        let raw = match self.origin {
            Origin::Path(path) => Raw::open(&path).map_err(Error::read)?,
            Origin::Stream(stream) => Raw::Stream(stream),
            #[cfg(feature = "arrow-60")]
            Origin::Batches(batches) => {
                return Ok(Content::Batches(crate::arrow::Slices::new(batches, opening.edition)));
            }
        };
        raw.into_content(&self.decoding, opening)
    }

    fn at(&self, path: PathBuf) -> Self {
        Self {
            name: path.display().to_string(),
            origin: Origin::Path(path),
            decoding: self.decoding.clone(),
            partition: Vec::new(),
        }
    }

    fn length(&self) -> Result<Option<u64>> {
        let Origin::Path(path) = &self.origin else { return Ok(None) };
        let metadata = fs::metadata(path).map_err(|it| self.failure(it))?;
        Ok(metadata.is_file().then_some(metadata.len()))
    }

    fn failure(&self, error: io::Error) -> Error {
        Error::read(error).in_file(&self.name)
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Source").field("name", &self.name).finish_non_exhaustive()
    }
}
