//! Models that the release's `regretless fit` saved after reading `rows/first.*`.

use regretless::models::{Input, Model, Training};

use crate::Outcome;
use crate::fixtures::{
    DOUBLE, SINGLE, assert_as_released, assert_loss_near_released, assert_within, path,
};

/// Checks a model as it opens, and resumes it on `rows/second.*`.
fn check(name: &str, has_untuned_part: bool) -> Outcome {
    let name = &format!("models/{name}");
    let model = Model::load(path(name).with_extension("model"))?;
    let rows = Input::path(path(&format!("rows/second.{}", model.schema().format().unwrap())));
    let observe = |model: &Model| {
        (model.rows(), model.certificate().unwrap(), model.predict(&rows).unwrap()[..40].to_vec())
    };
    let tolerance = if has_untuned_part { SINGLE } else { DOUBLE };
    assert_within(tolerance, name, "opened", observe(&model));
    assert_within(
        tolerance,
        name,
        "weights",
        (model.intercept(), model.weights().collect::<Vec<_>>()),
    );
    assert_within(tolerance, name, "opened", observe(&Model::from_bytes(&model.to_bytes()?)?));

    let run = Training::resume(model, rows.clone())?.run()?;
    if has_untuned_part {
        assert_loss_near_released(name, run.score().total_loss());
    } else {
        assert_as_released(name, "resumed", observe(run.model()));
    }
    Ok(())
}

macro_rules! models {
    ($has_untuned_part:literal: $($name:ident)*) => {$(
        #[test]
        fn $name() -> Outcome {
            check(stringify!($name), $has_untuned_part)
        }
    )*};
}

// A free intercept is learned by the untuned default.
models!(true:
    auto_squared auto_hinge auto_quantile auto_hashed_csv auto_weights auto_crosses auto_l1 auto_set
    auto_free_intercept adagrad_free_intercept
);
models!(false: adagrad_csv adagrad_weights adagrad_crosses);
