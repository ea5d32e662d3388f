//! Everything that a user decides about a model.

mod constraint;
mod listing;
mod method;
mod objective;
mod rules;

pub use constraint::Constraint;
pub use method::Method;
pub use objective::Objective;
use regretless_data::{Labels, Layout, Missing};
use regretless_oracles::Loss;
use serde::{Deserialize, Serialize};

/// How a model's constant term is treated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Intercept {
    /// One more feature of value 1, constrained and penalized like the rest. The untuned method
    /// never penalizes it, and the simplex has none.
    #[default]
    Feature,
    /// Neither constrained nor penalized.
    Free,
    /// Always 0.
    None,
}

/// A model's settings. Each has a default, and they are checked together when training starts.
///
/// ```
/// use regretless_models::{Method, Settings};
///
/// let settings = Settings::new()
///     .with_loss("huber:1.5".parse()?)
///     .with_method(Method::Adagrad)
///     .with_set("l2:5".parse()?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[expect(clippy::struct_excessive_bools, reason = "each is a switch")]
pub struct Settings {
    pub(crate) loss: Loss,
    pub(crate) method: Method,
    pub(crate) step: Option<f64>,
    pub(crate) offset: Option<f64>,
    pub(crate) exponent: Option<f64>,
    pub(crate) l1: f64,
    pub(crate) l2: f64,
    pub(crate) per_row: bool,
    pub(crate) set: Option<Constraint>,
    pub(crate) features: Option<usize>,
    pub(crate) implicit: bool,
    pub(crate) optimistic: bool,
    pub(crate) intercept: Intercept,
    layout: Layout,
    #[serde(default)]
    pub(crate) drift: bool,
    #[serde(default)]
    pub(crate) softmax: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            loss: Loss::LOGISTIC,
            method: Method::Auto,
            step: None,
            offset: None,
            exponent: None,
            l1: 0.0,
            l2: 0.0,
            per_row: false,
            set: None,
            features: None,
            implicit: false,
            optimistic: false,
            intercept: Intercept::Feature,
            layout: Layout::new(),
            drift: false,
            softmax: false,
        }
    }
}

impl Settings {
    /// Logistic loss, the untuned method, and an intercept.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the loss.
    #[must_use]
    pub fn with_loss(self, loss: Loss) -> Self {
        self.with_objective(loss.into())
    }

    /// Sets the loss, which may be softmax.
    #[must_use]
    pub fn with_objective(self, objective: Objective) -> Self {
        match objective {
            Objective::Scalar(loss) => Self { loss, softmax: false, ..self },
            Objective::Softmax => Self { loss: Loss::LOGISTIC, softmax: true, ..self },
        }
    }

    /// Sets the method.
    #[must_use]
    pub fn with_method(self, method: Method) -> Self {
        Self { method, ..self }
    }

    /// Sets the method's `η`. By default a set tunes it.
    #[must_use]
    pub fn with_step(self, step: f64) -> Self {
        Self { step: Some(step), ..self }
    }

    /// Sets the method's `δ`.
    #[must_use]
    pub fn with_offset(self, offset: f64) -> Self {
        Self { offset: Some(offset), ..self }
    }

    /// Sets the `a` of [`Method::PNorm`]. By default it suits the set and the dimension.
    #[must_use]
    pub fn with_exponent(self, exponent: f64) -> Self {
        Self { exponent: Some(exponent), ..self }
    }

    /// Adds the penalty `strength·‖w‖₁`.
    #[must_use]
    pub fn with_l1(self, strength: f64) -> Self {
        Self { l1: strength, ..self }
    }

    /// Adds the penalty `strength·‖w‖²/2`.
    #[must_use]
    pub fn with_l2(self, strength: f64) -> Self {
        Self { l2: strength, ..self }
    }

    /// Charges the penalty every round, rather than once. Mirror descent requires it.
    #[must_use]
    pub fn with_per_row_penalty(self, per_row: bool) -> Self {
        Self { per_row, ..self }
    }

    /// Keeps the weights in a set, which also gives the run a certificate.
    #[must_use]
    pub fn with_set(self, set: Constraint) -> Self {
        Self { set: Some(set), ..self }
    }

    /// Gives the number of features, without the intercept. Otherwise a method that needs it reads
    /// the input once to count them.
    #[must_use]
    pub fn with_dimension(self, features: usize) -> Self {
        Self { features: Some(features), ..self }
    }

    /// Steps on each row's loss itself in place of its tangent, so that no step overshoots.
    #[must_use]
    pub fn with_implicit(self, implicit: bool) -> Self {
        Self { implicit, ..self }
    }

    /// Steps as if the next gradient were the same as the last.
    #[must_use]
    pub fn with_optimistic(self, optimistic: bool) -> Self {
        Self { optimistic, ..self }
    }

    /// Supposes that the best weights move, and has the untuned method find how fast to forget.
    #[must_use]
    pub fn with_drift(self, drift: bool) -> Self {
        Self { drift, ..self }
    }

    /// Sets how the constant term is treated.
    #[must_use]
    pub fn with_intercept(self, intercept: Intercept) -> Self {
        Self { intercept, ..self }
    }

    /// Sets how files are read. The other settings decide the layout's intercept, and its labels
    /// unless it names a positive class.
    #[must_use]
    pub fn with_layout(self, layout: Layout) -> Self {
        Self { layout, ..self }
    }

    /// The loss, which may be softmax.
    #[inline]
    pub fn objective(&self) -> Objective {
        if self.softmax { Objective::Softmax } else { self.loss.into() }
    }

    /// The loss of a margin. Under softmax it is the logistic loss, which each class's log odds have.
    pub fn loss(&self) -> Loss {
        self.loss
    }

    /// The set, if there is one.
    pub fn set(&self) -> Option<&Constraint> {
        self.set.as_ref()
    }

    /// How files are read.
    pub fn layout(&self) -> Layout {
        let labels = match self.layout.labels() {
            positive @ Labels::Positive(_) => positive.clone(),
            _ if self.softmax => Labels::Classes,
            _ if self.loss.is_classification() => Labels::Binary,
            _ => Labels::Real,
        };
        let intercept = match self.intercept {
            Intercept::Feature => self.set != Some(Constraint::SIMPLEX),
            Intercept::Free => !self.has_separate_intercept(),
            Intercept::None => false,
        };
        self.layout.clone().with_labels(labels).with_intercept(intercept)
    }

    pub(crate) fn missing(&self) -> Option<Missing> {
        self.layout.missing()
    }

    /// Whether the [`AutoLearner`](crate::AutoLearner) runs.
    pub(crate) fn is_untuned(&self) -> bool {
        self.method == Method::Auto && self.set.is_none() && !self.implicit && !self.optimistic
    }

    pub(crate) fn has_penalty(&self) -> bool {
        self.l1 != 0.0 || self.l2 != 0.0
    }

    /// With nothing to be free of, a free intercept is an ordinary feature.
    pub(crate) fn has_separate_intercept(&self) -> bool {
        self.intercept == Intercept::Free
            && (self.set.is_some() || self.has_penalty())
            && !self.is_untuned()
    }

    /// The `p` of the set, if it is a ball.
    pub(crate) fn ball_exponent(&self) -> Option<f64> {
        self.set.as_ref()?.as_ball().map(|(p, _)| p)
    }
}
