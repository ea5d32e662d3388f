//! The means that fill blanks.

use std::{collections::BTreeSet, fmt::Write};

use regretless_models::{Input, Model, Record, Settings, Training, Value};

use crate::support::{self, weights};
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
fn a_blank_before_the_first_number_gives_a_constant_column_no_weight() {
    let rows = |range: std::ops::Range<u32>| {
        let row =
            |at| format!("{},{},{}\n", at % 7, if at < 3 { "" } else { "0.1" }, at % 7 + at % 3);
        Input::bytes(
            "rows.csv",
            "size,constant,y\n".to_owned() + &range.map(row).collect::<String>(),
        )
    };
    for loss in ["squared", "softmax"] {
        let trained =
            |input| support::trained(Settings::new().with_loss_name(loss).unwrap(), input);
        let whole = trained(rows(0..400));
        let names = |model: &Model| -> BTreeSet<String> {
            let by_class = model.weights_by_class().flat_map(|it| it.1);
            model.weights().chain(by_class).map(|it| it.0).collect()
        };
        assert!(
            names(&whole).iter().eq(["constant=missing", "size"]),
            "{loss}: {:?}",
            names(&whole)
        );
        // The rows are learned again after 16, 64 and 256, so a saved model must remember their blanks.
        let saved = Model::from_bytes(&trained(rows(0..10)).to_bytes().unwrap()).unwrap();
        let resumed = Training::resume(saved, rows(10..400))
            .unwrap()
            .with_plain()
            .run()
            .unwrap()
            .into_model();
        assert_eq!(names(&resumed), names(&whole), "{loss}");
    }
}

#[test]
fn a_number_that_the_first_single_rows_lack_is_not_0_in_them() {
    let mut model = Model::new(Settings::new().with_loss_name("squared").unwrap()).unwrap();
    for at in 0..300 {
        let constant = if at < 40 { Value::Missing } else { 2020.into() };
        let fields = [("constant", constant), ("size", (at % 7).into())];
        model.learn_one(Record::named(&fields).with_label(f64::from(at % 7 + at % 3))).unwrap();
    }
    assert!(weights(&model).keys().eq(["size"]), "{:?}", weights(&model));
    let columns = model.columns().unwrap();
    let column = columns.iter().find(|it| it.name() == "constant").unwrap();
    assert_eq!((column.mean(), column.missing()), (Some(2020.0), Some(40.0 / 300.0)));
}

#[test]
fn a_blank_in_a_column_that_starts_late_is_predicted_at_its_mean() {
    for (level, start) in [(2010.0, 256), (2010.0, 600), (30.0, 300), (-8.0, 5000)] {
        let mut random = Random::new(1);
        let mut row = |at| {
            let [size, late, noise] = [(); 3].map(|()| random.normal());
            let cell = if at < start { String::new() } else { (level + late).to_string() };
            format!("{size},{cell},{}\n", size + late + 0.3 * noise)
        };
        let rows: Vec<_> = (0..start + 400).map(&mut row).collect();
        let input =
            |rows: &[String]| Input::bytes("rows.csv", "size,late,y\n".to_owned() + &rows.concat());
        let trained = |rows| {
            support::trained(Settings::new().with_loss_name("squared").unwrap(), input(rows))
        };
        let predictions = |model: &Model| {
            let predict =
                |late| model.predict_one(Record::named(&[("size", 0.into()), ("late", late)]));
            [Value::Missing, (level + 1.0).into()].map(|late| predict(late).unwrap())
        };
        let [blank, above] = predictions(&trained(&rows));
        assert!(
            blank.abs() < 0.5 && (above - 1.0).abs() < 0.15,
            "{level}, {start}: {blank}, {above}"
        );

        let (first, rest) = rows.split_at(start + 5);
        let saved = Model::from_bytes(&trained(first).to_bytes().unwrap()).unwrap();
        let resumed = Training::resume(saved, input(rest)).unwrap().with_plain().run().unwrap();
        assert_eq!(predictions(resumed.model()), [blank, above], "{level}, {start}");
    }
}

#[test]
fn further_passes_keep_the_means_of_the_first() {
    let [once, thrice] = [1, 3].map(|passes| trained(6000, passes));
    assert!(once.means().eq(thrice.means()) && weights(&once) != weights(&thrice));
}
