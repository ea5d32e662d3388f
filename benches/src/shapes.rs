//! Seeded files shaped like users' own: values of uneven width, names as text, and empty cells.
//!
//! Labels come from a logistic model. Each shape can be written in its own format, and as the
//! Vowpal Wabbit text that holds the same rows.

use std::fmt;
use std::io::{self, Write};

use anyhow::Result;
use rand::seq::SliceRandom;
use rand::{Rng, RngExt, SeedableRng};
use rand_distr::{Gumbel, LogNormal, StandardNormal, Zipf};
use rand_xoshiro::{SplitMix64, Xoshiro256PlusPlus};
use regretless_oracles::Loss;

const WORDS: u32 = 200_000;
const COUNT_COLUMNS: usize = 13;
const ID_COLUMNS: i32 = 26;

/// A kind of file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// LIBSVM rows of about 60 Zipf words, of unit norm, in this many classes.
    Documents(usize),
    /// 13 counts and 26 ids of eight hex digits, with a tenth of the cells empty.
    Clicks,
    /// This many correlated normal columns.
    Table(usize),
}

/// How rows are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    /// LIBSVM for documents, and CSV for the rest.
    Own,
    /// Vowpal Wabbit's text.
    Vw,
}

impl Shape {
    /// The extension of a file of this shape.
    pub fn extension(self, syntax: Syntax) -> &'static str {
        match (self, syntax) {
            (_, Syntax::Vw) => "vw",
            (Self::Documents(_), Syntax::Own) => "svm",
            (Self::Clicks | Self::Table(_), Syntax::Own) => "csv",
        }
    }

    /// Writes `rows` rows. They are the same in either syntax.
    pub fn write(self, rows: usize, syntax: Syntax, output: &mut impl Write) -> Result<()> {
        let random = &mut Xoshiro256PlusPlus::seed_from_u64(3);
        match self {
            Self::Documents(classes) => documents(classes, rows, syntax, random, output),
            Self::Clicks => clicks(rows, syntax, random, output),
            Self::Table(columns) => table(columns, rows, syntax, random, output),
        }
    }
}

fn documents(
    classes: usize,
    rows: usize,
    syntax: Syntax,
    random: &mut impl Rng,
    output: &mut impl Write,
) -> Result<()> {
    let mut word_of_rank: Vec<u32> = (1..=WORDS).collect();
    word_of_rank.shuffle(random);
    let weights: Vec<_> =
        (0..classes * (WORDS as usize + 1)).map(|_| 2.0 * normal(random)).collect();
    let (ranks, lengths) = (Zipf::new(f64::from(WORDS), 1.0)?, LogNormal::new(4.15, 0.6)?);
    let noise = Gumbel::new(0.0, 1.0)?;
    for _ in 0..rows {
        let length = random.sample::<f64, _>(lengths).ceil() as usize;
        let mut drawn: Vec<_> = (0..length).map(|_| random.sample(ranks) as usize).collect();
        drawn.sort_unstable();
        // Term frequency, times about the inverse document frequency.
        let weigh = |same: &[usize]| {
            (word_of_rank[same[0] - 1], same.len() as f64 * (2.0 + same[0] as f64).ln())
        };
        let mut words: Vec<_> = drawn.chunk_by(usize::eq).map(weigh).collect();
        words.sort_unstable_by_key(|&(word, _)| word);
        let norm = words.iter().map(|(_, value)| value * value).sum::<f64>().sqrt();
        // The largest margin plus Gumbel noise follows the softmax.
        let utilities = (0..classes).map(|class| {
            let term =
                |&(word, value): &(u32, f64)| value * weights[word as usize * classes + class];
            (words.iter().map(term).sum::<f64>() / norm + random.sample(noise), class)
        });
        let (_, class) =
            utilities.max_by(|left, right| left.0.total_cmp(&right.0)).unwrap_or_default();
        let label =
            if classes == 2 { 2 * class.cast_signed() - 1 } else { class.cast_signed() + 1 };
        write!(output, "{label}{}", if syntax == Syntax::Vw { " |" } else { "" })?;
        for (word, value) in words {
            write!(output, " {word}:{}", General(value / norm))?;
        }
        writeln!(output)?;
    }
    Ok(())
}

