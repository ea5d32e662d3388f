//! Predictions as text, one for each row of the input.

use std::io::{self, BufWriter, Write};

use regretless::models::Prediction;

use crate::report::shortest;

/// How a prediction is written.
#[derive(Clone, Copy, Default)]
pub(crate) struct Style {
    pub(crate) json: bool,
    pub(crate) margins: bool,
    /// What to call the rows' tags, if they are written.
    pub(crate) tag: Option<&'static str>,
}

pub(crate) struct Lines<W: Write> {
    output: BufWriter<W>,
    style: Style,
    is_empty: bool,
}

impl<W: Write> Lines<W> {
    pub(crate) fn start(output: W, style: Style) -> io::Result<Self> {
        let mut output = BufWriter::new(output);
        if style.json {
            write!(output, r#"{{"predictions":["#)?;
        }
        Ok(Self { output, style, is_empty: true })
    }

    /// Writes and flushes, so that a program on the other end of a pipe gets its answers at once.
    pub(crate) fn write<'a>(
        &mut self,
        rows: impl Iterator<Item = Prediction<'a>>,
    ) -> io::Result<()> {
        let Style { json, margins, tag } = self.style;
        let mut rows = rows.map(|row| {
            let number = if margins { row.margin() } else { row.value() };
            (row.tag(), number.map(shortest))
        });
        if json {
            rows.try_for_each(|(tag, number)| {
                self.entry(tag, number.as_deref().unwrap_or("null"))
            })?;
        } else if tag.is_some() {
            let mut quoter = csv_core::Writer::new();
            for (tag, number) in rows {
                self.output.write_all(&cell(tag, &mut quoter))?;
                writeln!(self.output, "{}", number.unwrap_or_default())?;
            }
        } else {
            rows.try_for_each(|(_, number)| {
                writeln!(self.output, "{}", number.unwrap_or_default())
            })?;
        }
        self.output.flush()
    }

    pub(crate) fn finish(mut self) -> io::Result<()> {
        if self.style.json {
            writeln!(self.output, "]}}")?;
        }
        self.output.flush()
    }

    fn entry(&mut self, tag: &str, number: &str) -> io::Result<()> {
        let separator = if std::mem::take(&mut self.is_empty) { "" } else { "," };
        let Some(name) = self.style.tag else { return write!(self.output, "{separator}{number}") };
        let tag = serde_json::to_string(tag)?;
        write!(self.output, r#"{separator}{{"{name}":{tag},"prediction":{number}}}"#)
    }
}

/// `text` as a cell of CSV, with the comma after it.
fn cell(text: &str, quoter: &mut csv_core::Writer) -> Vec<u8> {
    // At worst every byte is a quote that is doubled.
    let mut cell = vec![0; 2 * text.len() + 3];
    let (_, _, length) = quoter.field(text.as_bytes(), &mut cell);
    let (_, ending) = quoter.delimiter(&mut cell[length..]);
    cell.truncate(length + ending);
    cell
}
