//! The files of the shapes that users bring, at the sizes that are timed.

use std::io;
use std::path::PathBuf;

use anyhow::Result;
use regretless_benches::shapes::{Shape, Syntax};

use crate::context::Context;

/// A generated file.
#[derive(Clone, Copy)]
pub(crate) struct File {
    pub(crate) name: &'static str,
    pub(crate) shape: Shape,
    pub(crate) rows: usize,
    pub(crate) syntax: Syntax,
}

pub(crate) const DOCUMENTS: File = File::new("documents", Shape::Documents(2), 200_000);
pub(crate) const TOPICS: File = File::new("topics", Shape::Documents(20), 200_000);
pub(crate) const CLICKS: File = File::new("clicks", Shape::Clicks, 500_000);
pub(crate) const NARROW: File = File::new("narrow", Shape::Table(28), 500_000);
pub(crate) const WIDE: File = File::new("wide", Shape::Table(200), 60_000);

/// The shapes that the headline figures are the mean of.
pub(crate) const FIVE: [File; 5] = [DOCUMENTS, CLICKS, CLICKS.in_vw_text(), NARROW, WIDE];

impl File {
    pub(crate) const fn new(name: &'static str, shape: Shape, rows: usize) -> Self {
        Self { name, shape, rows, syntax: Syntax::Own }
    }

    /// The same rows, as Vowpal Wabbit reads them.
    pub(crate) const fn in_vw_text(self) -> Self {
        Self { syntax: Syntax::Vw, ..self }
    }

    pub(crate) fn file_name(self) -> String {
        format!("{}.{}", self.name, self.shape.extension(self.syntax))
    }

    /// Writes it, unless this run has.
    pub(crate) fn path(self, context: &Context) -> Result<PathBuf> {
        context.file(&self.file_name(), |output| {
            self.shape.write(self.rows, self.syntax, output).map_err(io::Error::other)
        })
    }
}
