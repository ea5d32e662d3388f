//! Generated tables of hourly counts and of sales calls, and ways to damage them.

use std::f64::consts::TAU;
use std::ops::RangeBounds;

use rand::{RngExt, SeedableRng};
use rand_distr::{Distribution, Poisson, StandardNormal};
use rand_xoshiro::Xoshiro256PlusPlus;
use regretless_data::Options;
use regretless_models::{Fit, Input, Model, Score, Settings, Training, Value};

/// Cells as a file has them. The last column is the label.
#[derive(Clone)]
pub(super) struct Sheet {
    pub(super) names: Vec<&'static str>,
    pub(super) rows: Vec<Vec<String>>,
}

impl Sheet {
    pub(super) fn input(&self) -> Input {
        let lines: Vec<_> = self.rows.iter().map(|row| row.join(",")).collect();
        Input::bytes("rows.csv", format!("{}\n{}\n", self.names.join(","), lines.join("\n")))
    }

    pub(super) fn scored(&self) -> Input {
        self.input().with_options(Options::new().with_scoring(true))
    }

    pub(super) fn part(&self, range: impl RangeBounds<usize>) -> Self {
        let range = (range.start_bound().cloned(), range.end_bound().cloned());
        Self { names: self.names.clone(), rows: self.rows[range].into() }
    }

    fn position(&self, name: &str) -> usize {
        self.names.iter().position(|&it| it == name).unwrap()
    }

    pub(super) fn numbers(&self, name: &str) -> Vec<f64> {
        self.rows.iter().map(|row| row[self.position(name)].parse().unwrap()).collect()
    }

    /// `change` is given each row's number and its cell.
    pub(super) fn mapped(&self, name: &str, change: impl Fn(usize, &str) -> String) -> Self {
        let (mut sheet, at) = (self.clone(), self.position(name));
        for (number, row) in sheet.rows.iter_mut().enumerate() {
            row[at] = change(number, &row[at]);
        }
        sheet
    }

    pub(super) fn filled(&self, name: &str, cell: &str) -> Self {
        self.mapped(name, |_, _| cell.into())
    }

    pub(super) fn scaled(&self, name: &str, factor: f64) -> Self {
        self.mapped(name, |_, cell| (factor * cell.parse::<f64>().unwrap()).to_string())
    }

    pub(super) fn without(&self, name: &str) -> Self {
        let (mut sheet, at) = (self.clone(), self.position(name));
        sheet.names.remove(at);
        for row in &mut sheet.rows {
            row.remove(at);
        }
        sheet
    }

    /// A row's named values, and its label.
    pub(super) fn row(&self, number: usize) -> (Vec<(&str, Value<'_>)>, f64) {
        let (label, cells) = self.rows[number].split_last().unwrap();
        let values = cells.iter().map(|it| it.parse().map_or(Value::Text(it), Value::Number));
        (self.names.iter().copied().zip(values).collect(), label.parse().unwrap())
    }
}

/// Rentals in each hour. Demand doubles over the days, peaks at rush hours, and has good days and
/// bad ones that no column tells of.
pub(super) fn hourly(days: usize, seed: u64) -> Sheet {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let (mut mood, mut rows) = (0.0, Vec::new());
    for (day, hour) in (0..days).flat_map(|day| (0..24).map(move |hour| (day, hour))) {
        let [weather, shock]: [f64; 2] = [(); 2].map(|()| StandardNormal.sample(&mut random));
        mood = 0.93 * mood + 0.08 * shock;
        let peak = |at: f64, width: f64| (-((f64::from(hour) - at) / width).powi(2)).exp();
        let (kind, usual) = match day % 7 {
            0..5 => ("work", 300.0 * (peak(8.0, 1.0) + peak(17.0, 1.5)) + 90.0 * peak(14.0, 6.0)),
            _ => ("rest", 250.0 * peak(14.0, 4.0)),
        };
        let temperature = 15.0 - 8.0 * (TAU * day as f64 / 365.0).cos() + 2.0 * weather;
        let growth = 1.0 + day as f64 / days as f64;
        let mean = (5.0 + usual) * growth * (mood + 0.02 * (temperature - 15.0)).exp();
        let count: f64 = Poisson::new(mean).unwrap().sample(&mut random);
        rows.push(vec![format!("{kind}{hour}"), format!("{temperature:.1}"), count.to_string()]);
    }
    Sheet { names: vec!["slot", "temperature", "count"], rows }
}

/// Calls, of which about a ninth end in a sale. `employed` and `pause` have large effects, through
/// tiny weights.
pub(super) fn calls(count: usize, seed: u64) -> Sheet {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let jobs = [("clerk", 0.0), ("clerk", 0.0), ("farmer", -0.3), ("nurse", 0.2), ("retired", 0.4)];
    let mut row = |_| {
        let (job, liking) = jobs[random.random_range(0..jobs.len())];
        let (age, rate) = (random.random_range(18..80), random.random_range(0.0..1.0));
        let employed: f64 = random.random_range(4950.0..5250.0);
        let pause = if random.random_bool(0.1) { random.random_range(1..30) } else { 999 };
        let margin: f64 = -2.75 + liking + 0.3 * rate - 0.01 * (employed - 5100.0)
            + 0.0016 * f64::from(999 - pause);
        let sold = u8::from(random.random_bool(1.0 / (1.0 + (-margin).exp())));
        let cells = format!("{age},{job},{rate:.3},{pause},{employed:.1},{sold}");
        cells.split(',').map(String::from).collect()
    };
    let names = vec!["age", "job", "rate", "pause", "employed", "sold"];
    Sheet { names, rows: (0..count).map(&mut row).collect() }
}

pub(super) fn under(loss: &str) -> Settings {
    Settings::new().with_loss_name(loss).unwrap()
}

/// A run on a copy of `model` that has been saved and read again.
pub(super) fn resumed(model: &Model, sheet: &Sheet) -> Fit {
    let model = Model::from_bytes(&model.to_bytes().unwrap()).unwrap();
    Training::resume(model, sheet.input()).unwrap().run().unwrap()
}

pub(super) fn score(model: &Model, sheet: &Sheet) -> Score {
    let mut predictions = model.predictions(&sheet.scored()).unwrap();
    while predictions.next_rows().unwrap().is_some() {}
    predictions.score().clone()
}

pub(super) fn mean(numbers: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) = numbers.into_iter().fold((0.0, 0.0), |(sum, n), it| (sum + it, n + 1.0));
    sum / count
}

/// Predicts each day after the first week, and then learns it. Gives each row's label, prediction
/// and quantiles, and the mean loss that the runs reported.
pub(super) fn daily_loop(settings: Settings, sheet: &Sheet) -> (Vec<(f64, f64, Vec<f64>)>, f64) {
    let mut model = crate::support::trained(settings, sheet.part(..WEEK).input());
    let (mut served, mut reported) = (Vec::new(), Vec::new());
    for start in (WEEK..sheet.rows.len()).step_by(24) {
        let day = sheet.part(start..start + 24);
        let mut predictions = model.predictions(&day.input()).unwrap();
        let mut labels = day.numbers("count").into_iter();
        while let Some(rows) = predictions.next_rows().unwrap() {
            served.extend(
                rows.map(|it| (labels.next().unwrap(), it.value().unwrap(), it.quantiles().into())),
            );
        }
        drop(predictions);
        let run = Training::resume(model, day.input()).unwrap().run().unwrap();
        reported.extend(run.score().loss());
        model = run.into_model();
    }
    (served, mean(reported))
}

pub(super) const WEEK: usize = 7 * 24;
