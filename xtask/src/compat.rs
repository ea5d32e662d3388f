//! `cargo xtask compat`: checks that programs and files made for the release still work.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::tools;

/// Release 0.1.0.
const RELEASE: &str = "9c2600d910cf0b7f284783cb1ec5cbbe2bd4e44e";
/// It must read the rustdoc JSON of the toolchain in `rust-toolchain.toml`.
const CHECKER_VERSION: &str = "0.51.0";

const RELEASED_CRATES: [&str; 9] = [
    "regretless",
    "regretless-algorithms",
    "regretless-analysis",
    "regretless-cli",
    "regretless-data",
    "regretless-divergences",
    "regretless-geometry",
    "regretless-models",
    "regretless-oracles",
];
/// Both trees are built with these, so that removing one fails too.
const RELEASED_FEATURES: &str = "regretless/faer-0_24 regretless/nalgebra-0_35 \
    regretless-geometry/faer-0_24 regretless-geometry/nalgebra-0_35 regretless-geometry/matrix \
    regretless-divergences/matrix regretless-algorithms/matrix regretless-analysis/matrix";

/// The release's exports of items that another crate now defines, each with its file.
///
/// The checker does not follow a re-export into another crate, and would call these removed. So they
/// are hidden in the copy of the release, which leaves every lint on for all else. In exchange,
/// `crates/regretless/tests/compat/moved.rs` must pin each one's signatures and traits.
const MOVED: [(&str, &str); 1] = [("crates/models/src/lib.rs", "pub use auto::AutoLearner;")];

pub(crate) fn check() -> Result<()> {
    // Selecting one package would build its dependencies again, with other features.
    tools::run(tools::cargo("test").args(["--workspace", "--test", "compat"]))?;

    let folder = tools::target()?.join("compat");
    let checker = checker(&folder.join("tools"))?;
    let released = document(&export_release(&folder)?, &folder.join("released"))?;
    let current = document(tools::root(), &folder.join("current"))?;
    let mut broken = Vec::new();
    for name in RELEASED_CRATES {
        let file = format!("{}.json", name.replace('-', "_"));
        let mut check = Command::new(&checker);
        check.args(["semver-checks", "--release-type", "minor"]);
        check.arg("--baseline-rustdoc").arg(released.join(&file));
        check.arg("--current-rustdoc").arg(current.join(&file));
        broken.extend(tools::run(&mut check).is_err().then_some(name));
    }
    ensure!(broken.is_empty(), "cargo-semver-checks did not pass {}", broken.join(", "));
    Ok(())
}

/// The pinned `cargo-semver-checks`: from the `PATH` if it is there, and else installed in `folder`.
fn checker(folder: &Path) -> Result<PathBuf> {
    const NAME: &str = "cargo-semver-checks";
    let version = tools::output(Command::new(NAME).arg("--version")).unwrap_or_default();
    if version.split_whitespace().any(|word| word == CHECKER_VERSION) {
        return Ok(NAME.into());
    }
    // Optimizing it takes longer than running it. Cargo does nothing if it is already there.
    let mut install = tools::cargo_alone();
    install.args(["install", "--locked", "--debug", NAME, "--version", CHECKER_VERSION]);
    tools::run(install.arg("--root").arg(folder).env("CARGO_PROFILE_DEV_DEBUG", "false"))?;
    Ok(folder.join("bin").join(format!("{NAME}{EXE_SUFFIX}")))
}

/// Writes the release's source under `folder`, and returns where.
fn export_release(folder: &Path) -> Result<PathBuf> {
    let git = || {
        let mut git = Command::new("git");
        git.current_dir(tools::root());
        git
    };
    if tools::output(git().args(["cat-file", "-e", RELEASE])).is_err() {
        tools::run(git().args(["fetch", "--depth=1", "origin", RELEASE]))
            .context("this clone lacks the released commit, and could not fetch it")?;
    }
    let (archive, source) = (folder.join("source.tar"), folder.join("source"));
    fs::create_dir_all(&source)?;
    tools::run(git().args(["archive", RELEASE, "--output"]).arg(&archive))?;
    tools::run(Command::new("tar").arg("-xf").arg(&archive).arg("-C").arg(&source))?;
    for (file, export) in MOVED {
        let text = fs::read_to_string(source.join(file))?;
        ensure!(text.contains(export), "the release's {file} has no `{export}`");
        fs::write(source.join(file), text.replace(export, &format!("#[doc(hidden)] {export}")))?;
    }
    Ok(source)
}

/// Writes the rustdoc JSON of a workspace's released crates, and returns its folder.
///
/// Left to itself, the checker would build the dependencies again for each crate. Two workspaces
/// must not share `target`, where Cargo would take one's crates for the other's.
fn document(workspace: &Path, target: &Path) -> Result<PathBuf> {
    const FLAGS: &str = "-Z unstable-options --output-format json --document-private-items \
        --document-hidden-items --cap-lints allow";
    let mut doc = tools::cargo_alone();
    doc.args(["doc", "--lib", "--no-deps", "--locked", "--features", RELEASED_FEATURES]);
    doc.args(RELEASED_CRATES.iter().flat_map(|name| ["--package", name]));
    doc.arg("--manifest-path").arg(workspace.join("Cargo.toml")).arg("--target-dir").arg(target);
    // Only macros and build scripts are compiled, and optimizing them takes longer than they run.
    doc.args(["--config", r#"profile.dev.package."*".opt-level=0"#]);
    // JSON is an unstable output of rustdoc, which the checker unlocks in the same way.
    tools::run(doc.env("RUSTC_BOOTSTRAP", "1").env("RUSTDOCFLAGS", FLAGS))?;
    Ok(target.join("doc"))
}
