//! Certificates for a learner that is given no set.

use regretless_models::{Settings, Training, fit};

use crate::tables::*;

#[test]
fn a_certificate_lies_between_the_regret_and_the_total_loss() {
    let losses =
        ["logistic", "hinge", "squared", "absolute", "huber:0.5", "quantile:0.8", "poisson"];
    for (seed, loss) in (0..).zip(losses) {
        let settings = under(loss);
        let table = rows(150, seed, |random| {
            let (a, b) = (random.normal(), 3.0 + random.normal());
            let class = random.class(2.0 * a);
            let label =
                if settings.loss().is_classification() { class } else { class + (a + b).abs() };
            vec![a, if random.uniform() < 0.1 { f64::NAN } else { b }, label]
        });
        for (set, passes) in [("l2:0.5", 1), ("l2:5", 2), ("l1:3", 1), ("linf:1", 1), ("auto", 2)] {
            let training =
                Training::new(settings.clone(), csv(&table)).unwrap().with_passes(passes).unwrap();
            let training = training.with_shuffle(seed).unwrap().with_certify(set.parse().unwrap());
            let run = training.unwrap().run().unwrap();
            let (regret, certificate) =
                (run.regret().unwrap(), run.certificate().unwrap().unwrap());
            let context = format!("{loss}, {set}: {regret:?}");
            assert!(regret.comparator_gap() < 1e-2 * run.score().total_loss(), "{context}");
            assert!(
                regret.value() <= certificate && certificate <= run.score().total_loss(),
                "{context}"
            );
            // Under the squared loss the floor is the least loss itself.
            assert!(loss != "squared" || certificate - regret.value() < 1e-3, "{context}");
        }
    }
}

#[test]
fn certifying_changes_nothing_that_is_learned() {
    let table = csv(&classes(500, 1));
    let certified = Training::new(Settings::new(), table.clone())
        .unwrap()
        .with_certify("auto".parse().unwrap());
    let (certified, plain) =
        (certified.unwrap().run().unwrap(), fit(Settings::new(), table).unwrap());
    assert_eq!(certified.model().to_bytes().unwrap(), plain.model().to_bytes().unwrap());
    assert_eq!(plain.certificate().unwrap(), None);
}
