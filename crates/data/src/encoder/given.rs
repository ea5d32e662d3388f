//! A record, laid out by a schema's columns.

use super::ColumnLookup;
use crate::{
    Format, Mode, Record, Schema, Value,
    columns::{self, Column, Fields, Role},
    csv::{Decimal, is_missing, trim},
    fault::{Excerpt, Fault},
    limits,
    parse::{Entry, Parsed, Target, number},
    record::Shape,
};

/// Where the current record has each column.
#[derive(Default)]
pub(super) struct Given {
    pub(super) positions: Vec<Option<usize>>,
    /// The positions of the names that are no column's.
    pub(super) unmatched: Vec<usize>,
    /// A sparse row for a table, written out.
    dense: Vec<f64>,
}

impl Given {
    pub(super) fn locate_by_name(
        &mut self,
        fields: &[(&str, Value<'_>)],
        columns: &[Column],
        lookup: &ColumnLookup,
    ) -> Result<(), Fault> {
        self.positions.clear();
        self.positions.resize(columns.len(), None);
        self.unmatched.clear();
        let mut next = 0;
        for (position, &(name, _)) in fields.iter().enumerate() {
            // Most callers keep to one order, which spares the hash.
            let guess = columns.get(next).filter(|column| column.name == name).map(|_| next);
            let Some(column) = guess.or_else(|| lookup.find(name.trim(), columns)) else {
                self.unmatched.push(position);
                continue;
            };
            let is_repeat = self.positions[column].replace(position).is_some();
            if is_repeat && columns[column].role != Role::Ignored {
                return Err(Fault::RepeatedColumn(Excerpt::of(name)));
            }
            next = column + 1;
        }
        self.unmatched.retain(|&position| {
            let column = lookup.find_in_any_case(fields[position].0.trim(), columns);
            column.is_none_or(|column| *self.positions[column].get_or_insert(position) != position)
        });
        Ok(())
    }

    pub(super) fn locate_in_order(
        &mut self,
        shape: Shape<'_>,
        columns: &[Column],
    ) -> Result<(), Fault> {
        let mut positions = 0..;
        let position = |it: &Column| if it.role.is_target() { None } else { positions.next() };
        self.positions.clear();
        self.positions.extend(columns.iter().map(position));
        let expected = positions.start;
        match shape {
            Shape::Sparse(indices, values) if indices.len() != values.len() => {
                Err(Fault::Unpaired { indices: indices.len(), values: values.len() })
            }
            _ if columns.is_empty() => Ok(()),
            Shape::Dense(values) if values.len() != expected => {
                Err(Fault::Width { found: values.len(), expected })
            }
            Shape::Sparse(indices, values) => {
                self.dense.clear();
                self.dense.resize(expected, 0.0);
                for (&index, value) in indices.iter().zip(values) {
                    let Some(sum) = self.dense.get_mut(index as usize) else {
                        return Err(Fault::NoSuchColumn { index, columns: expected });
                    };
                    *sum += value;
                }
                Ok(())
            }
            Shape::Dense(_) | Shape::Named(_) => Ok(()),
        }
    }

    /// Appends the features of the record that was last located.
    pub(super) fn features(
        &self,
        shape: Shape<'_>,
        schema: &Schema,
        rows: &mut Parsed,
    ) -> Result<(), Fault> {
        match (shape, schema.format().filter(|_| !schema.has_columns())) {
            (Shape::Dense(values), Some(format)) => {
                indexed((0..).zip(values), schema, format, rows)
            }
            (Shape::Sparse(indices, values), Some(format)) => {
                indexed(indices.iter().map(|&index| index.into()).zip(values), schema, format, rows)
            }
            _ => columns::encode(&schema.columns, &schema.rules(), &self.view(shape, schema), rows),
        }
    }

    /// The label, the weight and the offset. What the record sets comes before what its columns hold.
    pub(super) fn target(
        &self,
        record: Record<'_>,
        schema: &Schema,
        mode: Mode,
        rows: &mut Parsed,
    ) -> Result<Target, Fault> {
        let view = self.view(record.shape, schema);
        let in_column = |role: Role| view.raw(role.position_in(&schema.columns)?);
        let labels = schema.layout().labels();
        let label = record.label.or_else(|| in_column(Role::Label));
        rows.class(labels, cleaned(label.unwrap_or_default(), view.markers));
        let label = match label {
            Some(Value::Text(text)) => {
                columns::read_label(trim(text.as_bytes()), view.decimal, labels)
            }
            Some(Value::Number(number)) if !number.is_nan() => labels.read_number(number),
            Some(Value::Integer(integer)) => labels.read_number(integer as f64),
            _ => Err(Fault::NoLabel),
        };
        let weight = match record.weight.map(Value::Number).or_else(|| in_column(Role::Weight)) {
            None => Ok(1.0),
            Some(Value::Missing) => number::weight(b"", None),
            Some(Value::Number(number)) => weight(number),
            Some(Value::Integer(integer)) => weight(integer as f64),
            Some(Value::Text(text)) => {
                let cell = trim(text.as_bytes());
                view.decimal.read(cell).and_then(|weight| number::weight(cell, weight))
            }
        };
        Ok(Target {
            label: mode.demand(label)?,
            weight: mode.demand(weight)?.unwrap_or(1.0),
            offset: number::checked(record.offset)?,
        })
    }

    fn view<'a>(&'a self, shape: Shape<'a>, schema: &'a Schema) -> View<'a> {
        let decimal = schema.layout().decimal_comma().map_or(Decimal::LikelyPoint, Decimal::named);
        let (named, dense) = match shape {
            Shape::Named(fields) => (fields, &[][..]),
            Shape::Dense(values) => (&[][..], values),
            Shape::Sparse(..) => (&[][..], &self.dense[..]),
        };
        View {
            named,
            dense,
            positions: &self.positions,
            decimal,
            markers: schema.layout().missing_values(),
        }
    }
}

