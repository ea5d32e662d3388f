//! The features of a block of rows, with the usual cells taken in bulk.
//!
//! A row that has nothing but numbers, none of them 0, joins a [dense block](crate::parsed::DenseBlock). In any other,
//! plain numbers and the ids of known [categories](super::categories) are copied, and any other cell goes to its
//! column's kind. A row that is bad, or is no ordinary row, is left to [`Binding::read`], which is the plain twin of
//! all this.

use std::ops::Range;

use regretless_readers::{
    RowBlock,
    cells::{Start, StoredRow},
};

use super::{Binding, categories::Categories};
use crate::{
    Result,
    columns::{
        ColumnKind, Fields, Located, PlainNumbers, Rules, Sink, built::Position, kinds::AnyKind,
    },
    ids::{BLANK, SharedIds},
    parsed::{Direct, Parsed, RowStart, Target},
};

/// Fewer numbers than this are copied sooner one by one than checked and copied together.
const MANY_NUMBERS: usize = 16;

/// Consecutive columns that are encoded alike.
#[derive(Clone)]
struct Stretch {
    way: Way,
    columns: Range<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum Way {
    Numbers,
    Categories,
    ByKind,
}

/// One thread's encoder for the blocks of a table.
#[derive(Clone)]
pub(crate) struct BlockEncoder<'a> {
    binding: &'a Binding,
    intercept: bool,
    stretches: Vec<Stretch>,
    /// The id of each column's own number.
    number_ids: Vec<u32>,
    /// All ids of a dense row, once they are known. A table that has more than numbers has none.
    dense_ids: Vec<u32>,
    /// The id of the feature that says that it is missing, once its kind has given one.
    blank_ids: Vec<u32>,
    categories: Categories,
}

impl<'a> BlockEncoder<'a> {
    /// There is none if features are hashed, or built from several columns, or cells are kept.
    pub(crate) fn new(binding: &'a Binding, intercept: bool) -> Option<Self> {
        let has_interactions =
            binding.plan.as_ref().is_some_and(|it| it.forest.is_some() || !it.crosses.is_empty());
        if binding.rules.mask.is_some() || has_interactions || binding.purpose.mode.keeps_cells() {
            return None;
        }
        let (mut stretches, mut categories) = (Vec::<Stretch>::new(), Categories::default());
        for (at, (column, position)) in binding.columns.iter().zip(&binding.positions).enumerate() {
            let Some(kind) = column.role.kind() else { continue };
            // A cell that is spelled just as a known category is then that category.
            let is_literal =
                binding.cells.has_usual_blanks() && column.notation.spellings.is_none();
            let way = match (kind, position) {
                (AnyKind::Numeric(_), _) => Way::Numbers,
                (AnyKind::Categorical(_), &Some(position))
                    if is_literal && column.notation.start != Start::Late =>
                {
                    categories.push(at, position);
                    Way::Categories
                }
                _ => Way::ByKind,
            };
            match stretches.last_mut().filter(|last| last.way == way && last.columns.end == at) {
                Some(last) => last.columns.end += 1,
                None => stretches.push(Stretch { way, columns: at..at + 1 }),
            }
        }
        let number_ids = vec![SharedIds::UNKNOWN; binding.columns.len()];
        Some(Self {
            binding,
            intercept,
            stretches,
            blank_ids: number_ids.clone(),
            number_ids,
            dense_ids: Vec::new(),
            categories,
        })
    }

    /// Looks up the ids that the rows of `block` need.
    pub(crate) fn look_up(&mut self, block: &impl RowBlock, ids: &SharedIds) {
        let numbers = self
            .stretches
            .iter()
            .filter(|it| it.way == Way::Numbers)
            .flat_map(|it| it.columns.clone());
        for column in numbers.clone().filter(|_| self.dense_ids.is_empty()) {
            if self.number_ids[column] == SharedIds::UNKNOWN {
                self.number_ids[column] = ids.lookup(column as u64);
            }
        }
        if self.dense_ids.is_empty()
            && self.stretches.iter().all(|it| it.way == Way::Numbers)
            && numbers.clone().all(|column| self.number_ids[column] != SharedIds::UNKNOWN)
        {
            let numbers = numbers.map(|column| self.number_ids[column]);
            self.dense_ids.extend(self.intercept.then_some(0).into_iter().chain(numbers));
        }
        self.categories.look_up(block, &ids.names);
    }

