//! What `advise` prints can be followed, and read.

use std::fmt::Write;

use regretless::analysis::advisor::advise_adaptive;
use regretless::geometry::Vector;
use regretless::models::Constraint;
use regretless::prelude::*;
use serde_json::{Value, json};

use crate::support::*;

#[test]
fn fit_runs_exactly_the_advised_learner() -> Result<(), Box<dyn std::error::Error>> {
    let entry = |row: u32, j: u32| f64::from(row * row + 7 * j * j + row * j).sin();
    let rows: Vec<Vec<f64>> =
        (1..200).map(|row| (0..30).map(|j| entry(row, j)).collect()).collect();
    let (folder, mut text) = (Folder::new(), String::new());
    for row in &rows {
        write!(text, "{}", row[0])?;
        (1..).zip(row).try_for_each(|(index, value)| write!(text, " {index}:{value}"))?;
        text.push('\n');
    }
    folder.write("rows.svm", text);

    let problems = [("l2:1.2", 2.0), ("linf:0.1", 1.0), ("l1:1", f64::INFINITY), ("l1.5:1", 3.0)];
    for (name, norm) in problems.into_iter().chain([("simplex", f64::INFINITY)]) {
        let (set, gradients) = (name.parse::<Constraint>()?, Gradients::new(norm, 5.0)?);
        for (flag, advisor) in
            [("", advise as fn(_, _, _, _) -> _), (" --adaptive", advise_adaptive)]
        {
            let line =
                format!("advise --set {name} --gradients l{norm}:5 --dim 30 --rounds 4000{flag}");
            let words: Vec<String> =
                serde_json::from_value(folder.json(&line)["fit_options"].take())?;
            let options = words.join(" ");
            assert!(folder.output(&line).contains(&format!("regretless fit FILE {options}")));

            let output =
                folder.output(&format!("fit rows.svm --loss squared --predictions - {options}"));
            let mut learner = advisor(set.set(), &gradients, 30, 4000)?.learner();
            assert_eq!(output.lines().count(), rows.len());
            for (line, row) in output.lines().zip(&rows) {
                let prediction = learner.point().dot(row);
                assert!((line.parse::<f64>()? - prediction).abs() < 1e-7, "{options}");
                learner
                    .update(&row.iter().map(|it| it * (prediction - row[0])).collect::<Vec<_>>())?;
            }
        }
    }
    Ok(())
}

#[test]
fn advice_that_fit_cannot_run_says_so() {
    let folder = Folder::new();
    folder.write("beta", "1\n0.5\n0.25\n");
    let line = "advise --set linf:1 --gradients l2:1 --rounds 100 --gradient-weights beta";
    assert_eq!(folder.json(line).get("fit_options"), Some(&Value::Null));
    assert!(folder.output(line).contains("fit takes no weights"));
}

#[test]
fn large_sizes_make_no_noise() {
    let (folder, line) = (Folder::new(), "advise --set l2:1 --gradients l2:1 --rounds 1000 --dim");
    assert_eq!(folder.json(&format!("{line} 3"))["preconditioner"], json!([1.0, 1.0, 1.0]));
    assert_eq!(folder.json(&format!("{line} 100000"))["preconditioner"], json!([1.0]));
    folder.assert_fails(&format!("{line} 268435456"), 2, "but is 268435456\n");
}

#[cfg(target_os = "linux")]
#[test]
fn a_size_past_memory_is_refused_with_the_size_needed() {
    let script =
        r#"ulimit -v 4000000; "$0" advise --set l2:1 --gradients l2:1 --rounds 9 --dim 100000000"#;
    let output = std::process::Command::new("sh").args(["-c", script, PROGRAM]).output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.code() == Some(2) && message.contains("13.6 GB"), "{message}");
}
