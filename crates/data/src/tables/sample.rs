//! The first rows of a table, whatever its format.

use super::names::Names;
use crate::Value;

/// What a file itself says of a column's type.
#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(not(feature = "arrow-60"), expect(dead_code, reason = "CSV has no types"))]
pub(crate) enum Storage {
    /// Nothing, as in CSV.
    Cells,
    Numbers,
    Strings,
    Categories,
}

#[derive(Clone, Copy)]
enum Cell {
    Missing,
    Number(f64),
    Integer(i64),
    /// Where it starts and ends in the sample's text.
    Text(u32, u32),
}

/// Values by column. Each column has one for every row.
pub(crate) struct Sample {
    pub(super) names: Vec<String>,
    pub(super) storage: Vec<Storage>,
    columns: Vec<Vec<Cell>>,
    text: String,
    numbers: usize,
}

impl Sample {
    pub(crate) fn new(names: Vec<String>, storage: Vec<Storage>) -> Self {
        Self {
            columns: vec![Vec::new(); names.len()],
            names,
            storage,
            text: String::new(),
            numbers: 0,
        }
    }

    pub(crate) fn rows(&self) -> usize {
        self.columns.first().map_or(0, Vec::len)
    }

    /// Whether this many rows and bytes tell numbers from text. Long rows make do with fewer.
    pub(crate) fn is_enough(rows: usize, bytes: usize) -> bool {
        rows >= 1000 || rows >= 32 && bytes >= 1 << 20 || rows >= 4 && bytes >= 1 << 24
    }

    pub(crate) fn is_complete(&self) -> bool {
        Self::is_enough(self.rows(), self.text.len() + size_of::<f64>() * self.numbers)
    }

    /// Appends a value to the column at `position`.
    pub(crate) fn push(&mut self, position: usize, value: Value<'_>) {
        self.numbers += usize::from(!matches!(value, Value::Text(_)));
        self.columns[position].push(match value {
            Value::Number(number) => Cell::Number(number),
            Value::Integer(it) => it.try_into().map_or(Cell::Number(it as f64), Cell::Integer),
            Value::Text(text) if u32::try_from(self.text.len() + text.len()).is_ok() => {
                self.text.push_str(text);
                Cell::Text((self.text.len() - text.len()) as u32, self.text.len() as u32)
            }
            _ => Cell::Missing,
        });
    }

    /// The values of the column at `position`. Text is trimmed, and numbers in CSV are still text.
    pub(crate) fn column(&self, position: usize) -> impl Iterator<Item = Value<'_>> {
        self.columns[position].iter().map(|&cell| self.value(cell))
    }

    /// Those of them that are text.
    pub(super) fn texts(&self, position: usize) -> impl Iterator<Item = &str> {
        self.column(position)
            .filter_map(|it| if let Value::Text(text) = it { Some(text) } else { None })
    }

    /// Appends rows of a later part, whose columns match by name, until there are enough.
    pub(super) fn extend(&mut self, later: &Self) {
        let names = Names::new(&later.names);
        let found: Vec<_> = self.names.iter().map(|name| names.find(name).ok().flatten()).collect();
        for row in 0..later.rows() {
            if self.is_complete() {
                break;
            }
            for (position, found) in found.iter().enumerate() {
                self.push(
                    position,
                    found.map_or(Value::Missing, |at| later.value(later.columns[at][row])),
                );
            }
        }
    }

    fn value(&self, cell: Cell) -> Value<'_> {
        match cell {
            Cell::Missing => Value::Missing,
            Cell::Number(number) => Value::Number(number),
            Cell::Integer(integer) => integer.into(),
            Cell::Text(start, end) => Value::Text(&self.text[start as usize..end as usize]),
        }
    }
}
