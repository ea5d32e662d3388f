//! A Parquet file, as record batches. Only the current pages of each column are in memory.
//!
//! Unpacking pages is most of the work, so each thread takes some of the columns.

use std::{fs::File, io, sync::Arc};

use arrow_array::{ArrayRef, NullArray, RecordBatch, RecordBatchIterator, RecordBatchOptions};
use arrow_schema::{ArrowError, DataType, Field, Schema};
use parquet::{
    arrow::{
        ProjectionMask,
        arrow_reader::{ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReaderBuilder},
    },
    errors::ParquetError,
    file::{metadata::RowGroupMetaData, reader::Length},
};

use super::{
    Slices, ahead::ahead, parquet_types::read_as, shared_file::SharedFile, slices::rows_in_slice,
};
use crate::{Error, Progress, Result, cells::Edition, fault, limits};

/// About what a batch of long rows takes, decoded.
const BATCH_BYTES: u64 = 1 << 22;
/// Decoding has a cost for each column of a batch, which this many slices share.
const SLICES_IN_BATCH: usize = 4;

/// A smaller file is not worth a thread.
const BYTES_PER_THREAD: u64 = 1 << 16;

/// The batches of some of the columns.
type Decoded = Box<dyn Iterator<Item = Result<RecordBatch, ArrowError>> + Send>;

/// A column that is not wanted is not decoded, and is all null.
pub(crate) fn open(
    file: File,
    progress: &Progress,
    edition: Edition,
    wanted: &dyn Fn(&[String]) -> Vec<bool>,
    threads: usize,
) -> Result<Slices> {
    let failure = |error: ParquetError| Error::read(io::Error::other(error));
    let file = SharedFile::new(file).map_err(Error::read)?;
    let bytes = file.len();
    // One type that Arrow's own note in the file names, and this library lacks, would fail all columns.
    let plain =
        ArrowReaderMetadata::load(&file, ArrowReaderOptions::new().with_skip_arrow_metadata(true));
    let plain = plain.map_err(failure)?;
    let metadata = Arc::clone(plain.metadata());
    let (decoded, notes) = read_as(&plain, edition);
    let options = ArrowReaderOptions::new().with_schema(Arc::new(decoded.clone()));
    let typed = ArrowReaderMetadata::try_new(Arc::clone(&metadata), options).map_err(failure)?;

    let longest = metadata.row_groups().iter().map(bytes_in_row).max().unwrap_or(0).max(1);
    if longest > limits::LINE_BYTES as u64 {
        return Err(fault::long_line());
    }
    let names: Vec<_> =
        decoded.fields().iter().map(|field| field.name().trim().to_owned()).collect();
    let wanted = wanted(&names);
    let size =
        (SLICES_IN_BATCH * rows_in_slice(names.len())).min((BATCH_BYTES / longest).max(1) as usize);
    let roots: Vec<_> = (0..names.len()).filter(|&at| wanted[at]).collect();
    let threads =
        threads.clamp(1, roots.len().max(1)).min((bytes / BYTES_PER_THREAD).max(1) as usize);
    let start = |number: usize| -> Result<Decoded> {
        let mask = ProjectionMask::roots(
            typed.parquet_schema(),
            roots.iter().copied().skip(number).step_by(threads),
        );
        let builder =
            ParquetRecordBatchReaderBuilder::new_with_metadata(file.clone(), typed.clone());
        let reader =
            builder.with_projection(mask).with_batch_size(size).build().map_err(failure)?;
        Ok(if threads > 1 {
            Box::new(ahead(reader).map_err(Error::read)?)
        } else {
            Box::new(reader)
        })
    };
    let mut readers = (0..threads).map(start).collect::<Result<Vec<_>>>()?;

    let fields = notes.fields().iter().zip(&wanted).map(|(field, &is_wanted)| {
        if is_wanted { Field::clone(field) } else { Field::new(field.name(), DataType::Null, true) }
    });
    let schema =
        Arc::new(Schema::new_with_metadata(fields.collect::<Vec<_>>(), notes.metadata().clone()));
    let (whole, progress) = (Arc::clone(&schema), progress.clone());
    let rows = metadata.file_metadata().num_rows().max(1) as f64;
    let shares = std::iter::from_fn(move || {
        Some(readers.iter_mut().filter_map(Iterator::next).collect::<Vec<_>>())
            .filter(|it| !it.is_empty())
    });
    let batches = shares.map(move |shares| {
        let shares = shares.into_iter().collect::<Result<Vec<_>, _>>()?;
        let count = shares[0].num_rows();
        if shares.len() < threads {
            return Err(ArrowError::ParquetError(
                "some columns have fewer rows than others".into(),
            ));
        }
        progress.advance((count as f64 / rows * bytes as f64).ceil() as u64);
        let mut decoded =
            (0..).map_while(|at| shares[at % threads].columns().get(at / threads).cloned());
        let nulls = Arc::new(NullArray::new(count)) as ArrayRef;
        let column = |&is_wanted: &bool| {
            is_wanted.then(|| decoded.next()).flatten().unwrap_or_else(|| nulls.clone())
        };
        let options = RecordBatchOptions::new().with_row_count(Some(count));
        RecordBatch::try_new_with_options(
            Arc::clone(&whole),
            wanted.iter().map(column).collect(),
            &options,
        )
    });
    Ok(Slices::new(Box::new(RecordBatchIterator::new(batches, schema)), edition))
}

/// The mean size of a group's rows. Strings from a dictionary count in full, if the file says so.
fn bytes_in_row(group: &RowGroupMetaData) -> u64 {
    let sizes = group.columns().iter().map(|column| {
        column.uncompressed_size().max(column.unencoded_byte_array_data_bytes().unwrap_or(0))
    });
    let bytes = sizes.fold(0, i64::saturating_add);
    bytes.checked_div(group.num_rows()).unwrap_or(0).max(0) as u64
}
