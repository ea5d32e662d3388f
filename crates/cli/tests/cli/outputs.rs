//! What a run writes never costs the user a file.

use std::io::Write;
use std::process::{Command, Output, Stdio};

use crate::support::*;

fn shell(folder: &Folder, script: &str) -> Output {
    Command::new("sh").args(["-c", script, PROGRAM]).current_dir(&folder.0).output().unwrap()
}

#[test]
fn a_stream_is_appended_to_and_may_be_closed() {
    let folder = Folder::new();
    folder.write("log", "earlier\n");
    shell(&folder, r#""$0" fit rows.svm --trace /dev/stdout >> log"#);
    assert!(folder.text("log").starts_with("earlier\nround,"));

    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert!(
        folder
            .command("fit rows.svm --trace /dev/stdout")
            .stdout(writer)
            .status()
            .unwrap()
            .success()
    );
}

#[test]
fn the_input_is_not_overwritten() {
    let folder = Folder::new();
    assert_eq!(shell(&folder, r#""$0" fit - --save rows.svm < rows.svm"#).status.code(), Some(2));
    assert_eq!(folder.text("rows.svm"), rows(500));
    folder.assert_fails("fit . --save model", 2, "among the parts");
}

#[test]
fn a_dangling_link_gets_its_target() {
    let folder = Folder::new();
    std::os::unix::fs::symlink("target", folder.0.path().join("link")).unwrap();
    folder.output("fit rows.svm --save link");
    assert_eq!(number(&folder.json("inspect target"), "rows"), 500.0);
}

#[test]
fn the_later_of_two_resumed_runs_is_kept_beside_the_other() {
    let folder = Folder::new();
    folder.output("fit rows.svm --save model");
    let mut command = folder.command("fit - --resume model --save model --predictions -");
    let mut slow = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    slow.stdin.as_mut().unwrap().write_all(b"1 1:1\n").unwrap();
    std::io::Read::read_exact(slow.stdout.as_mut().unwrap(), &mut [0]).unwrap();
    folder.output("fit rows.svm --resume model --save model");
    assert_eq!(slow.wait().unwrap().code(), Some(1));
    assert_eq!(number(&folder.json("inspect model"), "rows"), 1000.0);
    assert_eq!(
        number(&folder.json(&format!("inspect model.conflict-{}", slow.id())), "rows"),
        501.0
    );
}
