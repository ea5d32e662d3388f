//! Messages and exit statuses.

use std::process::Stdio;

use crate::support::*;

#[test]
fn bad_arguments_exit_with_2() {
    let folder = Folder::new();
    for (options, phrase) in [
        ("--step 0.1", "auto"),
        ("--method adam", "adagrad"),
        ("--method sgd --step -1", "--step"),
        ("--method sgd --l1 1", "--per-row"),
        ("--set l2", "l<p>:<radius>"),
        ("--regret", "--set"),
        ("--passes 0", "--passes"),
        ("--save-every 10", "--save"),
        ("--save ./rows.svm", "same file"),
        ("--plot out --trace out", "same file"),
    ] {
        folder.assert_fails(&format!("fit rows.svm {options}"), 2, phrase);
    }
    folder.assert_fails("fit - --passes 2", 2, "only once");
    folder.assert_fails("fit - --set l2:1 --regret", 2, "only once");
    folder.assert_fails("advise --set l1:1 --gradients simplex --dim 2 --rounds 1", 2, "ball");
}

#[test]
fn messages_name_flags_and_leave_users_text_alone() {
    let folder = Folder::new();
    folder.write("⟦step⟧.csv", "⟦dim⟧,y\n1,1\n2,0\n⟦l1⟧,1\n");
    folder.write("bare.csv", "1,1\n2,0\n");
    folder.write("comma.csv", "x;y\n1,234;1\n");
    folder.output("fit rows.svm --save model");
    for (line, status, phrase) in [
        ("fit ⟦step⟧.csv", 1, "⟦step⟧.csv, line 4: column `⟦dim⟧`: `⟦l1⟧` is not"),
        ("fit ⟦step⟧.csv", 1, "in --categorical or --ignore"),
        ("fit bare.csv", 1, "pass --no-header if it is, or --header if"),
        ("fit comma.csv", 1, "pass --decimal-comma or --decimal-point"),
        ("fit rows.svm --label y", 2, "--label applies only to --format csv,"),
        ("fit rows.svm --method sgd --dim 0", 2, "--dim must be"),
        ("fit rows.svm --resume model --no-intercept", 2, "without --no-intercept"),
        ("fit rows.svm --resume model --loss hinge", 2, "--loss hinge disagrees"),
    ] {
        folder.assert_fails(line, status, phrase);
    }
}

#[test]
fn bad_data_exits_with_1_and_leaves_the_saved_model() {
    let folder = Folder::new();
    folder.output("fit rows.svm --save model");
    let saved = folder.bytes("model");
    folder.write("bad.svm", "1 1:1\n0 2:nan\n");
    folder.write("cut", &saved[..saved.len() / 2]);
    for (line, phrase) in [
        ("fit bad.svm --resume model --save model", "bad.svm, line 2"),
        ("fit missing.svm --save model", "missing.svm"),
        ("fit - --save model", "no row"),
        ("fit rows.svm --save no/folder/model", "cannot write"),
        ("inspect cut", "cut short"),
        ("predict rows.svm model", "not a regretless model"),
    ] {
        folder.assert_fails(line, 1, phrase);
    }
    assert!(folder.bytes("model") == saved);
    assert_eq!(folder.json("fit bad.svm --skip-bad-rows")["skipped"], 1);
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let folder = Folder::new();
    folder.output("fit rows.svm --save model");
    for line in ["predict model rows.svm", "inspect model --json", "fit rows.svm"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = folder.command(line).stdout(writer).stderr(Stdio::piped()).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{line}: {output:?}");
    }
}
