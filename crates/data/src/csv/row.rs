//! A record's cells, by the schema's columns.

use std::{cell::OnceCell, ops::Range};

use super::Split;
use crate::{
    Value,
    columns::Fields,
    fault::Fault,
    parse::decimal::Decimals,
    tables::{Binding, CellRules},
};

pub(super) struct Row<'a> {
    positions: &'a [Option<usize>],
    rules: &'a CellRules,
    /// The numbers of the columns from `first_number` on, or NaN where that takes a closer look.
    numbers: &'a [f64],
    first_number: usize,
    cells: &'a Split,
    /// All cells, if they are UTF-8. One check of them all takes as long as that of one.
    text: OnceCell<Option<&'a str>>,
}

impl<'a> Row<'a> {
    /// The cells of the `numeric` columns are read at once, in `decimals`.
    #[inline]
    pub(super) fn new(
        (binding, rules, numeric): (&'a Binding, &'a CellRules, Range<usize>),
        cells: &'a Split,
        decimals: &'a mut Decimals,
    ) -> Self {
        let (positions, first_number, text) = (&binding.positions[..], numeric.start, cells.text());
        let spans = positions[numeric].iter().map(|it| it.map_or(0..0, |it| cells.span(it)));
        let onward = spans.map(|span| (&text[span.start..], span.end - span.start));
        let numbers = rules.plain_mark().map_or(&[][..], |mark| decimals.read(onward, mark));
        Self { positions, rules, numbers, first_number, cells, text: OnceCell::new() }
    }

    #[inline]
    pub(super) fn cell(&self, column: usize) -> &[u8] {
        self.positions[column].map_or(&[], |position| self.cells.get(position))
    }

    #[inline(always)]
    fn span(&self, column: usize) -> Range<usize> {
        self.positions[column].map_or(0..0, |position| self.cells.span(position))
    }
}

impl Fields for Row<'_> {
    #[inline(always)]
    fn value(&self, column: usize) -> Result<Value<'_>, Fault> {
        let text = self.text.get_or_init(|| str::from_utf8(self.cells.text()).ok());
        match text.and_then(|text| text.get(self.span(column))) {
            Some(cell) => self.rules.padded_value(cell),
            None => self.rules.value(self.cell(column)),
        }
    }

    #[inline(always)]
    fn number(&self, column: usize) -> Result<Option<f64>, Fault> {
        match self.numbers.get(column.wrapping_sub(self.first_number)) {
            Some(&number) if !number.is_nan() => Ok(Some(number)),
            _ if self.span(column).is_empty() => Ok(None),
            _ => self.rules.number(self.cell(column)),
        }
    }
}
