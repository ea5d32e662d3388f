//! A run of rows, by column.

use regretless_numerics::in_parallel;

use crate::{
    Names, OwnedValue, Value,
    cells::{CellRules, StoredRow},
    scan::decimals::read_decimals,
};

/// What a source itself says of a column's type. Its first values settle the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Storage {
    /// Nothing: every cell is text, as in CSV.
    Cells,
    /// Each cell has a type of its own, as in a dictionary or in JSON. Texts are read as those of CSV
    /// are, except that whole numbers with zeros before them are codes.
    Values,
    /// Numbers.
    Numbers,
    /// Strings. Whole numbers that were stored so are codes.
    Strings,
    /// Categories, whatever they look like.
    Categories,
    /// The labels of the rows, such as the index of pandas. They are ignored unless a setting names them.
    Index,
}

impl Storage {
    /// Whether `name` is what pandas calls an index that had none, when it writes one as a column.
    pub fn is_unnamed_index(name: &str) -> bool {
        name.starts_with("__index_level_")
    }
}

#[derive(Clone, Copy, Debug)]
enum Cell {
    Missing,
    Number(f64),
    Integer(i64),
    /// Where it starts and ends in the sample's text.
    Text(u32, u32),
}

/// A block of typed cells, by column. It holds a table's first rows, a sample, or a single row.
#[derive(Clone, Debug, Default)]
pub struct Cells {
    /// The name of each column. A block whose columns are known by position has none.
    pub names: Vec<String>,
    /// What the source says of each named column's type.
    pub storage: Vec<Storage>,
    /// The line of each row.
    pub lines: Vec<u64>,
    /// The cells past the end of one are missing.
    columns: Vec<Vec<Cell>>,
    text: String,
    numbers: usize,
}

impl Cells {
    /// A block with these columns, and no rows.
    pub fn new(header: impl IntoIterator<Item = (String, Storage)>) -> Self {
        let (names, storage) = header.into_iter().unzip();
        Self { names, storage, ..Self::default() }
    }

    /// One row, whose columns have no names yet.
    pub fn of_row(line: u64, row: &dyn StoredRow, rules: &CellRules) -> Self {
        let mut sample = Self::new(vec![(String::new(), Storage::Values); row.width()]);
        sample.push(line, row, rules);
        sample
    }

    /// Makes room for so many more `rows` in each named column.
    pub(crate) fn reserve(&mut self, rows: usize) {
        self.columns.resize_with(self.columns.len().max(self.names.len()), Vec::new);
        self.columns.iter_mut().for_each(|column| column.reserve_exact(rows));
    }

    /// The number of rows.
    #[inline]
    pub fn rows(&self) -> usize {
        self.lines.len()
    }

    /// Whether this many rows and bytes tell numbers from text. Long rows make do with fewer.
    pub fn is_enough(rows: usize, bytes: usize) -> bool {
        rows >= 1000 || rows >= 32 && bytes >= 1 << 20 || rows >= 4 && bytes >= 1 << 24
    }

    /// Whether it has [enough](Self::is_enough).
    pub fn is_complete(&self) -> bool {
        Self::is_enough(self.rows(), self.bytes())
    }

    /// The length of its texts, and eight for each other cell.
    #[inline]
    pub fn bytes(&self) -> usize {
        self.text.len() + size_of::<f64>() * self.numbers
    }

