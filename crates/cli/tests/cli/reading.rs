//! Files as users have them.

use crate::support::*;

#[test]
fn several_files_are_one_stream() {
    let folder = Folder::new();
    folder.write("a.csv", "x,c,y\n1,u,1\n");
    folder.write("b.csv", "y,c,x\n0,v,2\n");
    folder.write("all.csv", "x,c,y\n1,u,1\n2,v,0\n");
    folder.output("fit a.csv b.csv --save parts");
    folder.output("fit all.csv --save whole");
    assert!(folder.bytes("parts") == folder.bytes("whole"));
}

#[test]
fn predict_takes_reading_flags_and_scores_as_fit_reads() {
    let folder = Folder::new();
    folder.write("a.csv", "x,c,y\n1,u,1\n2,v,0\n");
    folder.output("fit a.csv --save model");
    let plain = folder.pipe("predict model -", "x,c\n1.5,w\n,\n");
    assert_eq!(plain.lines().count(), 2);
    let flags = "--delimiter : --decimal-comma --no-header --no-quotes --missing-values -9";
    assert_eq!(folder.pipe(&format!("predict model - {flags}"), "1,5:\"w\n-9:\n"), plain);
    folder.write("bad.csv", "x,c,y\n1,u,2\n");
    folder.assert_fails("predict model bad.csv --score", 1, "--loss softmax");
}

#[test]
fn vowpal_wabbits_flags_name_ours() {
    for (theirs, ours) in
        [("-b 20", "--bits"), ("-q ab", "--cross"), ("-p out", "--predictions"), ("-l 1", "--step")]
    {
        Folder::new().assert_fails(&format!("fit rows.svm {theirs}"), 2, ours);
    }
}
