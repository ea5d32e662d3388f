//! The means that fill blanks.

use std::fmt::Write;

use regretless_models::{Input, Model, Settings, Training};

use crate::support::weights;
use crate::tables::Random;

/// A tenth of the cells of `size` and of `constant` are blank.
fn trained(rows: usize, passes: u32) -> Model {
    let (mut random, mut text) = (Random::new(1), String::from("size,constant,y\n"));
    for _ in 0..rows {
        let size = random.normal();
        let [first, second] = [size, 0.1]
            .map(|value| if random.uniform() < 0.1 { String::new() } else { value.to_string() });
        writeln!(text, "{first},{second},{}", random.class(size)).unwrap();
    }
    let training = Training::new(Settings::new(), Input::bytes("rows.csv", text)).unwrap();
    training.with_plain().with_passes(passes).unwrap().run().unwrap().into_model()
}

#[test]
fn a_constant_column_keeps_its_value_and_gets_no_weight() {
    let model = trained(30_000, 1);
    let (_, mean) = model.means().find(|it| it.0 == "constant").unwrap();
    assert!((mean - 0.1).abs() < 1e-16, "{mean}");
    assert_eq!(weights(&model).get("constant"), None);
}

#[test]
fn further_passes_keep_the_means_of_the_first() {
    let [once, thrice] = [1, 3].map(|passes| trained(6000, passes));
    assert!(once.means().eq(thrice.means()) && weights(&once) != weights(&thrice));
}
