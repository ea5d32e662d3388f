//! One feature's state in all seven lanes, which fills one cache line.
//!
//! A feature is measured against its scale `s`, the largest size it has had, so the lanes see
//! `z = x/s` whatever its units. That also keeps their numbers within single precision.

use std::array::from_fn;
use std::f64::consts::FRAC_PI_3;
use std::fmt;

use regretless_numerics::coordinate::descend;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{LEAST_SCALE, within};

pub(super) const LANES: usize = 7;
/// The lanes and one spare entry, which make up a vector register.
pub(super) type Wide = wide::f32x8;
/// A mask of all but the spare entry.
pub(super) const USED: Wide = first_lanes(LANES);

/// The first lanes are AdaGrad, with the step `(gain + β·|weight|)/√sum`, where the sum is of
/// squared gradients. The rest are diagonal Newton, with `1/sum`, where it is of curvatures.
const ADAGRAD_LANES: usize = 4;
const GAINS: Wide = Wide::from_array([0.03, 0.15, 0.8, 5.0, 1.0, 1.0, 1.0, 0.0]);
/// Where the sums start.
const PRIORS: Wide = Wide::from_array([0.3, 0.3, 0.3, 0.3, 100.0, 3.0, 0.1, 0.0]);

/// A value this many times the scale raises it. No ratio of short decimals is so near that a change
/// of units could round it to the other side.
const TOLERATED: f64 = FRAC_PI_3;
/// Added to 30 bits, this gives the bits of a positive number that is neither tiny nor huge.
const PACKING_BIAS: u32 = 1 << 29;
const BYTES: usize = size_of::<Slot>();

const fn first_lanes(count: usize) -> Wide {
    let (mut mask, mut lane) = ([0.0; LANES + 1], 0);
    while lane < count {
        (mask[lane], lane) = (f32::from_bits(u32::MAX), lane + 1);
    }
    Wide::from_array(mask)
}

/// Takes the AdaGrad lanes from one vector, and the Newton lanes from another.
#[inline(always)]
pub(super) fn by_kind(adagrad: Wide, newton: Wide) -> Wide {
    const { first_lanes(ADAGRAD_LANES) }.select(adagrad, newton)
}

/// The spare entries of both arrays hold `1/s` between them. They are ordinary numbers, so a
/// vector step that adds 0 to them leaves them as they are.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C, align(64))]
pub(super) struct Slot {
    weights: [f32; LANES + 1],
    sums: [f32; LANES + 1],
}

impl Slot {
    pub(super) const UNSEEN: Self = Self::new(PRIORS, LEAST_SCALE.recip());

    /// Even the most cautious lane should learn the base rate quickly.
    pub(super) fn intercept() -> Self {
        Self::new(PRIORS.min(Wide::ONE), 1.0)
    }

    const fn new(sums: Wide, inverse_scale: f64) -> Self {
        Self { weights: [0.0; LANES + 1], sums: sums.to_array() }.with_inverse_scale(inverse_scale)
    }

    /// The sign and the last three bits are dropped.
    #[inline(always)]
    const fn with_inverse_scale(mut self, inverse: f64) -> Self {
        let bits = inverse.to_bits() >> 3;
        self.weights[LANES] = f32::from_bits((bits >> 30) as u32 + PACKING_BIAS);
        self.sums[LANES] = f32::from_bits((bits % (1 << 30)) as u32 + PACKING_BIAS);
        self
    }

    #[inline(always)]
    fn inverse_scale(&self) -> f64 {
        let unpack = |half: f32| u64::from(half.to_bits().wrapping_sub(PACKING_BIAS));
        f64::from_bits(unpack(self.weights[LANES]) << 33 | unpack(self.sums[LANES]) << 3)
    }

    /// `z` for this value, after raising the scale if need be.
    #[inline(always)]
    pub(super) fn measure(&mut self, value: f64) -> f32 {
        let relative = value * self.inverse_scale();
        if relative.abs() <= TOLERATED {
            return relative as f32;
        }
        self.raise(relative.abs().recip() as f32, value.abs().recip());
        value.signum() as f32
    }

    /// Restates the lanes for a scale `1/ratio` times as large. A Newton lane's prior stiffens
    /// around 0, which shrinks the weight as far as the evidence allows. An AdaGrad lane has no
    /// measure of evidence, and shrinks it in full.
    #[inline(always)]
    fn raise(&mut self, ratio: f32, inverse_scale: f64) {
        let sums = PRIORS + (self.sums() - PRIORS) * (ratio * ratio);
        let weights = self.weights() * by_kind(Wide::ONE, ratio * self.sums() / sums);
        *self =
            Self { weights: weights.into(), sums: sums.into() }.with_inverse_scale(inverse_scale);
    }

    /// The weights of `z`.
    #[inline(always)]
    pub(super) fn weights(&self) -> Wide {
        self.weights.into()
    }

    #[inline(always)]
    fn sums(&self) -> Wide {
        self.sums.into()
    }

    /// The weight of `x` in a mixture of the lanes.
    #[inline]
    pub(super) fn mixed_weight(&self, shares: &[f64]) -> f64 {
        let terms = self.weights[..LANES].iter().zip(shares);
        terms.map(|(&weight, share)| share * f64::from(weight)).sum::<f64>() * self.inverse_scale()
    }

    /// The step sizes, where `boosts` holds each lane's `β`.
    #[inline(always)]
    pub(super) fn sizes(&self, boosts: Wide) -> Wide {
        (GAINS + boosts * self.weights().abs()) / by_kind(self.sums().sqrt(), self.sums())
    }

    /// Moves the weights by `−pulls·direction`, and adds `growths·z²` to the sums.
    #[inline(always)]
    pub(super) fn step(&mut self, pulls: Wide, direction: Wide, growths: Wide, square: f32) {
        self.weights = descend(self.weights(), pulls, direction).into();
        self.sums = (self.sums() + growths * square).into();
    }

    pub(super) fn scale_weights(&mut self, factor: f32) {
        self.weights[..LANES].iter_mut().for_each(|weight| *weight *= factor);
    }

    pub(super) fn is_valid(&self) -> bool {
        let inverse = self.inverse_scale();
        within(inverse, 1e-51, LEAST_SCALE.recip())
            && self.with_inverse_scale(inverse) == *self
            && self.weights[..LANES].iter().all(|weight| weight.abs() <= 1e20)
            && self.sums[..LANES].iter().all(|sum| (0.01..=1e30).contains(sum))
    }
}

/// A slot is saved as one string of bytes: its 16 numbers, little-endian.
impl Serialize for Slot {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let words = [self.weights, self.sums].map(|half| half.map(f32::to_le_bytes));
        serializer.serialize_bytes(words.as_flattened().as_flattened())
    }
}

impl<'de> Deserialize<'de> for Slot {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_bytes(SlotVisitor)
    }
}

struct SlotVisitor;

impl<'de> de::Visitor<'de> for SlotVisitor {
    type Value = Slot;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "the {BYTES} bytes of a feature's state")
    }

    fn visit_bytes<E: de::Error>(self, bytes: &[u8]) -> Result<Slot, E> {
        if bytes.len() != BYTES {
            return Err(E::invalid_length(bytes.len(), &self));
        }
        let half =
            |start: usize| from_fn(|lane| f32::from_le_bytes(bytes.as_chunks().0[start + lane]));
        Ok(Slot { weights: half(0), sums: half(LANES + 1) })
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, bytes: A) -> Result<Slot, A::Error> {
        self.visit_bytes(&Vec::deserialize(de::value::SeqAccessDeserializer::new(bytes))?)
    }
}