    /// Appends the rows of the block that was [looked up](Self::look_up), from `first` on. It stops at
    /// one that it cannot take, and gives that one's position.
    pub(crate) fn encode(
        &mut self,
        block: &impl RowBlock,
        first: usize,
        ids: &SharedIds,
        rows: &mut Parsed,
    ) -> Option<usize> {
        let binding = self.binding;
        let listed = if self.dense_ids.is_empty() { block.rows() - first } else { 0 };
        let mut direct = Direct::new(rows, ids, listed, binding.columns.len() + 1);
        for at in first..block.rows() {
            let (row, line, mut start) = (block.row(at), block.line(at), direct.start_row());
            let Binding { columns, positions, cells, .. } = binding;
            let numbers = PlainNumbers { first: binding.first_numeric, numbers: block.numbers(at) };
            let fields = Located {
                row: &binding.whole(&row),
                columns,
                positions,
                cells,
                numbers,
                absent: None,
            };
            binding.write_id(&row, direct.rows);
            let outcome = if self.push_dense(numbers, &mut start, &mut direct) {
                Ok(())
            } else {
                self.push_features(&fields, at, &mut direct)
            };
            let is_sound = outcome.is_ok()
                && !binding.totals.as_ref().is_some_and(|it| it.has(line, &row, false));
            if let Some(label) = binding.usual_label(&row, direct.rows).filter(|_| is_sound) {
                direct.end_row(&start, line, Target::new(Some(label)));
                continue;
            }
            match outcome.and_then(|()| binding.target(&row, direct.rows)) {
                Ok(target) if target.weight > 0.0 && is_sound => {
                    direct.end_row(&start, line, target)
                }
                _ => {
                    direct.abandon_row(&start);
                    return Some(at);
                }
            }
        }
        None
    }

    /// Adds the row that has these `numbers` to the dense block, and tells whether it belongs there.
    #[inline(always)]
    fn push_dense(
        &self,
        numbers: PlainNumbers<'_>,
        start: &mut RowStart,
        direct: &mut Direct<'_>,
    ) -> bool {
        let parts = || self.stretches.iter().map(|it| numbers.of(it.columns.clone()));
        let is_dense =
            !self.dense_ids.is_empty() && parts().all(|it| it.is_some_and(are_all_there));
        if is_dense {
            direct.put_dense(start, &self.dense_ids, self.intercept, parts().flatten());
        }
        is_dense
    }

    #[inline(always)]
    fn push_features(
        &mut self,
        fields: &Located<'_, impl StoredRow>,
        at: usize,
        direct: &mut Direct<'_>,
    ) -> Result<()> {
        let (numbers, mut category_ids) = (fields.numbers, self.categories.ids_from(at));
        direct.make_room();
        direct.put_known(|ids, values| {
            (ids[0], values[0]) = (0, 1.0);
            self.intercept.into()
        });
        for Stretch { way, columns } in &self.stretches {
            let mut next = columns.start;
            while next < columns.end {
                let left = columns.end - next;
                direct.put_known(
                    #[inline(always)]
                    |ids, values| {
                        let room = (&mut ids[..left], &mut values[..left]);
                        let (read, written) = match way {
                            Way::Numbers => {
                                let plain = numbers
                                    .numbers
                                    .get(next.wrapping_sub(numbers.first)..)
                                    .unwrap_or_default();
                                copy_numbers(&self.number_ids[next..columns.end], plain, room)
                            }
                            Way::Categories => {
                                copy_categories(&category_ids[next - columns.start..][..left], room)
                            }
                            Way::ByKind => (0, 0),
                        };
                        next += read;
                        written
                    },
                );
                if next < columns.end {
                    let is_blank = *way == Way::Numbers && fields.is_empty(next);
                    match self.blank_ids[next] {
                        id if is_blank && id != SharedIds::UNKNOWN => {
                            direct.rows.missing.push(next as u64);
                            direct.push(id, 1.0);
                        }
                        _ => {
                            let before = direct.end();
                            push_by_kind(self.binding, next, fields, direct)?;
                            if is_blank && direct.end() == before + 1 {
                                self.blank_ids[next] = direct.rows.indices[before];
                            }
                        }
                    }
                    next += 1;
                }
            }
            if *way == Way::Categories {
                category_ids = &category_ids[columns.len()..];
            }
        }
        Ok(())
    }
}

