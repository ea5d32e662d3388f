//! The rows of a finished run, read again.

use regretless_data::Example;
use regretless_divergences::ElasticNet;
use regretless_geometry::{AnySet, Row};
use regretless_oracles::Labelled;

use crate::{
    ClassWeights, Error, ErrorKind, Result,
    reductions::{ClassWeighted, Context, Design, Imputed, Layers, Reduction, Stack, Target},
    run::{fit::Fit, order::Order},
    spool::Spool,
};

pub(super) struct Replayed<'a> {
    pub(super) fit: &'a Fit,
    pub(super) set: &'a AnySet,
    /// How many times the run saw each row.
    pub(super) passes: u32,
    pub(super) dimension: usize,
    pub(super) on_pass: &'a mut dyn FnMut(),
    /// The rows that [`Self::for_each`] gives, once it has read them.
    pub(super) kept: Option<Spool>,
}

impl Replayed<'_> {
    /// Reads every round of the run, in its order.
    pub(super) fn for_each_round(
        &mut self,
        visit: impl FnMut(Row<'_>, &Labelled) -> Result<()>,
    ) -> Result<()> {
        (self.on_pass)();
        let mut show = as_learned(self.fit, 1.0, visit)?;
        (0..self.passes).try_for_each(|pass| self.read(self.fit.replay.order, pass, &mut show))
    }

    /// Reads the rounds in any order. Equal rounds may come as one, whose weight is their total.
    pub(super) fn for_each(
        &mut self,
        visit: impl FnMut(Row<'_>, &Labelled) -> Result<()>,
    ) -> Result<()> {
        (self.on_pass)();
        let (order, passes) = match self.fit.replay.order {
            order if depends_on_order(self.fit) => (order, self.passes),
            order => (Order { shuffle: None, ..order }, 1),
        };
        if self.kept.is_none() {
            let mut store = Spool::new();
            (0..passes).try_for_each(|pass| self.read(order, pass, &mut |row| store.push(row)))?;
            self.kept = Some(store);
        }
        let repeats = (self.passes / passes).into();
        let mut show = as_learned(self.fit, repeats, visit)?;
        self.kept.iter_mut().try_for_each(|kept| {
            kept.try_for_each(|batch| batch.iter().try_for_each(|row| show(&row)))
        })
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

/// Whether a row's blanks or its class's factor depend on the rows before it.
fn depends_on_order(fit: &Fit) -> bool {
    let learner = &fit.model().learner;
    fit.replay.has_blanks && learner.stack.find::<Imputed>().is_some()
        || learner.settings.class_weights == Some(ClassWeights::Balanced)
}

/// Takes the run's rows from the first on, and shows `visit` what its base was shown.
fn as_learned(
    fit: &Fit,
    repeats: f64,
    mut visit: impl FnMut(Row<'_>, &Labelled) -> Result<()>,
) -> Result<impl FnMut(&Example<'_>) -> Result<()>> {
    let (learner, schema) = (&fit.model().learner, fit.model().schema());
    let design = Design { settings: &learner.settings, plan: learner.plan(), class_totals: &[] };
    let mut means = Imputed::new(&design, &mut Stack::new())?.filter(|_| fit.replay.has_blanks);
    let (mut classes, mut rounds) = (ClassWeighted::new(&design, &mut Stack::new())?, 0);
    Ok(move |example: &Example<'_>| {
        let is_repeat = rounds >= learner.statistics.rows();
        let (target, context) = (
            learner.target_of(example, None)?,
            Context { settings: &learner.settings, schema, classes: &[], is_repeat },
        );
        let factor = classes.as_mut().map_or(1.0, |it| it.count(&target, &context));
        let loss = Target { weight: target.weight * factor * repeats, ..target }
            .under(learner.settings.loss());
        Imputed::with_filled(means.as_ref(), example.into(), |row| visit(row.row()?, &loss))?;
        if let Some(means) = &mut means {
            means.observe(|| example.into(), &context);
        }
        rounds += 1;
        Ok(())
    })
}
