//! Moving the origin of a column that has settled far from it, as one that starts late does.

use regretless_geometry::{Result, Row};

use super::{Ensemble, penalty};
use crate::features::{
    FENCE,
    origins::{is_rounding, origin_of, scale_around},
    scale::{LEAST_SCALE, Scale, YOUNG_WINDOWS},
};

/// A column is far from its origin at about so many times its range.
const FAR: f64 = 32.0 * std::f64::consts::FRAC_PI_3;

impl Ensemble {
    /// Takes note of the `row` that was last learned, and moves origins if it ends a period.
    #[inline]
    pub(crate) fn follow_levels(&mut self, row: Row<'_>) -> Result<()> {
        let follows = self.settings.intercept && self.pooled.is_none() && !self.repeats.0;
        if follows && self.levels.observe(row, self.labels.rows) {
            self.move_origins()
        } else {
            Ok(())
        }
    }

    #[cold]
    fn move_origins(&mut self) -> Result<()> {
        while let Some((index, least, greatest)) = self.levels.0.pop() {
            let (middle, range) = (least.midpoint(greatest), greatest - least);
            let distance = middle - self.features.origins.of(index as usize);
            if range > LEAST_SCALE && !is_rounding(range, middle) && distance.abs() > FAR * range {
                self.unpack()?;
                let z = distance * self.scale(index as usize).inverse;
                self.restart_feature((index, z), middle, Scale::new(range, YOUNG_WINDOWS - 1));
            }
        }
        Ok(())
    }

    /// As [`AutoLearner::centre`](crate::AutoLearner::centre).
    pub(crate) fn centre(&mut self, index: u32, numbers: &[f64]) -> Result<()> {
        let mut values: Vec<_> = numbers.iter().copied().filter(|&it| it != 0.0).collect();
        let origin =
            if values.is_empty() { 0.0 } else { origin_of(&mut values, numbers.len(), false) };
        if origin != 0.0 {
            self.make_room(index as usize + 1)?;
            self.unpack()?;
            let scale = scale_around(origin, &mut values).unwrap_or(Scale::UNSEEN);
            // So far the feature has mostly told that it is there, which is for others to learn.
            self.restart_feature((index, 0.0), origin, scale);
            self.couple(index);
        }
        Ok(())
    }

    /// The intercept takes over what a feature adds at this `z`, and the feature starts afresh from `origin`.
    fn restart_feature(&mut self, (index, z): (u32, f64), origin: f64, scale: Scale) {
        self.wake();
        let z = z.clamp(-FENCE, FENCE);
        for at in 0..self.groups.len() {
            let weights = self.weights_in_group(
                at,
                index,
                penalty(&self.settings, &self.labels, &self.features),
            );
            self.groups[at].restart_feature(
                self.slots.of_mut(at),
                (index, z),
                &weights,
                &self.coupling,
            );
        }
        self.features.origins.set(index, origin);
        self.features.scales[index as usize] = scale;
        self.features.far.remove(&index);
        self.round.0.dense.forget_scales();
    }
}
