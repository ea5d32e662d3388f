//! Saved settings, layouts and schemas read files as they did.

use std::fs::File;

use regretless::data::{Labels, Layout, Mode, Options, Reader, Schema, Source};
use regretless::models::{Input, Intercept, Method, Settings, fit};
use regretless::oracles::Loss;

use crate::Outcome;
use crate::fixtures::{assert_as_released, assert_loss_near_released, open, open_like, path};

/// The indices, values, label, weight and offset of a row.
type Fields = (Vec<u32>, Vec<f64>, Option<f64>, f64, f64);

/// The first rows of a file, and the schema after all of it.
fn read(schema: Schema, file: &str, mode: Mode) -> (Vec<Fields>, Schema) {
    let format = schema.format().unwrap();
    let source = Source::reader(file, File::open(path(&format!("rows/{file}"))).unwrap());
    let mut reader = Reader::open(source, format, schema, mode, Options::new()).unwrap();
    let mut rows = Vec::new();
    while let Some(batch) = reader.next_batch().unwrap() {
        rows.extend(batch.iter().map(|row| {
            (row.indices().to_vec(), row.values().to_vec(), row.label(), row.weight(), row.offset())
        }));
    }
    rows.truncate(20);
    (rows, reader.into_schema())
}

fn names(schema: &Schema) -> Vec<Option<String>> {
    (0..schema.features() as u32).map(|id| schema.name(id)).collect()
}

#[test]
fn schemas_give_the_same_rows() {
    for (name, extension) in
        [("csv", "csv"), ("hashed_csv", "csv"), ("libsvm", "libsvm"), ("vw", "vw")]
    {
        let (name, file) = (&format!("serde/schema_{name}"), &format!("second.{extension}"));
        for schema in open::<Schema>(name) {
            assert_as_released(name, "names", names(&schema));
            assert_as_released(name, "opened", read(schema.clone(), file, Mode::Predict).0);
            let (rows, grown) = read(schema, file, Mode::Train);
            assert_as_released(name, "resumed", (rows, names(&grown)));
        }
    }
}

#[test]
fn layouts_keep_every_setting() -> Outcome {
    let full = Layout::new()
        .with_labels(Labels::Positive("yes".into()))
        .with_intercept(true)
        .with_label_column("bought")
        .with_weight_column("count")
        .with_ignored(["id", "note"])
        .with_categorical(["zip"])
        .with_bits(12)?
        .with_crosses(["ab", "aa"])?
        .with_delimiter(';')?
        .with_decimal_comma(true)
        .with_header(false);
    let observe = |it: &Layout| {
        let columns = (it.label_column(), it.weight_column(), it.ignored(), it.categorical());
        let dialect = (it.delimiter(), it.decimal_comma(), it.header());
        serde_json::json!([it.labels(), it.intercept(), columns, it.bits(), it.crosses(), dialect])
    };
    for opened in open_like("serde/layouts", &[Layout::new(), full]) {
        assert_as_released("serde/layouts", "opened", opened.each_ref().map(observe));
    }
    Ok(())
}

#[test]
fn settings_train_the_same_model() -> Outcome {
    let named = |method: &str| Settings::new().with_method(method.parse::<Method>().unwrap());
    let today = [
        named("ftrl-proximal").with_step(0.5).with_offset(2.0).with_l1(0.25).with_l2(0.5),
        named("p-norm").with_exponent(1.5).with_set("l1.5:3".parse()?).with_dimension(40),
        named("sgd").with_step(0.1).with_l2(0.01).with_per_row_penalty(true).with_optimistic(true),
        named("adagrad")
            .with_loss(Loss::huber(0.5)?)
            .with_implicit(true)
            .with_intercept(Intercept::None)
            .with_layout(Layout::new().with_bits(3)?),
    ];
    let [first, second] = ["rows/first.libsvm", "rows/second.libsvm"].map(path).map(Input::path);
    let predict = |settings| {
        fit(settings, first.clone()).unwrap().model().predict(&second).unwrap()[..12].to_vec()
    };
    for opened in open_like("serde/settings", &today) {
        assert_as_released("serde/settings", "opened", opened.map(predict));
    }
    Ok(())
}

#[test]
fn default_settings_train_about_as_well() -> Outcome {
    for opened in open_like("serde/default_settings", &Settings::new()) {
        let run = fit(opened, Input::path(path("rows/second.libsvm")))?;
        assert_eq!(run.model().method(), Method::Auto);
        assert_loss_near_released("serde/default_settings", run.score().total_loss());
    }
    Ok(())
}

#[test]
fn settings_and_schemas_still_pass_through_a_format_that_does_not_name_fields() -> Outcome {
    for name in ["csv", "hashed_csv", "libsvm", "vw"] {
        let [schema, _] = open::<Schema>(&format!("serde/schema_{name}"));
        assert_eq!(postcard::from_bytes::<Schema>(&postcard::to_stdvec(&schema)?)?, schema);
    }
    let [settings, _] = open::<[Settings; 4]>("serde/settings");
    assert_eq!(postcard::from_bytes::<[Settings; 4]>(&postcard::to_stdvec(&settings)?)?, settings);
    Ok(())
}
