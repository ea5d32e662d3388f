//! One prediction for each row of an input, the skipped ones included.

use std::ops::Range;

use regretless_data::Batch;
use regretless_oracles::Loss;

/// What a model made of one row of an input.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Prediction<'a> {
    loss: Loss,
    margin: Option<f64>,
    line: u64,
    tag: &'a str,
}

impl<'a> Prediction<'a> {
    /// The loss's response to the margin, such as a probability. A skipped row has none.
    pub fn value(&self) -> Option<f64> {
        self.margin.map(|margin| self.loss.response(margin))
    }

    /// The linear model's value, with the row's offset and before the link.
    pub fn margin(&self) -> Option<f64> {
        self.margin
    }

    /// The line on which the row starts, counted from 1.
    pub fn line(&self) -> u64 {
        self.line
    }

    /// The row's id or tag, if the input's options ask for one, and otherwise empty.
    pub fn tag(&self) -> &'a str {
        self.tag
    }
}

/// The predictions for the rows of `batch` from `start` on, which have these `margins` without
/// their offsets. Each is followed by the rows that were skipped after it, and if `is_first`, those
/// skipped at the top of the batch come before all.
pub(crate) fn in_order<'a>(
    batch: &'a Batch,
    (start, is_first): (usize, bool),
    margins: &'a [f64],
    loss: Loss,
) -> impl Iterator<Item = Prediction<'a>> {
    let places: Range<usize> = start + usize::from(!is_first)..start + margins.len() + 1;
    let mut skipped = batch.skipped().filter(move |it| places.contains(&it.position())).peekable();
    let mut rows = (start..).zip(margins).peekable();
    std::iter::from_fn(move || {
        let next = rows.peek().map_or(usize::MAX, |&(position, _)| position);
        if let Some(row) = skipped.next_if(|it| it.position() <= next) {
            return Some(Prediction { loss, margin: None, line: row.line(), tag: row.tag() });
        }
        let (position, margin) = rows.next()?;
        let row = batch.get(position);
        Some(Prediction {
            loss,
            margin: Some(margin + row.offset()),
            line: row.line(),
            tag: row.tag(),
        })
    })
}
