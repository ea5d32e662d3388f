//! What a learner is told about numbers that were missing before their column had any.

use regretless_geometry::{Result, Row};

use crate::{AutoLearner, ensemble::Ensemble};

impl AutoLearner {
    /// Says that, where the last so many `rows` lacked these `features`, their numbers were missing, and no mean was
    /// known to put in their place. When its [first rows](Self::WARM_UP_ROWS) are learned again, it takes each for its
    /// column's median, and not for 0. After those rows, this does nothing.
    ///
    /// ```
    /// # use {regretless_geometry::Row, regretless_oracles::Loss, regretless_untuned::AutoLearner};
    /// let mut learner = AutoLearner::new(Loss::SQUARED).with_intercept(true);
    /// learner.learn(Row::new(&[0], &[1.0])?, &Loss::SQUARED.at(9.0))?;
    /// learner.note_blanks(&[1], 1);
    /// for label in [2.0, 4.0].repeat(10) {
    ///     learner.learn(Row::new(&[0, 1], &[1.0, 0.1])?, &Loss::SQUARED.at(label))?;
    /// }
    /// // Feature 1 has always been 0.1, as far as is known.
    /// assert_eq!(learner.weights()[1], 0.0);
    /// # Ok::<(), regretless_untuned::Error>(())
    /// ```
    pub fn note_blanks(&mut self, features: &[u32], rows: usize) {
        if let Some(warm_up) = &mut self.warm_up {
            warm_up.note_blanks(features, rows);
        }
    }

    /// Says that a `feature` was missing from all rows until it lately had these `numbers`, zeros included.
    ///
    /// If they lie to one side of 0, it starts afresh, and is measured from their median. What was learned without it
    /// then holds for its usual value, and not for 0. This does nothing without an intercept, or during the
    /// [first rows](Self::WARM_UP_ROWS).
    ///
    /// ```
    /// # use {regretless_geometry::Row, regretless_oracles::Loss, regretless_untuned::AutoLearner};
    /// let mut learner = AutoLearner::new(Loss::SQUARED).with_intercept(true);
    /// for label in [-1.0, 1.0].repeat(200) {
    ///     learner.learn(Row::new(&[0], &[1.0])?, &Loss::SQUARED.at(label))?;
    /// }
    /// learner.centre(1, &[2019.0, 2020.0, 2021.0])?;
    /// for year in [2019.0, 2021.0].repeat(30) {
    ///     learner.learn(Row::new(&[0, 1], &[1.0, year])?, &Loss::SQUARED.at(year - 2020.0))?;
    /// }
    /// assert!((learner.weights()[1] - 1.0).abs() < 0.1);
    /// # Ok::<(), regretless_untuned::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the feature or a number could not be in a row, or there is no memory for the change.
    pub fn centre(&mut self, feature: u32, numbers: &[f64]) -> Result<()> {
        let Ensemble { settings, pooled, .. } = &self.ensemble;
        if self.warm_up.is_some() || !settings.intercept || pooled.is_some() || feature == 0 {
            return Ok(());
        }
        for &number in numbers {
            self.check_row(Row::new(&[0, feature], &[1.0, number])?)?;
        }
        self.ensemble.centre(feature, numbers)
    }
}
