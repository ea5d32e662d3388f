//! Runs under a cap on memory end well, or with a message and the model so far.

use std::fmt::Write;
use std::process::Command;

use crate::support::*;

/// The exit status and the messages of a command that may use so many megabytes.
fn capped(folder: &Folder, megabytes: u32, line: &str) -> (Option<i32>, String) {
    // A panic that runs out of memory while it prints a backtrace would hang.
    let script =
        format!(r#"ulimit -d {megabytes}000; unset RUST_BACKTRACE; exec "$0" {line} --threads 1"#);
    let output = Command::new("sh").current_dir(&folder.0).args(["-c", &script, PROGRAM]).output();
    let output = output.unwrap();
    (output.status.code(), String::from_utf8(output.stderr).unwrap())
}

fn lines(header: &str, count: u32, line: fn(u32) -> String) -> String {
    (1..=count).fold(header.into(), |mut text, row| {
        writeln!(text, "{}", line(row)).unwrap();
        text
    })
}

#[test]
fn a_dense_method_past_memory_is_refused_with_the_size_needed() {
    let matrices = ["ons", "rls", "adagrad-full"].map(|it| format!("{it} --dim 16383"));
    let vectors = ["p-norm", "eg --set l1:1", "hedge --set simplex", "ada-hedge --set simplex"];
    let vectors =
        vectors.into_iter().chain(["adagrad --set simplex", "sgd --set l3:1", "auto --set l1:1"]);
    let vectors =
        vectors.flat_map(|it| ["268435454", "70000000"].map(|dim| format!("{it} --dim {dim}")));
    for method in matrices.into_iter().chain(vectors) {
        let (status, told) =
            capped(&Folder::new(), 4000, &format!("fit rows.svm --method {method}"));
        assert!(status == Some(2) && told.contains("needs about"), "{method}: {told}");
    }
}

#[test]
fn a_dense_method_near_the_limit_runs_or_is_refused() {
    let folder = Folder::new();
    folder.write("few.svm", rows(3));
    for method in ["eg --set l1:1 --save-every 1", "p-norm --delay 1", "auto --set l1:1"] {
        let statuses = [1 << 16, (1 << 19) + 1, (1 << 20) + 1, (1 << 21) + 1, 1 << 23].map(|dim| {
            capped(&folder, 400, &format!("fit few.svm --save model --dim {dim} --method {method}"))
                .0
        });
        assert!(
            statuses.is_sorted() && statuses[0] == Some(0) && statuses[4] == Some(2),
            "{method}: {statuses:?}"
        );
    }
}

#[test]
fn saving_needs_no_second_copy_of_the_model() {
    let folder = Folder::new();
    folder.write("new.svm", lines("", 2_000_000, |row| format!("{} {row}:1", row % 2)));
    // Under this loss a feature keeps a whole cache line.
    let (status, told) = capped(&folder, 400, "fit new.svm --plain --loss squared --save model");
    assert_eq!(status, Some(0), "{told}");
    assert!(folder.0.path().join("model").metadata().unwrap().len() > 128_000_000);
}

#[test]
fn ids_that_outgrow_memory_are_named_early_and_the_model_is_saved() {
    let folder = Folder::new();
    folder.write("ids.csv", lines("id,y\n", 1_500_000, |row| format!("u{row},{}", row % 2)));
    let (status, told) = capped(&folder, 400, "fit ids.csv --method adagrad --save model");
    assert_eq!(status, Some(1), "{told}");
    assert!(told.starts_with("warning:") && told.contains("--bits, or name ids in --ignore"));
    assert!(number(&folder.json("predict model ids.csv --score"), "loss") < 2_f64.ln());
}

#[test]
fn passes_read_the_file_again_if_its_rows_do_not_fit() {
    let folder = Folder::new();
    let (status, told) = capped(&folder, 100, "fit rows.svm --passes 3 --save read");
    assert_eq!(status, Some(0), "{told}");
    folder.output("fit rows.svm --passes 3 --save replayed");
    assert!(folder.bytes("read") == folder.bytes("replayed"));
}

#[test]
fn a_cross_of_three_long_texts_is_refused_before_it_fills_memory() {
    let folder = Folder::new();
    let words = |letter| (0..250).map(|at| format!("{letter}{at}")).collect::<Vec<_>>().join(" ");
    folder.write("prose.csv", format!("a,b,c,y\n{},1\n", ['a', 'b', 'c'].map(words).join(",")));
    let (status, message) =
        capped(&folder, 1000, "fit prose.csv --text a,b,c --cross-columns a,b,c");
    assert!(status == Some(1) && message.contains("line 2"), "{message}");
}
