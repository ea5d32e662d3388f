//! What only a model with a band or with several quantiles can answer.

use regretless_data::Record;

use crate::example::{finite, with_buffer};
use crate::{Error, Model, Predictor, Result};

impl Model {
    /// The lower and upper ends of one row's [band](crate::Settings::with_interval), or its outermost
    /// quantiles.
    ///
    /// # Errors
    ///
    /// As [`Self::quantiles_one`].
    pub fn interval_one(&self, record: Record<'_>) -> Result<(f64, f64)> {
        self.quantiles_one(record).map(|all| (all[0], all[all.len() - 1]))
    }

    /// One row's [quantiles](crate::Settings::with_quantiles), or the ends of its band.
    ///
    /// # Errors
    ///
    /// If the model has neither, the row is bad, or the prediction overflows.
    pub fn quantiles_one(&self, record: Record<'_>) -> Result<Vec<f64>> {
        self.state.spread.as_ref().ok_or_else(no_quantiles)?;
        with_buffer(|buffer| {
            let forecast = self.state.forecast(&self.encoder.encode(record, buffer)?)?;
            forecast.quantiles().iter().copied().map(finite).collect()
        })
    }
}

impl Predictor {
    /// As [`Model::interval_one`].
    ///
    /// # Errors
    ///
    /// As [`Model::quantiles_one`].
    pub fn interval_one(&self, record: Record<'_>) -> Result<(f64, f64)> {
        self.quantiles_one(record).map(|all| (all[0], all[all.len() - 1]))
    }

    /// As [`Model::quantiles_one`].
    ///
    /// # Errors
    ///
    /// If the model has none, the row is bad, or the prediction overflows.
    pub fn quantiles_one(&self, record: Record<'_>) -> Result<Vec<f64>> {
        self.linear.calibration.as_ref().ok_or_else(no_quantiles)?;
        with_buffer(|buffer| {
            let mut all = Vec::new();
            self.linear.push_margins(&self.encoder.encode(record, buffer)?, &mut all)?;
            Ok(all.split_off(1))
        })
    }
}

fn no_quantiles() -> Error {
    Error::setting("the model was trained without ⟦interval⟧, and without several quantiles")
}
