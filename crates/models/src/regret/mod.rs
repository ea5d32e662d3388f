//! A run's regret against the best fixed weights, beside its bound.

mod comparator;
mod replay;

use regretless_analysis::Bound;
use regretless_divergences::ElasticNet;
use regretless_geometry::{AnySet, Row};
use regretless_oracles::Labelled;

use crate::{Error, ErrorKind, Fit, Input, Result, Settings, TracePoint};

/// A run's regret against the best fixed weights in its set. Every figure is a total over the run,
/// and counts row weights and per-row penalties as part of the loss.
///
/// ```
/// use regretless_models::{Input, Settings, fit};
///
/// let input = Input::bytes("train.svm", "1 1:1\n-1 1:1 2:1\n1 2:0.5\n".repeat(100));
/// let regret = fit(Settings::new().with_set("l2:3".parse()?), input)?.regret()?;
/// assert!(regret.value() <= regret.certificate());
/// assert!(regret.bound().is_ok_and(|bound| regret.value() <= bound.value()));
/// # Ok::<(), regretless_models::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Regret {
    value: f64,
    bound: Result<Bound, String>,
    certificate: f64,
    certificate_bound: Option<f64>,
    comparator_loss: f64,
    comparator_gap: f64,
    trace: Vec<TracePoint>,
}

impl Regret {
    /// Confirms, before training, that [`Fit::regret`] will apply to a new model.
    ///
    /// # Errors
    ///
    /// If there is no set, the intercept is free, or the input is a pipe.
    pub fn check(settings: &Settings, input: &Input) -> Result<()> {
        if settings.set.is_none() {
            return Err(Error::setting("⟦regret⟧ needs ⟦set⟧, to find the best weights in"));
        }
        if settings.has_separate_intercept() {
            return Err(Error::setting(
                "⟦regret⟧ needs a bounded intercept: drop ⟦intercept free⟧",
            ));
        }
        input.require_repeatable("⟦regret⟧")
    }

    /// The run's loss less [`Self::comparator_loss`].
    pub fn value(&self) -> f64 {
        self.value
    }

    /// The theorem's bound on that regret.
    ///
    /// # Errors
    ///
    /// Why no bound applies.
    pub fn bound(&self) -> Result<Bound, &str> {
        self.bound.as_ref().copied().map_err(String::as_str)
    }

    /// A bound on the regret against every point of the set.
    pub fn certificate(&self) -> f64 {
        self.certificate
    }

    /// The theorem's bound at the point that decides the certificate, which is at least the
    /// certificate. Implicit steps and per-row penalties have none.
    pub fn certificate_bound(&self) -> Option<f64> {
        self.certificate_bound
    }

    /// The loss of the best fixed weights that were found.
    pub fn comparator_loss(&self) -> f64 {
        self.comparator_loss
    }

    /// No weights in the set have a loss more than this below [`Self::comparator_loss`].
    pub fn comparator_gap(&self) -> f64 {
        self.comparator_gap
    }

    /// The run's course, with its regret and bound.
    pub fn trace(&self) -> &[TracePoint] {
        &self.trace
    }
}

impl Fit {
    /// Finds the best fixed weights in the set, and replays the run to evaluate its bound.
    ///
    /// It streams the input again, up to a thousand times, and the replay takes `O(d)` a row.
    ///
    /// # Errors
    ///
    /// As [`Regret::check`], or if the run was resumed or stopped early, or the input has changed.
    pub fn regret(&self) -> Result<Regret> {
        self.regret_with_progress(|_| {})
    }

    /// As [`Self::regret`], telling `on_pass` the number of each further pass as it starts.
    ///
    /// # Errors
    ///
    /// As [`Self::regret`].
    pub fn regret_with_progress(&self, mut on_pass: impl FnMut(u64)) -> Result<Regret> {
        let model = self.model();
        Regret::check(model.settings(), &self.input)?;
        let is_whole = model.rows() == self.score().rows() && model.rows() > 0;
        let (Some(passes), Some(set), true) = (self.whole_passes, model.settings().set(), is_whole)
        else {
            return Err(Error::setting("⟦regret⟧ needs a new model, and a whole run with labels"));
        };
        let dimension = model.state.dimension(model.schema().features()).max(1);
        let mut count = 0;
        let mut rows = Rows {
            fit: self,
            set: set.set(),
            passes,
            dimension,
            on_pass: &mut || {
                count += 1;
                on_pass(count);
            },
        };
        let best = comparator::search(&mut rows)?;
        replay::measure(&mut rows, &best)
    }
}

/// The rows of a finished run, to be read again.
struct Rows<'a> {
    fit: &'a Fit,
    set: &'a AnySet,
    /// How many times the run saw each row.
    passes: u32,
    dimension: usize,
    on_pass: &'a mut dyn FnMut(),
}

impl Rows<'_> {
    /// Reads the rows in the order of the run's `pass`, counted from 0.
    fn for_each(
        &mut self,
        pass: u32,
        mut visit: impl FnMut(Row<'_>, &Labelled) -> Result<()>,
    ) -> Result<()> {
        (self.on_pass)();
        let (model, input) = (self.fit.model(), &self.fit.input);
        let changed = || {
            Error::new(ErrorKind::Data, "it has changed since the model read it").at(input.name())
        };
        let mut rows = 0;
        input.for_each_row(model.schema().clone(), model.settings().loss, pass, |row, loss| {
            rows += u64::from(self.passes);
            if row.dimension() > self.dimension { Err(changed()) } else { visit(row, loss) }
        })?;
        if rows == model.rows() { Ok(()) } else { Err(changed()) }
    }

    /// The penalty that is a part of each round's loss.
    fn penalty(&self) -> Result<ElasticNet> {
        let settings = self.fit.model().settings();
        let share = f64::from(settings.per_row);
        Ok(ElasticNet::new(share * settings.l1, share * settings.l2)?)
    }
}
