//! The rows of a finished run, read again.

use regretless_divergences::ElasticNet;
use regretless_geometry::{AnySet, Row};
use regretless_oracles::Labelled;

use crate::example::loss_of;
use crate::imputer::{Imputer, fill};
use crate::training::Order;
use crate::{Error, ErrorKind, Fit, Result};

pub(super) struct Rows<'a> {
    pub(super) fit: &'a Fit,
    pub(super) set: &'a AnySet,
    /// How many times the run saw each row.
    pub(super) passes: u32,
    pub(super) dimension: usize,
    pub(super) on_pass: &'a mut dyn FnMut(),
}

impl Rows<'_> {
    /// Reads every round of the run, in its order.
    pub(super) fn for_each_round(
        &mut self,
        mut visit: impl FnMut(Row<'_>, &Labelled) -> Result<()>,
    ) -> Result<()> {
        let (order, mut imputer) =
            (self.fit.replay.order, Imputer::of(self.fit.model().settings()));
        (0..self.passes).try_for_each(|pass| self.read(order, pass, &mut imputer, &mut visit))
    }

    /// Reads the rounds in any order. Equal rounds may come as one, whose weight is their total.
    pub(super) fn for_each(
        &mut self,
        mut visit: impl FnMut(Row<'_>, &Labelled) -> Result<()>,
    ) -> Result<()> {
        if self.fit.replay.fills_blanks {
            return self.for_each_round(visit);
        }
        let (order, repeats) =
            (Order { shuffle: None, ..self.fit.replay.order }, self.passes.into());
        self.read(order, 0, &mut None, &mut |row, loss| visit(row, &loss.weighted(repeats)))
    }

    fn read(
        &mut self,
        order: Order,
        pass: u32,
        imputer: &mut Option<Imputer>,
        visit: &mut impl FnMut(Row<'_>, &Labelled) -> Result<()>,
    ) -> Result<()> {
        (self.on_pass)();
        let (model, input) = (self.fit.model(), &self.fit.replay.input);
        let changed = || {
            Error::new(ErrorKind::Data, "it has changed since the model read it").at(input.name())
        };
        let mut reader = order.open(input, model.schema().clone(), pass)?;
        let (mut before, mut rounds) = (0, 0);
        while reader.next_batch()?.is_some() {
            for (position, example) in reader.batch().iter().enumerate() {
                let loss = loss_of(&example, model.settings().loss)?;
                let Some(loss) = loss.filter(|_| !order.holds_out(&*reader, before, position))
                else {
                    continue;
                };
                let filled = fill(&example, imputer.as_ref());
                let row = filled.row()?;
                if row.dimension() > self.dimension {
                    return Err(changed());
                }
                visit(row, &loss)?;
                rounds += u64::from(self.passes);
                if let Some(imputer) = imputer {
                    imputer.observe(&example, reader.schema());
                }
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
