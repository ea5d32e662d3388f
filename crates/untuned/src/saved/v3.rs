//! Version 3: the state of [version 2](super::v2), and after it what a long run adds, and the blanks
//! of the first rows.

use regretless_geometry::Result;
use serde::{Deserialize, Serialize};

use super::{require, table::Table, within};
use crate::{
    AutoLearner,
    cautious::CautiousMembers,
    features::levels::{Levels, MOST_COLUMNS},
    labels::{normalized_loss::PerMember, runs::Runs},
    lanes::{LANES, Lanes},
    members::{
        Group, MATRIX_MEMBERS,
        batched::{BatchedNewton, LONGEST_BATCH, Progress},
        calm::Calm,
        coupling::Coupling,
        slots::SlotTable,
        triangle::{Factors, Triangle},
    },
    pooled::{MEMBERS, PooledMembers, table::PooledTable, temperatures::Temperatures},
};

#[derive(Default, Serialize, Deserialize)]
pub(super) struct LongRun<'a> {
    unmixed: PerMember,
    runs: (bool, [u32; 3]),
    levels: Vec<(u32, f64, f64)>,
    /// The starting weights of all classes but the first.
    later_starts: Vec<Table<'a, f64>>,
    batched: Option<Batched>,
    /// Whether the slots hold the scales, whose own table is then empty.
    pub(super) is_packed: bool,
    /// If there are any, the groups have no slots.
    pub(super) pooled: Option<Pooled<'a>>,
    /// The records and the portions of cautious members. If there are any, the group has no slots, and the
    /// table of scales is empty.
    pub(super) cautious: Option<(Table<'a, Lanes>, [f32; LANES])>,
    /// The row and the feature of each blank in the warm-up.
    blanks: Vec<(usize, u32)>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Pooled<'a> {
    registers: Table<'a, Lanes>,
    inverse_temperatures: [f32; MEMBERS],
    precisions: [f32; MEMBERS],
}

/// Each matrix has its entries on and above the diagonal, row by row.
#[derive(Serialize, Deserialize)]
struct Batched {
    member: usize,
    precision: Vec<f64>,
    upper: Vec<f64>,
    pivots: Vec<f64>,
    curvature: f64,
    unsampled: f64,
    factored_at: (f64, u64),
    is_stale: bool,
    /// The gradient and the squared pulls of its bias.
    bias: (Vec<f64>, f64),
    calm: Calm,
    is_alone: bool,
    /// The pull, the curvature and the `z` of each row that waits.
    rows: Vec<(f64, f64, Vec<f64>)>,
}

impl<'a> LongRun<'a> {
    pub(super) fn of(AutoLearner { ensemble, warm_up }: &'a AutoLearner) -> Self {
        Self {
            blanks: warm_up.as_ref().map(|it| it.blanks.clone()).unwrap_or_default(),
            unmixed: ensemble.unmixed,
            runs: (ensemble.runs.was_high, ensemble.runs.counts),
            levels: ensemble.levels.0.clone(),
            later_starts: ensemble.start.iter().skip(1).map(|it| Table::new(it, 1)).collect(),
            is_packed: ensemble.slots.is_packed(),
            batched: ensemble.groups[0].batched.as_deref().map(Batched::of),
            pooled: ensemble.pooled.as_deref().map(Pooled::of),
            cautious: ensemble
                .cautious
                .as_ref()
                .map(|it| (Table::new(&it.records, 1), it.portions.0)),
        }
    }

    pub(super) fn restore(self, AutoLearner { ensemble, warm_up }: &mut AutoLearner) -> Result<()> {
        let kept = warm_up.as_ref().map_or(0, |it| it.rows.len());
        require(self.blanks.iter().all(|&(row, _)| row < kept))?;
        if let Some(warm_up) = warm_up {
            warm_up.blanks = self.blanks;
        }
        require(self.unmixed.iter().all(|sum| sum.abs() <= 1e300))?;
        ensemble.unmixed = self.unmixed;
        ensemble.runs = Runs { was_high: self.runs.0, counts: self.runs.1 };
        require(self.levels.len() <= MOST_COLUMNS)?;
        ensemble.levels = Levels(self.levels);
        if !self.later_starts.is_empty() {
            ensemble.start.resize(1, Vec::new());
            ensemble.start.extend(self.later_starts.into_iter().map(Table::into_records));
        }
        if self.is_packed || self.cautious.is_some() {
            let is_plain = ensemble.coupling == Coupling::default()
                && ensemble.features.origins.iter().len() == 0;
            require(ensemble.is_quick() && is_plain && ensemble.features.scales.is_empty())?;
            require(self.is_packed != self.cautious.is_some())?;
            match self.cautious {
                None => ensemble.slots.pack(&[]),
                Some((records, portions)) => {
                    ensemble.cautious =
                        Some(CautiousMembers::new(records.into_records(), Lanes(portions)))
                }
            }
        }
        if let Some(batched) = self.batched {
            require(ensemble.is_quick() && batched.factored_at.1 <= ensemble.labels.rows)?;
            require(!batched.is_alone || ensemble.coupling.covers_all())?;
            ensemble.groups[0].batched =
                Some(batched.restore(ensemble.coupling.features().len())?.into());
        }
        if let Some(pooled) = self.pooled {
            let has_no_filter = ensemble.groups.iter().all(Group::has_no_filter);
            require(
                ensemble.settings.allow_pooling()
                    && has_no_filter
                    && ensemble.coupling == Coupling::default(),
            )?;
            ensemble.pooled = Some(pooled.restore(ensemble.outputs()).into());
            ensemble.slots = SlotTable::new(1, false);
        }
        Ok(())
    }
}

