//! `regretless merge`.

use crate::support::{Folder, number, rows};

/// Holds `0.svm` to `3.svm`, of 500 rows each.
fn with_parts() -> Folder {
    let (folder, text) = (Folder::new(), rows(2000));
    for (at, part) in text.lines().collect::<Vec<_>>().chunks(500).enumerate() {
        folder.write(&format!("{at}.svm"), part.join("\n"));
    }
    folder
}

#[test]
fn a_merged_model_predicts_resumes_and_pools_its_certificates() {
    let folder = with_parts();
    let fit =
        |at| number(&folder.json(&format!("fit {at}.svm --set l2:5 --save {at}")), "certificate");
    let sum = fit(0) + fit(1);
    let report = folder.json("merge 0 1 --save all --validate 2.svm");
    assert_eq!((number(&report, "shards"), number(&report, "rows")), (2.0, 1000.0));
    assert!(number(&report, "pooled_certificate") < sum);
    assert_eq!(report["validation_loss"], folder.json("predict all 2.svm --score")["loss"]);
    let inspected = folder.json("inspect all");
    assert!(inspected["certificate"].is_null());
    assert_eq!(inspected["pooled_certificate"], report["pooled_certificate"]);
    folder.output("fit 2.svm --resume all --save all");
    assert_eq!(folder.json("inspect all")["rows"], 1500);
}

#[test]
fn a_round_that_is_no_better_saves_its_start() {
    let folder = with_parts();
    folder.write("flipped.svm", folder.text("1.svm").replace("\n1 ", "\n0 "));
    folder.output("fit 0.svm --save start");
    folder.output("fit flipped.svm --resume start --save 1");
    folder.output("fit 2.svm --resume start --save 2");
    assert_eq!(
        folder.json("merge 1 2 --start start --validate 3.svm --save all")["rejected"],
        true
    );
    assert_eq!(folder.bytes("all"), folder.bytes("start"));
}

#[test]
fn a_refusal_names_the_file_and_the_flag_and_saves_nothing() {
    let folder = with_parts();
    folder.output("fit 0.svm --save 0");
    folder.output("fit 1.svm --bits 12 --save 1");
    folder.output("fit 2.svm --save 2");
    folder.assert_fails(
        "merge 0 1 --save all",
        1,
        "1: cannot be merged: it was trained with --bits 12",
    );
    folder.assert_fails("merge 2 --start 0 --save all", 1, "did not resume --start");
    folder.assert_fails("merge 0 1.svm --save all", 1, "1.svm");
    folder.assert_fails("merge 0 2 --validate 3.svm --save 3.svm", 2, "would replace");
    assert!(!folder.0.path().join("all").exists());
}
