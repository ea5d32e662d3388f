//! The parts of an input, as text.

use regretless_models::{Input, Result};
use regretless_readers::{
    Conventions, Progress,
    cells::Edition,
    input::{Chunk, Chunker, Content, Opening, Part},
    number::utf8,
};

/// The first part's name and any text, and the later parts.
pub(super) type Opened = ((String, Option<Chunker>), Vec<Part>);

/// The lines of a text that are not blank, each with its number.
pub(super) fn lines(input: &Input) -> Result<Vec<(u64, String)>> {
    let (mut text, mut chunk, mut lines) = (open(input)?.0.1, Chunk::default(), Vec::new());
    while lines.len() <= crate::MOST_ACTIONS + 1
        && text.as_mut().map_or(Ok(false), |it| it.next(&mut chunk))?
    {
        for record in chunk.records().filter(|it| !it.text.trim_ascii().is_empty()) {
            lines.push((record.line, utf8(record.text.trim_ascii())?.into()));
        }
    }
    Ok(lines)
}

pub(super) fn open(input: &Input) -> Result<Opened> {
    let mut parts = input.file()?.into_parts()?.0;
    Ok((text_of(parts.remove(0))?, parts))
}

pub(super) fn text_of(part: Part) -> Result<(String, Option<Chunker>)> {
    let (name, wanted) = (part.name.clone(), &|names: &[String]| vec![false; names.len()]);
    let content = part
        .open(Opening {
            threads: 1,
            progress: &Progress::default(),
            conventions: &Conventions::default(),
            edition: Edition::LATEST,
            wanted,
        })
        .map_err(|it| it.in_file(&name))?;
    Ok((
        name,
        if let Content::Text { text, is_sheet: false } = content { Some(text) } else { None },
    ))
}
