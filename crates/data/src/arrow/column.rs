//! The values in one array.

use arrow_array::{
    Array, ArrowPrimitiveType, LargeStringArray, StringArray, StringViewArray, cast::AsArray,
    temporal_conversions::as_datetime, timezone::Tz, types as t,
};
use arrow_buffer::NullBuffer;
use arrow_schema::{DataType, TimeUnit};

use crate::{
    Value,
    csv::trim,
    fault::Fault,
    parse::number,
    tables::{CellRules, Storage},
};

/// What a type says of a column's role, or `None` if a cell of it is not one value.
pub(super) fn storage(data_type: &DataType) -> Option<Storage> {
    use DataType as T;
    Some(match data_type {
        T::Null => Storage::Cells,
        T::Boolean | T::Duration(_) => Storage::Numbers,
        _ if data_type.is_numeric() => Storage::Numbers,
        T::Utf8 | T::LargeUtf8 | T::Utf8View | T::Binary | T::LargeBinary | T::BinaryView => {
            Storage::Strings
        }
        T::Date32 | T::Date64 | T::Timestamp(..) | T::Time32(_) | T::Time64(_) => {
            Storage::Categories
        }
        T::Dictionary(_, values) => storage(values).map(|_| Storage::Categories)?,
        _ => return None,
    })
}

/// One cell as it is stored.
pub(super) enum Cell<'a> {
    /// Trimmed, and read as a cell of CSV is.
    Text(&'a [u8]),
    /// Never a text or NaN.
    Typed(Value<'static>),
}

/// An array, with its type looked at once.
pub(super) struct ColumnView<'a> {
    nulls: Option<&'a NullBuffer>,
    values: Values<'a>,
}

enum Values<'a> {
    // The commonest types need no call.
    Floats(&'a [f64]),
    Integers(&'a [i64]),
    Strings(Strings<'a>),
    Typed(Box<dyn Fn(usize) -> Value<'static> + 'a>),
    Bytes(Box<dyn Fn(usize) -> &'a [u8] + 'a>),
    /// Dates and times in ISO 8601, since a [`Value`] has no other form for them.
    Written(Vec<String>),
    Dictionary(Vec<usize>, Box<ColumnView<'a>>),
}

#[derive(Clone, Copy)]
enum Strings<'a> {
    Usual(&'a StringArray),
    Large(&'a LargeStringArray),
    Views(&'a StringViewArray),
}

impl<'a> Strings<'a> {
    #[inline(always)]
    fn get(self, row: usize) -> &'a str {
        match self {
            Self::Usual(array) => array.value(row),
            Self::Large(array) => array.value(row),
            Self::Views(array) => array.value(row),
        }
    }
}

impl<'a> ColumnView<'a> {
    /// The view of an array whose type has a [`storage`].
    pub(super) fn of(array: &'a dyn Array) -> Option<Self> {
        let values = Values::numbers(array).or_else(|| Values::texts(array));
        let values = values.or_else(|| Values::times(array)).or_else(|| {
            let dictionary = array.as_any_dictionary_opt()?;
            if dictionary.values().is_empty() {
                return Some(Values::Typed(Box::new(|_| Value::Missing)));
            }
            Some(Values::Dictionary(
                dictionary.normalized_keys(),
                Box::new(Self::of(dictionary.values())?),
            ))
        })?;
        Some(Self { nulls: array.nulls(), values })
    }

    #[inline]
    pub(super) fn cell(&self, row: usize) -> Cell<'_> {
        match &self.values {
            _ if self.is_null(row) => Cell::Typed(Value::Missing),
            Values::Floats(numbers) => Cell::Typed(float(numbers[row])),
            Values::Integers(numbers) => Cell::Typed(numbers[row].into()),
            Values::Strings(strings) => Cell::Text(trim(strings.get(row).as_bytes())),
            Values::Typed(get) => Cell::Typed(get(row)),
            Values::Bytes(get) => Cell::Text(trim(get(row))),
            Values::Written(texts) => Cell::Text(texts[row].as_bytes()),
            Values::Dictionary(keys, values) => values.cell(keys[row]),
        }
    }

    #[inline(always)]
    fn is_null(&self, row: usize) -> bool {
        self.nulls.is_some_and(|nulls| nulls.is_null(row))
    }

    #[inline(always)]
    pub(super) fn value(&self, row: usize, rules: &CellRules) -> Result<Value<'_>, Fault> {
        match &self.values {
            _ if self.is_null(row) => Ok(Value::Missing),
            Values::Strings(strings) => rules.padded_value(strings.get(row)),
            _ => self.converted_value(row, rules),
        }
    }

    fn converted_value(&self, row: usize, rules: &CellRules) -> Result<Value<'_>, Fault> {
        if let Values::Dictionary(keys, values) = &self.values {
            return values.value(keys[row], rules);
        }
        match self.cell(row) {
            Cell::Text(text) => rules.value(text),
            Cell::Typed(value) => Ok(value),
        }
    }

    /// Writes each row's number in its place, or NaN for a null, if the type needs no conversion.
    pub(super) fn copy_numbers<'b>(&self, places: impl Iterator<Item = &'b mut f64>) {
        let or_null = |row, number| if self.is_null(row) { f64::NAN } else { number };
        match self.values {
            Values::Floats(all) => {
                for (row, (place, &number)) in places.zip(all).enumerate() {
                    *place = or_null(row, number);
                }
            }
            Values::Integers(all) => {
                for (row, (place, &number)) in places.zip(all).enumerate() {
                    *place = or_null(row, number as f64);
                }
            }
            _ => {}
        }
    }

    pub(super) fn number(&self, row: usize, rules: &CellRules) -> Result<Option<f64>, Fault> {
        match self.cell(row) {
            Cell::Text(text) => rules.number(text),
            Cell::Typed(Value::Number(number)) => number::checked(number).map(Some),
            Cell::Typed(Value::Integer(integer)) => Ok(Some(integer as f64)),
            Cell::Typed(_) => Ok(None),
        }
    }
}

