//! Moving the origin of a column that has settled far from it, as one that starts late does.

use regretless_geometry::{Result, Row};

use super::{Ensemble, penalty};
use crate::features::{
    FENCE,
    origins::is_rounding,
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
                self.wake();
                self.restart_feature(index, distance * self.scale(index as usize).inverse);
                self.features.origins.set(index, middle);
                self.features.scales[index as usize] = Scale::new(range, YOUNG_WINDOWS - 1);
                self.features.far.remove(&index);
                self.round.0.dense.forget_scales();
            }
        }
        Ok(())
    }

    /// The intercept takes over what a feature adds at this `z`, and the feature starts afresh.
    fn restart_feature(&mut self, index: u32, z: f64) {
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
    }
}
