//! A result, as a short table or as one JSON object.

use std::io::{self, BufWriter, Write};

use regretless::data::Message;
use regretless::models::{Model, Objective, Score};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::flags::{chosen, spelled};

const WARNINGS: &str = "warnings";
/// A list of each class's figures, which is shown as a table of its own.
const CLASSES: &str = "classes";
/// A table shows this many entries of a list.
const SHOWN_ENTRIES: usize = 8;

/// Named values, in the order in which they are printed.
#[derive(Debug, Default)]
pub(crate) struct Report(Vec<(String, Value)>);

impl Report {
    pub(crate) fn add(&mut self, name: impl Into<String>, value: impl Into<Value>) -> &mut Self {
        self.0.push((name.into(), value.into()));
        self
    }

    /// Adds a field that does not apply to every run.
    pub(crate) fn add_any(&mut self, name: &str, value: Option<impl Into<Value>>) -> &mut Self {
        if let Some(value) = value {
            self.add(name, value);
        }
        self
    }

    /// Adds the figures that suit this loss, beside which its mean can be judged.
    pub(crate) fn add_figures(
        &mut self,
        score: &Score,
        objective: Objective,
        classes: &[String],
    ) -> &mut Self {
        self.add("baseline_loss", score.baseline_loss());
        match objective {
            Objective::Scalar(loss) if loss.is_classification() => self
                .add("accuracy", score.accuracy())
                .add("auc", score.auc())
                .add("average_precision", score.average_precision()),
            Objective::Scalar(_) => self.add("r2", score.r2()),
            _ => {
                let figures = classes.iter().enumerate().map(|(position, label)| {
                    let class = score.class(position);
                    let (rows, precision, recall) = (class.weight(), class.precision(), class.recall());
                    json!({"label": label, "weight": rows, "precision": precision, "recall": recall})
                });
                self.add("accuracy", score.accuracy()).add(CLASSES, figures.collect::<Vec<_>>())
            }
        }
    }

    /// Adds what a sample has chosen, if anything was left to one.
    pub(crate) fn add_choices(&mut self, model: &Model) -> &mut Self {
        let (trees, sample_rows) = model.schema().trees().unzip();
        self.add_any("chosen", chosen(model))
            .add_any("trees", trees)
            .add_any("sample_rows", sample_rows)
    }

    /// Adds a list that only JSON has, since a person reads them on standard error.
    pub(crate) fn add_warnings(&mut self, warnings: &[Message]) -> &mut Self {
        self.add(WARNINGS, warnings.iter().map(spelled).collect::<Vec<_>>())
    }

    pub(crate) fn print(&self, json: bool) -> io::Result<()> {
        self.write(io::stdout().lock(), json)
    }

    pub(crate) fn write(&self, mut output: impl Write, json: bool) -> io::Result<()> {
        if json {
            return write_json(output, self);
        }
        let rows = self
            .0
            .iter()
            .filter(|(name, _)| name != WARNINGS && name != CLASSES)
            .map(|(name, value)| [name.replace('_', " "), shown(value)]);
        write_table(&mut output, &rows.collect::<Vec<_>>())?;
        if let Some((_, Value::Array(classes))) = self.0.iter().find(|(name, _)| name == CLASSES) {
            let fields = ["label", "weight", "precision", "recall"];
            let rows = classes.iter().map(|class| fields.map(|field| shown(&class[field])));
            writeln!(output)?;
            write_table(
                output,
                &[fields.map(String::from)].into_iter().chain(rows).collect::<Vec<_>>(),
            )?;
        }
        Ok(())
    }
}

impl<V: Into<Value>> FromIterator<(String, V)> for Report {
    fn from_iter<I: IntoIterator<Item = (String, V)>>(fields: I) -> Self {
        Self(fields.into_iter().map(|(name, value)| (name, value.into())).collect())
    }
}

impl Serialize for Report {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

pub(crate) fn print_json(value: &impl Serialize) -> io::Result<()> {
    write_json(io::stdout().lock(), value)
}

fn write_json(output: impl Write, value: &impl Serialize) -> io::Result<()> {
    let mut output = BufWriter::new(output);
    serde_json::to_writer(&mut output, value)?;
    writeln!(output)?;
    output.flush()
}

/// Prints aligned columns. Control characters in users' names are spelled out, not obeyed.
pub(crate) fn print_table<const N: usize>(rows: &[[String; N]]) -> io::Result<()> {
    write_table(io::stdout().lock(), rows)
}

pub(crate) fn write_table<const N: usize>(
    output: impl Write,
    rows: &[[String; N]],
) -> io::Result<()> {
    let rows: Vec<_> = rows.iter().map(|row| row.each_ref().map(|cell| printable(cell))).collect();
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
    let widths: [usize; N] = std::array::from_fn(|column| width(column).unwrap_or(0).min(60));
    let mut output = BufWriter::new(output);
    for row in &rows {
        let cells = row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}"));
        writeln!(output, "{}", cells.collect::<Vec<_>>().join("  ").trim_end())?;
    }
    output.flush()
}

pub(crate) fn printable(text: &str) -> String {
    let is_plain = |it: char| !it.is_control() && !matches!(it, '\u{fffe}' | '\u{ffff}');
    let spell =
        |it: char| if is_plain(it) { it.to_string() } else { it.escape_default().to_string() };
    text.chars().map(spell).collect()
}

fn shown(value: &Value) -> String {
    match value {
        Value::Null => "none".into(),
        Value::Bool(yes) => if *yes { "yes" } else { "no" }.into(),
        Value::String(text) if text.is_empty() => "none".into(),
        Value::String(text) => text.clone(),
        Value::Number(number) if number.is_f64() => {
            number.as_f64().map(rounded).unwrap_or_default()
        }
        Value::Array(entries) => {
            let first: Vec<_> = entries.iter().take(SHOWN_ENTRIES).map(shown).collect();
            let more = entries.len() > SHOWN_ENTRIES;
            first.join(" ")
                + &if more { format!(" … ({} in all)", entries.len()) } else { String::new() }
        }
        other => other.to_string(),
    }
}

/// `number` to six significant digits.
pub(crate) fn rounded(number: f64) -> String {
    shortest(format!("{number:.5e}").parse().unwrap_or(number))
}

/// The shortest text that reads back as `number`, with an exponent only where it helps.
pub(crate) fn shortest(number: f64) -> String {
    let is_moderate = number == 0.0 || (1e-4..1e12).contains(&number.abs());
    if is_moderate { (number + 0.0).to_string() } else { format!("{number:e}") }
}
