//! Points of a kernel space: `f = Σ c_i k(z_i, ·)`.

use std::cmp::Ordering;
use std::sync::Arc;

use regretless_numerics::check;
use serde::{Deserialize, Serialize};

use super::{Kernel, Vector};
use crate::{Error, Result};

/// A function `f = Σ c_i k(z_i, ·)`, as a vector of its kernel's Hilbert space.
///
/// Terms with equal centres merge. Each term remembers `f(z_i)`, so arithmetic between expansions
/// evaluates the kernel only for the centres that they do not share, and the norm costs none.
///
/// ```
/// use regretless_geometry::{Expansion, GaussianKernel, Vector};
///
/// let mut function = Expansion::zero(GaussianKernel::new(1.0)?, 2);
/// let bump = function.feature(&[0.0, 0.0])?;
/// function.add_scaled(3.0, &bump);
/// assert_eq!(function.evaluate(&[0.0, 0.0])?, 3.0);
/// assert_eq!(function.dot(&bump), 3.0); // the reproducing property
/// # Ok::<(), regretless_geometry::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Saved<K>", bound(deserialize = "K: Kernel + Deserialize<'de>"))]
pub struct Expansion<K> {
    kernel: K,
    inputs: usize,
    /// Sorted by centre, with no centre twice.
    terms: Vec<Term>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Term {
    centre: Arc<[f64]>,
    coefficient: f64,
    /// The whole function at this centre.
    value: f64,
}

fn order(left: &[f64], right: &[f64]) -> Ordering {
    left.partial_cmp(right).unwrap_or(Ordering::Equal)
}

impl<K: Kernel> Expansion<K> {
    /// The zero function on inputs of length `inputs`.
    pub fn zero(kernel: K, inputs: usize) -> Self {
        Self { kernel, inputs, terms: Vec::new() }
    }

    /// The feature `k(input, ·)` in this space. Its inner product with `f` is `f(input)`.
    ///
    /// # Errors
    ///
    /// If `input` has the wrong length, or it or `k(input, input)` is not finite.
    pub fn feature(&self, input: &[f64]) -> Result<Self> {
        check::vector("the kernel's input", Some(self.inputs), input)?;
        let value = self.kernel.evaluate(input, input);
        check::number(
            "k(x, x)",
            "finite and at least 0",
            value,
            value >= 0.0 && value.is_finite(),
        )?;
        let terms = vec![Term { centre: input.into(), coefficient: 1.0, value }];
        Ok(Self { terms, ..self.origin() })
    }

    /// `f(input)`.
    ///
    /// # Errors
    ///
    /// As [`Self::feature`].
    pub fn evaluate(&self, input: &[f64]) -> Result<f64> {
        Ok(self.dot(&self.feature(input)?))
    }

    /// Each coefficient with its centre.
    pub fn terms(&self) -> impl ExactSizeIterator<Item = (f64, &[f64])> {
        self.terms.iter().map(|term| (term.coefficient, &*term.centre))
    }

    /// Keeps the `max_terms` terms of largest norm, and returns the sum of the others. Its norm is
    /// the error made.
    #[must_use = "the dropped terms are the error of the truncation"]
    pub fn truncate(&mut self, max_terms: usize) -> Self {
        let mut dropped = self.origin();
        let Some(excess @ 1..) = self.terms.len().checked_sub(max_terms) else { return dropped };
        let mut alone: Vec<Term> = self.terms.clone();
        for term in &mut alone {
            term.value = term.coefficient * self.kernel.evaluate(&term.centre, &term.centre);
        }
        let square = |term: &Term| term.coefficient * term.value;
        alone.select_nth_unstable_by(excess - 1, |left, right| {
            square(left).total_cmp(&square(right))
        });
        for term in alone.drain(..excess) {
            dropped.add_scaled(1.0, &Self { terms: vec![term], ..self.origin() });
        }
        self.add_scaled(-1.0, &dropped);
        dropped
    }

