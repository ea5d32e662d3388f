//! Storage that steps reuse, so that only the first allocates.

use std::borrow::BorrowMut;

use regretless_geometry::Vector;

use super::trial::Trial;
use super::{Iterate, Owned};
use crate::Schedule;

/// Each is made when first needed.
pub(super) struct Buffers<S: Schedule> {
    /// The gradient of a loss that the engine was given whole.
    pub(super) gradient: Option<Owned<S>>,
    pub(super) surprise: Option<Owned<S>>,
    pub(super) linear: Option<Owned<S>>,
    /// These three replace the engine's own once a step has succeeded.
    pub(super) next_sum: Option<Owned<S>>,
    pub(super) next_hint: Option<Owned<S>>,
    pub(super) next_implicit_gradient: Option<Owned<S>>,
    pub(super) backup: Option<(S, Iterate<S>)>,
    pub(super) trial: Option<Trial<S>>,
}

impl<S: Schedule> Default for Buffers<S> {
    fn default() -> Self {
        Self {
            gradient: None,
            surprise: None,
            linear: None,
            next_sum: None,
            next_hint: None,
            next_implicit_gradient: None,
            backup: None,
            trial: None,
        }
    }
}

/// Copies `source` into `buffer`, which is allocated only the first time.
pub(super) fn copy_into<'a, V: Vector + ?Sized>(
    buffer: &'a mut Option<V::Owned>,
    source: &V,
) -> &'a mut V {
    let copy: &mut V = buffer.get_or_insert_with(|| source.to_owned()).borrow_mut();
    copy.assign(source);
    copy
}

/// `base + factor·other` in `buffer`, or `base` itself if there is no other term.
pub(super) fn add_into<'a, V: Vector + ?Sized>(
    buffer: &'a mut Option<V::Owned>,
    base: &'a V,
    term: Option<(f64, &V)>,
) -> &'a V {
    let Some((factor, other)) = term else {
        return base;
    };
    let total = copy_into(buffer, base);
    total.add_scaled(factor, other);
    total
}
