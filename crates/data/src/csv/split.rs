//! From a record to its cells.

use std::ops::Range;

use crate::{
    fault::{Excerpt, Fault},
    limits,
};

/// The cells of one record, without quotes and padding, in reusable buffers.
///
/// A quote opens a cell only at its start, after any spaces; elsewhere it is text. This agrees with
/// [`Framing`](crate::input::Framing).
#[derive(Clone, Default)]
pub(crate) struct Split {
    text: Vec<u8>,
    cells: Vec<Range<usize>>,
}

impl Split {
    pub(crate) fn read(&mut self, record: &[u8], delimiter: u8) -> Result<(), Fault> {
        self.text.clear();
        self.text.extend_from_slice(record);
        self.cells.clear();
        let mut start = 0;
        while start <= record.len() {
            if self.cells.len() == limits::COLUMNS {
                return Err(Fault::ManyColumns);
            }
            let padding =
                record[start..].iter().take_while(|&&byte| byte == b' ' && byte != delimiter);
            start += padding.count();
            let quoted = record.get(start) == Some(&b'"');
            if quoted {
                start = self.unquote(start + 1)?;
            }
            let length = record[start..].iter().take_while(|&&byte| byte != delimiter).count();
            let bare = start..start + length;
            if !quoted {
                self.cells.push(bare);
            } else if !trim(&record[bare.clone()]).is_empty() {
                return Err(Fault::AfterQuote(Excerpt::of(&record[bare])));
            }
            start += length + 1;
        }
        Ok(())
    }

    pub(crate) fn len(&self) -> usize {
        self.cells.len()
    }

    /// The cell at `position`, which is empty past the end.
    pub(crate) fn get(&self, position: usize) -> &[u8] {
        self.cells.get(position).map_or(&[], |cell| trim(&self.text[cell.clone()]))
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &[u8]> {
        (0..self.len()).map(|position| self.get(position))
    }

    /// The number of cells up to the last that is not empty.
    pub(crate) fn extent(&self) -> usize {
        (0..self.len()).rfind(|&position| !self.get(position).is_empty()).map_or(0, |last| last + 1)
    }

    /// Whether this is a row of a table of `width` columns, rather than blank.
    pub(crate) fn is_row_of(&self, width: usize) -> Result<bool, Fault> {
        match self.extent() {
            0 => Ok(false),
            found if found > width => Err(Fault::Width { found, expected: width }),
            _ if self.len() < width => Err(Fault::Width { found: self.len(), expected: width }),
            _ => Ok(true),
        }
    }

    /// Adds the quoted cell whose text begins at `start`, and gives the position after it.
    fn unquote(&mut self, start: usize) -> Result<usize, Fault> {
        let (mut read, mut written) = (start, start);
        loop {
            match self.text[read..] {
                [] => return Err(Fault::UnclosedQuote),
                [b'"', b'"', ..] => read += 1,
                [b'"', ..] => break,
                _ => {}
            }
            self.text[written] = self.text[read];
            (read, written) = (read + 1, written + 1);
        }
        self.cells.push(start..written);
        Ok(read + 1)
    }
}

/// Strips white space, with the no-break spaces that spreadsheets pad with.
pub(crate) fn trim(cell: &[u8]) -> &[u8] {
    match cell {
        [first, .., last] if !first.is_ascii() || !last.is_ascii() => {
            str::from_utf8(cell).map_or(cell.trim_ascii(), |text| text.trim().as_bytes())
        }
        _ => cell.trim_ascii(),
    }
}
