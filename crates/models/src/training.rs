//! Streaming rows through a model.

use regretless_data::{Example, Message, Mode, Reader, Schema};
use regretless_divergences::ScalarLoss;

use regretless_oracles::Labelled;

use crate::input::{features_of, loss_of};
use crate::learner::Plan;
use crate::model::State;
use crate::{Error, ErrorKind, Fit, Input, Method, Model, Result, Score, Settings, TracePoint, trace};

/// A row's state starts to load this many rows before it is needed.
const PREFETCH_DISTANCE: usize = 4;

/// A run in progress, for callers who show progress, save as they go, or stop early.
/// [`fit`](crate::fit) is the short way.
///
/// ```
/// use regretless_models::{Input, Settings, Training};
///
/// let input = Input::bytes("train.svm", "1 1:1\n-1 2:1\n1 1:2\n");
/// let mut training = Training::new(Settings::new(), input)?.with_passes(10)?;
/// while training.advance(4)? {
///     let so_far = training.checkpoint(); // a model that can be saved and resumed
///     assert_eq!(so_far.rows(), training.score().rows());
/// }
/// assert_eq!(training.finish()?.model().rows(), 30);
/// # Ok::<(), regretless_models::Error>(())
/// ```
#[derive(Debug)]
pub struct Training {
    input: Input,
    reader: Reader,
    /// The next row of the reader's batch.
    position: usize,
    pass: u32,
    passes: u32,
    is_over: bool,
    run: Run,
}

/// What each row changes.
#[derive(Debug)]
pub(crate) struct Run {
    pub(crate) state: State,
    capacity: usize,
    pub(crate) score: Score,
    /// Predictions wait here, so that scoring one does not hold up the next step.
    unscored: Vec<(f64, Labelled)>,
    /// In regression, the total loss of always predicting 0.
    pub(crate) idle_loss: f64,
    pub(crate) unlabelled: u64,
    pub(crate) trace: Option<Vec<TracePoint>>,
}

impl Training {
    /// Starts a new model. If its method needs the dimension and the settings do not give it, this
    /// first reads all of `input`.
    ///
    /// # Errors
    ///
    /// If the settings contradict each other or the input, or reading fails.
    pub fn new(settings: Settings, input: Input) -> Result<Self> {
        settings.check()?;
        let settings = settings.completed();
        let (plan, schema) = (Plan::new(&settings, &input)?, Schema::new(settings.layout()));
        Self::resume(Model { state: State::new(settings, plan)?, schema }, input)
    }

    /// Goes on training `model`, exactly as if `input` had followed its earlier rows.
    ///
    /// # Errors
    ///
    /// If the input is missing, or not of the model's format.
    pub fn resume(Model { state, schema }: Model, input: Input) -> Result<Self> {
        let run = Run {
            capacity: state.capacity(),
            score: Score::new(state.settings.loss),
            state,
            unscored: Vec::new(),
            idle_loss: 0.0,
            unlabelled: 0,
            trace: None,
        };
        let reader = input.open(schema, Mode::Train)?;
        Ok(Self { input, reader, position: 0, pass: 1, passes: 1, is_over: false, run })
    }

    /// Reads the input `passes` times, in the same order.
    ///
    /// # Errors
    ///
    /// If `passes` is 0, or is above 1 and the input is a pipe.
    pub fn with_passes(self, passes: u32) -> Result<Self> {
        match passes {
            0 => return Err(Error::setting("⟦passes⟧ must be at least 1")),
            1 => {}
            _ => self.input.require_repeatable("⟦passes⟧")?,
        }
        Ok(Self { passes, ..self })
    }

    /// Keeps a trace of the rounds from now on.
    #[must_use]
    pub fn with_trace(mut self) -> Self {
        self.run.trace = Some(Vec::new());
        self
    }

    /// Learns from the rows that are ready, at most `limit` of them. It waits for input for no more
    /// than a tenth of a second. Returns `false` once the last pass has ended.
    ///
    /// # Errors
    ///
    /// On a bad row, a failed read, or a step that overflows. The run should then be dropped.
    pub fn advance(&mut self, limit: usize) -> Result<bool> {
        if self.position == self.reader.batch().len() && !self.is_over {
            self.position = 0;
            if self.reader.next_batch()?.is_none() {
                self.end_pass()?;
            }
        }
        let batch = self.reader.batch();
        let end = batch.len().min(self.position.saturating_add(limit));
        while self.position < end {
            let upcoming = batch.get((self.position + PREFETCH_DISTANCE).min(batch.len() - 1));
            self.run.learn(&batch.get(self.position), upcoming.indices(), &self.input)?;
            self.position += 1;
        }
        self.run.settle_score();
        Ok(!self.is_over)
    }

