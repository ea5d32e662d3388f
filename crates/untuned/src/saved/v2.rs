//! Version 2: what is written, field by field.

use std::{borrow::Cow, collections::BTreeMap};

use regretless_algorithms::{Charge, PolynomialWeights};
use regretless_divergences::ElasticNet;
use regretless_geometry::{Result, Row};
use regretless_oracles::Loss;
use serde::{Deserialize, Serialize};

use super::{check, require, table::Table, v3::LongRun};
use crate::{
    AutoLearner,
    ensemble::Ensemble,
    features::{FarValues, FeatureStatistics, origins::Origins, scale},
    labels::{
        LabelStatistics, fence,
        normalized_loss::PerMember,
        target::{MAX_CLASSES, Target},
    },
    members::{
        self, MATRIX_MEMBERS,
        coupling::{self, MAX_WIDTH},
        diagonal::{Slot, Slots},
        full_matrix::{FullMatrixNewton, Subgradient},
        prior_variance,
        slots::SlotTable,
    },
    warm_up::{self, WarmUp},
};

#[derive(Serialize, Deserialize)]
pub(super) struct State<'a> {
    settings: Settings,
    features: Features<'a>,
    labels: Labels,
    coupling: Coupling,
    /// Those of the first margin, then those of the next.
    groups: Vec<Group<'a>>,
    recent_losses: Vec<PerMember>,
    mixer: PolynomialWeights,
    start: Table<'a, f64>,
    /// The rows so far, until the warm-up is over.
    warm_up: Option<Vec<KeptRow<'a>>>,
}

#[derive(Serialize, Deserialize)]
struct Settings {
    loss: Loss,
    intercept: bool,
    l1: f64,
    l2: f64,
    charge: Charge,
    drift: bool,
    softmax: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Features<'a> {
    origins: Vec<(u32, f64)>,
    scales: Table<'a, scale::Scale>,
    far: Vec<Far>,
}

#[derive(Serialize, Deserialize)]
struct Far {
    index: u32,
    clipped: u64,
    farthest: f64,
    votes: i64,
}

#[derive(Serialize, Deserialize)]
struct Labels {
    base: f64,
    spread: f64,
    rows: u64,
    total_weight: f64,
    label_fence: Fence,
    weight_fence: Fence,
}

#[derive(Serialize, Deserialize)]
struct Fence {
    largest: f64,
    /// The size, the part withheld and the row of each.
    suspects: [(f64, f64, u64); 2],
    count: u64,
    leap: Option<u64>,
}

#[derive(Serialize, Deserialize)]
struct Coupling {
    features: Vec<u32>,
    capacity: usize,
}

#[derive(Serialize, Deserialize)]
struct Group<'a> {
    unit: f64,
    slots: Table<'a, Slot>,
    matrices: [Option<Matrix>; 2],
    spreads: PerMember,
}

#[derive(Serialize, Deserialize)]
struct Matrix {
    weights: Vec<f64>,
    /// Its rows, end to end.
    covariance: Vec<f64>,
    leverage: f64,
    /// The value of each, and whether it holds its weight at 0.
    subgradients: Vec<(f64, bool)>,
}

#[derive(Serialize, Deserialize)]
struct KeptRow<'a> {
    indices: Cow<'a, [u32]>,
    values: Cow<'a, [f64]>,
    label: f64,
    weight: f64,
    offset: f64,
}

impl<'a> From<&'a AutoLearner> for State<'a> {
    fn from(AutoLearner { ensemble, warm_up }: &'a AutoLearner) -> Self {
        let crate::settings::Settings { loss, intercept, penalty, charge, drift, softmax } =
            ensemble.settings;
        let (labels, coupling) = (&ensemble.labels, &ensemble.coupling);
        let groups = ensemble.groups.iter().enumerate();
        Self {
            settings: Settings {
                loss,
                intercept,
                l1: penalty.l1(),
                l2: penalty.l2(),
                charge,
                drift,
                softmax,
            },
            features: (&ensemble.features).into(),
            labels: Labels {
                base: labels.base,
                spread: labels.spread,
                rows: labels.rows,
                total_weight: labels.total_weight,
                label_fence: (&labels.label_fence).into(),
                weight_fence: (&labels.weight_fence).into(),
            },
            coupling: Coupling {
                features: coupling.features().into(),
                capacity: coupling.capacity,
            },
            groups: groups.map(|(at, group)| Group::new(group, ensemble.slots.of(at))).collect(),
            recent_losses: ensemble.recent_losses.0.clone(),
            mixer: ensemble.mixer.clone(),
            start: Table::new(ensemble.start.first().map_or(&[], Vec::as_slice), 1),
            warm_up: warm_up.as_ref().map(|it| it.rows.iter().map(KeptRow::from).collect()),
        }
    }
}

