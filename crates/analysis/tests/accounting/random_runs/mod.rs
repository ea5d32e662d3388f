//! Thousands of short runs, each with its own engine, regularizer, set, losses and variations.

mod audit;
mod engines;
mod plan;
mod play;

use std::collections::BTreeMap;
use std::convert::Infallible;

use regretless_analysis::{Error, Theorem, repeat};

use audit::Findings;
use engines::Family;

const RUNS_PER_FAMILY: u64 = 1000;

const THEOREMS: [Theorem; 9] = [
    Theorem::Ftrl,
    Theorem::MirrorDescent,
    Theorem::OptimisticFtrl,
    Theorem::OptimisticMirrorDescent,
    Theorem::Implicit,
    Theorem::StronglyConvex,
    Theorem::FollowTheLeader,
    Theorem::Smooth,
    Theorem::TauStarConvex,
];

/// Each run audits itself. This checks that the audits were not vacuous; `--nocapture` shows counts.
#[test]
fn identities_and_bounds_hold_on_random_runs() {
    let mut counts = BTreeMap::<String, u32>::new();
    let (mut failures, mut unfinished) = (Vec::new(), Vec::new());
    let (mut lemma, mut tightness) = (0.0_f64, 0.0_f64);
    for (first, &family) in (0..).step_by(RUNS_PER_FAMILY as usize).zip(Family::ALL) {
        let seeds = first..first + RUNS_PER_FAMILY;
        let Ok(results) = repeat(seeds.clone(), |seed| Ok::<_, Infallible>(family.run(seed)));
        for (seed, result) in seeds.zip(results) {
            let found = result.unwrap_or_else(|error| {
                let gave_up = matches!(error.downcast_ref(), Some(Error::NotConverged { .. }));
                let list = if gave_up { &mut unfinished } else { &mut failures };
                list.push(format!("{family:?}, seed {seed}: {error}"));
                Findings::default()
            });
            (lemma, tightness) = (lemma.max(found.lemma), tightness.max(found.tightness));
            for check in found.checks {
                *counts.entry(format!("{check}, {family:?}")).or_default() += 1;
                *counts.entry(check).or_default() += 1;
            }
        }
    }
    println!("worst relative errors: Lemma 1 {lemma:.1e}, tightness {tightness:.1e}\n{counts:#?}");
    assert!(failures.is_empty(), "{failures:#?}");
    // Without an offset, full-matrix AdaGrad starts all but singular, and an iterative solver may
    // refuse its step. Such a run ends in an error, and has no account to audit.
    println!("unfinished: {unfinished:#?}");
    assert!(unfinished.len() <= 20 && unfinished.iter().all(|run| run.starts_with("Matrix")));

    let rows = THEOREMS.iter().map(Theorem::to_string);
    let variations = [
        "composite mirror descent",
        "composite FTRL",
        "delayed mirror descent",
        "delayed FTRL",
        "implicit steps in mirror descent",
        "implicit steps in FTRL",
        "smooth stochastic in mirror descent",
        "smooth stochastic in FTRL",
        "τ without convexity",
        "a shrinking regularizer",
    ];
    let everywhere = Family::ALL.iter().flat_map(|family| {
        ["tightness", "certificate", "hardest comparator"]
            .map(|check| format!("{check}, {family:?}"))
    });
    for check in rows.chain(variations.map(String::from)).chain(everywhere) {
        let count = counts.get(&check).copied().unwrap_or(0);
        assert!(count >= 20, "only {count} runs exercised: {check}");
    }
}