    fn end_pass(&mut self) -> Result<()> {
        if self.run.score.rows() + self.run.unlabelled == 0 {
            let reason = match self.reader.first_skipped() {
                Some(first) => format!("every row is bad; the first: {}", first.message().marked()),
                None => "there is no row to learn from".into(),
            };
            return Err(Error::new(ErrorKind::Data, reason).at(self.input.name()));
        }
        self.is_over = self.pass >= self.passes;
        if !self.is_over {
            self.pass += 1;
            self.reader = self.input.open(self.reader.schema().clone(), Mode::Train)?;
        }
        Ok(())
    }

    /// The score of the predictions made so far, each before its row's update.
    pub fn score(&self) -> &Score {
        &self.run.score
    }

    /// The share of the run that has been read, if the input's length is known.
    pub fn progress(&self) -> Option<f64> {
        let of_pass = self.reader.bytes_read() as f64 / self.reader.total_bytes()?.max(1) as f64;
        Some((f64::from(self.pass - 1) + of_pass.min(1.0)) / f64::from(self.passes))
    }

    /// Why each row takes long, if the method's step is dense and the features are many.
    pub fn slowness(&self) -> Option<String> {
        self.slowness_message().as_ref().map(Message::to_string)
    }

    /// [`Self::slowness`], with the settings that it names marked.
    pub fn slowness_message(&self) -> Option<Message> {
        let state = &self.run.state;
        state.core.slowness(state.plan.method, state.dimension(self.reader.schema().features()))
    }

    /// A copy of the model as it is now.
    pub fn checkpoint(&self) -> Model {
        Model { state: self.run.state.clone(), schema: self.reader.schema_after(self.position) }
    }

    /// Learns from all remaining rows.
    ///
    /// # Errors
    ///
    /// As [`Self::advance`].
    pub fn run(mut self) -> Result<Fit> {
        while self.advance(usize::MAX)? {}
        self.finish()
    }

    /// Ends the run where it is.
    ///
    /// # Errors
    ///
    /// If the certificate for a trace has overflowed.
    pub fn finish(mut self) -> Result<Fit> {
        self.run.mark(true)?;
        let whole_passes = self.is_over.then_some(self.passes);
        let schema = self.reader.schema_after(self.position);
        Ok(Fit::new(self.run, schema, &self.reader, self.input, whole_passes))
    }
}

impl Run {
    #[inline]
    fn learn(&mut self, example: &Example<'_>, upcoming: &[u32], input: &Input) -> Result<()> {
        let Some(loss) = loss_of(example, self.state.settings.loss) else {
            self.unlabelled += 1;
            return Ok(());
        };
        let on_line = |error: Error| error.on_line(input.name(), example.line());
        let row = features_of(example).map_err(|error| on_line(error.into()))?;
        let row = row.with_upcoming(upcoming);
        if row.dimension() > self.capacity {
            return Err(on_line(Error::new(ErrorKind::Limit, self.lack_of_room())));
        }
        let prediction =
            self.state.learn(row, &loss).map_err(|error| on_line(Error::new(ErrorKind::Numerical, self.explain(&error)).caused_by(error)))?;
        self.unscored.push((prediction, loss));
        if self.trace.is_some() { self.mark(false) } else { Ok(()) }
    }

    fn settle_score(&mut self) {
        for (prediction, loss) in self.unscored.drain(..) {
            self.score.record(prediction, &loss);
            if !loss.loss().is_classification() {
                self.idle_loss += loss.value(0.0);
            }
        }
    }

    /// Adds this round to the trace, if it is due or the last.
    fn mark(&mut self, is_last: bool) -> Result<()> {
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

    #[cold]
    fn lack_of_room(&self) -> String {
        let room = self.capacity.saturating_sub(self.state.settings.layout().intercept().into());
        format!(
            "this row brings a new feature, but {} was set up for {room}; start a model with a \
             larger ⟦dimension⟧",
            self.state.plan.method
        )
    }

    #[cold]
    fn explain(&self, error: &regretless_geometry::Error) -> String {
        let is_overflow = !matches!(error, regretless_geometry::Error::NotConverged { .. });
        if is_overflow && self.state.plan.method != Method::Auto {
            format!(
                "the steps diverged ({error}); lower ⟦step⟧, add ⟦implicit⟧, or use ⟦method auto⟧"
            )
        } else {
            format!("the step failed: {error}")
        }
    }
}
