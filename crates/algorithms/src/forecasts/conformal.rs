//! Online conformal prediction.

use std::collections::VecDeque;

use regretless_geometry::{Error, Result};
use regretless_numerics::check;
use serde::{Deserialize, Serialize};

use crate::saved::{check_rounds, require};

/// The window is long enough to expect this many scores on the rarer side of the radius.
const RARE_SCORES: f64 = 20.0;
/// Inertia lengthens the window up to this.
const LONG_WINDOW: f64 = 2048.0;
/// The largest score: a difference of two numbers within the size limit.
const SCORE_LIMIT: f64 = 2.0 * check::SIZE_LIMIT;

/// An interval around any forecast that covers a given share of the outcomes in the long run, on
/// every sequence. It has no step to choose, and rescaling the errors rescales the radius.
///
/// A round's score is the size of its error, and a score above the radius is a miss. The radius is
/// the quantile, at a level `q`, of the latest scores: 200 of them for a coverage of 0.9. Past level
/// 1 it grows exponentially beyond the largest. With `α = 1 − coverage`, the level follows descent
/// on the quantile loss (Gibbs and Candès, 2021; Angelopoulos, Barber and Bates, 2024):
///
/// ```text
/// q ← q + η·(miss − α),    η = α·(1 − α)/4
/// |share of misses − α| ≤ (B + η)/(η·T)
/// ```
///
/// `B` is the highest level at which there was a miss, or 1 if that is more. The promise is about
/// the whole run, and says nothing of one round or one kind of round.
///
/// Below level 0 the formula needs an empty interval. The radius stays at the least score instead,
/// and the step counts a miss. So scores that are nearly all equal are covered more than was asked.
///
/// ```
/// use regretless_algorithms::ConformalInterval;
///
/// let mut interval = ConformalInterval::new(0.9)?;
/// for round in 0..4000 {
///     let scale = if round < 2000 { 1e-6 } else { 1e3 };
///     interval.update(scale * f64::from(round).tan())?;
/// }
/// assert!((interval.coverage() - 0.9).abs() < 0.005);
/// let (lower, upper) = interval.around(50.0);
/// assert!(lower < 50.0 - 1e3 && upper > 50.0 + 1e3);
/// # Ok::<(), regretless_algorithms::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "State", into = "State")]
pub struct ConformalInterval {
    state: State,
    /// The latest scores, in order of size.
    sorted: Vec<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct State {
    aim: f64,
    rounds: u64,
    misses: u64,
    /// The rounds that were covered below level 0.
    spared: u64,
    /// `B`.
    highest_level: f64,
    latest: VecDeque<f64>,
    #[serde(default = "no_inertia")]
    inertia: f64,
}

fn no_inertia() -> f64 {
    1.0
}

impl State {
    fn step(&self) -> f64 {
        0.25 * self.aim * (1.0 - self.aim) / self.inertia
    }

    /// The steps are equal, so the counts give their sum.
    fn level(&self) -> f64 {
        let surplus = (self.misses + self.spared) as f64 - (1.0 - self.aim) * self.rounds as f64;
        self.aim + self.step() * surplus
    }

    fn window(&self) -> usize {
        let least = RARE_SCORES / self.aim.min(1.0 - self.aim);
        (least * self.inertia).min(LONG_WINDOW).max(least).round() as usize
    }
}

impl ConformalInterval {
    /// An interval that aims to cover the share `coverage` of the outcomes.
    ///
    /// # Errors
    ///
    /// Unless `coverage` is between 0.0001 and 0.9999.
    pub fn new(coverage: f64) -> Result<Self> {
        Self::with_inertia(coverage, no_inertia())
    }

    /// As [`Self::new`], with a step that is `inertia` times shorter, and a window that is as many
    /// times longer, up to 2,048 scores. Its radius is steadier, and slower to follow a change.
    /// Outcomes that come `n` rounds late need an inertia of `n + 1`, or the level overshoots.
    ///
    /// # Errors
    ///
    /// As [`Self::new`], or unless `inertia` is between 1 and 10⁹.
    pub fn with_inertia(coverage: f64, inertia: f64) -> Result<Self> {
        let (aim, latest) = (coverage, VecDeque::new());
        State { aim, rounds: 0, misses: 0, spared: 0, highest_level: 1.0, latest, inertia }
            .try_into()
    }

    /// How far the interval reaches on each side. It is infinite before the first update. Around a
    /// pair it is negative where the pair is too wide.
    pub fn radius(&self) -> f64 {
        let (Some(&least), Some(&most)) = (self.sorted.first(), self.sorted.last()) else {
            return f64::INFINITY;
        };
        let level = self.state.level();
        if level >= 1.0 {
            let growth = ((level - 1.0) / (1.0 - self.state.aim)).exp_m1();
            return most + (most - least) * growth.min(check::SIZE_LIMIT);
        }
        let rank = level.max(0.0) * (self.sorted.len() - 1) as f64;
        let (below, above) = (self.sorted[rank as usize], self.sorted[rank.ceil() as usize]);
        below + rank.fract() * (above - below)
    }

