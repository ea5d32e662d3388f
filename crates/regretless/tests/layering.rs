//! Each crate depends only on the layers below it, and the mathematics does no I/O.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

const MATHEMATICS: [&str; 5] = ["geometry", "divergences", "algorithms", "oracles", "analysis"];

fn may_use(layer: &str) -> Vec<&'static str> {
    match layer {
        "geometry" => vec![],
        "divergences" | "data" => vec!["geometry"],
        "algorithms" | "oracles" => MATHEMATICS[..2].into(),
        "analysis" => MATHEMATICS[..4].into(),
        "models" => [&MATHEMATICS[..], &["data"]].concat(),
        "regretless" => [&MATHEMATICS[..], &["data", "models"]].concat(),
        "cli" => vec!["regretless"],
        other => panic!("{other} has no place in the layering"),
    }
}

/// The layer of one of this workspace's packages.
fn layer(package: &Value) -> Option<&str> {
    let name = package["name"].as_str()?;
    if name == "regretless" { Some(name) } else { name.strip_prefix("regretless-") }
}

#[test]
fn each_crate_uses_only_the_layers_below_it() {
    let arguments = ["metadata", "--no-deps", "--offline", "--format-version=1"];
    let output = Command::new(env!("CARGO")).args(arguments).output().unwrap();
    let metadata: Value = serde_json::from_slice(&output.stdout).unwrap();
    let packages = metadata["packages"].as_array().unwrap();
    let published: Vec<_> = packages.iter().filter(|it| it["publish"].is_null()).collect();
    assert_eq!(published.len(), 9);
    for package in published {
        let own = layer(package).unwrap();
        let used: BTreeSet<_> =
            package["dependencies"].as_array().unwrap().iter().filter_map(layer).collect();
        assert!(used.is_subset(&may_use(own).into_iter().collect()), "{own} uses {used:?}");
    }
}

#[test]
fn the_mathematics_does_no_io() {
    let crates = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let mut paths = MATHEMATICS.map(|name| crates.join(name).join("src")).to_vec();
    while let Some(path) = paths.pop() {
        if path.is_dir() {
            paths.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
            continue;
        }
        let source = fs::read_to_string(&path).unwrap();
        let code: String = source.lines().filter(|line| !line.trim().starts_with("//")).collect();
        for word in ["std::io", "std::fs", "std::net", "std::env", "std::process", "println!"] {
            assert!(!code.contains(word), "{} uses {word}", path.display());
        }
    }
}
