//! Sharing out what features of several columns add: crosses, trees and hashed slots.
//!
//! The columns of the typical row take the row's own cells one at a time, and each is credited with
//! the change that it makes. Over all orders, the mean of that is its Shapley value. An order and its
//! reverse already give it exactly where no more than two columns act together. In every order the
//! changes add up to the whole.

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_xoshiro::Xoshiro256PlusPlus;
use regretless_data::{Encoder, Example, FeatureColumn, OwnedValue, Record, RowBuffer, Value};

use crate::Result;

/// The orders that are tried, each with its reverse, where more than two columns act together.
const ORDERS: usize = 4;

#[derive(Clone, Debug)]
pub(super) struct Entangled {
    encoder: Encoder,
    /// The name, the position and the typical cell of each feature column.
    typical: Vec<(String, usize, OwnedValue)>,
    /// Each lists those of them that are entangled.
    orders: Vec<Vec<usize>>,
}

impl Entangled {
    /// There is none if each column's features are its own.
    pub(super) fn among(
        row: &[(FeatureColumn<'_>, OwnedValue)],
        encoder: &Encoder,
    ) -> Option<Self> {
        let mut order: Vec<_> = (0..row.len()).filter(|&at| row[at].0.is_entangled()).collect();
        let layout = encoder.schema().layout();
        let is_pairwise = !layout.trees() && layout.column_crosses().iter().all(|it| it.len() == 2);
        let (mut random, mut orders) = (Xoshiro256PlusPlus::seed_from_u64(0), Vec::new());
        for _ in 0..if is_pairwise { 1 } else { ORDERS } {
            order.shuffle(&mut random);
            orders.extend([order.clone(), order.iter().rev().copied().collect()]);
        }
        let typical = row.iter().map(|(it, cell)| (it.name().into(), it.position(), cell.clone()));
        (!order.is_empty()).then(|| Self {
            encoder: encoder.clone(),
            typical: typical.collect(),
            orders,
        })
    }

    /// Parts of the share of each column, by its position. `joint` gives what the shared features add
    /// in a row, which is `own` in the row that has these `cells`.
    pub(super) fn shares(
        &self,
        cells: &[Value<'_>],
        own: f64,
        joint: impl Fn(&Example<'_>) -> Result<f64>,
        buffer: &mut RowBuffer,
    ) -> Result<Vec<(usize, f64)>> {
        let typical: Vec<_> = self.typical.iter().map(|it| (it.0.as_str(), it.2.value())).collect();
        let mut joint_of =
            |row: &[(&str, Value<'_>)]| joint(&self.encoder.encode(Record::named(row), buffer)?);
        let (start, mut shares) = (joint_of(&typical)?, Vec::new());
        let cell = |at: usize| cells.get(at).copied().unwrap_or_default();
        for order in &self.orders {
            let (mut row, mut before) = (typical.clone(), start);
            let mut unusual = order.iter().filter(|&&at| cell(at) != typical[at].1).peekable();
            while let Some(&at) = unusual.next() {
                row[at].1 = cell(at);
                let after = if unusual.peek().is_some() { joint_of(&row)? } else { own };
                shares.push((self.typical[at].1, (after - before) / self.orders.len() as f64));
                before = after;
            }
        }
        Ok(shares)
    }
}