impl State<'_> {
    pub(super) fn restore(self, long_run: LongRun<'_>) -> Result<AutoLearner> {
        let Settings { loss, intercept, l1, l2, charge, drift, softmax } = self.settings;
        let penalty = ElasticNet::new(l1, l2)?;
        let settings =
            crate::settings::Settings { loss, intercept, penalty, charge, drift, softmax };
        let mut ensemble = Ensemble::new(settings);
        let packed =
            self.groups.first().filter(|_| long_run.is_packed).map(|group| group.slots.len());
        let cautious = long_run.cautious.as_ref().map(|it| it.0.len());
        let (labels, dimension) =
            (self.labels, packed.or(cautious).unwrap_or(self.features.scales.len()));
        ensemble.features = self.features.restore(dimension)?;
        ensemble.labels = LabelStatistics {
            base: labels.base,
            spread: labels.spread,
            rows: labels.rows,
            total_weight: labels.total_weight,
            label_fence: labels.label_fence.into(),
            weight_fence: labels.weight_fence.into(),
        };
        require(self.coupling.capacity <= MAX_WIDTH)?;
        ensemble.coupling = coupling::Coupling::new(MAX_WIDTH);
        for index in self.coupling.features {
            require((index as usize) < dimension && ensemble.coupling.join(index))?;
        }
        require(ensemble.coupling.features().len() <= self.coupling.capacity)?;
        ensemble.coupling.capacity = self.coupling.capacity;
        let outputs = self.groups.len() / settings.groups();
        require((1..=if softmax { MAX_CLASSES } else { 1 }).contains(&outputs))?;
        require(self.groups.len() == outputs * settings.groups())?;
        require(
            self.recent_losses.len() == settings.groups() && (!softmax || loss == Loss::LOGISTIC),
        )?;
        let (drifts, width): (Vec<_>, _) =
            (settings.drifts().collect(), ensemble.coupling.features().len());
        let groups = self.groups.into_iter().zip(drifts.into_iter().cycle());
        let restore =
            |(saved, drift): (Group<'_>, _)| saved.restore(members::Group::new(loss, drift), width);
        let slots: Vec<Vec<Slot>>;
        (ensemble.groups, slots) = groups.map(restore).collect::<Result<_>>()?;
        let length = if long_run.pooled.is_some() || cautious.is_some() { 0 } else { dimension };
        require(dimension >= intercept.into() && slots.iter().all(|it| it.len() == length))?;
        ensemble.slots = SlotTable::from_groups(slots, intercept)?;
        ensemble.recent_losses.0 = self.recent_losses;
        ensemble.mixer = self.mixer;
        ensemble.start.extend(Some(self.start.into_records()).filter(|it| !it.is_empty()));
        let restore = |rows: Vec<KeptRow<'_>>| {
            let rows = rows.into_iter().map(|row| row.restore(&ensemble));
            rows.collect::<Result<WarmUp>>()
        };
        let warm_up = self.warm_up.map(restore).transpose()?;
        let mut learner = AutoLearner { ensemble, warm_up };
        long_run.restore(&mut learner)?;
        check(&learner)?;
        Ok(learner)
    }
}

impl<'a> From<&'a FeatureStatistics> for Features<'a> {
    fn from(features: &'a FeatureStatistics) -> Self {
        let far = |(&index, &FarValues { clipped, farthest, votes })| Far {
            index,
            clipped,
            farthest,
            votes,
        };
        Self {
            origins: features.origins.iter().collect(),
            scales: Table::new(&features.scales, 1),
            far: features.far.iter().map(far).collect(),
        }
    }
}