impl<'a> Values<'a> {
    fn numbers(array: &'a dyn Array) -> Option<Self> {
        use DataType as T;
        Some(match *array.data_type() {
            T::Null => Self::Typed(Box::new(|_| Value::Missing)),
            T::Boolean => {
                let array = array.as_boolean();
                Self::Typed(Box::new(|row| array.value(row).into()))
            }
            T::Int8 => Self::each::<t::Int8Type>(array, Value::from),
            T::Int16 => Self::each::<t::Int16Type>(array, Value::from),
            T::Int32 => Self::each::<t::Int32Type>(array, Value::from),
            T::Int64 => Self::Integers(array.as_primitive::<t::Int64Type>().values()),
            T::UInt8 => Self::each::<t::UInt8Type>(array, Value::from),
            T::UInt16 => Self::each::<t::UInt16Type>(array, Value::from),
            T::UInt32 => Self::each::<t::UInt32Type>(array, Value::from),
            T::UInt64 => Self::each::<t::UInt64Type>(array, Value::from),
            T::Float16 => Self::each::<t::Float16Type>(array, |it| float(it.into())),
            T::Float32 => Self::each::<t::Float32Type>(array, |it| float(it.into())),
            T::Float64 => Self::Floats(array.as_primitive::<t::Float64Type>().values()),
            T::Decimal32(_, scale) => {
                Self::each::<t::Decimal32Type>(array, move |it| decimal(it.into(), scale))
            }
            T::Decimal64(_, scale) => {
                Self::each::<t::Decimal64Type>(array, move |it| decimal(it.into(), scale))
            }
            T::Decimal128(_, scale) => {
                Self::each::<t::Decimal128Type>(array, move |it| decimal(it, scale))
            }
            T::Decimal256(_, scale) => Self::each::<t::Decimal256Type>(array, move |it| {
                it.to_i128().map_or_else(|| rounded(it, scale), |digits| decimal(digits, scale))
            }),
            T::Duration(TimeUnit::Second) => Self::seconds::<t::DurationSecondType>(array, 0),
            T::Duration(TimeUnit::Millisecond) => {
                Self::seconds::<t::DurationMillisecondType>(array, 3)
            }
            T::Duration(TimeUnit::Microsecond) => {
                Self::seconds::<t::DurationMicrosecondType>(array, 6)
            }
            T::Duration(TimeUnit::Nanosecond) => {
                Self::seconds::<t::DurationNanosecondType>(array, 9)
            }
            _ => return None,
        })
    }

    fn each<T: ArrowPrimitiveType>(
        array: &'a dyn Array,
        value: impl Fn(T::Native) -> Value<'static> + 'a,
    ) -> Self {
        let numbers: &[T::Native] = array.as_primitive::<T>().values();
        Self::Typed(Box::new(move |row| value(numbers[row])))
    }

    fn seconds<T: ArrowPrimitiveType<Native = i64>>(array: &'a dyn Array, scale: i8) -> Self {
        Self::each::<T>(array, move |ticks| decimal(ticks.into(), scale))
    }

