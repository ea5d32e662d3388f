//! Markdown tables, printed a row at a time.

use std::cell::Cell;

thread_local! {
    static HEADER: Cell<&'static [&'static str]> = const { Cell::new(&[]) };
}

/// Prints a row, after its table's header if the last row was of another table.
pub(crate) fn row<const N: usize>(header: &'static [&'static str; N], cells: [&str; N]) {
    if HEADER.replace(header) != header {
        println!("\n| {} |\n|{}", header.join(" | "), " --- |".repeat(N));
    }
    println!("| {} |", cells.join(" | "));
}

pub(crate) fn has_rows() -> bool {
    !HEADER.get().is_empty()
}

/// Our time beside a peer's, which should be at least `target` times as long.
pub(crate) fn speed_up(name: &str, peer: &str, [ours, theirs]: [f64; 2], target: f64, limit: &str) {
    let ratio = theirs / ours;
    row(
        &["Job", "Ours", "Peer", "Its time", "Speed-up", "Target", "Limit"],
        [
            &format!("`{name}`"),
            &time(ours),
            peer,
            &time(theirs),
            &digits(ratio),
            &verdict(&target.to_string(), ratio >= target),
            limit,
        ],
    );
}

/// One quantity before and after the job grew, by a ratio that should be at most `ceiling`.
pub(crate) fn growth(name: &str, change: &str, unit: Unit, [from, to]: [f64; 2], ceiling: f64) {
    let ratio = to / from;
    row(
        &["Job", "Change", "Before", "After", "Ratio", "At most"],
        [
            &format!("`{name}`"),
            change,
            &unit(from),
            &unit(to),
            &digits(ratio),
            &verdict(&digits(ceiling), ratio <= ceiling),
        ],
    );
}

pub(crate) fn verdict(target: &str, met: bool) -> String {
    format!("{target}{}", if met { "" } else { ", **missed**" })
}

/// Prints a quantity with its unit.
pub(crate) type Unit = fn(f64) -> String;

pub(crate) fn time(seconds: f64) -> String {
    let units = [(1.0, "s"), (1e-3, "ms"), (1e-6, "µs")];
    let (size, unit) = units.into_iter().find(|&(size, _)| seconds >= size).unwrap_or((1e-9, "ns"));
    format!("{} {unit}", digits(seconds / size))
}

pub(crate) fn megabytes(bytes: f64) -> String {
    format!("{:.0} MB", bytes / 1e6)
}

/// Three significant digits, for a number from 1 to 1000.
pub(crate) fn digits(number: f64) -> String {
    let decimals = usize::from(number < 100.0) + usize::from(number < 10.0);
    format!("{number:.decimals$}")
}
