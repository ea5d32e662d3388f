//! Contributions add up, have no unit, and go to the columns that earned them.

use std::collections::BTreeMap;

use regretless_data::Layout;
use regretless_models::{Explanation, Input, Method, Model, Record, Settings};

use super::sheets::*;
use crate::support::{assert_close, examples, libsvm, trained};

/// Each row's explanation, checked against the margin that a plain prediction has.
fn explained(model: &Model, input: &Input, most: usize) -> Vec<Explanation> {
    let (explainer, mut all, mut margins) = (model.explainer().unwrap(), Vec::new(), Vec::new());
    let mut explanations = explainer.explanations(input, most).unwrap();
    while let Some(rows) = explanations.next_rows().unwrap() {
        all.extend(rows.map(|(_, explanation)| explanation.unwrap()));
    }
    let mut predictions = model.predictions(input).unwrap();
    while let Some(rows) = predictions.next_rows().unwrap() {
        let highest = |margins: &[f64]| margins.iter().copied().reduce(f64::max);
        margins.extend(rows.map(|it| it.margin().or(highest(it.class_margins())).unwrap()));
    }
    assert!(all.len() == margins.len() && !all.is_empty());
    for (explanation, margin) in all.iter().zip(margins) {
        let shares: Vec<_> = explanation.contributions().iter().map(|it| it.1).collect();
        assert!(shares.len() <= most && shares.is_sorted_by(|a, b| a.abs() >= b.abs()));
        let sum = explanation.base() + shares.iter().sum::<f64>() + explanation.rest();
        assert_close(sum, margin, 1e-9 * margin.abs().max(1.0));
    }
    all
}

fn by_name(explanation: &Explanation) -> BTreeMap<String, f64> {
    explanation.contributions().iter().cloned().collect()
}

/// Calls with blanks, a wild value, a date and a note.
fn untidy(count: usize, seed: u64) -> Sheet {
    let mut sheet = calls(count, seed).mapped("rate", |at, cell| match at {
        50 => "9999".into(),
        _ if at % 9 == 0 => String::new(),
        _ => cell.into(),
    });
    sheet.names.splice(0..0, ["day", "note"]);
    for (at, row) in sheet.rows.iter_mut().enumerate() {
        let word = if row[5] == "1" && at % 2 == 0 { "keen" } else { ["busy", "out"][at % 3 % 2] };
        let day = format!("2024-{:02}-{:02}", 1 + at % 12, 1 + at % 28);
        row.splice(0..0, [day, format!("was {word} today")]);
    }
    sheet
}

fn with(layout: Layout) -> Settings {
    Settings::new().with_layout(layout.with_texts(["note"]).with_dates(["day"]))
}

fn built() -> Vec<Settings> {
    let crossed = |columns: &[&str]| Layout::new().with_column_crosses([columns.to_vec()]).unwrap();
    vec![
        with(Layout::new()),
        with(Layout::new().with_curves(["employed"])),
        with(crossed(&["job", "employed"])),
        with(crossed(&["job", "age", "employed"])),
        with(Layout::new().with_trees(true)),
    ]
}

#[test]
fn contributions_add_up_under_the_names_of_columns() {
    let (sheet, mut all) = (untidy(1000, 1), built());
    let new = untidy(60, 2).mapped("job", |at, cell| if at == 7 { "pilot" } else { cell }.into());
    all.push(with(Layout::new().with_bits(6).unwrap()));
    all.push(with(Layout::new()).with_method(Method::Adagrad));
    all.push(with(Layout::new().with_label_column("job")).with_loss_name("softmax").unwrap());
    for settings in all {
        let model = trained(settings, sheet.input());
        explained(&model, &new.input(), 2);
        for explanation in explained(&model, &new.input(), usize::MAX) {
            let shares = by_name(&explanation);
            assert!(shares.len() == 7 && shares.keys().all(|it| sheet.names.contains(&&**it)));
        }
    }
    let input = libsvm(&examples(300, 1));
    explained(&trained(Settings::new(), input.clone()), &input, 3);
    let input = Input::bytes("rows.vw", "1 2 0.5 |a x y:2 |b z\n-1 |a y |b w\n".repeat(40));
    let crossed = Settings::new().with_layout(Layout::new().with_crosses(["ab"]).unwrap());
    explained(&trained(crossed, input.clone()), &input, 3);
}

#[test]
fn contributions_do_not_depend_on_a_columns_unit() {
    let sheet = untidy(1500, 3);
    for settings in built() {
        let [plain, scaled] = [1.0, 1000.0].map(|factor| {
            let sheet = sheet.scaled("employed", factor);
            explained(&trained(settings.clone(), sheet.input()), &sheet.part(..40).input(), 9)
        });
        for (plain, scaled) in plain.iter().zip(&scaled) {
            let scaled = by_name(scaled);
            for (name, share) in by_name(plain) {
                assert_close(scaled[&name], share, 1e-6);
            }
        }
    }
}

#[test]
fn a_product_is_shared_as_shapley_values_are() {
    let cells = |at: i32| [at % 5, at % 3, at % 7];
    let row = |[a, b, c]: [i32; 3]| [a, b, c, a * b + 2 * c].map(|it| it.to_string()).into();
    let rows = (0..945).map(cells).map(row).collect();
    let sheet = Sheet { names: vec!["a", "b", "c", "y"], rows };
    let layout = Layout::new().with_column_crosses([["a", "b"]]).unwrap();
    let model = trained(under("squared").with_layout(layout), sheet.input());
    let fields = [("a", 4.into()), ("b", 2.into()), ("c", 0.into())];
    let explanation = model.explainer().unwrap().explain_one(Record::named(&fields), 3).unwrap();
    // From the means (2, 1, 3), `a` moves by 2 while `b` averages 1.5, and `b` by 1 while `a` averages 3.
    assert_close(explanation.base(), 8.0, 0.1);
    for (name, share) in [("a", 3.0), ("b", 3.0), ("c", -6.0)] {
        assert_close(by_name(&explanation)[name], share, 0.1);
    }
}

#[test]
fn features_and_columns_rank_by_effect_and_not_by_weight() {
    let sheet = calls(8000, 4);
    let model = trained(Settings::new(), sheet.input());
    let features = model.features(0);
    assert_eq!([features[0].name(), features[1].name()], ["employed", "pause"]);
    let weights = crate::support::weights(&model);
    assert!(weights["pause"].abs() < weights["rate"].abs() / 10.0);

    let numbers = sheet.numbers("employed");
    let centre = mean(numbers.iter().copied());
    let deviation = mean(numbers.iter().map(|it| (it - centre).powi(2))).sqrt();
    let columns = model.columns().unwrap();
    assert_close(columns[4].mean().unwrap(), centre, 0.1 * deviation);
    assert_close(columns[4].effect().unwrap() / (deviation * weights["employed"].abs()), 1.0, 0.05);
    assert_eq!(columns[1].commonest()[0].0, "clerk");
    assert_close(columns[1].commonest()[0].1, 0.4, 0.04);
}