/// The values of a record. One of `named` and `dense` is empty.
struct View<'a> {
    named: &'a [(&'a str, Value<'a>)],
    dense: &'a [f64],
    positions: &'a [Option<usize>],
    decimal: Decimal,
    markers: Option<&'a [String]>,
}

impl<'a> View<'a> {
    #[inline]
    fn raw(&self, column: usize) -> Option<Value<'a>> {
        let position = self.positions[column]?;
        let named = self.named.get(position).map(|&(_, value)| value);
        named.or_else(|| self.dense.get(position).map(|&number| Value::Number(number)))
    }
}

impl Fields for View<'_> {
    #[inline]
    fn value(&self, column: usize) -> Result<Value<'_>, Fault> {
        Ok(cleaned(self.raw(column).unwrap_or_default(), self.markers))
    }

    #[inline]
    fn number(&self, column: usize) -> Result<Option<f64>, Fault> {
        match self.value(column)? {
            Value::Missing => Ok(None),
            Value::Number(number) => number::checked(number).map(Some),
            Value::Integer(integer) => Ok(Some(integer as f64)),
            Value::Text(text) => columns::read_number(text.as_bytes(), self.decimal),
        }
    }
}

/// `value` as a file's reader would see it: trimmed, and with one form for all that is missing.
/// `markers` are the user's spellings of that, if any.
#[inline]
pub(super) fn cleaned<'a>(value: Value<'a>, markers: Option<&[String]>) -> Value<'a> {
    let is_missing = |text: &str| match markers {
        Some(markers) => text.is_empty() || markers.iter().any(|marker| marker == text),
        None => is_missing(text.as_bytes()),
    };
    match value {
        Value::Number(number) if number.is_nan() => Value::Missing,
        Value::Text(text) if is_missing(text.trim()) => Value::Missing,
        Value::Text(text) => Value::Text(text.trim()),
        other => other,
    }
}

fn weight(number: f64) -> Result<f64, Fault> {
    let weight = Some(number).filter(|number| (0.0..=limits::MAGNITUDE).contains(number));
    weight.ok_or_else(|| Fault::Weight(Excerpt::of_number(number)))
}

/// Appends the features of a row that has indices in place of columns.
fn indexed<'a>(
    pairs: impl Iterator<Item = (u64, &'a f64)>,
    schema: &Schema,
    format: Format,
    rows: &mut Parsed,
) -> Result<(), Fault> {
    let (start, mask) = (rows.entries.len(), schema.layout().key_mask(format));
    for (index, &value) in pairs.filter(|&(_, &value)| value != 0.0) {
        rows.entries.push(Entry { key: index & mask, value: number::checked(value)? });
    }
    rows.normalize(start)
}