fn clicks(
    rows: usize,
    syntax: Syntax,
    random: &mut impl Rng,
    output: &mut impl Write,
) -> Result<()> {
    let sizes = (0..ID_COLUMNS).map(|at| 4.0 * 250_000_f64.powf(f64::from(at) / 25.0));
    let ranks: Vec<_> = sizes.map(|size| Zipf::new(size.round(), 1.0)).collect::<Result<_, _>>()?;
    let slopes = [(); COUNT_COLUMNS].map(|()| 0.1 * normal(random));
    if syntax == Syntax::Own {
        (1..=COUNT_COLUMNS).try_for_each(|column| write!(output, "I{column},"))?;
        (1..=ID_COLUMNS).try_for_each(|column| write!(output, "C{column},"))?;
        writeln!(output, "label")?;
    }
    for _ in 0..rows {
        let (mut margin, mut cells) = (-1.0, Vec::new());
        for (column, slope) in (1..).zip(slopes) {
            let count = (1.0 + f64::from(column) / 4.0 + normal(random)).exp().floor();
            let count = random.random_bool(0.9).then_some(count);
            margin += count.map_or(0.0, |count| slope * count.ln_1p());
            cells.push((format!(" I{column}:"), count.map(|count| count.to_string())));
        }
        for (column, ranks) in (1..).zip(&ranks) {
            let mut of_id = SplitMix64::seed_from_u64(column << 32 | random.sample(ranks) as u64);
            let id = random.random_bool(0.9).then(|| format!("{:08x}", of_id.next_u32()));
            margin += id.as_ref().map_or(0.0, |_| 0.3 * normal(&mut of_id));
            cells.push((format!(" C{column}="), id));
        }
        write_row(
            &cells,
            &[(0, "i"), (COUNT_COLUMNS, "c")],
            label(margin, random),
            syntax,
            output,
        )?;
    }
    Ok(())
}

fn table(
    columns: usize,
    rows: usize,
    syntax: Syntax,
    random: &mut impl Rng,
    output: &mut impl Write,
) -> Result<()> {
    /// Of each column with the one before it.
    const CORRELATION: f64 = 0.8;
    let weights: Vec<_> =
        (0..columns).map(|_| 2.0 * normal(random) / (columns as f64).sqrt()).collect();
    if syntax == Syntax::Own {
        (0..columns).try_for_each(|column| write!(output, "x{column},"))?;
        writeln!(output, "label")?;
    }
    for _ in 0..rows {
        let (mut value, mut margin, mut cells) = (normal(random), 0.0, Vec::new());
        for (column, weight) in weights.iter().enumerate() {
            value = CORRELATION * value + (1.0 - CORRELATION.powi(2)).sqrt() * normal(random);
            margin += weight * value;
            cells.push((format!(" x{column}:"), Some(General(value).to_string())));
        }
        write_row(&cells, &[(0, "")], label(margin, random), syntax, output)?;
    }
    Ok(())
}

/// Each cell comes with what precedes it in Vowpal Wabbit's text, and each namespace with the
/// position of its first cell.
fn write_row(
    cells: &[(String, Option<String>)],
    namespaces: &[(usize, &str)],
    label: i8,
    syntax: Syntax,
    output: &mut impl Write,
) -> io::Result<()> {
    if syntax == Syntax::Own {
        for (_, cell) in cells {
            write!(output, "{},", cell.as_deref().unwrap_or_default())?;
        }
        return writeln!(output, "{}", label.max(0));
    }
    write!(output, "{label}")?;
    for (position, (prefix, cell)) in cells.iter().enumerate() {
        if let Some((_, name)) = namespaces.iter().find(|(first, _)| *first == position) {
            write!(output, " |{name}")?;
        }
        cell.iter().try_for_each(|cell| write!(output, "{prefix}{cell}"))?;
    }
    writeln!(output)
}

fn normal(random: &mut impl Rng) -> f64 {
    random.sample(StandardNormal)
}

fn label(margin: f64, random: &mut impl Rng) -> i8 {
    if random.random_bool(Loss::LOGISTIC.response(margin)) { 1 } else { -1 }
}

/// A number below a million, as C's `%g` prints it.
struct General(f64);

impl fmt::Display for General {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let exponent = self.0.abs().log10().floor().max(-99.0);
        let is_tiny = exponent < -4.0;
        let (number, decimals) =
            if is_tiny { (self.0 / 10_f64.powf(exponent), 5.0) } else { (self.0, 5.0 - exponent) };
        let digits = format!("{number:.*}", decimals.max(1.0) as usize);
        formatter.write_str(digits.trim_end_matches('0').trim_end_matches('.'))?;
        if is_tiny { write!(formatter, "e{exponent:03}") } else { Ok(()) }
    }
}

#[cfg(test)]
mod tests {
    use super::General;

    #[test]
    fn numbers_are_written_as_c_writes_them() {
        let numbers = [1.0, -0.012_345_678, 123.456_78, 0.25, 0.000_012_345_678];
        let texts = ["1", "-0.0123457", "123.457", "0.25", "1.23457e-05"];
        assert_eq!(numbers.map(|number| General(number).to_string()), texts);
    }
}
