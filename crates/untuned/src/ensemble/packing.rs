//! How tightly a long run on sparse rows keeps its members: in [packed](crate::quick::packed) slots, or as the
//! [cautious](crate::cautious) ones alone.

use regretless_algorithms::PolynomialWeights;
use regretless_geometry::{Result, Row};
use regretless_numerics::table;
use regretless_oracles::Loss;

use super::Ensemble;
use crate::{
    cautious::{CAUTIOUS, CautiousMembers, LEFT_OUT, LOOKOUT},
    features::scale::Scale,
    lanes::Registers,
    members::{diagonal::Moves, slots::SlotTable},
    quick::SCALE_LANE,
};

/// The scales of fewer features than this stay in the cache.
const PACKED_FEATURES: usize = 4096;
/// The member that gives up its lane must have less than this share, after so many rows. On ids that tell much, it
/// starts behind and wins late.
const NEGLIGIBLE_SHARE: f64 = 0.05;
const PACKED_ROWS: u64 = 8192;
/// The cautious members go on alone if they have this share, after so many rows. Sooner, short steps lead on any rows.
const LEADING_SHARE: f64 = 0.85;
const CAUTIOUS_ROWS: u64 = 16_384;
/// These two have the shortest steps of their kinds. If they have less than this share, the best steps may be longer than
/// any that would stay.
const SHYEST: [usize; 2] = [CAUTIOUS[0], CAUTIOUS[2]];
const SHY_SHARE: f64 = 0.25;
/// The others come back if their lookout gets this share.
const ALARMING_SHARE: f64 = 0.1;

impl Ensemble {
    fn share_of(&self, lanes: &[usize]) -> f64 {
        lanes.iter().map(|&lane| self.mixer.shares()[lane]).sum()
    }

    /// Whether the cautious members may go on alone. Unless the loss is logistic, a change of the rows costs too much
    /// before the lookout tells of it. Their records hold weights in a unit of 1.
    pub(crate) fn allows_caution(&self) -> bool {
        self.settings.loss == Loss::LOGISTIC && self.groups[0].diagonal.unit == 1.0
    }

    /// A mixer in which the members in these `lanes` have no share, but would gain one as soon as they did well.
    fn mixer_without(&self, lanes: &[usize]) -> Result<PolynomialWeights> {
        let (mut regrets, squares): (Vec<_>, Vec<_>) = self.mixer.sums().unzip();
        for &lane in lanes {
            regrets[lane] = 0.0;
        }
        PolynomialWeights::from_sums(&regrets, &squares)
    }

    /// Leaves out members that have lost, if the features are many. There must be no matrix.
    #[cold]
    pub(super) fn pack(&mut self) {
        if self.features.dimension() >= PACKED_FEATURES
            && self.labels.rows >= PACKED_ROWS
            && self.share_of(&[SCALE_LANE]) < NEGLIGIBLE_SHARE
            && self.features.origins.iter().len() == 0
            && self.features.scales.iter().all(Scale::can_be_packed)
        {
            self.slots.pack(&std::mem::take(&mut self.features.scales));
        }
        // Without the memory for it, all go on as they are.
        if self.slots.is_packed()
            && self.allows_caution()
            && self.share_of(&CAUTIOUS) >= LEADING_SHARE
            && self.labels.rows >= CAUTIOUS_ROWS
            && self.share_of(&SHYEST) >= SHY_SHARE
            && let Ok(mixer) = self.mixer_without(&LEFT_OUT)
            && let Ok(cautious) = CautiousMembers::from_packed(self.slots.all())
        {
            (self.cautious, self.slots, self.mixer) =
                (Some(cautious), SlotTable::new(1, false), mixer);
        }
    }

    /// Brings back the members with longer steps, once those pay.
    #[inline(always)]
    pub(super) fn heed_lookout(&mut self) -> Result<()> {
        if self.cautious.is_some() && self.share_of(&[LOOKOUT]) > ALARMING_SHARE {
            self.recall_members()
        } else {
            Ok(())
        }
    }

    #[cold]
    fn recall_members(&mut self) -> Result<()> {
        if let Some(cautious) = &self.cautious {
            self.slots = SlotTable::from_groups(vec![cautious.to_packed()?], false)?;
            self.slots.pack(&[]);
            self.cautious = None;
        }
        Ok(())
    }

    /// Gives the scales their own table again, and every member its lane.
    #[cold]
    pub(crate) fn unpack(&mut self) -> Result<()> {
        self.recall_members()?;
        if self.slots.is_packed() {
            table::reserve(&mut self.features.scales, self.slots.all().len())?;
            self.slots.unpack(&mut self.features.scales);
        }
        Ok(())
    }

    /// Has any cautious members take a row. If they cannot, all members are unpacked.
    #[inline(always)]
    pub(super) fn take_cautiously(&mut self, set: impl Registers, row: &Row<'_>) -> Result<()> {
        let Some(cautious) = &mut self.cautious else { return Ok(()) };
        if cautious.take(set, row, self.round.0.row.restart(0).1)? { Ok(()) } else { self.unpack() }
    }

    /// Has them keep the counts of that row, in case no step follows.
    #[inline(always)]
    pub(super) fn keep_counts(&mut self, set: impl Registers) {
        if let Some(cautious) = &mut self.cautious {
            cautious.step(set, &Moves { pulls: set.splat(0.0), growths: set.splat(0.0) });
        }
    }
}