    fn texts(array: &'a dyn Array) -> Option<Self> {
        fn each<'a, A>(array: &'a A, get: impl Fn(&'a A, usize) -> &'a [u8] + 'a) -> Values<'a> {
            Values::Bytes(Box::new(move |row| get(array, row)))
        }
        Some(match array.data_type() {
            DataType::Utf8 => Self::Strings(Strings::Usual(array.as_string())),
            DataType::LargeUtf8 => Self::Strings(Strings::Large(array.as_string())),
            DataType::Utf8View => Self::Strings(Strings::Views(array.as_string_view())),
            DataType::Binary => each(array.as_binary::<i32>(), |it, row| it.value(row)),
            DataType::LargeBinary => each(array.as_binary::<i64>(), |it, row| it.value(row)),
            DataType::BinaryView => each(array.as_binary_view(), |it, row| it.value(row)),
            _ => return None,
        })
    }

    fn times(array: &dyn Array) -> Option<Self> {
        use {DataType as T, TimeUnit as U};
        Some(Self::Written(match array.data_type() {
            T::Date32 => written::<t::Date32Type>(array, date::<t::Date32Type>),
            T::Date64 => written::<t::Date64Type>(array, date::<t::Date64Type>),
            T::Time32(U::Second) => {
                written::<t::Time32SecondType>(array, time::<t::Time32SecondType>)
            }
            T::Time32(_) => {
                written::<t::Time32MillisecondType>(array, time::<t::Time32MillisecondType>)
            }
            T::Time64(U::Nanosecond) => {
                written::<t::Time64NanosecondType>(array, time::<t::Time64NanosecondType>)
            }
            T::Time64(_) => {
                written::<t::Time64MicrosecondType>(array, time::<t::Time64MicrosecondType>)
            }
            T::Timestamp(U::Second, zone) => {
                timestamps::<t::TimestampSecondType>(array, zone.as_deref())
            }
            T::Timestamp(U::Millisecond, zone) => {
                timestamps::<t::TimestampMillisecondType>(array, zone.as_deref())
            }
            T::Timestamp(U::Microsecond, zone) => {
                timestamps::<t::TimestampMicrosecondType>(array, zone.as_deref())
            }
            T::Timestamp(U::Nanosecond, zone) => {
                timestamps::<t::TimestampNanosecondType>(array, zone.as_deref())
            }
            _ => return None,
        }))
    }
}

fn float(number: f64) -> Value<'static> {
    if number.is_nan() { Value::Missing } else { Value::Number(number) }
}

/// `digits / 10^scale`, correctly rounded, so that it equals the same number in CSV.
fn decimal(digits: i128, scale: i8) -> Value<'static> {
    match scale {
        0 => Value::Integer(digits),
        // Both are exact as floats, so only the division rounds.
        1..=22 if digits.unsigned_abs() < 1 << f64::MANTISSA_DIGITS => {
            Value::Number(digits as f64 / 10_u128.pow(scale as u32) as f64)
        }
        _ => rounded(digits, scale),
    }
}

fn rounded(digits: impl std::fmt::Display, scale: i8) -> Value<'static> {
    number::float(format!("{digits}e{}", -i32::from(scale)).as_bytes()).into()
}

/// Each value as `write` has it, or as its count of ticks if that is past the calendar.
fn written<T: ArrowPrimitiveType<Native: Into<i64>>>(
    array: &dyn Array,
    write: impl Fn(i64) -> Option<String>,
) -> Vec<String> {
    let ticks = array.as_primitive::<T>().values().iter().map(|&ticks| ticks.into());
    ticks.map(|ticks: i64| write(ticks).unwrap_or_else(|| ticks.to_string())).collect()
}

fn date<T: ArrowPrimitiveType>(ticks: i64) -> Option<String> {
    Some(as_datetime::<T>(ticks)?.date().to_string())
}

fn time<T: ArrowPrimitiveType>(ticks: i64) -> Option<String> {
    Some(arrow_array::temporal_conversions::as_time::<T>(ticks)?.to_string())
}

/// As pandas writes them. A zone that is a name, and not an offset, gives the time in UTC.
fn timestamps<T: ArrowPrimitiveType<Native = i64>>(
    array: &dyn Array,
    zone: Option<&str>,
) -> Vec<String> {
    let zone = zone.and_then(|zone| zone.parse::<Tz>().or_else(|_| "+00:00".parse()).ok());
    written::<T>(array, |ticks| {
        let time = as_datetime::<T>(ticks)?;
        Some(match &zone {
            Some(zone) => time.and_utc().with_timezone(zone).to_rfc3339().replacen('T', " ", 1),
            None => time.to_string(),
        })
    })
}
