//! Streaming rows through a model.

mod dry_run;
mod ending;
mod future;
mod options;
mod so_far;

use regretless_data::{Message, Schema};

use regretless_oracles::Loss;

use super::{
    account::Account,
    best_pass::BestPass,
    order::Order,
    passes::{Passes, lack_of_rows},
    preparation::Preparation,
    revision::require_columns,
    survey::Survey,
};
use crate::{
    Fit, Input, Method, Model, Result, Score, Settings,
    model::{Learner, Past},
    observers::{Certifier, Statistics},
    reductions::{Layers, Plan, StepRace},
    spec::{Circumstances, Course, RunSettings, for_resumed_model},
};

/// Fewer rows than this take so little time that they are always sampled and shuffled.
const LONG_INPUT: u64 = 50_000;
/// Fewer rows than this may get a second pass.
const FEW_ROWS: u64 = 10_000;

/// Trains a new model, with the defaults of [`Training`]. See the [front page](crate) for an example.
///
/// # Errors
///
/// If the settings contradict each other, a row is bad, or reading fails.
pub fn fit(settings: Settings, input: Input) -> Result<Fit> {
    Training::new(settings, input)?.run()
}

/// A run in progress, for callers who show progress, save as they go, or stop early.
/// [`fit`] is the short way.
///
/// By default a new model finds what its labels and its columns are, builds the features that gain, and
/// learns the rows in a random order. [`Self::with_plain`] turns that off, and lists the details.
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
#[expect(clippy::struct_excessive_bools, reason = "each is a fact of its own")]
pub struct Training {
    input: Input,
    stage: Stage,
    account: Account,
    past: Past,
    /// The settings of a new model, as they were given.
    given: Option<Settings>,
    options: RunSettings,
    order: Order,
    /// How it goes through the rows, from the first advance on.
    course: Option<Course>,
    best_pass: Option<BestPass>,
    /// The model that was resumed, if it is to stay should the run do worse.
    incumbent: Option<Box<Model>>,
    /// What a resumed model knew of its rows before this run, if it had learned any.
    learned: Option<Statistics>,
    /// The method that was advised, if the run began with a race.
    advised: Option<Method>,
    /// The columns that a revision has named, until the first rows show that they are there.
    awaited: Vec<(&'static str, String)>,
    /// What was said before the first pass.
    warnings: Vec<Message>,
    /// What was found wrong after it, if a pass follows that the figures do not cover.
    diagnosis: Option<Vec<Message>>,
    /// Whether the rows are being learned as they come, though that was left open.
    is_hopeful: bool,
    future: Option<Score>,
    /// The rows of the input, if it has been read for a sample.
    sampled_rows: Option<u64>,
    is_resumed: bool,
    keeps_predictions: bool,
    has_checkpoints: bool,
    is_over: bool,
}

#[derive(Debug)]
enum Stage {
    Preparing(Box<Preparation>),
    Learning(Box<Passes>),
}

impl Training {
    /// Starts a new model. It reads nothing until the first [advance](Self::advance).
    ///
    /// # Errors
    ///
    /// If the settings contradict each other, or the input is missing or cannot be read as often as they need.
    pub fn new(settings: Settings, input: Input) -> Result<Self> {
        let is_of_number = settings.interval.is_some() && settings.leaves_loss_open();
        let settings = if is_of_number { settings.with_loss(Loss::SQUARED) } else { settings };
        settings.check()?;
        if Plan::needs_count(&settings) {
            input.require_repeatable(
                "without ⟦dimension⟧, counting the features for this method and set",
            )?;
        }
        // Weights for classes can be read only once the rows have shown which those are.
        let mut unweighted = settings.clone();
        unweighted.class_weights = None;
        Self::start(Model::unplanned(unweighted)?, Some(settings), input)
    }

    /// Goes on training `model`. A plain one goes on exactly as if `input` had followed its earlier rows. One
    /// whose rows were shuffled by default has these shuffled too.
    ///
    /// # Errors
    ///
    /// If the input is missing.
    pub fn resume(model: Model, input: Input) -> Result<Self> {
        Self::start(model, None, input)
    }