    /// Appends a row that has these `cells`, from the first column on.
    pub fn push_row<'a>(&mut self, line: u64, cells: impl Iterator<Item = Value<'a>>) {
        cells.enumerate().for_each(|(position, cell)| self.set(position, cell));
        self.lines.push(line);
    }

    /// Appends a row. A cell that cannot be read is missing here, and is reported in its turn.
    pub fn push(&mut self, line: u64, row: &(impl StoredRow + ?Sized), rules: &CellRules) {
        self.push_values(line, |position| rules.value(row.cell(position).unwrap_or_default()));
    }

    /// Appends the row that has `value_at` each position.
    pub fn push_values<'a>(&mut self, line: u64, value_at: impl Fn(usize) -> Value<'a>) {
        self.push_row(line, (0..self.names.len()).map(value_at));
    }

    /// Sets a cell of the next row, which is there once its [line](Self::lines) is.
    #[inline(always)]
    pub fn set(&mut self, position: usize, value: Value<'_>) {
        self.numbers += usize::from(!matches!(value, Value::Text(_)));
        let cell = self.keep(value);
        self.columns.resize_with(self.columns.len().max(position + 1), Vec::new);
        self.columns[position].resize(self.lines.len(), Cell::Missing);
        self.columns[position].push(cell);
    }

    #[inline(always)]
    fn keep(&mut self, value: Value<'_>) -> Cell {
        match value {
            Value::Number(number) => Cell::Number(number),
            Value::Integer(it) => it.try_into().map_or(Cell::Number(it as f64), Cell::Integer),
            Value::Text(text) if u32::try_from(self.text.len() + text.len()).is_ok() => {
                self.text.push_str(text);
                Cell::Text((self.text.len() - text.len()) as u32, self.text.len() as u32)
            }
            _ => Cell::Missing,
        }
    }

    /// Puts in place of each cell of a column what `restate` makes of it.
    pub fn restate(&mut self, position: usize, mut restate: impl FnMut(Value<'_>) -> OwnedValue) {
        let restated: Vec<_> = self.column(position).map(&mut restate).collect();
        let cells = restated.iter().map(|it| self.keep(it.value())).collect();
        self.columns.resize_with(self.columns.len().max(position + 1), Vec::new);
        self.columns[position] = cells;
    }

    /// The cells of one row, up to the last column that any row has set.
    pub fn row(&self, row: usize) -> impl ExactSizeIterator<Item = Value<'_>> {
        (0..self.columns.len()).map(move |position| self.get(position, row))
    }

    /// Drops all but the first so many `rows`, and any cells of the next.
    pub fn truncate(&mut self, rows: usize) {
        self.lines.truncate(rows);
        self.columns.iter_mut().for_each(|column| column.truncate(rows));
        if rows == 0 {
            self.text.clear();
            self.numbers = 0;
        }
    }

    /// Adds a column that the rows so far have left out.
    pub fn insert_blank_column(&mut self, position: usize, name: String, storage: Storage) {
        self.names.insert(position, name);
        self.storage.insert(position, storage);
        self.columns.insert(position.min(self.columns.len()), Vec::new());
        self.numbers += self.rows();
    }

    /// The values of the column at `position`. Text is trimmed, and numbers in CSV are still text.
    #[inline]
    pub fn column(&self, position: usize) -> impl Iterator<Item = Value<'_>> + Clone {
        (0..self.rows()).map(move |row| self.get(position, row))
    }

    /// What `examine` makes of each named column, given its position. If there are many cells, up to so many `threads`
    /// share the work. No row is learned until a table's sample has been examined.
    pub fn each_column<T: Send>(
        &self,
        threads: usize,
        examine: impl Fn(usize) -> T + Sync,
    ) -> Vec<T> {
        /// A thread is not worth starting for fewer.
        const CELLS_PER_THREAD: usize = 4096;
        let width = self.names.len();
        in_parallel(width, threads.min(width * self.rows() / CELLS_PER_THREAD), examine)
    }

    /// What `read` makes of each value of a column. Texts that are plain decimals with a point are read in bulk instead, as
    /// most of a wide table's are.
    pub fn numbers(&self, position: usize, read: impl Fn(Value<'_>) -> f64) -> Vec<f64> {
        let span = |cell: &Cell| match *cell {
            Cell::Text(start, end) if start as usize + 16 <= self.text.len() => {
                [start, end - start]
            }
            _ => [0; 2],
        };
        let cells =
            self.columns.get(position).filter(|_| self.text.len() >= 16).into_iter().flatten();
        let (spans, mut numbers): (Vec<_>, _) =
            (cells.take(self.rows()).map(span).collect(), vec![f64::NAN; self.rows()]);
        read_decimals(self.text.as_bytes(), &spans, b'.', &mut numbers[..spans.len()]);
        for (row, number) in numbers.iter_mut().enumerate().filter(|it| it.1.is_nan()) {
            *number = read(self.get(position, row));
        }
        numbers
    }

    /// Those of them that are text.
    #[inline]
    pub fn texts(&self, position: usize) -> impl Iterator<Item = &str> {
        self.column(position)
            .filter_map(|it| if let Value::Text(text) = it { Some(text) } else { None })
    }

    /// The cell of a row in the column at `position`.
    #[inline(always)]
    pub fn get(&self, position: usize, row: usize) -> Value<'_> {
        match *self
            .columns
            .get(position)
            .and_then(|column| column.get(row))
            .unwrap_or(&Cell::Missing)
        {
            Cell::Missing => Value::Missing,
            Cell::Number(number) => Value::Number(number),
            Cell::Integer(integer) => integer.into(),
            Cell::Text(start, end) => Value::Text(&self.text[start as usize..end as usize]),
        }
    }

    /// Appends rows of a later part, whose columns match by name, until there are enough.
    pub fn extend(&mut self, later: &Self) {
        let names = Names::new(&later.names);
        let found: Vec<_> = self.names.iter().map(|name| names.find(name).ok().flatten()).collect();
        for (row, &line) in later.lines.iter().enumerate() {
            if self.is_complete() {
                break;
            }
            self.push_values(line, |position| {
                found[position].map_or(Value::Missing, |at| later.get(at, row))
            });
        }
    }

    /// Drops the rows at these positions, which ascend.
    pub fn remove(&mut self, rows: &[usize]) {
        for &row in rows.iter().rev() {
            self.lines.remove(row);
            self.columns.iter_mut().filter(|it| row < it.len()).for_each(|it| _ = it.remove(row));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Cells, Value};

    #[test]
    fn numbers_in_bulk_are_those_that_each_cell_has() {
        let (mut cells, texts) =
            (Cells::default(), ["1.5", "-20", "1e3", "x", "0.000001"].repeat(5));
        for text in texts {
            cells.push_row(1, [Value::Text(text)].into_iter());
        }
        cells.push_row(1, [Value::Number(7.0)].into_iter());
        let read = |cell: Value<'_>| {
            if let Value::Text(text) = cell { text.parse().unwrap_or(-1.0) } else { 7.0 }
        };
        assert_eq!(cells.numbers(0, read), cells.column(0).map(read).collect::<Vec<_>>());
    }
}
