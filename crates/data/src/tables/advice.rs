//! Columns that are read in a way that the user is unlikely to want.

use foldhash::HashSet;
use regretless_readers::{
    Excerpt,
    cells::{DateFormat, Dressed, is_number},
    number,
};

use crate::Message;

/// Fewer cells than this may all differ by chance.
const ENOUGH: usize = 50;
/// Fewer different amounts than this do well as categories.
const MANY_AMOUNTS: usize = 32;

/// Why a column's cells suggest another role than the one that it was given.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Doubt {
    Mixed,
    Codes,
    Shares,
    Dates,
    Prose,
    Ids,
    Amounts,
    Index,
}

impl Doubt {
    pub(super) fn of_numbers(cells: &[&str]) -> Option<Self> {
        let is_code =
            |it: &&str| it.len() > 2 && it.starts_with('0') && number::is_digits(it.as_bytes());
        let is_fraction =
            |it: &&str| number::float(it.as_bytes()).is_some_and(|it| it != 0.0 && it.abs() < 1.0);
        let has_two_scales =
            cells.iter().any(|it| it.ends_with('%')) && cells.iter().any(is_fraction);
        cells.iter().any(is_code).then_some(Self::Codes).or(has_two_scales.then_some(Self::Shares))
    }

    pub(super) fn of_categories(cells: &[&str]) -> Option<Self> {
        let most = |test: fn(&str) -> bool| {
            cells.iter().filter(|cell| !test(cell)).nth(cells.len().saturating_sub(1) / 2).is_none()
        };
        let distinct = cells.iter().collect::<HashSet<_>>().len();
        let has_words = |cell: &str| cell.split_whitespace().nth(3).is_some();
        if DateFormat::surely_fits(cells) {
            Some(Self::Dates)
        } else if 2 * distinct > cells.len().max(10) && most(has_words) {
            Some(Self::Prose)
        } else if distinct >= MANY_AMOUNTS && most(is_amount) {
            Some(Self::Amounts)
        } else {
            (cells.len() >= ENOUGH && 10 * distinct > 9 * cells.len()).then_some(Self::Ids)
        }
    }

    /// One warning for all the columns that have this doubt.
    pub(super) fn warning(self, names: &[String]) -> Message {
        let (subject, names) =
            (if names.len() == 1 { "column" } else { "each of the columns" }, Excerpt::list(names));
        let (cause, remedies): (_, &[&str]) = match self {
            Self::Mixed => ("mixes numbers and text, and is read as categories", &[]),
            Self::Codes => {
                ("has leading zeros, and is read as numbers", &["name codes in ⟦categorical⟧"])
            }
            Self::Shares => (
                "mixes percentages with plain fractions, and `0.5` is read as `0.5%`",
                &["write them in one way"],
            ),
            Self::Dates => (
                "holds dates, and a new date will be an unseen category",
                &["name it in ⟦ignored⟧", "in ⟦dates⟧"],
            ),
            Self::Prose => (
                "holds prose, and each whole cell is one category",
                &["name it in ⟦texts⟧ or ⟦ignored⟧"],
            ),
            Self::Ids => ("has a new category on nearly every row", &["name ids in ⟦ignored⟧"]),
            Self::Amounts => (
                "holds numbers that are stored as codes or have several units, and each is a category",
                &["write them as plain numbers", "name codes in ⟦categorical⟧ or ⟦ignored⟧"],
            ),
            Self::Index => (
                "is the index of a frame, and is ignored",
                &["to learn from it, name it in ⟦dates⟧, ⟦categorical⟧ or ⟦curves⟧"],
            ),
        };
        Message::new(format!("{subject} {names} {cause}")).with_remedies(remedies.iter().copied())
    }
}

fn is_amount(cell: &str) -> bool {
    let is_code = cell.len() > 1 && cell.starts_with('0') && number::is_digits(cell.as_bytes());
    let mut numerals = cell
        .split(|it: char| !it.is_ascii_digit() && !".,".contains(it))
        .filter(|it| it.contains(|it: char| it.is_ascii_digit()));
    let has_one_decimal = numerals.next().is_some_and(|it| {
        it.trim_matches(['.', ',']).contains(['.', ',']) && is_number(it.as_bytes())
    }) && numerals.next().is_none();
    has_one_decimal || !is_code && (is_number(cell.as_bytes()) || Dressed::of(cell).is_some())
}