    /// A new model comes with its settings as they were given.
    fn start(
        Model { learner, encoder, past }: Model,
        given: Option<Settings>,
        input: Input,
    ) -> Result<Self> {
        input.require_present()?;
        let (is_resumed, schema) = (given.is_none(), encoder.into_schema());
        let settings = given.clone().unwrap_or_else(|| learner.settings.clone());
        Ok(Self {
            input,
            learned: (learner.rows > 0).then(|| learner.statistics.clone()),
            account: Account::new(learner, &schema, !past.history.has_merge()),
            stage: Stage::Preparing(Box::new(Preparation::new(settings, schema, !is_resumed))),
            past,
            given,
            options: RunSettings::default(),
            order: Order::default(),
            course: None,
            best_pass: None,
            incumbent: None,
            advised: None,
            awaited: Vec::new(),
            warnings: Vec::new(),
            diagnosis: None,
            is_hopeful: false,
            future: None,
            sampled_rows: None,
            is_resumed,
            keeps_predictions: false,
            has_checkpoints: false,
            is_over: false,
        })
    }

    /// Learns from the rows that are ready, at most `limit` of them. It waits for input for no more
    /// than a tenth of a second. The first advances may only look at the rows, or take a sample, and
    /// the last of those grows any trees. Returns `false` once the last pass has ended.
    ///
    /// # Errors
    ///
    /// On a bad row, a failed read, or a step that overflows. The run should then be dropped.
    pub fn advance(&mut self, limit: usize) -> Result<bool> {
        let has_learned = self.learned.is_some();
        self.step(limit)
            .or_else(|error| self.restart_with_classes().ok_or(error)?)
            .map_err(|error| if has_learned { error.map_message(for_resumed_model) } else { error })
    }

    /// Starts a new model again, if its labels turn out to be others than it supposed.
    fn restart_with_classes(&mut self) -> Option<Result<bool>> {
        let course = self.course.as_mut().filter(|it| it.can_restart)?;
        course.can_restart = false;
        let given = self.given.clone()?;
        let (settings, doubt) = Survey::of_labels(&given, &self.input)?;
        let supposed = match &self.stage {
            Stage::Preparing(preparation) => &preparation.settings,
            Stage::Learning(_) => &self.account.learner.settings,
        };
        let is_news =
            [supposed, &given].iter().all(|it| it.layout().labels() != settings.layout().labels());
        is_news.then_some(())?;
        self.given = Some(settings);
        self.warnings = doubt.into_iter().collect();
        Some(self.restart())
    }

    /// Forgets all that has been learned, and prepares anew.
    fn restart(&mut self) -> Result<bool> {
        let settings = self.given.clone().unwrap_or_default();
        let Model { learner, encoder, .. } =
            Model::unplanned(settings.clone().with_class_weights(None))?;
        let (schema, trace) =
            (encoder.into_schema(), self.account.trace.take().map(|_| Vec::new()));
        self.account = Account { trace, ..Account::new(learner, &schema, true) };
        self.stage = Stage::Preparing(Box::new(Preparation::new(settings, schema, true)));
        self.is_hopeful = false;
        Ok(true)
    }

    fn step(&mut self, limit: usize) -> Result<bool> {
        let course = self.course.unwrap_or_else(|| self.settle_course());
        if !self.prepare(course)? {
            return Ok(true);
        }
        let Stage::Learning(passes) = &mut self.stage else { return Ok(true) };
        if self.is_over || !passes.refill()? {
            return if self.is_over { Ok(false) } else { self.end_pass(course) };
        }
        if !self.awaited.is_empty() && !passes.reader.batch().is_empty() {
            require_columns(&std::mem::take(&mut self.awaited), passes.reader.schema())?;
        }
        let held_out = self
            .best_pass
            .as_mut()
            .filter(|_| passes.number == 1 && !passes.is_lining_up)
            .map(|it| &mut it.validation.rows);
        let keeps_rounds = self.keeps_predictions && !self.account.is_refining;
        let outcome = passes.learn(&mut self.account, limit, (self.order, held_out), keeps_rounds);
        self.past.unrevised.take_if(|_| self.account.score.rows() > 0);
        let name = passes.reader.part().unwrap_or(self.input.name());
        outcome.map(|()| true).map_err(|error| {
            passes.line().into_iter().fold(error, |it, line| it.on_line(name, line))
        })
    }

    /// Prepares some more, and tells whether the first pass has been opened.
    fn prepare(&mut self, course: Course) -> Result<bool> {
        let Stage::Preparing(preparation) = &mut self.stage else { return Ok(true) };
        self.order.shuffle = course.shuffles.then_some(self.options.seed);
        if preparation.advance(&mut self.input, self.order, course)? {
            return Ok(false);
        }
        self.start_learning(course).map(|()| true)
    }

