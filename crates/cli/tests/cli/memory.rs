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
    for method in ["ons --dim 16383", "p-norm --dim 268435455"] {
        let (status, told) =
            capped(&Folder::new(), 4000, &format!("fit rows.svm --method {method}"));
        assert!(status == Some(2) && told.contains("needs at least 4096 MiB"), "{told}");
    }
}

#[test]
fn saving_needs_no_second_copy_of_the_model() {
    let folder = Folder::new();
    folder.write("new.svm", lines("", 2_000_000, |row| format!("{} {row}:1", row % 2)));
    let (status, told) = capped(&folder, 400, "fit new.svm --save model");
    assert_eq!(status, Some(0), "{told}");
    assert!(folder.0.path().join("model").metadata().unwrap().len() > 160_000_000);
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