    /// Removes the terms whose centres `other` also has.
    pub fn remove_centres_of(&mut self, other: &Self) {
        let mut shared = self.origin();
        for term in other.terms.iter().filter_map(|term| self.find(&term.centre)) {
            let value = term.coefficient * self.kernel.evaluate(&term.centre, &term.centre);
            shared.add_scaled(
                1.0,
                &Self { terms: vec![Term { value, ..term.clone() }], ..self.origin() },
            );
        }
        self.add_scaled(-1.0, &shared);
    }

    fn find(&self, centre: &[f64]) -> Option<&Term> {
        let position = self.terms.binary_search_by(|term| order(&term.centre, centre)).ok()?;
        Some(&self.terms[position])
    }

    /// The function at `centre`, from memory if it is one of ours.
    fn at(&self, centre: &[f64]) -> f64 {
        let share = |term: &Term| term.coefficient * self.kernel.evaluate(&term.centre, centre);
        self.find(centre).map_or_else(|| self.terms.iter().map(share).sum(), |term| term.value)
    }
}

impl<K: Kernel> Vector for Expansion<K> {
    fn dot(&self, other: &Self) -> f64 {
        let (short, long) =
            if self.terms.len() <= other.terms.len() { (self, other) } else { (other, self) };
        short.terms.iter().map(|term| term.coefficient * long.at(&term.centre)).sum()
    }

    fn length(&self) -> f64 {
        self.terms.iter().map(|term| term.coefficient * term.value).sum::<f64>().max(0.0).sqrt()
    }

    fn scale(&mut self, factor: f64) {
        self.terms.retain_mut(|term| {
            term.coefficient *= factor;
            term.value *= factor;
            term.coefficient != 0.0
        });
    }

    fn add_scaled(&mut self, factor: f64, other: &Self) {
        let arrivals: Vec<Term> = (other.terms.iter())
            .filter(|term| self.find(&term.centre).is_none())
            .map(|term| Term { coefficient: 0.0, value: self.at(&term.centre), ..term.clone() })
            .collect();
        self.terms.extend(arrivals);
        // Two sorted runs, which the stable sort merges in linear time.
        self.terms.sort_by(|left, right| order(&left.centre, &right.centre));
        self.terms.retain_mut(|term| {
            term.coefficient +=
                factor * other.find(&term.centre).map_or(0.0, |own| own.coefficient);
            term.value += factor * other.at(&term.centre);
            term.coefficient != 0.0
        });
    }

    fn assign(&mut self, other: &Self) {
        self.clone_from(other);
    }

    fn check(&self, name: &'static str, other: &Self) -> Result<()> {
        check::length("the kernel's input", self.inputs, other.inputs)?;
        if self.kernel != other.kernel {
            return Err(Error::Incompatible("the two expansions have different kernels"));
        }
        other.terms.iter().try_for_each(|term| {
            let size = term.coefficient.abs() + term.value.abs();
            Ok(check::number(name, check::MODERATE, size, size <= check::SIZE_LIMIT).map(drop)?)
        })
    }

    fn origin(&self) -> Self {
        Self::zero(self.kernel.clone(), self.inputs)
    }
}

#[derive(Deserialize)]
struct Saved<K> {
    kernel: K,
    inputs: usize,
    terms: Vec<Term>,
}

impl<K: Kernel> TryFrom<Saved<K>> for Expansion<K> {
    type Error = Error;

    fn try_from(Saved { kernel, inputs, terms }: Saved<K>) -> Result<Self> {
        for term in &terms {
            check::vector("a saved centre", Some(inputs), &term.centre)?;
            check::finite("a saved term", &[term.coefficient, term.value])?;
        }
        if !terms.is_sorted_by(|left, right| order(&left.centre, &right.centre).is_lt()) {
            return Err(Error::Incompatible("the saved centres are out of order"));
        }
        Ok(Self { kernel, inputs, terms })
    }
}
