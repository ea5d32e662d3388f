//! What models must have in common to be merged.

use regretless_data::Message;

use crate::settings::Listed;
use crate::{Error, ErrorKind, Model, Result};

/// Refuses `model` unless it has the settings of `first`, whose name is `other`.
pub(super) fn require_settings(model: &Model, first: &Model, other: &str) -> Result<()> {
    if model.settings() == first.settings() {
        return Ok(());
    }
    let (own, theirs, other) =
        (model.settings().listed(), first.settings().listed(), Message::escape(other));
    let only = |these: &[Listed], those: &[Listed]| {
        these
            .iter()
            .filter(|it| !those.contains(it))
            .map(Listed::to_string)
            .collect::<Vec<_>>()
            .join(" and ")
    };
    let difference = match (only(&own, &theirs), only(&theirs, &own)) {
        (own, theirs) if own.is_empty() && theirs.is_empty() => {
            format!("it names its classes or lists its columns otherwise than {other}")
        }
        (own, theirs) if own.is_empty() => {
            format!("it was trained without {theirs}, and {other} with it")
        }
        (own, theirs) if theirs.is_empty() => {
            format!("it was trained with {own}, and {other} without")
        }
        (own, theirs) => format!("it was trained with {own}, and {other} with {theirs}"),
    };
    let labels = [model, first].map(|it| (it.settings().softmax, it.schema().layout().labels()));
    let advice = if labels[0] == labels[1] {
        ""
    } else {
        "; shards that meet other classes all need ⟦loss softmax⟧"
    };
    Err(refusal(difference + advice))
}

/// Refuses `model` unless it may have resumed `start`. `ids` are those of its features, in a schema
/// that began as the start's.
pub(super) fn require_descent(model: &Model, ids: &[u32], start: &Model) -> Result<()> {
    let features = start.schema().features();
    let went_on = model.rows() >= start.rows()
        && ids.get(..features).is_some_and(|ids| ids.iter().copied().eq(0..features as u32))
        && model.classes().starts_with(start.classes())
        && model.state.history.follows(&start.state.history);
    if went_on { Ok(()) } else { Err(refusal("it did not resume ⟦start⟧")) }
}

pub(super) fn refusal(reason: impl AsRef<str>) -> Error {
    Error::new(ErrorKind::Data, format!("cannot be merged: {}", reason.as_ref()))
}
