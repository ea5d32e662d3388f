//! For how long the latest errors have been like the earlier ones.
//!
//! These are control charts, after Roberts (1959). A moving mean of independent terms, with memory `m`, has
//! `1/(2m − 1)` of their variance. One that strays five standard deviations ends the calm: the errors have
//! grown, or the pulls keep to one sign.

use serde::{Deserialize, Serialize};

/// The rows that a mean remembers.
const SHORT: f64 = 16.0;
const MIDDLE: f64 = 256.0;
const LONG: u32 = 4096;
const DEVIATIONS: f64 = 5.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Calm {
    /// The rows since it last ended.
    pub(crate) rows: u32,
    /// The rows in the long means, which are those of the errors' size, of its square, and of the pulls' square.
    remembered: u32,
    usual: [f64; 3],
    /// The short and the middle mean of how far the size is above the usual, and the short one of the pulls.
    recent: [f64; 3],
}

impl Calm {
    /// Takes a row's `pull` and the `size` of its error, and tells whether the calm goes on.
    #[inline(always)]
    pub(crate) fn add(&mut self, pull: f64, size: f64) -> bool {
        let ([mean, square, pulls], [short, middle, signed]) = (self.usual, self.recent);
        let moved = |old: f64, term: f64, weight: f64| old + weight * (term - old);
        self.recent = [
            moved(short, size - mean, SHORT.recip()),
            moved(middle, size - mean, MIDDLE.recip()),
            moved(signed, pull, SHORT.recip()),
        ];
        let is_within = |mean: f64, memory: f64, variance: f64| {
            mean * mean.abs() <= DEVIATIONS * DEVIATIONS / (2.0 * memory - 1.0) * variance
        };
        let ([short, middle, signed], variance) = (self.recent, square - mean * mean);
        let goes_on = is_within(short, SHORT, variance)
            & is_within(middle, MIDDLE, variance)
            & is_within(signed.abs(), SHORT, pulls);

        self.remembered = self.remembered.min(LONG - 1) + 1;
        let weight = f64::from(self.remembered).recip();
        self.usual = [
            moved(mean, size, weight),
            moved(square, size * size, weight),
            moved(pulls, pull * pull, weight),
        ];
        self.rows = if goes_on { self.rows.saturating_add(1) } else { 0 };
        goes_on
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_distr::StandardNormal;
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::Calm;

    /// The rows for which the calm outlasts a `change` of normal errors, up to 20,000.
    fn delay(change: impl Fn(f64) -> f64) -> usize {
        let (mut calm, mut random) = (Calm::default(), Xoshiro256PlusPlus::seed_from_u64(1));
        let mut errors = std::iter::repeat_with(|| random.sample::<f64, _>(StandardNormal));
        errors.by_ref().take(10_000).for_each(|error| _ = calm.add(error, error.abs()));
        errors.map(change).take(20_000).take_while(|error| calm.add(*error, error.abs())).count()
    }

    #[test]
    fn it_ends_the_sooner_the_more_the_errors_change() {
        assert_eq!([delay(|it| it), delay(|it| 0.5 * it), delay(|_| 20.0)], [20_000, 20_000, 0]);
        assert!(delay(|it| 3.0 * it) < 20 && delay(|it| 1.3 * it) < 500);
        // These are no larger than before.
        assert!(delay(|_| -0.95) < 60);
    }
}
