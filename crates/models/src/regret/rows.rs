//! The rows of a finished run, read again.

use regretless_data::{Example, RowStore};
use regretless_divergences::ElasticNet;
use regretless_geometry::{AnySet, Row};
use regretless_oracles::Labelled;

use crate::example::loss_of;
use crate::imputer::{Imputer, fill};
use crate::order::Order;
use crate::{Error, ErrorKind, Fit, Result};

pub(super) struct Rows<'a> {
    pub(super) fit: &'a Fit,
    pub(super) set: &'a AnySet,
    /// How many times the run saw each row.
    pub(super) passes: u32,
    pub(super) dimension: usize,
    pub(super) on_pass: &'a mut dyn FnMut(),
    /// The rows that [`Self::for_each`] gives, once it has read them.
    pub(super) kept: RowStore,
}

impl Rows<'_> {
    /// Reads every round of the run, in its order.
    pub(super) fn for_each_round(
        &mut self,
        visit: impl FnMut(Row<'_>, &Labelled) -> Result<()>,
    ) -> Result<()> {
        (self.on_pass)();
        let mut show = as_learned(self.fit, 1.0, visit);
        (0..self.passes).try_for_each(|pass| self.read(self.fit.replay.order, pass, &mut show))
    }

    /// Reads the rounds in any order. Equal rounds may come as one, whose weight is their total.
    pub(super) fn for_each(
        &mut self,
        visit: impl FnMut(Row<'_>, &Labelled) -> Result<()>,
    ) -> Result<()> {
        (self.on_pass)();
        let (order, passes) = match self.fit.replay.order {
            order if self.fit.replay.fills_blanks => (order, self.passes),
            order => (Order { shuffle: None, ..order }, 1),
        };
        if self.kept.rows() == 0 {
            let mut store = RowStore::new();
            (0..passes)
                .try_for_each(|pass| self.read(order, pass, &mut |row| Ok(store.push(row)?)))?;
            self.kept = store;
        }
        let repeats = (self.passes / passes).into();
        self.kept.try_for_each(as_learned(self.fit, repeats, visit))
    }

    /// Shows `visit` the rows that one pass learned.
    fn read(
        &self,
        order: Order,
        pass: u32,
        visit: &mut impl FnMut(&Example<'_>) -> Result<()>,
    ) -> Result<()> {
        let (model, input) = (self.fit.model(), &self.fit.replay.input);
        let changed = || {
            Error::new(ErrorKind::Data, "it has changed since the model read it").at(input.name())
        };
        let mut reader = order.open(input, model.schema().clone(), pass)?;
        let (mut before, mut rounds) = (0, 0);
        while reader.next_batch()?.is_some() {
            for (position, example) in reader.batch().iter().enumerate() {
                if example.label().is_none() || order.holds_out(&*reader, before, position) {
                    continue;
                }
                if example.indices().iter().any(|&id| id as usize >= self.dimension) {
                    return Err(changed());
                }
                visit(&example)?;
                rounds += u64::from(self.passes);
            }
            before += reader.batch().len() as u64;
        }
        if rounds == model.rows() { Ok(()) } else { Err(changed()) }
    }

    /// The penalty that is a part of each round's loss. Without a set of the model's own, regret
    /// leaves it out, as the certificate does.
    pub(super) fn penalty(&self) -> Result<ElasticNet> {
        let settings = self.fit.model().settings();
        let share = f64::from(settings.per_row && settings.set.is_some());
        Ok(ElasticNet::new(share * settings.l1, share * settings.l2)?)
    }
}

/// Takes the run's rows from the first on, and shows `visit` what its learner was shown.
fn as_learned(
    fit: &Fit,
    repeats: f64,
    mut visit: impl FnMut(Row<'_>, &Labelled) -> Result<()>,
) -> impl FnMut(&Example<'_>) -> Result<()> {
    let model = fit.model();
    let mut imputer = Imputer::of(model.settings()).filter(|_| fit.replay.fills_blanks);
    move |example| {
        if let Some(loss) = loss_of(example, model.settings().loss)? {
            visit(fill(example, imputer.as_ref()).row()?, &loss.weighted(repeats))?;
        }
        if let Some(imputer) = &mut imputer {
            imputer.observe(example.into(), model.schema());
        }
        Ok(())
    }
}
