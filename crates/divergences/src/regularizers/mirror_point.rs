//! A point beside its image under a mirror map.

use std::borrow::Borrow;

use regretless_geometry::{Error, Result, Vector};
use regretless_numerics::coordinate::{descend, descend_penalized};
use regretless_numerics::reduce::CACHED;
use regretless_numerics::{check, extended, larger, reduce, vectorized};
use serde::{Deserialize, Serialize};

/// The iterate of a non-linear mirror map: a point `x` and its image `∇h(x)`.
///
/// Steps are taken on the image. So a coordinate of `x` that underflows is not lost, and no step
/// pays to map `x` back.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Saved")]
pub struct MirrorPoint {
    pub(super) point: Vec<f64>,
    #[serde(with = "extended")]
    pub(super) image: Vec<f64>,
}

impl MirrorPoint {
    /// The point `x`.
    pub fn point(&self) -> &[f64] {
        &self.point
    }

    /// The image `∇h(x)`. For the entropy it is `ln x`.
    pub fn image(&self) -> &[f64] {
        &self.image
    }

    /// `sum ← sum + factor·(self.image − from.image)`, where `−∞` less itself is 0.
    pub(super) fn add_image_change(&self, factor: f64, from: &Self, sum: &mut [f64]) {
        for ((total, to), from) in sum.iter_mut().zip(&self.image).zip(&from.image) {
            *total += if to == from || factor == 0.0 { 0.0 } else { factor * (to - from) };
        }
    }

    /// Steps the image against `linear`, and shrinks it towards 0 as an ℓ1 penalty does.
    pub(super) fn step_image(&mut self, linear: &[f64], size: f64, l1: f64) -> Result<()> {
        check::length("the linear term", self.image.len(), linear.len())?;
        if l1 == 0.0 {
            self.image.add_scaled(-size, linear);
        } else {
            for (entry, &linear) in self.image.iter_mut().zip(linear) {
                *entry = descend_penalized(*entry, linear, size, l1, 0.0);
            }
        }
        Ok(())
    }

    /// The same step, from the image of `anchor`. The point is left to be mapped back, which needs
    /// the largest `measure` of an entry of the image. That is found while the entries are cached.
    #[inline(always)]
    pub(super) fn step_image_from(
        &mut self,
        anchor: &Self,
        (linear, size, l1): (&[f64], f64, f64),
        measure: impl Fn(f64) -> f64 + Copy,
    ) -> Result<f64> {
        if l1 != 0.0 || self.image.len() != anchor.image.len() {
            self.clone_from(anchor);
            self.step_image(linear, size, l1)?;
            return Ok(reduce::max(&self.image, measure));
        }
        check::length("the linear term", self.image.len(), linear.len())?;
        let mut largest = f64::NEG_INFINITY;
        let inputs = anchor.image.chunks(CACHED).zip(linear.chunks(CACHED));
        for (image, (anchor, linear)) in self.image.chunks_mut(CACHED).zip(inputs) {
            vectorized(
                linear.len(),
                #[inline(always)]
                || {
                    for ((entry, &start), &linear) in image.iter_mut().zip(anchor).zip(linear) {
                        *entry = descend(start, linear, size);
                    }
                },
            );
            largest = larger(largest, reduce::max(image, measure));
        }
        Ok(largest)
    }
}

impl Borrow<[f64]> for MirrorPoint {
    fn borrow(&self) -> &[f64] {
        &self.point
    }
}

impl Clone for MirrorPoint {
    fn clone(&self) -> Self {
        Self { point: self.point.clone(), image: self.image.clone() }
    }

    fn clone_from(&mut self, source: &Self) {
        self.point.clone_from(&source.point);
        self.image.clone_from(&source.image);
    }
}

#[derive(Deserialize)]
struct Saved {
    point: Vec<f64>,
    #[serde(with = "extended")]
    image: Vec<f64>,
}

impl TryFrom<Saved> for MirrorPoint {
    type Error = Error;

    fn try_from(Saved { point, image }: Saved) -> Result<Self> {
        check::vector("the saved point", Some(image.len()), &point)?;
        check::entries("the saved image", "below infinity", &image, |entry| entry < f64::INFINITY)?;
        Ok(Self { point, image })
    }
}
