//! What watches a run: each observer sees rows and their predictions, and changes nothing that is learned.

mod certifier;
mod last_label;
mod order;
mod outliers;
mod score;
mod softmax_floor;
pub(crate) mod statistics;
pub(crate) mod trace;

pub(crate) use self::certifier::Certifier;
pub(crate) use self::last_label::LastLabel;
pub(crate) use self::order::OrderSample;
pub(crate) use self::outliers::OutlierLog;
pub(crate) use self::score::RunningScore;
pub use self::score::{CalibrationBin, ClassScore, Score};
pub use self::statistics::Change;
pub(crate) use self::statistics::{Statistics, Watch};
pub use self::trace::TracePoint;
use crate::reductions::Played;

pub(crate) trait Observer {
    /// Sees the next rounds.
    fn observe(&mut self, played: Played<'_>);
}

impl<T: Observer> Observer for Option<T> {
    fn observe(&mut self, played: Played<'_>) {
        if let Some(observer) = self {
            observer.observe(played);
        }
    }
}
