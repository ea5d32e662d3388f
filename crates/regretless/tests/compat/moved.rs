//! Items that now live in another crate keep their signatures and traits.
//!
//! `cargo xtask compat` cannot follow them there, so the compiler checks them here.

use std::fmt::Debug;
use std::panic::{RefUnwindSafe, UnwindSafe};

use regretless::geometry::{Result, Row};
use regretless::models::AutoLearner;
use regretless::oracles::{Labelled, Loss};
use serde::Serialize;
use serde::de::DeserializeOwned;

const fn is_a_saved_value<T: Clone + Debug + PartialEq + Serialize + DeserializeOwned>() {}
const fn has_the_auto_traits<T: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe>() {}

const _: () = {
    is_a_saved_value::<AutoLearner>();
    has_the_auto_traits::<AutoLearner>();
    let _: fn(Loss) -> AutoLearner = AutoLearner::new;
    let _: fn(AutoLearner, bool) -> AutoLearner = AutoLearner::with_intercept;
    let _: fn(&mut AutoLearner, Row<'_>, &Labelled) -> Result<f64> = AutoLearner::learn;
    let _: fn(&AutoLearner, Row<'_>) -> f64 = AutoLearner::predict;
    let _: fn(&AutoLearner) -> Vec<f64> = AutoLearner::weights;
};
