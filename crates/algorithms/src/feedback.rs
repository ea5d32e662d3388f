//! What a round can tell an engine.

/// A gradient, with whatever else is known about its round.
///
/// ```
/// use regretless_algorithms::{Feedback, Hints, Learner, methods};
/// use regretless_geometry::Whole;
///
/// let mut learner = methods::gradient_descent(Whole, 1, 1.0)?.with_hints(Hints::Given)?;
/// learner.update_with(&Feedback::new(&[1.0][..]).with_hint(&[0.5]))?;
/// assert_eq!(learner.point(), [-1.5]);
/// # Ok::<(), regretless_algorithms::Error>(())
/// ```
#[derive(Debug)]
pub struct Feedback<'a, V: ?Sized = [f64]> {
    pub(crate) gradient: &'a V,
    pub(crate) delay: u64,
    pub(crate) hint: Option<&'a V>,
    pub(crate) curvature: Option<(f64, &'a V)>,
}

impl<'a, V: ?Sized> Feedback<'a, V> {
    /// A gradient of the current round, and nothing more.
    #[inline]
    pub fn new(gradient: &'a V) -> Self {
        Self { gradient, delay: 0, hint: None, curvature: None }
    }

    /// Says that the gradient was taken `rounds` rounds ago.
    #[must_use]
    pub fn with_delay(self, rounds: u64) -> Self {
        Self { delay: rounds, ..self }
    }

    /// Adds a guess at the next round's gradient, for [`Hints::Given`](crate::Hints::Given).
    #[must_use]
    pub fn with_hint(self, hint: &'a V) -> Self {
        Self { hint: Some(hint), ..self }
    }

    /// Says that the loss's Hessian is `curvature·aaᵀ`, where `a` is `features`.
    #[must_use]
    pub fn with_curvature(self, curvature: f64, features: &'a V) -> Self {
        Self { curvature: Some((curvature, features)), ..self }
    }
}