impl Features<'_> {
    fn restore(self, dimension: usize) -> Result<FeatureStatistics> {
        let Self { origins, scales, far } = self;
        let (scales, is_known) = (scales.into_records(), |index: u32| (index as usize) < dimension);
        require(origins.is_sorted_by(|left, right| left.0 < right.0))?;
        require(
            origins.iter().all(|&(index, origin)| index > 0 && is_known(index) && origin != 0.0),
        )?;
        require(far.iter().all(|far| is_known(far.index)))?;
        let entry = |Far { index, clipped, farthest, votes }| {
            (index, FarValues { clipped, farthest, votes })
        };
        let far: BTreeMap<_, _> = far.into_iter().map(entry).collect();
        Ok(FeatureStatistics { origins: Origins::new(&origins), scales, far })
    }
}

impl From<&fence::Fence> for Fence {
    fn from(&fence::Fence { largest, suspects, count, leap }: &fence::Fence) -> Self {
        Self { largest, suspects: suspects.map(|it| (it.size, it.withheld, it.row)), count, leap }
    }
}

impl From<Fence> for fence::Fence {
    fn from(Fence { largest, suspects, count, leap }: Fence) -> Self {
        let suspects = suspects.map(|(size, withheld, row)| fence::Suspect { size, withheld, row });
        Self { largest, suspects, count, leap }
    }
}

impl<'a> Group<'a> {
    fn new(group: &members::Group, slots: Slots<'a>) -> Self {
        let matrix = |matrix: &FullMatrixNewton| {
            let (weights, covariance) = matrix.to_parts();
            let subgradients = matrix.subgradients.iter().map(|it| (it.value, it.holds_at_zero));
            let (leverage, subgradients) = (matrix.leverage, subgradients.collect());
            Matrix { weights, covariance, leverage, subgradients }
        };
        Self {
            unit: group.diagonal.unit,
            slots: Table::new(slots.entries, slots.stride),
            matrices: group.matrices.each_ref().map(|it| it.as_ref().map(matrix)),
            spreads: group.spreads,
        }
    }

    fn restore(
        self,
        mut group: members::Group,
        width: usize,
    ) -> Result<(members::Group, Vec<Slot>)> {
        group.diagonal.unit = self.unit;
        group.spreads = self.spreads;
        for (at, saved) in self.matrices.into_iter().enumerate() {
            let prior = prior_variance(MATRIX_MEMBERS[at]);
            group.matrices[at] = saved.map(|saved| saved.restore(prior, width)).transpose()?;
        }
        Ok((group, self.slots.into_records()))
    }
}

impl Matrix {
    fn restore(self, prior: f64, width: usize) -> Result<FullMatrixNewton> {
        let Self { weights, covariance, leverage, subgradients } = self;
        require([weights.len(), subgradients.len()] == [width; 2])?;
        require(covariance.len() == width * width)?;
        let mut matrix = FullMatrixNewton::from_parts(prior, &weights, &covariance);
        let subgradient = |(value, holds_at_zero)| Subgradient { value, holds_at_zero };
        matrix.subgradients = subgradients.into_iter().map(subgradient).collect();
        matrix.leverage = leverage;
        Ok(matrix)
    }
}

impl<'a> From<&'a warm_up::KeptRow> for KeptRow<'a> {
    fn from(warm_up::KeptRow { indices, values, target }: &'a warm_up::KeptRow) -> Self {
        let Target { label, weight, offset } = *target;
        Self { indices: indices.into(), values: values.into(), label, weight, offset }
    }
}

impl KeptRow<'_> {
    fn restore(self, ensemble: &Ensemble) -> Result<warm_up::KeptRow> {
        let (Self { label, weight, offset, .. }, settings) = (&self, &ensemble.settings);
        let target = if settings.softmax {
            require(*label < ensemble.outputs() as f64)?;
            Target::of_class(*label as usize, *weight)?
        } else {
            Target::of_loss(
                &settings.loss.at(*label).weighted(*weight).shifted(*offset),
                settings.loss,
            )?
        };
        let row = Row::from_distinct(&self.indices, &self.values)?;
        require(target.weight > 0.0 && row.dimension() <= ensemble.features.dimension())?;
        require(!settings.intercept || row.entries().next() == Some((0, 1.0)))?;
        Ok(warm_up::KeptRow { indices: self.indices.into(), values: self.values.into(), target })
    }
}
