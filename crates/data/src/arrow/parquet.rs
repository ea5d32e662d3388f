//! A Parquet file, as record batches. Only the current page of each column is in memory.

use std::{fs::File, io};

use arrow_array::RecordBatchIterator;
use parquet::{
    arrow::arrow_reader::ParquetRecordBatchReaderBuilder, errors::ParquetError,
    file::metadata::RowGroupMetaData,
};

use super::{RecordBatches, slices::rows_in_slice};
use crate::{Error, fault::Fault, input::Progress, limits};

/// About what a batch of long rows takes, decoded.
const BATCH_BYTES: u64 = 1 << 22;
/// Decoding has a cost for each column of a batch, which this many slices share.
const SLICES_IN_BATCH: usize = 4;

pub(crate) fn open(file: File, progress: Progress) -> Result<RecordBatches, Error> {
    let failure = |error: ParquetError| Error::read(io::Error::other(error));
    let bytes = file.metadata().map_err(Error::read)?.len();
    let builder = ParquetRecordBatchReaderBuilder::try_new(file).map_err(failure)?;
    let metadata = builder.metadata();
    let longest = metadata.row_groups().iter().map(bytes_in_row).max().unwrap_or(0).max(1);
    if longest > limits::LINE_BYTES as u64 {
        return Err(Fault::LongLine.into());
    }
    let rows = metadata.file_metadata().num_rows().max(1) as f64;
    let size = (SLICES_IN_BATCH * rows_in_slice(builder.schema().fields().len()))
        .min((BATCH_BYTES / longest).max(1) as usize);
    // The reader's own schema lacks the file's metadata.
    let schema = builder.schema().clone();
    let reader = builder.with_batch_size(size).build().map_err(failure)?;
    let batches = reader.inspect(move |batch| {
        let share = batch.as_ref().map_or(0.0, |batch| batch.num_rows() as f64 / rows);
        progress.advance((share * bytes as f64).ceil() as u64);
    });
    Ok(Box::new(RecordBatchIterator::new(batches, schema)))
}

/// The mean size of a group's rows. Strings from a dictionary count in full, if the file says so.
fn bytes_in_row(group: &RowGroupMetaData) -> u64 {
    let sizes = group.columns().iter().map(|column| {
        column.uncompressed_size().max(column.unencoded_byte_array_data_bytes().unwrap_or(0))
    });
    let bytes = sizes.fold(0, i64::saturating_add);
    bytes.checked_div(group.num_rows()).unwrap_or(0).max(0) as u64
}
