//! Replacing a file all at once.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::{Error, Result};

/// A path that can be written, found out before a long run rather than after it.
///
/// A write goes to a temporary file in the same folder, which is flushed to the disk and then
/// renamed. So a crash or a full disk leaves the old contents or the new, never a mixture.
///
/// ```
/// use regretless_models::OutputFile;
///
/// assert!(OutputFile::new("no/such/folder/model").is_err());
/// ```
#[derive(Clone, Debug)]
pub struct OutputFile {
    path: PathBuf,
    /// The path with links followed, so that a link stays one.
    target: PathBuf,
}

impl OutputFile {
    /// Tests that `path` can be written, without changing it.
    ///
    /// # Errors
    ///
    /// If it is a folder, or its folder is missing or closed to writing.
    pub fn new(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref().to_owned();
        let file = Self { target: path.canonicalize().unwrap_or_else(|_| path.clone()), path };
        let outcome = match fs::metadata(&file.path) {
            Ok(existing) if existing.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
            Ok(existing) if !existing.is_file() => Ok(()),
            _ => file.temporary().map(drop),
        };
        outcome.map_err(|error| file.failure(error))?;
        Ok(file)
    }

    /// Replaces the file's contents. A device or a pipe is written in place.
    ///
    /// # Errors
    ///
    /// If the write fails. A file is then as it was.
    pub fn write(&self, contents: &[u8]) -> Result<()> {
        if self.is_stream() {
            return fs::write(&self.path, contents).map_err(|error| self.failure(error));
        }
        self.replace(|file| file.write_all(contents))
    }

    /// Whether the path is a device or a pipe, which cannot be replaced.
    pub(super) fn is_stream(&self) -> bool {
        fs::metadata(&self.path).is_ok_and(|existing| !existing.is_file())
    }

    /// Replaces the file with a new one that `fill` has written.
    pub(super) fn replace(&self, fill: impl FnOnce(&mut fs::File) -> io::Result<()>) -> Result<()> {
        self.fill_and_rename(fill).map_err(|error| self.failure(error))
    }

    fn failure(&self, error: io::Error) -> Error {
        Error::io("write", &self.path, error)
    }

    fn fill_and_rename(
        &self,
        fill: impl FnOnce(&mut fs::File) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut temporary = self.temporary()?;
        if let Ok(existing) = fs::metadata(&self.path) {
            temporary.as_file().set_permissions(existing.permissions())?;
        }
        fill(temporary.as_file_mut())?;
        temporary.as_file().sync_all()?;
        temporary.persist(&self.target)?;
        Ok(())
    }

    fn temporary(&self) -> io::Result<NamedTempFile> {
        let folder = self.target.parent().filter(|folder| !folder.as_os_str().is_empty());
        // `create_new` gives the usual permissions, where a temporary file's would be private.
        tempfile::Builder::new()
            .prefix(".regretless-")
            .make_in(folder.unwrap_or(".".as_ref()), |path| fs::File::create_new(path))
    }
}
