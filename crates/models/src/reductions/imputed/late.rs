//! Columns that are blank in all the first rows, and then have numbers, as when a sensor is added.
//!
//! Nothing could be filled in for those blanks, so they were learned at 0, while later ones are predicted at the mean.
//! The two agree only if the learner measures the column from its usual value. So it is told the first few numbers.

use std::mem::replace;

use foldhash::{HashMap, HashSet};
use regretless_geometry::Row;
use regretless_untuned::AutoLearner;
use serde::{Deserialize, Serialize};

use crate::{
    Result,
    reductions::{Block, Features},
};

/// It is told after so many of the column's rows: soon, since the run may end, and later more exactly.
const TURNS: [u64; 3] = [4, 16, 64];

/// Those that the learner has yet to be told all of, in the order of a row's blanks.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct LateColumns(Vec<LateColumn>);

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct LateColumn {
    id: u32,
    /// The number of the first row in which it was not blank, and its numbers from there on.
    start: Option<u64>,
    numbers: Vec<f64>,
    /// The [`TURNS`] that have passed.
    turns: usize,
}

impl LateColumns {
    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn are_blank_in(&self, row: Features<'_>) -> bool {
        let mut blanks = row.missing.iter();
        self.0.iter().all(|column| blanks.any(|&id| id == column.id))
    }

    /// Whether a column's turn may come during `block`, whose rows must then be learned singly.
    pub(super) fn may_turn_in(&self, block: Block<'_>) -> bool {
        let has_number = |at| !self.are_blank_in(block.features(at));
        !self.is_empty()
            && block.context.is_news()
            && (self.0.iter().any(|it| it.start.is_some()) || (0..block.len()).any(has_number))
    }

    /// Takes note of the `row` of this `number`, from 1 on.
    pub(super) fn observe(&mut self, row: Features<'_>, number: u64) {
        if number == 1 {
            let late = |&id| LateColumn { id, start: None, numbers: Vec::new(), turns: 0 };
            self.0 = row.missing.iter().map(late).collect();
        }
        if self.are_blank_in(row) {
            return;
        }
        let blanks: HashSet<_> = row.missing.iter().collect();
        if number <= AutoLearner::WARM_UP_ROWS as u64 {
            // The learner finds these columns' origins in its first rows.
            return self.0.retain(|column| blanks.contains(&column.id));
        }
        let values: HashMap<_, _> = row.indices.iter().zip(row.values).collect();
        for column in self.0.iter_mut().filter(|it| !blanks.contains(&it.id)) {
            column.start.get_or_insert(number);
            column.numbers.push(values.get(&column.id).map_or(0.0, |&&value| value));
        }
    }

    /// Has the learner told the id and the numbers of each whose turn has come by the row of this `number`. One that
    /// is still mostly blank is passed over, since its later blanks put the learner right.
    pub(super) fn tell(
        &mut self,
        number: u64,
        mut tell: impl FnMut(u32, &[f64]) -> Result<()>,
    ) -> Result<()> {
        for column in &mut self.0 {
            let rows = column.start.map_or(0, |start| number.saturating_sub(start - 1));
            let turns = TURNS.partition_point(|&turn| turn <= rows);
            if replace(&mut column.turns, turns) < turns && 2 * column.numbers.len() as u64 > rows {
                tell(column.id, &column.numbers)?;
            }
        }
        self.0.retain(|column| column.turns < TURNS.len());
        Ok(())
    }

    pub(super) fn are_valid(&self, features: usize) -> bool {
        let is_number = |number: &f64| number.abs() <= Row::VALUE_LIMIT;
        self.0.iter().all(|it| {
            (it.id as usize) < features && it.start != Some(0) && it.numbers.iter().all(is_number)
        })
    }
}
