//! A feature of value 1 for each category.

use std::io::{Cursor, Write};

use serde::{Deserialize, Serialize};

use super::{ColumnKind, Features, Fields};
use crate::{Value, columns::Spelling, fault::Fault, parse::number};

/// The digits of the longest float, which is the least above 0.
const LONGEST_NUMBER: usize = 400;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Categorical {}

impl ColumnKind for Categorical {
    #[inline(always)]
    fn encode(
        &self,
        position: usize,
        row: &impl Fields,
        features: &mut Features<'_>,
    ) -> Result<(), Fault> {
        match row.value(position)? {
            Value::Missing => {}
            Value::Text(text) if features.rules.spelling == Spelling::Exact => {
                features.push(text, 1.0)
            }
            Value::Text(text) => features.push(canonical(text), 1.0),
            Value::Integer(integer) => features.push(itoa::Buffer::new().format(integer), 1.0),
            Value::Number(number) => push_number(number, features)?,
        }
        Ok(())
    }

    fn has_part(&self, part: &str) -> bool {
        !part.is_empty()
    }

    fn reads_numbers(&self) -> bool {
        false
    }
}

/// A plain decimal without the zeros that end its fraction, or any other text as it is. Codes such
/// as `007` and `12e4` are not taken for numbers.
#[inline]
fn canonical(text: &str) -> &str {
    let Some((whole, fraction)) = text.ends_with('0').then(|| text.split_once('.')).flatten() else {
        return text;
    };
    let digits = whole.strip_prefix('-').unwrap_or(whole);
    let is_decimal = number::is_digits(digits.as_bytes())
        && number::is_digits(fraction.as_bytes())
        && (digits == "0" || !digits.starts_with('0'));
    match text.trim_end_matches('0').trim_end_matches('.') {
        _ if !is_decimal => text,
        "-0" => "0",
        shortest => shortest,
    }
}

/// Adds the category that the shortest plain decimal for `number` names.
fn push_number(number: f64, features: &mut Features<'_>) -> Result<(), Fault> {
    const EXACT_INTEGERS: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
    if number.fract() == 0.0 && number.abs() <= EXACT_INTEGERS {
        features.push(itoa::Buffer::new().format(number as i64), 1.0);
    } else {
        let mut digits = Cursor::new([0; LONGEST_NUMBER]);
        write!(digits, "{number}").expect("there is room for any float");
        features.push(number::utf8(&digits.get_ref()[..digits.position() as usize])?, 1.0);
    }
    Ok(())
}
