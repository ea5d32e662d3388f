//! The parts in a folder.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

/// Links can make a folder its own ancestor.
const DEEPEST: usize = 16;

/// The files in `folder` and below it, in name order. Names that start with `_` or `.`, such as
/// Spark's `_SUCCESS`, are not parts.
pub(super) fn parts(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut parts = Vec::new();
    gather(folder, 0, &mut parts)?;
    if parts.is_empty() { Err(io::Error::other("the folder holds no parts")) } else { Ok(parts) }
}

fn gather(folder: &Path, depth: usize, parts: &mut Vec<PathBuf>) -> io::Result<()> {
    if depth > DEEPEST {
        return Err(io::Error::other(format!("its folders nest more than {DEEPEST} deep")));
    }
    let names = fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name()));
    let mut names = names.collect::<io::Result<Vec<_>>>()?;
    names.retain(|name| !matches!(name.as_encoded_bytes(), [b'_' | b'.', ..]));
    names.sort();
    for path in names.iter().map(|name| folder.join(name)) {
        if path.is_dir() { gather(&path, depth + 1, parts)? } else { parts.push(path) }
    }
    Ok(())
}
