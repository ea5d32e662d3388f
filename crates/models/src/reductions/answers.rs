//! What comes back up a stack of reductions.

use std::ops::Range;

use regretless_untuned::Served;
use serde::{Deserialize, Serialize};

use crate::{Error, ErrorKind, Result};

/// What was predicted for a row, to be judged when its label comes.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Forecast {
    pub(crate) margin: f64,
    /// Under drift, the margins of the members, by which the rate of forgetting is chosen.
    pub(crate) members: Option<Served>,
    /// With quantiles: the prediction that they are around, and what each learner of its error served.
    pub(crate) centre: f64,
    pub(crate) errors: Vec<Served>,
    /// As [`Answers::details`].
    pub(crate) details: Vec<f64>,
}

/// The answer to each row of a block, in order. After an error, the row at fault is the first without one.
#[derive(Clone, Debug, Default)]
pub(crate) struct Answers {
    pub(crate) rows: Vec<Answer>,
    details: Vec<f64>,
    imputed: Vec<(u32, f64)>,
    /// What the last row that was served leaves to be judged.
    pub(crate) forecast: Forecast,
}

/// What was predicted for a row, before its label was learned.
#[derive(Clone, Debug)]
pub(crate) struct Answer {
    /// Without the row's offset. Many classes have theirs among the details.
    pub(crate) margin: f64,
    /// The likeliest of many classes, among those that had occurred.
    pub(crate) likeliest: Option<u32>,
    /// The factor of the row's class in the loss.
    pub(crate) factor: f64,
    /// The untuned learner's number for the row, if it has doubts about it.
    pub(crate) doubt: Option<u64>,
    details: Range<u32>,
    imputed: Range<u32>,
}

impl Forecast {
    /// What `predict` makes of a single row.
    pub(crate) fn of(predict: impl FnOnce(&mut Answers) -> Result<()>) -> Result<Self> {
        let mut answers = Answers::default();
        predict(&mut answers)?;
        Ok(Self {
            margin: answers.rows[0].margin,
            details: answers.details(0).into(),
            ..answers.forecast
        })
    }
}

impl Answers {
    pub(crate) fn clear(&mut self) {
        self.rows.clear();
        self.details.clear();
        self.imputed.clear();
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.rows.len()
    }

    /// Adds copies of `others` from `first` on, without what was imputed.
    pub(super) fn append(&mut self, others: &Self, first: usize) {
        let own = self.len();
        self.rows
            .extend(others.rows[first..].iter().map(|it| Answer { imputed: 0..0, ..it.clone() }));
        for at in (first..others.len()).filter(|_| !others.details.is_empty()) {
            self.set_details(own + at - first, |all| all.extend(others.details(at)));
        }
    }

    /// Answers the next row.
    #[inline]
    pub(crate) fn push(&mut self, margin: f64) -> &mut Answer {
        self.rows.push_mut(Answer {
            margin,
            likeliest: None,
            factor: 1.0,
            doubt: None,
            details: 0..0,
            imputed: 0..0,
        })
    }

    /// Answers the next row with the margins of many classes, of which so many were `known` before it.
    pub(crate) fn push_classes(
        &mut self,
        known: usize,
        fill: impl FnOnce(&mut Vec<f64>) -> Result<()>,
    ) -> Result<()> {
        let start = self.details.len();
        fill(&mut self.details)?;
        self.details[start..].iter().try_for_each(|&margin| finite(margin).map(drop))?;
        let likeliest = crate::log_odds::likeliest(&self.details[start..][..known]);
        let details = start as u32..self.details.len() as u32;
        let answer = self.push(0.0);
        (answer.details, answer.likeliest) = (details, likeliest.map(|class| class as u32));
        Ok(())
    }

    /// The answer that was last given.
    pub(crate) fn last(&mut self) -> &mut Answer {
        self.rows.last_mut().expect("the layer beneath has answered")
    }

    /// Has the last answer be the one that was served.
    pub(crate) fn serve_last(&mut self, forecast: &Forecast) {
        self.last().margin = forecast.margin;
        self.set_details(self.len() - 1, |all| all.extend(&forecast.details));
    }

    /// Takes back the last answer, and gives its margin.
    pub(crate) fn pop(&mut self) -> f64 {
        self.rows.pop().expect("the layer beneath has answered").margin
    }

    /// A row's quantiles, the ends of its band, or the margin of each of many classes.
    #[inline]
    pub(crate) fn details(&self, at: usize) -> &[f64] {
        let Range { start, end } = self.rows[at].details;
        &self.details[start as usize..end as usize]
    }

    pub(crate) fn set_details(&mut self, at: usize, fill: impl FnOnce(&mut Vec<f64>)) {
        let start = self.details.len() as u32;
        fill(&mut self.details);
        self.rows[at].details = start..self.details.len() as u32;
    }

    /// The features that were filled in for a row that was learned.
    pub(crate) fn imputed(&self, at: usize) -> &[(u32, f64)] {
        let Range { start, end } = self.rows[at].imputed;
        &self.imputed[start as usize..end as usize]
    }

    pub(crate) fn set_imputed(&mut self, at: usize, features: impl Iterator<Item = (u32, f64)>) {
        let start = self.imputed.len() as u32;
        self.imputed.extend(features);
        self.rows[at].imputed = start..self.imputed.len() as u32;
    }
}

/// Refuses a prediction that has overflowed.
#[inline]
pub(crate) fn finite(margin: f64) -> Result<f64> {
    let overflow = || Error::new(ErrorKind::Numerical, "the prediction overflows");
    margin.is_finite().then_some(margin).ok_or_else(overflow)
}
