//! The values in one array.

use std::hint::select_unpredictable;

use arrow_array::{
    Array, ArrayRef, ArrowPrimitiveType, LargeStringArray, StringArray, StringViewArray,
    cast::AsArray, types as t,
};
use arrow_buffer::{NullBuffer, ScalarBuffer};
use arrow_schema::{DataType, Field, TimeUnit};

use super::times;
use crate::{Excerpt, Result, Storage, Value, cells::Edition, fault, limits, number};

/// The note on a column of UUIDs.
pub(super) const UUID: (&str, &str) = ("ARROW:extension:name", "arrow.uuid");
/// Our own on one that was a dictionary before it was written.
pub(super) const CATEGORIES: (&str, &str) = ("regretless:storage", "categories");

/// What a field says of its column's role, or `None` if a cell of it is not one value.
pub(super) fn storage(field: &Field) -> Option<Storage> {
    let has = |(key, value): (&str, &str)| field.metadata().get(key).is_some_and(|it| it == value);
    match field.data_type() {
        DataType::FixedSizeBinary(16) if has(UUID) => Some(Storage::Categories),
        own => storage_of(own).map(|it| if has(CATEGORIES) { Storage::Categories } else { it }),
    }
}

fn storage_of(data_type: &DataType) -> Option<Storage> {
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
        T::Dictionary(_, values) => storage_of(values).map(|_| Storage::Categories)?,
        _ => return None,
    })
}

/// Refuses a column whose cells cannot be read.
pub(super) fn require_readable(field: &Field) -> Result<Storage> {
    let (name, kind) = (Excerpt::of(field.name()), Excerpt::of(field.data_type().to_string()));
    match storage(field) {
        None => Err(fault::nested_column(name, kind)),
        Some(_) if !times::has_known_zone(field.data_type()) => {
            Err(fault::unknown_zone(name, kind))
        }
        Some(storage) => Ok(storage),
    }
}

/// An array, with its type looked at once.
pub(super) struct ColumnView {
    nulls: Option<NullBuffer>,
    values: Values,
}

enum Values {
    // The commonest types need no call.
    Floats(ScalarBuffer<f64>),
    Integers(ScalarBuffer<i64>),
    Strings(Strings),
    Typed(Box<dyn Fn(usize) -> Value<'static> + Send + Sync>),
    Bytes(ArrayRef, fn(&dyn Array, usize) -> &[u8]),
    /// Dates, times and UUIDs.
    Written(Vec<String>),
    Dictionary(Vec<usize>, Box<ColumnView>),
}

enum Strings {
    Usual(StringArray),
    Large(LargeStringArray),
    Views(StringViewArray),
}

impl Strings {
    #[inline(always)]
    fn get(&self, row: usize) -> &str {
        match self {
            Self::Usual(array) => array.value(row),
            Self::Large(array) => array.value(row),
            Self::Views(array) => array.value(row),
        }
    }
}

impl ColumnView {
    /// The view of an array whose type has a [`storage`].
    pub(super) fn of(array: &dyn Array, edition: Edition) -> Option<Self> {
        let values = Values::numbers(array, edition).or_else(|| Values::texts(array));
        let values = values
            .or_else(|| times::written(array, edition).map(Values::Written))
            .or_else(|| {
                let dictionary = array.as_any_dictionary_opt()?;
                if dictionary.values().is_empty() {
                    return Some(Values::Typed(Box::new(|_| Value::Missing)));
                }
                let values = Self::of(dictionary.values(), edition)?;
                Some(Values::Dictionary(dictionary.normalized_keys(), Box::new(values)))
            })?;
        Some(Self { nulls: array.nulls().cloned(), values })
    }

    #[inline(always)]
    pub(super) fn cell(&self, row: usize) -> Result<Value<'_>> {
        match &self.values {
            _ if self.is_null(row) => Ok(Value::Missing),
            Values::Strings(strings) => Ok(Value::Text(strings.get(row))),
            Values::Floats(numbers) => Ok(numbers[row].into()),
            Values::Integers(numbers) => Ok(numbers[row].into()),
            _ => self.converted(row),
        }
    }

    /// As [`RowBlock::each_text`](crate::RowBlock::each_text), for so many `rows`.
    #[inline(always)]
    pub(super) fn each_text(&self, rows: usize, mut visit: impl FnMut(usize, &[u8], usize)) {
        /// A view has its length, and then its text if that has at most so many bytes.
        const INLINE: usize = 12;
        if let Values::Strings(Strings::Views(array)) = &self.values
            && cfg!(target_endian = "little")
        {
            for (row, view) in array.views().inner().as_chunks::<16>().0.iter().enumerate() {
                let length = select_unpredictable(
                    self.is_null(row),
                    0,
                    u128::from_le_bytes(*view) as u32 as usize,
                );
                visit(
                    row,
                    if length <= INLINE {
                        &view[16 - INLINE..]
                    } else {
                        array.value(row).as_bytes()
                    },
                    length,
                );
            }
            return;
        }
        for row in 0..rows {
            match self.cell(row) {
                Ok(Value::Text(text)) => visit(row, text.as_bytes(), text.len()),
                Ok(Value::Missing) => visit(row, &[], 0),
                _ => {}
            }
        }
    }

