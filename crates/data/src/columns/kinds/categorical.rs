//! A feature of value 1 for each category.

use std::io::{Cursor, Write};

use serde::{Deserialize, Serialize};

use super::{ColumnKind, Fields, Sink};
use crate::{Value, columns::Spelling, fault::Fault, parse::number};

/// The digits of the longest float, which is the least above 0.
const LONGEST_NUMBER: usize = 400;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Categorical {}

impl ColumnKind for Categorical {
    #[inline(always)]
    fn encode(&self, position: usize, row: &impl Fields, sink: &mut impl Sink) -> Result<(), Fault> {
        spelled(row.value(position)?, sink.rules().spelling, #[inline(always)] |category| sink.push(category, 1.0));
        Ok(())
    }

    fn has_part(&self, part: &str) -> bool {
        !part.is_empty()
    }

    fn reads_numbers(&self) -> bool {
        false
    }
}

/// Shows `visit` the one spelling of the category that `value` names, unless it is missing.
#[inline(always)]
pub(crate) fn spelled<T>(value: Value<'_>, spelling: Spelling, visit: impl FnOnce(&str) -> T) -> Option<T> {
    let (mut integer, mut float);
    Some(visit(match value {
        Value::Missing => return None,
        Value::Text(text) if spelling == Spelling::Exact => text,
        Value::Text(text) => canonical(text),
        Value::Integer(number) => {
            integer = itoa::Buffer::new();
            integer.format(number)
        }
        Value::Number(number) => {
            float = [0; LONGEST_NUMBER];
            shortest(number, &mut float)
        }
    }))
}

/// A plain decimal without the zeros that end its fraction, or any other text as it is. Codes such
/// as `007` and `12e4` are not taken for numbers.
#[inline]
fn canonical(text: &str) -> &str {
    let may_be_padded = text.ends_with('0') && text.contains('.');
    may_be_padded.then(|| number::shortest_decimal(text)).flatten().unwrap_or(text)
}

/// The shortest plain decimal for `number`, written in `room`.
fn shortest(number: f64, room: &mut [u8; LONGEST_NUMBER]) -> &str {
    const EXACT_INTEGERS: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
    let mut digits = Cursor::new(&mut room[..]);
    let written = if number.fract() == 0.0 && number.abs() <= EXACT_INTEGERS {
        digits.write_all(itoa::Buffer::new().format(number as i64).as_bytes())
    } else {
        write!(digits, "{number}")
    };
    written.expect("there is room for any float");
    let length = digits.position() as usize;
    str::from_utf8(&room[..length]).expect("digits are ASCII")
}
