//! The step on a set, when it is left open.

use regretless_models::{Method, Model, Settings, Training, fit};

use crate::support::trained;
use crate::tables::*;

#[test]
fn the_loss_is_near_that_of_the_best_step_and_regret_is_under_its_bound() {
    // A rare class that does not come at first makes a long step look good.
    let mut rare = classes(1500, 3);
    for (place, row) in rare.iter_mut().enumerate() {
        (row[9], row[10]) =
            (5000.0 + row[9] / 100.0, row[10] * f64::from(place % 5 == 4 && place > 20));
    }
    for (loss, table) in
        [("logistic", classes(1500, 1)), ("logistic", rare), ("squared", amounts(442, 1))]
    {
        for set in ["l2:50", "l2:1e4", "l1:20", "linf:5"] {
            let (settings, input) = (under(loss).with_set(set.parse().unwrap()), csv(&table));
            let with_step = |power| {
                let named =
                    settings.clone().with_method(Method::AdagradNorm).with_step(10f64.powi(power));
                fit(named, input.clone()).unwrap().score().loss().unwrap()
            };
            let best = (-5..4).map(with_step).fold(f64::MAX, f64::min);
            let run = fit(settings, input).unwrap();
            assert!(
                run.score().loss().unwrap() <= 1.1 * best,
                "{loss}, {set}: {:?}, {best}",
                run.score().loss()
            );
            let regret = run.regret().unwrap();
            assert!(regret.value() <= regret.bound().unwrap().value(), "{loss}, {set}");
            assert!(
                regret.value() <= regret.certificate()
                    && regret.certificate() <= run.score().total_loss()
            );
        }
    }
}

#[test]
fn a_run_that_is_saved_while_steps_compete_equals_an_unbroken_one() {
    let (table, settings) = (classes(600, 2), Settings::new().with_set("l2:5".parse().unwrap()));
    let first = trained(settings.clone(), csv(&table[..100])).to_bytes().unwrap();
    let resumed = Training::resume(Model::from_bytes(&first).unwrap(), csv(&table[100..])).unwrap();
    let (split, whole) = (resumed.run().unwrap().into_model(), trained(settings, csv(&table)));
    assert_eq!(split.to_bytes().unwrap(), whole.to_bytes().unwrap());
}