    fn converted(&self, row: usize) -> Result<Value<'_>> {
        Ok(match &self.values {
            Values::Floats(numbers) => numbers[row].into(),
            Values::Integers(numbers) => numbers[row].into(),
            Values::Strings(strings) => strings.get(row).into(),
            Values::Typed(get) => get(row),
            Values::Bytes(array, get) => {
                str::from_utf8(get(array, row)).map_err(|_| fault::binary_cell())?.into()
            }
            Values::Written(texts) => Value::from(&texts[row]),
            Values::Dictionary(keys, values) => values.cell(keys[row])?,
        })
    }

    #[inline(always)]
    fn is_null(&self, row: usize) -> bool {
        self.nulls.as_ref().is_some_and(|nulls| nulls.is_null(row))
    }

    /// Writes each row's number in its place, or NaN for a null or one out of range, if the type needs
    /// no conversion.
    pub(super) fn copy_numbers<'b>(&self, places: impl Iterator<Item = &'b mut f64>) {
        // With all bits set it is NaN, and no branch has to foresee the nulls.
        let or_null = |row, number: f64| {
            f64::from_bits(
                number.to_bits()
                    | u64::from(self.is_null(row) | (number.abs() > limits::MAGNITUDE))
                        .wrapping_neg()
                        >> 1,
            )
        };
        match &self.values {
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
}

impl Values {
    fn numbers(array: &dyn Array, edition: Edition) -> Option<Self> {
        use DataType as T;
        let decimal = move |digits, scale| match whole(digits, scale) {
            Some(whole) if edition >= Edition::Format3 => Value::Integer(whole),
            _ => decimal(digits, scale),
        };
        Some(match *array.data_type() {
            T::Null => Self::Typed(Box::new(|_| Value::Missing)),
            T::Boolean => {
                let array = array.as_boolean().clone();
                Self::Typed(Box::new(move |row| array.value(row).into()))
            }
            T::Int8 => Self::each::<t::Int8Type>(array, Value::from),
            T::Int16 => Self::each::<t::Int16Type>(array, Value::from),
            T::Int32 => Self::each::<t::Int32Type>(array, Value::from),
            T::Int64 => Self::Integers(array.as_primitive::<t::Int64Type>().values().clone()),
            T::UInt8 => Self::each::<t::UInt8Type>(array, Value::from),
            T::UInt16 => Self::each::<t::UInt16Type>(array, Value::from),
            T::UInt32 => Self::each::<t::UInt32Type>(array, Value::from),
            T::UInt64 => Self::each::<t::UInt64Type>(array, Value::from),
            T::Float16 => Self::each::<t::Float16Type>(array, |it| f64::from(it).into()),
            T::Float32 => Self::each::<t::Float32Type>(array, |it| f64::from(it).into()),
            T::Float64 => Self::Floats(array.as_primitive::<t::Float64Type>().values().clone()),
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
        array: &dyn Array,
        value: impl Fn(T::Native) -> Value<'static> + Send + Sync + 'static,
    ) -> Self {
        let numbers = array.as_primitive::<T>().values().clone();
        Self::Typed(Box::new(move |row| value(numbers[row])))
    }

    fn seconds<T: ArrowPrimitiveType<Native = i64>>(array: &dyn Array, scale: i8) -> Self {
        Self::each::<T>(array, move |ticks| decimal(ticks.into(), scale))
    }

    fn texts(array: &dyn Array) -> Option<Self> {
        Some(match array.data_type() {
            DataType::Utf8 => Self::Strings(Strings::Usual(array.as_string().clone())),
            DataType::LargeUtf8 => Self::Strings(Strings::Large(array.as_string().clone())),
            DataType::Utf8View => Self::Strings(Strings::Views(array.as_string_view().clone())),
            DataType::Binary => {
                Self::Bytes(array.slice(0, array.len()), |it, row| it.as_binary::<i32>().value(row))
            }
            DataType::LargeBinary => {
                Self::Bytes(array.slice(0, array.len()), |it, row| it.as_binary::<i64>().value(row))
            }
            DataType::BinaryView => {
                Self::Bytes(array.slice(0, array.len()), |it, row| it.as_binary_view().value(row))
            }
            DataType::FixedSizeBinary(16) => Self::Written(
                array
                    .as_fixed_size_binary()
                    .iter()
                    .map(|it| it.map(uuid).unwrap_or_default())
                    .collect(),
            ),
            _ => return None,
        })
    }
}

fn uuid(bytes: &[u8]) -> String {
    let hex =
        format!("{:032x}", bytes.iter().fold(0_u128, |all, &byte| all << 8 | u128::from(byte)));
    [&hex[..8], &hex[8..12], &hex[12..16], &hex[16..20], &hex[20..]].join("-")
}

/// `digits / 10^scale`, if that is a whole number. A long id then keeps its digits.
fn whole(digits: i128, scale: i8) -> Option<i128> {
    let power = 10_i128.checked_pow(scale.try_into().ok()?)?;
    (digits.unsigned_abs() >= 1 << f64::MANTISSA_DIGITS && digits % power == 0)
        .then(|| digits / power)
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
