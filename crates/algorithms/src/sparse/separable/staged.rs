//! The usual step, taken eight features at a time.
//!
//! A row's slots are copied side by side, so that the square roots and divisions of [`Formula`]
//! run in vector registers, and are then copied back.

use regretless_divergences::ScalarLoss;
use regretless_geometry::{Result, Row};
use regretless_numerics::vectorized;

use super::CoordinateTable;
use super::rule::{Formula, Slot};
use crate::sparse::along;
use crate::{Form, Outcome};

const LANES: usize = 8;

/// One row, padded with zeros to whole vectors.
#[derive(Clone, Debug, Default)]
pub(super) struct Stage {
    /// The features, the two halves of their slots, and their weights, one column after another.
    columns: Vec<f64>,
    padded: usize,
}

/// Adds up a prediction's terms in the order of [`Stage::predict`], so that the two agree exactly.
#[inline(always)]
pub(super) fn sum_in_lanes(terms: impl Iterator<Item = f64>) -> f64 {
    let mut sums = [0.0; LANES];
    terms.enumerate().for_each(|(position, term)| sums[position % LANES] += term);
    total(sums)
}

#[inline(always)]
fn total(sums: [f64; LANES]) -> f64 {
    ((sums[0] + sums[4]) + (sums[2] + sums[6])) + ((sums[1] + sums[5]) + (sums[3] + sums[7]))
}

impl CoordinateTable {
    /// Predicts, and steps along the loss's gradient.
    pub(in crate::sparse) fn learn(
        &mut self,
        row: Row<'_>,
        loss: &dyn ScalarLoss,
    ) -> Result<Outcome> {
        let Some(interval) = self.rule.bounds.uniform_interval().filter(|_| !self.rule.is_lazy())
        else {
            let outcome = Outcome::new(self.predict(row), loss)?;
            self.prefetch(row.upcoming());
            self.step(row.dimension(), along(row, outcome.slope(), outcome.slope()))?;
            return Ok(outcome);
        };
        // Each form is compiled apart, which leaves no choice inside the loops.
        vectorized(
            usize::MAX,
            #[inline(always)]
            || match self.rule.form {
                Form::MirrorDescent => self.learn_as(Form::MirrorDescent, interval, row, loss),
                Form::Ftrl => self.learn_as(Form::Ftrl, interval, row, loss),
                Form::FtrlProximal => self.learn_as(Form::FtrlProximal, interval, row, loss),
            },
        )
    }

    #[inline(always)]
    fn learn_as(
        &mut self,
        form: Form,
        interval: (f64, f64),
        row: Row<'_>,
        loss: &dyn ScalarLoss,
    ) -> Result<Outcome> {
        self.stage.gather(row, &self.slots);
        let before = Formula { form, ..self.formula() };
        let outcome = Outcome::new(self.stage.predict(before, interval), loss)?;
        self.prefetch(row.upcoming());

        let slope = outcome.slope();
        let curvature = self.rule.observe(self.rounds + 1, along(row, slope, slope))?;
        self.make_room(row.dimension())?;
        (self.rule.curvature, self.rounds) = (curvature, self.rounds + 1);
        self.stage.advance(Formula { form, ..self.formula() }, interval, slope);
        self.stage.scatter(row, &mut self.slots);
        Ok(outcome)
    }
}

// The copies are kept out of line, where they cannot become gather instructions, which are slower.
impl Stage {
    #[inline(always)]
    fn columns(&mut self) -> [&mut [f64]; 4] {
        let (features, rest) = self.columns.split_at_mut(self.padded);
        let (values, rest) = rest.split_at_mut(self.padded);
        let (roots, rest) = rest.split_at_mut(self.padded);
        [features, values, roots, &mut rest[..self.padded]]
    }

    #[inline(never)]
    fn gather(&mut self, row: Row<'_>, slots: &[Slot]) {
        self.padded = row.indices().len().next_multiple_of(LANES);
        if self.columns.len() < 4 * self.padded {
            self.columns.resize(4 * self.padded, 0.0);
        }
        let [features, values, roots, _] = self.columns();
        for column in [&mut *features, values, roots] {
            if let Some(last) = column.last_chunk_mut() {
                *last = [0.0; LANES];
            }
        }
        let staged = features.iter_mut().zip(values).zip(roots);
        for (((feature, value), root), (&index, &entry)) in
            staged.zip(row.indices().iter().zip(row.values()))
        {
            *feature = entry;
            Slot { value: *value, root: *root } =
                slots.get(index as usize).copied().unwrap_or_default();
        }
    }

    #[inline(never)]
    fn scatter(&mut self, row: Row<'_>, slots: &mut [Slot]) {
        let [_, values, roots, _] = self.columns();
        for ((&index, &value), &root) in row.indices().iter().zip(&*values).zip(&*roots) {
            slots[index as usize] = Slot { value, root };
        }
    }

    #[inline(always)]
    fn predict(&mut self, formula: Formula, interval: (f64, f64)) -> f64 {
        let [features, values, roots, weights] = self.columns();
        for j in 0..features.len() {
            weights[j] = formula.weight(interval, Slot { value: values[j], root: roots[j] });
        }
        let mut sums = [0.0; LANES];
        for (features, weights) in
            features.as_chunks::<LANES>().0.iter().zip(weights.as_chunks::<LANES>().0)
        {
            for lane in 0..LANES {
                sums[lane] += features[lane] * weights[lane];
            }
        }
        total(sums)
    }

    #[inline(always)]
    fn advance(&mut self, formula: Formula, interval: (f64, f64), slope: f64) {
        let [features, values, roots, weights] = self.columns();
        for j in 0..features.len() {
            let (slot, gradient) = (Slot { value: values[j], root: roots[j] }, slope * features[j]);
            Slot { value: values[j], root: roots[j] } =
                formula.advance(interval, slot, weights[j], gradient, gradient);
        }
    }
}
