//! One pass of the mixture over the table.

use regretless::algorithms::{Aggregation, ConformalInterval, Experts};
use regretless::divergences::ScalarLoss;
use regretless::geometry::{self, Error, Vector};
use regretless::oracles::Loss;

use super::forecasts::{Forecasts, Round};
use crate::failure::{Failure, Result};

/// The weights are averaged over at most this many stretches of rows.
const STRETCHES: usize = 400;
/// Among fewer rounds, one may have most of the loss by chance.
const ENOUGH_ROUNDS: u64 = 50;

pub(super) struct Run {
    pub(super) loss: Loss,
    pub(super) experts: Experts,
    pub(super) interval: Option<ConformalInterval>,
    /// Each row's forecast and the ends of its interval. One that is not finite is unknown.
    pub(super) rows: Vec<[f64; 3]>,
    pub(super) totals: Totals,
    pub(super) stretches: Vec<Stretch>,
}

/// Sums over the rows that had an outcome and a forecast.
#[derive(Default)]
pub(super) struct Totals {
    pub(super) rounds: u64,
    pub(super) loss: f64,
    /// The largest loss of one row, and its line.
    worst: (f64, u64),
    pub(super) squared_error: f64,
    /// The loss of the waking experts' plain mean.
    pub(super) uniform_loss: f64,
    pub(super) expert_losses: Vec<f64>,
}

/// Rows in a run, up to the row `end`, and the sum of the weights on the `count` that had any.
pub(super) struct Stretch {
    pub(super) end: usize,
    pub(super) count: usize,
    pub(super) weights: Vec<f64>,
}

impl Run {
    pub(super) fn over(
        forecasts: &Forecasts,
        loss: Loss,
        aggregation: Aggregation,
        interval: Option<ConformalInterval>,
    ) -> Result<Self> {
        let zeros = vec![0.0; forecasts.experts().len()];
        let totals = Totals { expert_losses: zeros.clone(), ..Totals::default() };
        let experts = Experts::new(aggregation);
        let mut run =
            Self { loss, experts, interval, rows: Vec::new(), totals, stretches: Vec::new() };
        let length = forecasts.rounds().len().div_ceil(STRETCHES);
        for (row, mut round) in forecasts.rounds().enumerate() {
            if row.is_multiple_of(length) {
                run.stretches.push(Stretch { end: row, count: 0, weights: zeros.clone() });
            }
            for (forecast, name) in round.forecasts.iter_mut().zip(forecasts.experts()) {
                let in_column =
                    |error| forecasts.fault(round.line, format!("column {name:?}: {error}"));
                if !forecast.is_nan() {
                    *forecast = loss.link(*forecast).map_err(in_column)?;
                }
            }
            let numbers = run.play(&round).map_err(|error| forecasts.fault(round.line, error))?;
            run.rows.push(numbers);
        }
        if run.totals.rounds == 0 {
            let reason = "no row has both an outcome and a forecast";
            return Err(Failure::Data(format!("{}: {reason}", forecasts.name())));
        }
        Ok(run)
    }

    /// Forecasts the round, and only then looks at its outcome. Its forecasts are past the link.
    fn play(&mut self, round: &Round) -> geometry::Result<[f64; 3]> {
        let Round { outcome, ref forecasts, pair, .. } = *round;
        if forecasts.iter().all(|forecast| forecast.is_nan()) {
            return Ok([f64::NAN; 3]);
        }
        let mixed = self.experts.predict(forecasts)?;
        let response = self.loss.response(mixed);
        if let Some(stretch) = self.stretches.last_mut() {
            stretch.weights.add_scaled(1.0, &self.experts.weights(forecasts)?);
            (stretch.end, stretch.count) = (self.rows.len() + 1, stretch.count + 1);
        }
        let (low, high) = pair.unwrap_or((response, response));
        let mut ends = (f64::NAN, f64::NAN);
        if let Some(interval) = self.interval.as_mut().filter(|_| !(low + high).is_nan()) {
            ends = interval.around_pair(low, high);
            if !outcome.is_nan() {
                interval.update_pair(low, high, outcome)?;
            }
        }
        if !outcome.is_nan() {
            self.learn(forecasts, outcome, round.line)?;
        }
        Ok([response, ends.0, ends.1])
    }

    fn learn(&mut self, forecasts: &[f64], outcome: f64, line: u64) -> geometry::Result<()> {
        if self.loss.is_classification() && ![-1.0, 0.0, 1.0].contains(&outcome) {
            return Err(Error::invalid_number("a class", "1, 0 or -1", outcome));
        }
        self.loss.check_label(outcome)?;
        let (loss, totals) = (self.loss.at(outcome), &mut self.totals);
        let mixed = self.experts.update(forecasts, &loss)?;
        let (mut sum, mut awake) = (0.0, 0.0);
        for (total, &forecast) in totals.expert_losses.iter_mut().zip(forecasts) {
            if !forecast.is_nan() {
                *total += loss.value(forecast);
                (sum, awake) = (sum + forecast, awake + 1.0);
            }
        }
        totals.rounds += 1;
        totals.loss += loss.value(mixed);
        if loss.value(mixed) > totals.worst.0 {
            totals.worst = (loss.value(mixed), line);
        }
        totals.uniform_loss += loss.value(sum / awake);
        totals.squared_error += (self.loss.response(mixed) - outcome).powi(2);
        Ok(())
    }

    /// Each expert's mean weight over the rows that were forecast.
    pub(super) fn mean_weights(&self) -> Vec<f64> {
        let count: usize = self.stretches.iter().map(|stretch| stretch.count).sum();
        let mut means = self.totals.expert_losses.origin();
        for stretch in &self.stretches {
            means.add_scaled((count as f64).recip(), &stretch.weights);
        }
        means
    }

    pub(super) fn warnings(&self, forecasts: &Forecasts) -> Vec<String> {
        let mut silent = forecasts.rounds().zip(&self.rows).filter(|(_, row)| row[0].is_nan());
        let unforecast = silent.next().map(|(first, _)| {
            let (count, line) = (silent.count() + 1, first.line);
            format!("rows with no forecast, as every expert sleeps: {count}, from line {line}")
        });
        let exact = (forecasts.experts().zip(&self.totals.expert_losses))
            .zip(self.experts.waking_rounds())
            .filter(|((_, loss), rounds)| **loss == 0.0 && *rounds >= 10)
            .map(|((name, _), _)| {
                format!("column {name:?} is never wrong; is it a copy of the outcomes?")
            });
        let Totals { rounds, loss, worst: (worst, line), .. } = self.totals;
        let wild = (rounds >= ENOUGH_ROUNDS && worst > 0.5 * loss).then(|| {
            format!(
                "line {line} has most of the total loss; is a forecast or the outcome there wrong?"
            )
        });
        unforecast.into_iter().chain(exact).chain(wild).collect()
    }
}