#[inline(never)]
fn push_by_kind(
    binding: &Binding,
    column: usize,
    fields: &impl Fields,
    direct: &mut Direct<'_>,
) -> Result<()> {
    let mut sink = ColumnSink { column, rules: &binding.rules, direct };
    binding.columns[column]
        .role
        .kind()
        .map_or(Ok(()), |kind| kind.encode(column, fields, &mut sink))
}

/// Whether none is 0 or NaN.
#[inline(always)]
fn are_all_there(numbers: &[f64]) -> bool {
    numbers.iter().fold(true, |all, number| all & (number.abs() > 0.0))
}

/// Writes the `numbers` that are not 0, up to the first that is NaN or has no id. Gives how many it has
/// read and written.
#[inline(always)]
fn copy_numbers(
    known: &[u32],
    numbers: &[f64],
    (ids, values): (&mut [u32], &mut [f64]),
) -> (usize, usize) {
    if let Some(numbers) = numbers.get(..known.len()).filter(|it| it.len() >= MANY_NUMBERS) {
        let are_known = known.iter().fold(true, |all, &id| all & (id != SharedIds::UNKNOWN));
        if are_known && are_all_there(numbers) {
            ids.copy_from_slice(known);
            values.copy_from_slice(numbers);
            return (known.len(), known.len());
        }
    }
    let (mut read, mut written) = (0, 0);
    for (&id, &number) in known.iter().zip(numbers) {
        let counts = number != 0.0;
        if number.is_nan() | (id == SharedIds::UNKNOWN) & counts {
            break;
        }
        (ids[written], values[written]) = (id, number);
        (read, written) = (read + 1, written + usize::from(counts));
    }
    (read, written)
}

/// The same for categories, up to the first that was not found.
#[inline(always)]
fn copy_categories(found: &[u32], (ids, values): (&mut [u32], &mut [f64])) -> (usize, usize) {
    let (mut read, mut written) = (0, 0);
    for &id in found.iter().take_while(|&&id| id != SharedIds::UNKNOWN) {
        ids[written] = id;
        (read, written) = (read + 1, written + usize::from(id != BLANK));
    }
    values[..read].fill(1.0);
    (read, written)
}

/// Where a column's kind puts its features.
struct ColumnSink<'a, 'rows> {
    column: usize,
    rules: &'a Rules,
    direct: &'a mut Direct<'rows>,
}

impl Sink for ColumnSink<'_, '_> {
    fn rules(&self) -> &Rules {
        self.rules
    }

    #[inline]
    fn push(&mut self, part: &str, value: f64) {
        match part {
            _ if value == 0.0 => {}
            "" => self.direct.push_key(self.column as u64, value),
            _ => self.direct.push_name(self.column, part, value),
        }
    }

    fn push_numbered(&mut self, number: usize, value: f64) {
        if value != 0.0 {
            self.direct
                .push_key(Position::Numbered { column: self.column, number }.index() as u64, value);
        }
    }

    fn mark_missing(&mut self) {
        self.direct.rows.missing.push(self.column as u64);
    }

    fn mark_numeral(&mut self) {
        self.direct.mark_numeral();
    }
}