    fn settle_course(&mut self) -> Course {
        let course = self.options.course(Circumstances {
            settings: &self.account.learner.settings,
            is_resumed: self.is_resumed,
            chose_order: self.past.first_run.is_some_and(|it| it.chose_order),
            is_repeatable: self.input.is_repeatable()
                && self.best_pass.as_ref().is_none_or(BestPass::is_repeatable),
            is_validated: self.best_pass.is_some(),
            is_followed: self.keeps_predictions || self.has_checkpoints,
            skips_bad_rows: self.input.skips_bad_rows(),
        });
        *self.course.insert(course)
    }

    /// Takes on what the preparation has settled, and opens the first pass.
    fn start_learning(&mut self, course: Course) -> Result<()> {
        let Stage::Preparing(preparation) = &mut self.stage else { return Ok(()) };
        (self.is_hopeful, self.sampled_rows) = (preparation.is_hopeful, preparation.rows);
        // A pipe that was too long to copy is too long to shuffle.
        let is_endless =
            course.spills && !self.input.is_repeatable() && self.options.shuffle.is_none();
        self.order.shuffle.take_if(|_| self.is_hopeful || is_endless);
        if let Some(periods) =
            preparation.past_and_future.take().filter(|_| course.shuffles && course.looks_ahead)
        {
            self.future = future::score(&preparation.settings, periods, course, self.options.seed);
            preparation.warnings.extend(self.future.as_ref().and_then(future::warning));
        }
        let (settings, learner) = (preparation.settings.clone().completed(), &self.account.learner);
        if !self.is_resumed && (settings != learner.settings || preparation.plan.is_some()) {
            settings.check()?;
            let learner = Learner::new(settings, preparation.plan.unwrap_or(learner.plan()))?;
            let trace = self.account.trace.take();
            self.account = Account { trace, ..Account::new(learner, &preparation.schema, true) };
        }
        self.account.learner.start_at(std::mem::take(&mut preparation.start))?;
        self.account.learner.set_threads(self.input.threads());
        self.account.score.allow_thread(self.input.threads() > 2);
        let learner = &self.account.learner;
        let certifier = |against| Certifier::new(against, learner.settings.objective());
        self.account.certifier = self.options.certify.clone().map(certifier).transpose()?;
        self.advised = learner.stack.find::<StepRace>().map(|race| race.advised);
        preparation.warnings.retain(|it| !self.warnings.contains(it));
        self.warnings.append(&mut preparation.warnings);
        let blank = Schema::new(preparation.schema.layout().clone());
        let schema = std::mem::replace(&mut preparation.schema, blank);
        self.stage =
            Stage::Learning(Passes::open(&self.input, schema, self.order, course.passes)?.into());
        Ok(())
    }

    /// Starts another pass, or gives `false`.
    fn end_pass(&mut self, course: Course) -> Result<bool> {
        let (Stage::Learning(passes), account) = (&mut self.stage, &mut self.account) else {
            return Ok(true);
        };
        if account.score.rows() + account.unlabelled == 0 {
            return Err(lack_of_rows(&*passes.reader, passes.rows_before, &self.input));
        }
        if passes.line_up.is_some() && !passes.is_lining_up && self.input.is_repeatable() {
            return passes.start_lining_up(&self.input).map(|()| true);
        }
        (passes.line_up, passes.is_lining_up) = (None, false);
        let (number, schema) = (passes.number, passes.reader.schema());
        if self.is_hopeful && (account.score.rows() < LONG_INPUT || account.doubts_order(schema)?) {
            self.course = Some(Course { hopes: false, ..course });
            return self.restart();
        }
        self.is_over = number >= course.passes;
        if let Some(best_pass) = &mut self.best_pass {
            self.is_over |= !best_pass.review(
                account,
                schema,
                (number, course.passes),
                self.options.passes.is_some(),
            )?;
        }
        if course.refines
            && number == 1
            && gains_from_second_pass(account.score.rows(), schema)
            && self.input.is_repeatable()
        {
            self.diagnosis = Some(account.diagnose(schema, self.order, None)?);
            (self.is_over, account.is_refining) = (false, true);
        }
        if !self.is_over {
            passes.repeat(&self.input, self.order, number + 1 >= course.passes)?;
            account.repeat(number);
            // A replay leaves the parsers' cores idle.
            account.score.allow_thread(self.input.threads() > 1);
        }
        Ok(!self.is_over)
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
}

/// A learner that starts from trees has less to learn.
fn gains_from_second_pass(rows: u64, schema: &Schema) -> bool {
    rows < if schema.trees().is_some() { 2000 } else { FEW_ROWS }
}
