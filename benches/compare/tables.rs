//! The command line on tables: Parquet beside CSV, and ten times the rows or the columns.

use anyhow::{Result, ensure};
use regretless_benches::shapes::Shape;

use crate::context::Context;
use crate::files::{CLICKS, File, NARROW, WIDE};
use crate::fit::{fit, our_loss};
use crate::timing::{FEW, in_turn};
use crate::{limits, process, report};

pub(crate) fn parquet(context: &Context) -> Result<()> {
    for file in [CLICKS, NARROW, WIDE] {
        let name = format!("parquet/{}", file.name);
        if !(context.wants(&name) && context.has_peers()) {
            continue;
        }
        let (csv, parquet) =
            (file.path(context)?, context.path(&format!("{}.parquet", file.name))?);
        let mut python = context.python()?;
        python.args(["-c", include_str!("../peers/to_parquet.py")]).args([&csv, &parquet]);
        process::run(&mut python)?;
        let measure = |input, loss: &mut f64| {
            let mut command = fit(context, input, "auto")?;
            let run = process::run(command.arg("--save").arg(context.path("ours.model")?))?;
            *loss = our_loss(&run, file.rows)?;
            Ok(run.seconds)
        };
        let [mut loss, mut csv_loss] = [f64::NAN; 2];
        let times = in_turn(
            FEW,
            [&mut || measure(&parquet, &mut loss), &mut || measure(&csv, &mut csv_loss)],
        )?;
        ensure!((loss - csv_loss).abs() < 1e-9, "{name}: {loss} is not {csv_loss}");
        let limit = limits::of_reading(context, &parquet)?;
        report::speed_up(&name, "the same table as CSV", times, 1.3, &limit);
    }
    Ok(())
}

pub(crate) fn tenfold(context: &Context) -> Result<()> {
    const SHORT: File = File::new("short", Shape::Table(200), 6000);
    const WIDER: File = File::new("wider", Shape::Table(2000), 6000);
    const FEW_CLICKS: File = File::new("few-clicks", Shape::Clicks, 50_000);
    for (name, change, files) in [
        ("tenfold/table", "10 times the rows", [SHORT, WIDE]),
        ("tenfold/table", "10 times the columns", [SHORT, WIDER]),
        ("tenfold/clicks", "10 times the rows", [FEW_CLICKS, CLICKS]),
    ] {
        if !(context.wants(name) && context.has_peers()) {
            continue;
        }
        let measure = |file: File, peak: &mut Option<f64>| {
            let mut command = fit(context, "-".as_ref(), "auto")?;
            let (run, reached) =
                process::feed(command.args(["--format", "csv"]), &file.path(context)?, 1)?;
            *peak = reached;
            our_loss(&run, file.rows).map(|_| run.seconds)
        };
        let [mut peak, mut later_peak] = [None; 2];
        let times = in_turn(
            FEW,
            [&mut || measure(files[0], &mut peak), &mut || measure(files[1], &mut later_peak)],
        )?;
        report::growth(name, change, report::time, times, 10.0);
        if let Some(peaks) = peak.zip(later_peak) {
            report::growth(name, change, report::megabytes, peaks.into(), 10.0);
        }
    }
    Ok(())
}