    /// The lower and upper ends of the interval around `forecast`.
    pub fn around(&self, forecast: f64) -> (f64, f64) {
        self.around_pair(forecast, forecast)
    }

    /// The ends of the interval around a pair of forecast quantiles, each moved out by the radius.
    /// Ends that would cross meet in the middle. Learn from it with [`Self::update_pair`].
    pub fn around_pair(&self, lower: f64, upper: f64) -> (f64, f64) {
        let (radius, middle) = (self.radius(), lower.midpoint(upper));
        ((lower - radius).min(middle), (upper + radius).max(middle))
    }

    /// Ends a round in which the forecast was off by `error`, of either sign. Returns whether the
    /// interval covered it.
    ///
    /// # Errors
    ///
    /// If `error` is NaN or above `1e100` in size. Nothing changes then.
    pub fn update(&mut self, error: f64) -> Result<bool> {
        check::number("the error", check::MODERATE, error, error.abs() <= check::SIZE_LIMIT)?;
        Ok(self.observe(error.abs()))
    }

    /// Ends a round of [`Self::around_pair`], whose score is `max(lower − outcome, outcome − upper)`.
    /// Returns whether the interval covered the outcome.
    ///
    /// # Errors
    ///
    /// As [`Self::update`], for each of the three.
    pub fn update_pair(&mut self, lower: f64, upper: f64, outcome: f64) -> Result<bool> {
        check::moderate("the pair and its outcome", &[lower, upper, outcome])?;
        Ok(self.observe((lower - outcome).max(outcome - upper)))
    }

    /// Ends a round whose interval was not made from today's radius, as when its outcome comes late.
    /// `score` is the least radius that would have covered the outcome, and `is_covered` tells
    /// whether the interval that was given did. The promise is then about those intervals.
    ///
    /// # Errors
    ///
    /// As [`Self::update`].
    pub fn update_served(&mut self, score: f64, is_covered: bool) -> Result<()> {
        check::number("the score", check::MODERATE, score, score.abs() <= check::SIZE_LIMIT)?;
        self.count(score, is_covered);
        Ok(())
    }

    /// The scores in the window, from the oldest on.
    pub fn scores(&self) -> impl DoubleEndedIterator<Item = f64> + ExactSizeIterator {
        self.state.latest.iter().copied()
    }

    /// The number of rounds so far.
    pub fn rounds(&self) -> u64 {
        self.state.rounds
    }

    /// The share of them that were covered, which is 1 before any.
    pub fn coverage(&self) -> f64 {
        1.0 - self.state.misses as f64 / self.state.rounds.max(1) as f64
    }

    /// The bound on how far [`Self::coverage`] is from its aim, with the share of rounds that were
    /// covered below level 0 added.
    pub fn coverage_bound(&self) -> f64 {
        let State { rounds, spared, highest_level, .. } = self.state;
        ((highest_level / self.state.step() + 1.0 + spared as f64) / rounds as f64).min(1.0)
    }

    fn observe(&mut self, score: f64) -> bool {
        let is_covered = score <= self.radius();
        self.count(score, is_covered);
        is_covered
    }

    fn count(&mut self, score: f64, is_covered: bool) {
        let level = self.state.level();
        let (state, sorted) = (&mut self.state, &mut self.sorted);
        state.rounds += 1;
        if !is_covered {
            state.misses += 1;
            state.highest_level = state.highest_level.max(level);
        } else if level < 0.0 {
            state.spared += 1;
        }
        let place = |sorted: &[f64], score: f64| {
            sorted.partition_point(|other| other.total_cmp(&score).is_lt())
        };
        state.latest.push_back(score);
        sorted.insert(place(sorted, score), score);
        if state.latest.len() > state.window()
            && let Some(oldest) = state.latest.pop_front()
        {
            sorted.remove(place(sorted, oldest));
        }
    }
}

impl From<ConformalInterval> for State {
    fn from(interval: ConformalInterval) -> Self {
        interval.state
    }
}

impl TryFrom<State> for ConformalInterval {
    type Error = Error;

    fn try_from(state: State) -> Result<Self> {
        let is_share = (1e-4..=0.9999).contains(&state.aim);
        check::number("the coverage", "between 0.0001 and 0.9999", state.aim, is_share)?;
        let is_moderate = (1.0..=1e9).contains(&state.inertia);
        check::number("the inertia", "between 1 and 1e9", state.inertia, is_moderate)?;
        check_rounds(state.rounds)?;
        let holds = state.misses.saturating_add(state.spared) <= state.rounds
            && state.latest.len() as u64 == state.rounds.min(state.window() as u64)
            && state.latest.iter().all(|score| score.abs() <= SCORE_LIMIT)
            && (1.0..=check::SIZE_LIMIT).contains(&state.highest_level);
        require(holds, "the saved scores and counts are not valid")?;
        let mut sorted: Vec<f64> = state.latest.iter().copied().collect();
        sorted.sort_by(f64::total_cmp);
        Ok(Self { state, sorted })
    }
}
