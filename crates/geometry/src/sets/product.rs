//! Cartesian products of sets.

use regretless_numerics::{Scratch, check};
use serde::{Deserialize, Serialize};

use super::{Bounded, ConvexSet, QuadraticHull, Shape};
use crate::{Error, Result};

/// Points whose leading coordinates lie in one set, and whose other coordinates lie in another.
/// Nest it for more factors.
///
/// ```
/// use regretless_geometry::{BoxSet, ConvexSet, Product, Simplex};
///
/// let set = Product::new(Simplex::STANDARD, 2, BoxSet::cube(1.0)?);
/// let mut point = [3.0, 3.0, 3.0];
/// set.project(&mut point)?;
/// assert_eq!(point, [0.5, 0.5, 1.0]);
/// # Ok::<(), regretless_geometry::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Product<A, B> {
    head: A,
    head_len: usize,
    tail: B,
}

impl<A, B> Product<A, B> {
    /// The set with the first `head_len` coordinates in `head`, and the rest in `tail`.
    pub fn new(head: A, head_len: usize, tail: B) -> Self {
        Self { head, head_len, tail }
    }

    fn halves<'a>(&self, vector: &'a [f64]) -> Result<(&'a [f64], &'a [f64])> {
        vector.split_at_checked(self.head_len).ok_or(Error::length_mismatch(
            "the vector",
            self.head_len,
            vector.len(),
        ))
    }

    /// Edits both halves of a copy, so that a failure in the second leaves `point` whole.
    fn edit(
        &self,
        point: &mut [f64],
        edit: impl FnOnce(&mut [f64], &mut [f64]) -> Result<()>,
    ) -> Result<()> {
        self.halves(point)?;
        check::finite("the point", point)?;
        let mut copy = Scratch::copy_of(point);
        let (head, tail) = copy.split_at_mut(self.head_len);
        edit(head, tail)?;
        point.copy_from_slice(&copy);
        Ok(())
    }
}

impl<A: ConvexSet, B: ConvexSet> ConvexSet for Product<A, B> {
    fn contains(&self, point: &[f64]) -> bool {
        self.halves(point)
            .is_ok_and(|(head, tail)| self.head.contains(head) && self.tail.contains(tail))
    }

    fn project(&self, point: &mut [f64]) -> Result<()> {
        self.edit(point, |head, tail| {
            self.head.project(head).and_then(|()| self.tail.project(tail))
        })
    }

    fn project_diagonal(&self, metric: &[f64], point: &mut [f64]) -> Result<()> {
        let (head_metric, tail_metric) = self.halves(metric)?;
        self.edit(point, |head, tail| {
            self.head.project_diagonal(head_metric, head)?;
            self.tail.project_diagonal(tail_metric, tail)
        })
    }

    fn dimension(&self) -> Option<usize> {
        self.tail.dimension().map(|tail_len| self.head_len.saturating_add(tail_len))
    }

    fn shape(&self) -> Shape<'_> {
        match (self.head.shape(), self.tail.shape()) {
            (Shape::NonNegative, Shape::NonNegative) => Shape::NonNegative,
            (head, tail) if head.is_sign_symmetric() && tail.is_sign_symmetric() => {
                Shape::SignSymmetric
            }
            _ => Shape::General,
        }
    }

    fn is_exact(&self) -> bool {
        self.head.is_exact() && self.tail.is_exact()
    }
}

impl<A: Bounded, B: Bounded> Bounded for Product<A, B> {
    fn minimize_linear(&self, direction: &[f64], minimizer: &mut [f64]) -> Result<()> {
        let (head_direction, tail_direction) = self.halves(direction)?;
        check::length("the output", direction.len(), minimizer.len())?;
        let (head, tail) = minimizer.split_at_mut(self.head_len);
        self.head.minimize_linear(head_direction, head)?;
        self.tail.minimize_linear(tail_direction, tail)
    }

    fn diameter(&self, dimension: usize) -> Result<f64> {
        let tail_len = dimension.checked_sub(self.head_len).ok_or(Error::length_mismatch(
            "the point",
            self.head_len,
            dimension,
        ))?;
        Ok(self.head.diameter(self.head_len)?.hypot(self.tail.diameter(tail_len)?))
    }
}

impl<A: QuadraticHull, B: QuadraticHull> QuadraticHull for Product<A, B> {
    type Squares = Product<A::Squares, B::Squares>;

    fn squares(&self) -> Result<Self::Squares> {
        Ok(Product::new(self.head.squares()?, self.head_len, self.tail.squares()?))
    }

    fn is_quadratically_convex(&self) -> bool {
        self.head.is_quadratically_convex() && self.tail.is_quadratically_convex()
    }
}
