//! The types that a Parquet file's columns are read as.
//!
//! Parquet has no zones, durations or categories. Arrow's writers keep those in a note, which is taken
//! a column at a time here.

use std::collections::HashMap;

use arrow_ipc::Type as Noted;
use arrow_schema::{DataType, Field, Schema, TimeUnit};
use base64::prelude::{BASE64_STANDARD, Engine};
use parquet::{
    arrow::{ARROW_SCHEMA_META_KEY, arrow_reader::ArrowReaderMetadata},
    basic::{LogicalType, Type as Physical},
    schema::types::Type,
};

use super::column::{CATEGORIES, UUID};
use crate::cells::Edition;

/// The schema to decode with, and the same with the notes on each column and on the file.
pub(super) fn read_as(plain: &ArrowReaderMetadata, edition: Edition) -> (Schema, Schema) {
    let pairs = plain.metadata().file_metadata().key_value_metadata().into_iter().flatten();
    let mut metadata: HashMap<_, _> =
        pairs.filter_map(|it| Some((it.key.clone(), it.value.clone()?))).collect();
    let note = metadata
        .remove(ARROW_SCHEMA_META_KEY)
        .and_then(|it| BASE64_STANDARD.decode(it).ok())
        .unwrap_or_default();
    // A mark and a length come first, except from the oldest writers.
    let message = note.strip_prefix(&[0xff; 4]).and_then(|rest| rest.get(4..)).unwrap_or(&note);
    let noted = arrow_ipc::root_as_message(message).ok().and_then(|it| it.header_as_schema());
    // polars and pandas keep their own notes inside Arrow's too.
    for pair in noted.and_then(|it| it.custom_metadata()).into_iter().flatten() {
        if let (Some(key), Some(value)) = (pair.key(), pair.value()) {
            metadata.entry(key.into()).or_insert(value.into());
        }
    }
    let noted: HashMap<_, _> = noted
        .and_then(|it| it.fields())
        .into_iter()
        .flatten()
        .filter_map(|it| Some((it.name()?, it)))
        .collect();
    let is_sparks = metadata.contains_key("org.apache.spark.version");

    let (mut decoded, mut annotated) = (Vec::new(), Vec::new());
    for (field, stored) in
        plain.schema().fields().iter().zip(plain.parquet_schema().root_schema().get_fields())
    {
        let noted = noted.get(field.name().as_str()).copied();
        let own = data_type(field.data_type(), stored, noted, edition, is_sparks);
        let field = Field::clone(field).with_data_type(own);
        let is_uuid = stored.get_basic_info().logical_type_ref() == Some(&LogicalType::Uuid);
        let marks =
            [is_uuid.then_some(UUID), noted.and_then(|it| it.dictionary()).map(|_| CATEGORIES)];
        let marks =
            marks.into_iter().flatten().map(|(key, value)| (key.to_owned(), value.to_owned()));
        annotated.push(field.clone().with_metadata(marks.collect::<HashMap<_, _>>()));
        decoded.push(field);
    }
    (Schema::new(decoded), Schema::new_with_metadata(annotated, metadata))
}

fn data_type(
    plain: &DataType,
    stored: &Type,
    noted: Option<arrow_ipc::Field<'_>>,
    edition: Edition,
    is_sparks: bool,
) -> DataType {
    let zone = noted.and_then(|it| it.type_as_timestamp()?.timezone()).map(Into::into);
    match (plain, noted.map_or(Noted::NONE, |it| it.type_type())) {
        // Nanoseconds reach only from 1677 to 2262. Spark keeps its instants in UTC.
        (DataType::Timestamp(..), _) if is_int96(stored) && edition >= Edition::Format3 => {
            DataType::Timestamp(
                TimeUnit::Microsecond,
                zone.or_else(|| is_sparks.then(|| "UTC".into())),
            )
        }
        (DataType::Timestamp(unit, universal), _) => {
            DataType::Timestamp(*unit, zone.or(universal.clone()))
        }
        (DataType::Int64, Noted::Timestamp) => DataType::Timestamp(
            unit(noted.and_then(|it| it.type_as_timestamp()).map(|it| it.unit())),
            zone,
        ),
        (DataType::Int64, Noted::Duration) => {
            DataType::Duration(unit(noted.and_then(|it| it.type_as_duration()).map(|it| it.unit())))
        }
        (DataType::Int64, Noted::Date) => DataType::Date64,
        (DataType::Int32, Noted::Time) => DataType::Time32(TimeUnit::Second),
        // Either way, its strings are then not copied for each row.
        (DataType::Utf8, _) if noted.is_some_and(|it| it.dictionary().is_some()) => {
            DataType::Dictionary(Box::new(DataType::Int32), Box::new(DataType::Utf8))
        }
        (DataType::Utf8, _) => DataType::Utf8View,
        _ => plain.clone(),
    }
}

fn is_int96(stored: &Type) -> bool {
    stored.is_primitive() && stored.get_physical_type() == Physical::INT96
}

fn unit(noted: Option<arrow_ipc::TimeUnit>) -> TimeUnit {
    match noted {
        Some(arrow_ipc::TimeUnit::SECOND) => TimeUnit::Second,
        Some(arrow_ipc::TimeUnit::MILLISECOND) => TimeUnit::Millisecond,
        Some(arrow_ipc::TimeUnit::MICROSECOND) => TimeUnit::Microsecond,
        _ => TimeUnit::Nanosecond,
    }
}
