//! The scalar quadratic.

use std::borrow::Borrow;
use std::marker::PhantomData;

use regretless_geometry::{ConvexSet, Radial, Result, Vector};
use regretless_numerics::check;
use serde::{Deserialize, Serialize};

use super::{Minimize, Regularizer, Step, function_from_the_origin, quadratic_step};
use crate::{L2Only, Penalty};

/// `h(x) = ‖x‖₂²/2` in the Hilbert space `V`. Its step is projected gradient descent; see [`Step`]
/// for an example.
#[derive(Debug, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Euclidean<V: ?Sized = [f64]>(PhantomData<fn(&V)>);

impl Euclidean {
    /// The regularizer on dense points. In another space, use [`Default`].
    pub const DENSE: Self = Self(PhantomData);
}

impl<V: ?Sized> Default for Euclidean<V> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<V: ?Sized> Clone for Euclidean<V> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<V: ?Sized> Copy for Euclidean<V> {}

impl<V: Vector + ?Sized> Regularizer for Euclidean<V> {
    type Point = V;
    type Iterate = V::Owned;

    fn iterate(&self, point: &V) -> Result<V::Owned> {
        self.norm(point).map(|_| point.to_owned())
    }

    fn distance(&self, to: &V::Owned, from: &V::Owned) -> Result<f64> {
        let (to, from): (&V, &V) = (to.borrow(), from.borrow());
        from.check("the point", to)?;
        Ok(0.5 * self.norm(to.minus(from).borrow())?.powi(2))
    }

    fn norm(&self, vector: &V) -> Result<f64> {
        let length = vector.length();
        Ok(check::number("the length of a vector", "finite", length, length.is_finite())?)
    }

    fn dual_norm(&self, gradient: &V) -> Result<f64> {
        self.norm(gradient)
    }

    fn add_gradient_change(&self, factor: f64, to: &V::Owned, from: &V::Owned, sum: &mut V) {
        sum.add_scaled(factor, to.borrow());
        sum.add_scaled(-factor, from.borrow());
    }
}

function_from_the_origin!(Euclidean);

impl<X: ConvexSet, P: Penalty> Minimize<X, P> for Euclidean {
    #[inline(always)]
    fn minimize(&self, set: &X, step: &Step<'_, [f64], P>, point: &mut Vec<f64>) -> Result<()> {
        quadratic_step::minimize(None, set, step, point)
    }

    #[inline(always)]
    fn is_exact(&self, set: &X, penalty: &P) -> bool {
        quadratic_step::is_exact(set, penalty)
    }
}

/// In any other space, a step needs only the vector operations.
impl<V: Vector<Owned = V>, X: Radial, P: L2Only> Minimize<X, P> for Euclidean<V> {
    fn minimize(&self, set: &X, step: &Step<'_, V, P>, point: &mut V) -> Result<()> {
        point.check("the linear term", step.linear())?;
        point.add_scaled(-step.size(), step.linear());
        point.scale((1.0 + step.size() * step.penalty_weight() * step.penalty().l2()).recip());
        set.project_vector(point);
        Ok(())
    }
}
