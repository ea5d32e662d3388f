//! `cargo xtask figures`: runs the experiments behind the manual's plots, and redraws them.

// The manual's plots look like those of `fit --plot`, and a binary cannot be depended on.
#[path = "../../../crates/cli/src/chart.rs"]
#[allow(dead_code, reason = "the command line uses the rest")]
mod chart;
mod rates;
mod separations;

use std::fs;

use anyhow::Result;

use crate::tools;

pub(crate) fn redraw() -> Result<()> {
    let folder = tools::root().join("docs").join("figures");
    fs::create_dir_all(&folder)?;
    for (name, title, charts) in [
        ("separation-l1", "The ℓ1 ball", vec![separations::on_the_l1_ball()?]),
        ("separation-box", "The box", vec![separations::on_the_box()?]),
        ("rates-convex", "Convex losses", vec![rates::convex()?, rates::strongly_convex()?]),
        ("rates-easy", "Easier losses", vec![rates::smooth()?, rates::hinted()?]),
    ] {
        let path = folder.join(name).with_extension("svg");
        fs::write(&path, chart::svg(title, &charts)?)?;
        println!("{}", path.display());
    }
    Ok(())
}
