//! Training, predicting and inspecting.

use std::io::Write;

use serde_json::json;

use crate::support::*;

#[test]
fn a_model_trains_predicts_and_shows_its_weights() {
    let folder = Folder::new();
    let run = folder.json("fit rows.svm --save model");
    assert_eq!((&run["rows"], &run["method"]), (&json!(500), &json!("auto")));
    assert!(number(&run, "loss") < 0.4 && number(&run, "auc") > 0.9);
    assert!(number(&run, "seconds") > 0.0);

    let model = folder.json("inspect model");
    let margin = number(&model, "intercept") + 0.5 * number(&model["weights"], "1");
    let chance: f64 = folder.pipe("predict model -", "0 1:0.5 9999:1").trim().parse().unwrap();
    assert!((chance - 1.0 / (1.0 + (-margin).exp())).abs() < 1e-6);

    assert_eq!(folder.output("predict model rows.svm").lines().count(), 500);
    assert_eq!(folder.json("predict model rows.svm")["predictions"].as_array().unwrap().len(), 500);
    assert!(number(&folder.json("predict model rows.svm --score"), "accuracy") > 0.9);
}

#[test]
fn a_file_a_pipe_and_gzip_give_one_model() {
    let folder = Folder::new();
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packed.write_all(&folder.bytes("rows.svm")).unwrap();
    folder.write("rows.gz", packed.finish().unwrap());
    folder.output("fit rows.svm --set l2:2 --save plain");
    folder.output("fit rows.gz --set l2:2 --save packed");
    folder.pipe("fit - --set l2:2 --save piped", folder.bytes("rows.gz"));
    assert!(["packed", "piped"].iter().all(|name| folder.bytes(name) == folder.bytes("plain")));
}

#[test]
fn resuming_needs_no_options_and_refuses_one_that_disagrees() {
    let folder = Folder::new();
    let (header, first, second) = ("id,kind,y,x\n", "1,7,no,0.5\n2,8,yes,1\n", "3,9,yes,2\n");
    folder.write("first.csv", [header, first].concat());
    folder.write("second.csv", [header, second].concat());
    folder.write("whole.csv", [header, first, second].concat());
    let options = "--method ftrl-proximal --l1 0.01 --label y --positive yes --ignore id \
                   --categorical kind --set linf:1 --optimistic";
    folder.output(&format!("fit whole.csv {options} --save whole"));
    folder.output(&format!("fit first.csv {options} --save model"));
    folder.output(&format!("fit second.csv {options} --resume model"));
    folder.assert_fails("fit second.csv --resume model --l1 0.02", 2, "--l1");
    let run = folder.json("fit second.csv --resume model --save model");
    assert_eq!((&run["rows"], &run["total_rows"]), (&json!(1), &json!(3)));
    assert!(folder.bytes("model") == folder.bytes("whole"));
}

#[test]
fn a_hashed_features_name_is_its_slot() {
    let folder = Folder::new();
    folder.pipe("fit - --format vw --cross ui --method sgd --save model", "1 |user a |item b");
    let weights = json!({"96423": 0.25, "98030": 0.25, "102411": 0.25});
    assert_eq!(folder.json("inspect model")["weights"], weights);
}

#[test]
fn regret_comes_with_its_bound_a_trace_and_a_plot() {
    let folder = Folder::new();
    let file = if cfg!(unix) { "<b>&\u{1}.svm" } else { "a&b;.svm" };
    folder.write(file, rows(500));
    let run = folder.json(&format!("fit {file} --set l2:3 --regret --trace t.csv --plot p.svg"));
    assert!(number(&run, "regret") <= number(&run, "bound").min(number(&run, "certificate")));
    assert!(number(&run, "comparator_gap") < 500.0 * 1e-6);

    let trace = folder.text("t.csv");
    let last = trace.lines().last().unwrap().split(',').map(|cell| cell.parse::<f64>().unwrap());
    for (column, value) in trace.lines().next().unwrap().split(',').zip(last) {
        let field = if column == "round" { "rows" } else { column };
        assert!((value - number(&run, field)).abs() < 1e-8, "{column}");
    }

    let svg = folder.text("p.svg");
    let plot = roxmltree::Document::parse(&svg).unwrap();
    let words: String = plot.descendants().filter_map(|node| node.text()).collect();
    assert!(words.contains(&file[..4]) && words.contains("certificate") && words.contains("bound"));
}

#[test]
fn a_dense_step_warns_at_a_large_dimension() {
    let folder = Folder::new();
    let features: Vec<_> = (0..20_000).map(|index| format!("{index}:1")).collect();
    folder.write("wide.svm", format!("1 {}", features.join(" ")));
    for (method, warns) in [("adagrad", true), ("adagrad-norm", false)] {
        let line = format!("fit wide.svm --set l2:1 --method {method}");
        let message = String::from_utf8(folder.command(&line).output().unwrap().stderr).unwrap();
        assert_eq!(message.contains("O(d)"), warns, "{message}");
    }
}

#[test]
fn a_run_can_be_shuffled_validated_and_certified() {
    let folder = Folder::new();
    folder.write("rows.svm", rows(1000));
    let run = folder
        .json("fit rows.svm --shuffle --seed 3 --passes 4 --holdout 0.2 --certify l2:5 --regret");
    assert!(number(&run, "validation_loss") < number(&run, "baseline_loss"));
    assert_eq!(
        number(&run, "rows") / number(&run, "best_pass") + number(&run, "validation_rows"),
        1000.0
    );
    assert!(number(&run, "regret") <= number(&run, "certificate"));
    folder.assert_fails(
        "fit rows.svm --drift --method sgd",
        2,
        "--drift needs the untuned default",
    );
}

#[test]
fn many_classes_give_labels_or_a_column_each() {
    let folder = Folder::new();
    folder.write(
        "pets.csv",
        "legs,pet\n".to_owned() + &"2,hen\n4,\"cat, wild\"\n8,spider\n".repeat(100),
    );
    folder.write("new.csv", "legs\n4\n8\n");
    assert_eq!(
        folder.json("fit pets.csv --loss softmax --save m")["classes"][2]["label"],
        "spider"
    );
    assert_eq!(folder.output("predict m new.csv"), "\"cat, wild\"\nspider\n");
    let table = folder.output("predict m new.csv --probabilities");
    let (header, rows) = table.split_once('\n').unwrap();
    assert_eq!(header, "hen,\"cat, wild\",spider");
    let total: f64 = rows.split([',', '\n']).filter_map(|cell| cell.parse::<f64>().ok()).sum();
    assert!((total - 2.0).abs() < 1e-12);
    assert!(folder.json("inspect m")["classes"][2]["weights"]["legs"].as_f64() > Some(0.0));
}
