//! A model in training, and the account of its rows.

use regretless_data::Example;
use regretless_divergences::ScalarLoss;
use regretless_oracles::Labelled;

use crate::example::loss_of;
use crate::state::State;
use crate::{Result, Score, TracePoint, trace};

/// What each row changes.
#[derive(Debug)]
pub(crate) struct Run {
    pub(crate) state: State,
    pub(crate) score: Score,
    /// Predictions wait here, so that scoring one does not hold up the next step.
    unscored: Vec<(f64, Labelled)>,
    /// In regression, the total loss of always predicting 0.
    pub(crate) idle_loss: f64,
    pub(crate) unlabelled: u64,
    pub(crate) trace: Option<Vec<TracePoint>>,
    /// The margin of each of the latest rows, if they are wanted.
    pub(super) margins: Option<Vec<f64>>,
}

impl Run {
    pub(super) fn new(state: State) -> Self {
        Self {
            score: Score::new(state.settings.loss),
            state,
            unscored: Vec::new(),
            idle_loss: 0.0,
            unlabelled: 0,
            trace: None,
            margins: None,
        }
    }

    #[inline]
    pub(super) fn learn(&mut self, example: &Example<'_>, upcoming: &[u32]) -> Result<()> {
        let Some(loss) = loss_of(example, self.state.settings.loss) else {
            self.unlabelled += 1;
            if let Some(margins) = &mut self.margins {
                margins.push(self.state.margin(example)?);
            }
            return Ok(());
        };
        let margin = self.state.learn(example, &loss, upcoming)?;
        self.unscored.push((margin, loss));
        if self.trace.is_some() {
            self.mark(false)?;
        }
        if let Some(margins) = &mut self.margins {
            margins.push(margin);
        }
        Ok(())
    }

    pub(super) fn settle_score(&mut self) {
        for (prediction, loss) in self.unscored.drain(..) {
            self.score.record(prediction, &loss);
            if !loss.loss().is_classification() {
                self.idle_loss += loss.value(0.0);
            }
        }
    }

    /// Adds this round to the trace, if it is due or the last.
    pub(super) fn mark(&mut self, is_last: bool) -> Result<()> {
        self.settle_score();
        let round = self.score.rows();
        if let (Some(points), Some(loss)) = (&mut self.trace, self.score.loss())
            && (trace::is_due(points, round) || is_last)
            && points.last().is_none_or(|last| last.round < round)
        {
            let certificate = self.state.certificate_value()?;
            points.push(TracePoint { round, loss, certificate, regret: None, bound: None });
        }
        Ok(())
    }
}