impl<'a> Pooled<'a> {
    fn of(pooled: &'a PooledMembers) -> Self {
        let Temperatures { mut inverses, mut precisions } = pooled.temperatures;
        Self {
            registers: Table::new(&pooled.table.registers, 1),
            inverse_temperatures: *inverses.half_mut(0),
            precisions: *precisions.half_mut(0),
        }
    }

    fn restore(self, classes: usize) -> PooledMembers {
        let temperatures = Temperatures {
            inverses: Lanes::twice(self.inverse_temperatures),
            precisions: Lanes::twice(self.precisions),
        };
        PooledMembers::new(
            PooledTable::from_registers(self.registers.into_records(), classes),
            temperatures,
        )
    }
}

impl Batched {
    fn of(batched: &BatchedNewton) -> Self {
        let Progress { curvature, unsampled, factored_at, is_stale } = batched.progress;
        let row = |(at, &(pull, curvature)): (usize, &(f64, f64))| {
            (pull, curvature, batched.row(at).into())
        };
        Self {
            member: batched.member,
            precision: batched.precision.whole().packed().collect(),
            upper: batched.factors.upper.packed().collect(),
            pivots: batched.factors.pivots.clone(),
            curvature,
            unsampled,
            factored_at,
            is_stale,
            bias: (batched.bias.gradient[..batched.precision.width()].into(), batched.bias.squares),
            calm: batched.calm,
            is_alone: batched.is_alone,
            rows: batched.steps.iter().enumerate().map(row).collect(),
        }
    }

    /// A step that overflows leaves the weights alone, so the numbers need only be finite.
    fn restore(self, width: usize) -> Result<BatchedNewton> {
        let Self {
            member,
            precision,
            upper,
            pivots,
            curvature,
            unsampled,
            factored_at,
            is_stale,
            bias: (gradient, squares),
            calm,
            is_alone,
            rows,
        } = self;
        let triangle = |entries: Vec<f64>| {
            require(
                entries.len() == width * (width + 1) / 2 && entries.iter().all(|it| it.is_finite()),
            )?;
            let mut entries = entries.into_iter();
            Ok::<_, regretless_geometry::Error>(Triangle::from_fn(width, |_, _| {
                entries.next().unwrap_or_default()
            }))
        };
        require(
            MATRIX_MEMBERS.contains(&member)
                && width > 0
                && pivots.len() == width
                && rows.len() < LONGEST_BATCH,
        )?;
        require(
            pivots.iter().chain([&curvature, &factored_at.0]).all(|&it| within(it, 1e-3, 1e100)),
        )?;
        require(unsampled.is_finite())?;
        let (factors, progress) = (
            Factors { upper: triangle(upper)?, pivots },
            Progress { curvature, unsampled, factored_at, is_stale },
        );
        let mut batched =
            BatchedNewton::from_parts(member, triangle(precision)?, factors, progress);
        require(
            gradient.len() == width && gradient.iter().chain([&squares]).all(|it| !it.is_nan()),
        )?;
        batched.bias.gradient[..width].copy_from_slice(&gradient);
        (batched.bias.squares, batched.calm, batched.is_alone) = (squares, calm, is_alone);
        for (pull, curvature, row) in rows {
            require(
                pull.is_finite()
                    && within(curvature, 0.0, 1e13)
                    && row.len() == width
                    && row.iter().all(|it| it.abs() <= 1e7),
            )?;
            batched.next_row()[..width].copy_from_slice(&row);
            batched.steps.push((pull, curvature));
        }
        Ok(batched)
    }
}
