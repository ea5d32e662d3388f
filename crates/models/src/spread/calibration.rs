//! The conformal correction of learned quantiles.
//!
//! A band's ends both move out by one radius, as in conformalized quantile regression (Romano,
//! Patterson and Candès, 2019). In a list, each quantile moves up by a radius of its own. A miss is
//! judged on what was served, after any delay, sorting and cutting off, so the promise is about that.

use regretless_algorithms::ConformalInterval;
use serde::{Deserialize, Serialize};

use crate::{Result, Settings};

/// A saved model's radius serves many rows, so it should not follow the luck of the last few.
const LEAST_INERTIA: usize = 16;
const MEDIAN: f64 = 0.5;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Calibration {
    /// The coverage of the band, or the level of each quantile.
    aims: Vec<f64>,
    /// One for each aim. The median of a list is the margin itself, and has none.
    radii: Vec<Option<ConformalInterval>>,
    /// Until a label is negative, no quantile is, unless the prediction is.
    has_negative_label: bool,
}

impl Calibration {
    pub(super) fn of(settings: &Settings) -> Result<Option<Self>> {
        let aims = aims_of(settings);
        let radius = |&aim: &f64| {
            let radius = || ConformalInterval::with_inertia(aim, inertia_of(settings));
            (aims.len() == 1 || aim != MEDIAN).then(radius).transpose()
        };
        let radii = aims.iter().map(radius).collect::<Result<_, _>>()?;
        Ok((!aims.is_empty()).then_some(Self { aims, radii, has_negative_label: false }))
    }

    /// One for `settings` that has learned from the latest scores of all `parts`, which must suit
    /// them but for their delay. It joins the calibrations of shards, or adapts one to a new delay.
    pub(crate) fn joined(parts: &[&Self], settings: &Settings) -> Result<Option<Self>> {
        let Some(mut joined) = Self::of(settings)? else { return Ok(None) };
        joined.has_negative_label = parts.iter().any(|part| part.has_negative_label);
        for (at, radius) in joined.radii.iter_mut().enumerate() {
            let Some(radius) = radius else { continue };
            let windows = parts.iter().filter_map(|part| part.radii.get(at)?.as_ref());
            // The parts take turns, so that the new window holds the latest scores of each.
            let mut by_age: Vec<_> = windows.flat_map(|it| it.scores().rev().enumerate()).collect();
            by_age.sort_by_key(|&(age, _)| std::cmp::Reverse(age));
            for (_, score) in by_age {
                radius.update_served(score, score <= radius.radius())?;
            }
        }
        Ok(Some(joined))
    }

    pub(crate) fn is_band(&self) -> bool {
        self.aims.len() == 1
    }

    /// The level of each quantile of a list. A band has none.
    pub(crate) fn listed(&self) -> &[f64] {
        if self.is_band() { &[] } else { &self.aims }
    }

    /// The levels of the quantiles that are learned.
    pub(super) fn levels(&self) -> impl Iterator<Item = f64> {
        let ends = self.is_band().then(|| [-0.5, 0.5].map(|side| MEDIAN + side * self.aims[0]));
        ends.into_iter().flatten().chain(self.listed().iter().copied().filter(|&it| it != MEDIAN))
    }

    /// The number of quantiles of a row.
    pub(crate) fn outputs(&self) -> usize {
        self.aims.len().max(2)
    }

    /// Appends a row's quantiles in ascending order, given its prediction and the learners' margins.
    pub(crate) fn push_quantiles(
        &self,
        centre: f64,
        mut errors: impl Iterator<Item = f64>,
        all: &mut Vec<f64>,
    ) {
        let mut learned = || centre + errors.next().unwrap_or(0.0);
        let shift = |it: &ConformalInterval| if it.rounds() == 0 { 0.0 } else { it.radius() };
        let floor = if self.has_negative_label { f64::NEG_INFINITY } else { 0.0 };
        if let [Some(radius)] = &self.radii[..] {
            let (lower, upper) = (learned() - shift(radius), learned() + shift(radius));
            return all.extend([lower.max(floor).min(centre), upper.max(floor).max(centre)]);
        }
        let (start, has_median) = (all.len(), self.aims.contains(&MEDIAN));
        for (&level, radius) in self.aims.iter().zip(&self.radii) {
            let quantile = radius.as_ref().map_or(centre, |it| (learned() + shift(it)).max(floor));
            all.push(match (has_median, level < MEDIAN) {
                (false, _) => quantile,
                (true, true) => quantile.min(centre),
                (true, false) => quantile.max(centre),
            });
        }
        all[start..].sort_unstable_by(f64::total_cmp);
    }

    /// Judges the quantiles that were `served`. `surprise` is how far the label was above each learner's.
    pub(super) fn update(
        &mut self,
        label: f64,
        surprise: impl Fn(usize) -> f64,
        served: &[f64],
    ) -> Result<()> {
        self.has_negative_label |= label < 0.0;
        if let [Some(radius)] = &mut self.radii[..] {
            let is_covered = (served[0]..=served[1]).contains(&label);
            return Ok(radius.update_served(surprise(1).max(-surprise(0)), is_covered)?);
        }
        let radii = self.radii.iter_mut().zip(served);
        let radii = radii.filter_map(|(radius, &quantile)| Some((radius.as_mut()?, quantile)));
        for (at, (radius, quantile)) in radii.enumerate() {
            radius.update_served(surprise(at), label <= quantile)?;
        }
        Ok(())
    }

    pub(super) fn suits(&self, settings: &Settings) -> bool {
        let has_radius = self.aims.iter().map(|&aim| self.is_band() || aim != MEDIAN);
        self.aims == aims_of(settings)
            && !self.aims.is_empty()
            && has_radius.eq(self.radii.iter().map(Option::is_some))
    }
}

fn aims_of(settings: &Settings) -> Vec<f64> {
    settings.interval.map_or_else(|| settings.quantiles.clone(), |coverage| vec![coverage])
}

fn inertia_of(settings: &Settings) -> f64 {
    (settings.delay + 1).max(LEAST_INERTIA) as f64
}
