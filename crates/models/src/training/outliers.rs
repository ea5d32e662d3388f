//! Telling the user which values the default learner did not believe.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use regretless_data::{Message, Schema};
use regretless_untuned::{Outliers, WildRows};

use crate::warnings::Warnings;

/// Values within this many times a column's usual large ones are its tail, and no news.
const NOTABLE: f64 = 8.0;
const NAMED_COLUMNS: usize = 5;
/// The lines of this many later rows that were suspects are remembered.
const MOST_LINES: usize = 4096;

/// What this run has added to the learner's own records.
#[derive(Clone, Debug, Default)]
pub(crate) struct OutlierLog {
    /// How often each feature had been clipped before the run.
    clipped_before: BTreeMap<u32, u64>,
    /// The line of each of the learner's rows that a report may come to name.
    lines: BTreeMap<u64, u64>,
}

impl OutlierLog {
    pub(super) fn before_run(learner: Outliers<'_>) -> Self {
        let clipped_before =
            learner.clipped_features().map(|it| (it.index(), it.count())).collect();
        Self { clipped_before, lines: BTreeMap::new() }
    }

    /// Notes that `learner` has just learned the row on `line`.
    #[inline]
    pub(super) fn note(&mut self, learner: Outliers<'_>, line: u64) {
        if let Some(row) = learner.doubtful_last_row() {
            self.lines.insert(row, line);
            if self.lines.len() > MOST_LINES {
                let named =
                    [learner.wild_labels(), learner.wild_weights()].map(|it| Some(it?.worst()));
                self.lines.retain(|&it, _| it == row || named.contains(&Some(it)));
            }
        }
    }

    pub(crate) fn warn(&self, learner: Outliers<'_>, schema: &Schema, warnings: &mut Warnings) {
        self.warn_of_values(learner, schema, warnings);
        let mut warn_of_rows = |what: &str, wild: Option<WildRows>| {
            if let Some((wild, line)) = wild.and_then(|it| Some((it, self.lines.get(&it.worst())?)))
            {
                warnings.push(format!(
                    "rows whose {what} is far beyond all others, and was bounded: {}; the worst is \
                     on line {line}",
                    wild.count()
                ));
            }
        };
        warn_of_rows("label", learner.wild_labels());
        warn_of_rows("weight", learner.wild_weights());
        if let Some(line) = learner.label_leap().and_then(|row| self.lines.get(&row)) {
            warnings.push(format!(
                "by line {line}, several labels were over a hundred times as far out as any before, \
                 and are believed; if they are a code for a missing label, remove those rows"
            ));
        }
    }

    fn warn_of_values(&self, learner: Outliers<'_>, schema: &Schema, warnings: &mut Warnings) {
        let notable = learner.clipped_features().filter(|it| it.farthest() >= NOTABLE);
        let new =
            |id, count: u64| count.saturating_sub(*self.clipped_before.get(&id).unwrap_or(&0));
        let mut counts: Vec<_> =
            notable.map(|it| (it.index(), new(it.index(), it.count()))).collect();
        counts.retain(|&(_, count)| count > 0);
        counts.sort_by_key(|&(_, count)| Reverse(count));
        let describe = |&(id, count): &(u32, u64)| {
            let name = Message::escape(format_args!("{:?}", schema.name(id).unwrap_or_default()));
            format!("{name} {}", if count == 1 { "once".into() } else { format!("{count} times") })
        };
        let mut named: Vec<_> = counts.iter().take(NAMED_COLUMNS).map(describe).collect();
        if counts.len() > NAMED_COLUMNS {
            named.push(format!("and {} more", counts.len() - NAMED_COLUMNS));
        }
        if !named.is_empty() {
            let kind = if schema.has_columns() { "columns" } else { "features" };
            warnings
                .push(format!("{kind} with far values, which were clipped: {}", named.join(", ")));
        }
    }
}
