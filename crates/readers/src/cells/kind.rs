//! What the cells of a column show together: whether they are numbers, and with which decimal mark.

use std::{borrow::Cow, collections::HashSet};

use super::{
    Decimal, Dressed, is_number,
    numeral::{with_comma, with_point},
    seconds_of,
};
use crate::{Value, number};

/// What a column's cells are, taken together.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// Numbers, perhaps with stray text that will be refused on its own line.
    Numbers,
    /// More numbers than text, but too much text to be stray.
    Mixed,
    /// Mostly text.
    Text,
}

impl Kind {
    /// The kind of a column of values, some of which may be stored as numbers.
    pub fn of_values<'a>(values: impl Iterator<Item = Value<'a>>) -> Self {
        let written = values.filter_map(|value| match value {
            Value::Missing => None,
            Value::Text(text) => Some(Cow::Borrowed(text)),
            Value::Number(number) => Some(format!("{number:?}").into()),
            Value::Integer(integer) => Some(integer.to_string().into()),
        });
        Self::of(written.collect::<Vec<_>>().iter().map(|it| it.as_bytes()))
    }

    /// The kind of a column that has these `cells`, beside any that are missing.
    pub(crate) fn of<'a>(cells: impl Iterator<Item = &'a [u8]>) -> Self {
        let cells: Vec<&[u8]> = cells.collect();
        if are_hex_ids(&cells) {
            return Self::Text;
        }
        let (numbers, texts): (Vec<_>, Vec<_>) =
            cells.iter().partition(|cell| resembles_number(cell));
        let distinct = |cells: &[&[u8]]| cells.iter().collect::<HashSet<_>>().len();
        let few_strays = texts.len() <= numbers.len().min(2).max(cells.len() / 10);
        // One or two words among many different numbers are somebody's markers for missing values.
        if few_strays || distinct(&texts) <= 2 && distinct(&numbers) > 10 {
            Self::Numbers
        } else if numbers.len() > texts.len() {
            Self::Mixed
        } else {
            Self::Text
        }
    }
}

/// Ids such as `68fd1e64` can also read as numbers: `12345678`, `1e345678`.
fn are_hex_ids(cells: &[&[u8]]) -> bool {
    const SHORTEST: usize = 6;
    let width = cells.first().map_or(0, |cell| cell.len());
    width >= SHORTEST
        && cells.iter().all(|cell| cell.len() == width && cell.iter().all(u8::is_ascii_hexdigit))
        && cells.iter().any(|cell| cell.iter().any(u8::is_ascii_alphabetic))
}

impl Decimal {
    /// The mark that most of `cells` need in order to be numbers.
    pub(crate) fn infer<'a>(cells: impl Iterator<Item = &'a [u8]>, delimiter: u8) -> Self {
        let vote = |cell| {
            // Only three digits after a point could be thousands.
            if let Some(decimals) = number::plain_decimals(cell).filter(|&it| it != 3) {
                return isize::from(decimals > 0);
            }
            let dressed = str::from_utf8(cell).ok().and_then(Dressed::of);
            let digits = dressed.map_or(cell, |it| it.digits.as_bytes());
            isize::from(with_point(digits).is_some()) - isize::from(with_comma(digits).is_some())
        };
        let (mut lead_of_point, mut votes) = (0_isize, cells.map(vote));
        // The rest need no look once they are too few to change the outcome.
        while votes.size_hint().1.is_none_or(|left| left >= lead_of_point.unsigned_abs())
            && let Some(vote) = votes.next()
        {
            lead_of_point += vote;
        }
        match lead_of_point {
            1.. => Self::Point,
            ..0 => Self::Comma,
            0 if delimiter == b';' => Self::Unknown,
            0 => Self::LikelyPoint,
        }
    }
}

/// Whether `cell` is a number or a length of time, or is dressed as only numbers are, like `12%`,
/// `$3.50` and `(40)`. One such as `3B` or `5 kg` may as well be a category.
pub(crate) fn resembles_number(cell: &[u8]) -> bool {
    let is_dressed = |text| Dressed::of(text).is_some_and(|it| it.is_surely_number());
    let is_duration = |text: &str| text.contains("day") && seconds_of(text).is_some();
    is_number(cell) || str::from_utf8(cell).is_ok_and(|text| is_dressed(text) || is_duration(text))
}
