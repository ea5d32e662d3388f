//! What a sample shows about a column of dates.

use super::{quantile, sample::counts, sorted};
use crate::{
    columns::{
        calendar::{self, Order, Readings},
        kinds::date::Date,
    },
    fault::Fault,
};

/// Each moment is a category too if it has this many rows on average.
const ROWS_PER_LEVEL: usize = 4;

/// Whether nine cells in ten are dates. Digits alone may as well be codes, and do not count.
pub(super) fn are_dates(cells: &[&str]) -> bool {
    let present = || cells.iter().filter(|cell| !cell.is_empty());
    let is_date = |cell: &str| cell.parse::<f64>().is_err() && Readings::of(cell).is_date();
    let tolerated = present().count() / 10;
    present().next().is_some() && present().filter(|it| !is_date(it)).nth(tolerated).is_none()
}

/// The plan for `cells`, or the first row that cannot be read, and why.
pub(super) fn plan(cells: &[&str], order: Option<Order>) -> Result<Date, (usize, Fault)> {
    let present = || cells.iter().enumerate().filter(|(_, cell)| !cell.is_empty());
    let order = order.or_else(|| shown_order(present().map(|(_, cell)| *cell)));
    let mut date = Date::new(order);
    let seconds = present()
        .map(|(row, cell)| date.parse(cell).map(calendar::seconds).map_err(|fault| (row, fault)));
    let seconds = sorted(seconds.collect::<Result<Vec<_>, _>>()?);
    date.origin = quantile(&seconds, 0.5).unwrap_or(0.0);
    date.has_levels = !seconds.is_empty() && seconds.len() >= ROWS_PER_LEVEL * counts(cells).len();
    Ok(date)
}

/// The order of most of the cells that have a day above 12.
fn shown_order<'a>(cells: impl Iterator<Item = &'a str>) -> Option<Order> {
    let votes = cells
        .map(Readings::of)
        .map(|it| i64::from(it.day_first.is_some()) - i64::from(it.month_first.is_some()));
    match votes.sum::<i64>() {
        0 => None,
        1.. => Some(Order::DayFirst),
        _ => Some(Order::MonthFirst),
    }
}
