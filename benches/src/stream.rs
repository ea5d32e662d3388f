//! Seeded streams of sparse rows, labelled by a logistic model.

use std::io::{self, Write};

use anyhow::Result;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_distr::{Distribution, Normal, Zipf};
use rand_xoshiro::Xoshiro256PlusPlus;
use regretless_divergences::ScalarLoss;
use regretless_oracles::Loss;

/// The indices drawn for a row, before repeats are dropped.
const DRAWS: usize = 44;

/// Rows in compressed sparse form. Indices start at 1, and values have three decimals.
#[derive(Debug, Default)]
pub struct Stream {
    /// Where each row starts, and where the last one ends.
    pub starts: Vec<u32>,
    /// Each row's indices, in increasing order.
    pub indices: Vec<u32>,
    /// The value at each index.
    pub values: Vec<f64>,
    /// Each row's label, ±1.
    pub labels: Vec<f64>,
    /// The mean logistic loss of the weights that made the labels.
    pub generating_loss: f64,
}

impl Stream {
    /// The dimension of the benchmark stream.
    pub const DIMENSION: usize = 1 << 20;

    /// A million rows whose features follow Zipf's law, as words and clicks do.
    pub fn benchmark(dimension: usize) -> Result<Self> {
        Self::generate(1_000_000, dimension, 1.0)
    }

    /// Rows in which every feature is as likely as any other: the worst case for a cache.
    pub fn uniform(rows: usize, dimension: usize) -> Result<Self> {
        Self::generate(rows, dimension, 0.0)
    }

    fn generate(rows: usize, dimension: usize, skew: f64) -> Result<Self> {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(2);
        let mut index_of_rank: Vec<u32> = (1..u32::try_from(dimension)?).collect();
        index_of_rank.shuffle(&mut random);
        let weights: Vec<f64> =
            Normal::new(0.0, 0.5)?.sample_iter(&mut random).take(dimension).collect();
        let ranks = Zipf::new(index_of_rank.len() as f64, skew)?;

        let (mut stream, mut row) = (Self { starts: vec![0], ..Self::default() }, Vec::new());
        for _ in 0..rows {
            row.clear();
            row.extend((0..DRAWS).map(|_| index_of_rank[ranks.sample(&mut random) as usize - 1]));
            row.sort_unstable();
            row.dedup();
            let mut margin = 0.0;
            for &index in &row {
                let value = f64::from(random.random_range(1..1000)) / 1000.0;
                margin += value * weights[index as usize];
                stream.values.push(value);
            }
            let label =
                if random.random_bool(Loss::LOGISTIC.response(margin)) { 1.0 } else { -1.0 };
            stream.generating_loss += Loss::LOGISTIC.at(label).value(margin) / rows as f64;
            stream.labels.push(label);
            stream.indices.extend(&row);
            stream.starts.push(u32::try_from(stream.indices.len())?);
        }
        Ok(stream)
    }

    /// The indices and values of one row.
    #[inline]
    pub fn row(&self, position: usize) -> (&[u32], &[f64]) {
        let span = self.starts[position] as usize..self.starts[position + 1] as usize;
        (&self.indices[span.clone()], &self.values[span])
    }

    /// The mean logistic loss of a prediction for each row.
    pub fn mean_loss(&self, predictions: &[f64]) -> f64 {
        let rows = self.labels.iter().zip(predictions);
        let total: f64 = rows.map(|(&label, &margin)| Loss::LOGISTIC.at(label).value(margin)).sum();
        total / self.labels.len() as f64
    }

    /// Writes a line for each row, with `separator` after its label: nothing for LIBSVM, and `" |"`
    /// for Vowpal Wabbit.
    pub fn write_text(&self, separator: &str, output: &mut impl Write) -> io::Result<()> {
        for (position, label) in self.labels.iter().enumerate() {
            write!(output, "{label}{separator}")?;
            let (indices, values) = self.row(position);
            for (index, value) in indices.iter().zip(values) {
                write!(output, " {index}:0.{:03}", (value * 1000.0).round() as u32)?;
            }
            writeln!(output)?;
        }
        Ok(())
    }
}
