//! Combines experts' forecasts, with no step size to tune and no range of losses to know.
//!
//! ```text
//! cargo run --release --example forecasts [FILE [TARGET]]
//! ```
//!
//! One column of the CSV file is the target, by default the first, and the others forecast it.
//! Dates and columns that only count upwards are left out. The program prints the mean of
//! `½(forecast − target)²` for each expert, their plain average and the learned combination.

use std::error::Error;
use std::process::ExitCode;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use regretless::data::{Source, Table};
use regretless::geometry::Vector;
use regretless::prelude::*;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

struct History {
    target: String,
    experts: Vec<String>,
    /// Each round's forecasts, and then what happened.
    rounds: Vec<(Vec<f64>, f64)>,
}

impl History {
    /// Three forecasters of a wave. Two are biased in opposite ways, and one is far off.
    fn simulated() -> Self {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        let round = |t: u32| {
            let truth = 50.0 + 10.0 * (f64::from(t) / 50.0).sin();
            let forecast = |bias: f64| truth + bias + random.random_range(-1.0..1.0);
            ([2.0, -1.0, 8.0].map(forecast).to_vec(), truth)
        };
        let experts = ["hopeful", "cautious", "wild"].map(String::from).to_vec();
        Self { target: "a wave".into(), experts, rounds: (0..1000).map(round).collect() }
    }

    fn from_table(table: &Table, target: Option<&str>) -> Result<Self> {
        let names = table.columns();
        let counts_upwards = |j: usize| {
            let column = || table.rows().map(|row| row[j]);
            let steps_of_one = column().zip(column().skip(1)).filter(|(a, b)| b - a == 1.0).count();
            column().is_sorted_by(|a, b| a < b) && 2 * steps_of_one > table.rows().len()
        };
        let mut experts: Vec<usize> = (0..names.len()).filter(|&j| !counts_upwards(j)).collect();
        let target = match target {
            Some(wanted) => (names.iter().position(|name| name == wanted))
                .ok_or_else(|| format!("there is no column `{wanted}` among {names:?}"))?,
            None => *experts.first().ok_or("there is no column to forecast")?,
        };
        experts.retain(|&j| j != target);
        if experts.is_empty() {
            return Err("there is no column of forecasts".into());
        }
        let round = |row: &[f64]| (experts.iter().map(|&j| row[j]).collect(), row[target]);
        Ok(Self {
            target: names[target].clone(),
            experts: experts.iter().map(|&j| names[j].clone()).collect(),
            rounds: table.rows().map(round).collect(),
        })
    }

    /// The mean loss of each expert, of their average, and of their combination.
    fn mean_losses(&self) -> Result<Vec<f64>> {
        let count = self.experts.len();
        let mut learner = methods::ada_hedge(Simplex::STANDARD, count)?;
        let mut means = vec![0.0; count + 2];
        for (forecasts, truth) in &self.rounds {
            let average = forecasts.iter().sum::<f64>() / count as f64;
            let combined = forecasts.dot(learner.point());
            for (mean, forecast) in
                means.iter_mut().zip(forecasts.iter().chain([&average, &combined]))
            {
                *mean += 0.5 * (forecast - truth).powi(2) / self.rounds.len() as f64;
            }
            // Charging the gradient, and not each expert's own loss, competes with every blend of
            // the experts. So biases can cancel.
            let charge = |forecast: &f64| (combined - truth) * (forecast - combined);
            learner.update(&forecasts.iter().map(charge).collect::<Vec<_>>())?;
        }
        Ok(means)
    }
}

fn run() -> Result<()> {
    let history = match &std::env::args_os().collect::<Vec<_>>()[1..] {
        [] => History::simulated(),
        [file, target @ ..] if target.len() <= 1 => {
            let target = target.first().map(|name| name.to_string_lossy());
            History::from_table(&Table::read(Source::path(file))?, target.as_deref())?
        }
        _ => return Err("usage: forecasts [FILE [TARGET]]".into()),
    };
    let losses = history.mean_losses()?;
    println!("mean loss in forecasting {}", history.target);
    let names = history.experts.iter().map(String::as_str).chain(["average", "combined"]);
    for (name, loss) in names.zip(losses) {
        println!("{name:<20} {loss:.4}");
    }
    Ok(())
}

fn main() -> ExitCode {
    run()
        .inspect_err(|error| eprintln!("error: {error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

#[cfg(test)]
mod tests {
    use super::{History, Result, Source, Table};

    #[test]
    fn the_combination_beats_every_expert_and_their_average() -> Result<()> {
        let mut losses = History::simulated().mean_losses()?;
        let combined = losses.pop().unwrap();
        assert!(losses.iter().all(|&other| combined < other / 2.0));
        Ok(())
    }

    #[test]
    fn a_counter_is_neither_the_target_nor_an_expert() -> Result<()> {
        let text = "day,a,b\n7,0.5,1\n8,0.25,3\n9,0.75,2\n";
        let table = Table::read(Source::reader("days.csv", text.as_bytes()))?;
        assert_eq!(History::from_table(&table, None)?.rounds[0], (vec![1.0], 0.5));
        assert_eq!(History::from_table(&table, Some("b"))?.rounds[0], (vec![0.5], 1.0));
        assert!(History::from_table(&table, Some("c")).is_err());
        Ok(())
    }
}
