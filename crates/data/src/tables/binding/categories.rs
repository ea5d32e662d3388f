//! The ids of a block's categories. They are named a column at a time, and then looked up together, so that their
//! loads overlap.

use regretless_readers::RowBlock;

use crate::ids::{Name, Names, SEEDS};

/// The columns that are looked up in bulk, and what was found for the last block.
#[derive(Clone, Default)]
pub(super) struct Categories {
    columns: Vec<Category>,
    /// Row by row, the name in each column, and what [was found](Names::find_each) for it.
    names: Vec<Name>,
    ids: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Category {
    column: usize,
    /// Where the table has it.
    position: usize,
    /// Whether all its cells in the last block had at most eight bytes.
    is_short: bool,
}

impl Categories {
    pub(super) fn push(&mut self, column: usize, position: usize) {
        self.columns.push(Category { column, position, is_short: false });
    }

    /// The ids from those of the row at `at` on.
    #[inline(always)]
    pub(super) fn ids_from(&self, at: usize) -> &[u32] {
        &self.ids[at * self.columns.len()..]
    }

    pub(super) fn look_up(&mut self, block: &impl RowBlock, table: &Names) {
        let width = self.columns.len();
        self.names.clear();
        self.names.resize(block.rows() * width, Name::NONE);
        self.ids.resize(self.names.len(), 0);
        for (first, own) in self.columns.iter_mut().enumerate().filter(|_| block.rows() > 0) {
            let room = (&mut self.names[first..], width);
            own.is_short = match u16::try_from(own.column).ok().filter(|_| own.is_short) {
                Some(column) => name_short_cells(block, (column, own.position), room),
                None => name_cells(block, (own.column, own.position), room),
            };
        }
        table.find_each(&self.names, &mut self.ids);
    }
}

/// Writes the name of each text of a `column`, a `stride` apart. Tells whether all have at most eight bytes.
#[inline(never)]
fn name_cells(
    block: &impl RowBlock,
    (column, position): (usize, usize),
    (names, stride): (&mut [Name], usize),
) -> bool {
    let (seeds, mut longest) = (&*SEEDS, 0);
    block.each_text(
        position,
        #[inline(always)]
        |at, text, length| {
            names[at * stride] = seeds.name_at_start_of(column, text, length);
            longest = longest.max(length);
        },
    );
    longest <= 8
}

/// The same, and quicker if they do.
#[inline(never)]
fn name_short_cells(
    block: &impl RowBlock,
    (column, position): (u16, usize),
    (names, stride): (&mut [Name], usize),
) -> bool {
    let (seeds, mut are_short) = (&*SEEDS, true);
    block.each_text(
        position,
        #[inline(always)]
        |at, text, length| {
            if let Some(name) = seeds.short_name_at_start_of(column, text, length) {
                names[at * stride] = name;
            } else {
                std::hint::cold_path();
                are_short = false;
            }
        },
    );
    are_short || name_cells(block, (column.into(), position), (names, stride))
}
