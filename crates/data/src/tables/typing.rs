//! From a column's first values to its type and its notation. Every source of rows comes here.

use std::{
    collections::{BTreeMap, HashSet},
    sync::Arc,
};

use regretless_readers::{
    Cells, Storage,
    cells::{
        Census, Dress, Dressed, Edition, Extremes, Kind, MOST_SPELLINGS, Notation, Start, category,
        is_number,
    },
    number,
};

use super::advice::Doubt;
use crate::{
    Labels, Layout, Message, Value,
    columns::{Column, ColumnKind, Role},
    notices, planner,
};

/// Numbers with a unit are categories if there are fewer different ones, as with `3G` and `36 months`.
const LEAST_MEASURES: usize = 12;
/// Numbers are versions only if there are at most so many different ones.
const MOST_VERSIONS: usize = 64;

/// Gives the columns of one sample their types.
pub(crate) struct Typing<'a> {
    sample: &'a Cells,
    layout: &'a Layout,
    /// The rank of each row's label, from 0 to 1.
    outcomes: Vec<f64>,
    doubts: BTreeMap<Doubt, Vec<String>>,
    codes: Vec<Message>,
}

impl<'a> Typing<'a> {
    /// `label` is the position of the labels, if the sample has them.
    pub(crate) fn new(sample: &'a Cells, label: Option<usize>, layout: &'a Layout) -> Self {
        let outcomes =
            label.map_or_else(|| vec![0.0; sample.rows()], |it| ranks(sample.column(it)));
        Self { sample, layout, outcomes, doubts: BTreeMap::new(), codes: Vec::new() }
    }

    /// The column at `position`, with the role that was `declared`, or else the one that it shows.
    pub(crate) fn column(&mut self, position: usize, declared: Option<Role>) -> Column {
        let examined = self.examine(position, declared);
        self.note(examined)
    }

    /// The same for all columns, with up to so many `threads`.
    pub(crate) fn columns(&mut self, declared: &[Option<Role>], threads: usize) -> Vec<Column> {
        let examined =
            self.sample.each_column(threads, |at| self.examine(at, declared[at].clone()));
        examined.into_iter().map(|it| self.note(it)).collect()
    }

    /// Keeps what there is to say of a column.
    fn note(&mut self, (column, doubt): (Column, Option<Doubt>)) -> Column {
        if let Some(doubt) = doubt {
            self.doubts.entry(doubt).or_default().push(column.name.clone());
        }
        self.codes.extend(column.notation.code.map(|code| notices::code(&column.name, code)));
        column
    }

    fn examine(&self, position: usize, declared: Option<Role>) -> (Column, Option<Doubt>) {
        let (name, mut notation) = (&self.sample.names[position], Notation::default());
        let texts: Vec<_> = self.sample.texts(position).collect();
        // Most columns of a wide table are, and this spares them the closer looks.
        let are_decimals = texts.iter().all(|it| number::plain_decimals(it.as_bytes()).is_some());
        let (role, doubt) = match declared {
            Some(role) => (role, None),
            None => self.shown_role(position, (&texts, are_decimals), &mut notation.start),
        };
        let holds_classes = role == Role::Label && *self.layout.labels() == Labels::Classes;
        if holds_classes || role == Role::CATEGORICAL {
            let census = self.census(position, holds_classes);
            notation.case = census.case();
            // A slot has no name to compare a new spelling with.
            let is_hashed =
                self.layout.bits().is_some() && 2 * census.distinct() <= self.sample.rows();
            let is_listed = if holds_classes {
                census.has_variants()
            } else {
                is_hashed && census.distinct() > 0
            };
            notation.spellings =
                is_listed.then(|| Arc::new(census.spellings(notation.case, MOST_SPELLINGS)));
        } else if !are_decimals
            && (role.is_target() || role.kind().is_some_and(ColumnKind::reads_numbers))
        {
            notation.dress = commonest_dress(&texts);
            if notation.dress.is_some() {
                let amounts: Vec<_> = texts.iter().filter_map(|it| Dressed::of(it)).collect();
                notation.groups_by_points = Dressed::are_grouped_by_points(&amounts);
            }
        }
        if role == Role::NUMERIC && self.layout.finds_codes() {
            let number = |cell: Value<'_>| {
                if let Value::Text(text) = cell {
                    number::float(text.as_bytes())
                } else {
                    cell.number()
                }
            };
            notation.code = self
                .sample
                .numbers(position, |it| number(it).unwrap_or(f64::NAN))
                .into_iter()
                .collect::<Extremes>()
                .rare_code();
        }
        (Column::new(name, role).with_notation(notation), doubt)
    }

    /// Gives an [open](Start::Open) column the type of its values at `position`, if there are any.
    pub(crate) fn settle(&mut self, column: &mut Column, position: usize) {
        let settled = self.column(position, None);
        if settled.notation.start != Start::Open {
            column.role = settled.role;
            column.notation = Notation { start: Start::Late, ..settled.notation };
        }
    }

    /// One warning for each doubt about the columns so far.
    pub(crate) fn warnings(self) -> impl Iterator<Item = Message> {
        self.doubts.into_iter().map(|(doubt, names)| doubt.warning(&names)).chain(self.codes)
    }

    fn shown_role(
        &self,
        position: usize,
        (texts, are_decimals): (&[&str], bool),
        start: &mut Start,
    ) -> (Role, Option<Doubt>) {
        let present = self.sample.column(position).filter(|it| *it != Value::Missing).count();
        let kind = match self.sample.storage[position] {
            _ if Storage::is_unnamed_index(&self.sample.names[position]) => {
                return (Role::Ignored, None);
            }
            Storage::Index => return (Role::Ignored, Some(Doubt::Index)),
            Storage::Categories => Kind::Text,
            _ if present == 0 => {
                *start = Start::Open;
                Kind::Numbers
            }
            Storage::Numbers => Kind::Numbers,
            _ if self.holds_codes(position, texts) => Kind::Text,
            _ if are_decimals && texts.len() == present || are_measures(texts, present) => {
                Kind::Numbers
            }
            _ => Kind::of_values(self.sample.column(position)),
        };
        match kind {
            Kind::Numbers => match Doubt::of_numbers(texts) {
                Some(Doubt::Codes)
                    if self.layout.expand()
                        && texts.iter().all(|it| number::is_digits(it.as_bytes())) =>
                {
                    (Role::CATEGORICAL, None)
                }
                doubt => (Role::NUMERIC, doubt),
            },
            Kind::Mixed => (Role::CATEGORICAL, Some(Doubt::Mixed)),
            Kind::Text if self.layout.expand() && planner::expands(texts) => {
                (Role::CATEGORICAL, None)
            }
            Kind::Text => (
                Role::CATEGORICAL,
                Doubt::of_categories(texts).filter(|&it| it != Doubt::Ids || !self.layout.expand()),
            ),
        }
    }

    /// Whether texts that look like numbers are names, as postcodes and versions are.
    fn holds_codes(&self, position: usize, texts: &[&str]) -> bool {
        let storage = self.sample.storage[position];
        let is_whole = |text: &&str| number::is_digits(text.as_bytes());
        let has_only_whole_numbers =
            || texts.iter().any(is_whole) && texts.iter().all(|it| is_whole(it) || !is_amount(it));
        let has_versions = || {
            let mut seen = HashSet::new();
            // A few spellings share one name, so this only spares the census of a column of amounts.
            if texts.iter().any(|it| seen.insert(it) && seen.len() > 4 * MOST_VERSIONS) {
                return false;
            }
            let census = self.census(position, false);
            let (has_twins, are_told_apart) = census.padded_twins();
            census.distinct() <= MOST_VERSIONS
                && (are_told_apart || has_twins && storage == Storage::Strings)
        };
        match storage {
            Storage::Strings if has_only_whole_numbers() => true,
            Storage::Values if Doubt::of_numbers(texts).is_some() && has_only_whole_numbers() => {
                true
            }
            _ => texts.iter().any(|it| it.ends_with('0') && it.contains('.')) && has_versions(),
        }
    }

    fn census(&self, position: usize, holds_classes: bool) -> Census<'a> {
        let cells = self.sample.column(position).zip(&self.outcomes);
        Census::of(cells.filter_map(|(cell, &outcome)| {
            let (cell, outcome) =
                if holds_classes { (category::unsigned(cell), 0.0) } else { (cell, outcome) };
            Some((category::spelling(cell, Edition::LATEST)?, outcome))
        }))
    }
}

fn is_amount(text: &str) -> bool {
    is_number(text.as_bytes()) || Dressed::of(text).is_some_and(|it| it.is_surely_number())
}

/// Whether all `present` cells are numbers, and most have one unit or a magnitude, as `5.09 kg` has.
fn are_measures(texts: &[&str], present: usize) -> bool {
    let mut measures = Vec::new();
    for text in texts.iter().filter(|it| !is_number(it.as_bytes())) {
        let Some(dressed) = Dressed::of(text) else { return false };
        measures.push(dressed);
    }
    let dresses: HashSet<_> = measures.iter().filter_map(Dressed::dress).collect();
    let distinct = measures.iter().map(|it| it.digits).collect::<HashSet<_>>().len();
    let is_varied = distinct >= LEAST_MEASURES
        || distinct == present && measures.iter().all(Dressed::is_measurement);
    dresses.len() == 1 && 2 * measures.len() > present && is_varied
}

/// Any other is then refused on its own line.
fn commonest_dress(texts: &[&str]) -> Option<Dress> {
    let mut counts = BTreeMap::<_, usize>::new();
    let dressed =
        texts.iter().filter(|it| !is_number(it.as_bytes())).filter_map(|it| Dressed::of(it));
    for (dress, is_money) in
        dressed.filter_map(|it| Some((it.dress()?, it.is_money() && it.is_surely_number())))
    {
        *counts.entry((is_money, dress)).or_default() += 1;
    }
    counts.first_key_value()?;
    let nonzero = texts.iter().filter(|it| number::float(it.as_bytes()) != Some(0.0)).count();
    // A stray such as `5k` or `12%` among plain numbers has another scale, and a currency has not.
    let worn = counts.into_iter().filter(|&((is_money, _), count)| is_money || 2 * count > nonzero);
    worn.max_by_key(|&(_, count)| count).map(|((_, dress), _)| dress)
}

/// The share of `labels` that come before each: numbers by size, and then texts in any letter case.
fn ranks<'a>(labels: impl Iterator<Item = Value<'a>>) -> Vec<f64> {
    let key = |label| match label {
        Value::Text(text) => number::float(text.as_bytes())
            .map_or_else(|| (f64::MAX, Some(text.to_lowercase())), |it| (it, None)),
        other => (other.number().unwrap_or(f64::MIN), None),
    };
    let order = |left: &(f64, Option<String>), right: &(f64, Option<String>)| {
        left.0.total_cmp(&right.0).then_with(|| left.1.cmp(&right.1))
    };
    let keys: Vec<_> = labels.map(key).collect();
    let mut sorted: Vec<_> = keys.iter().collect();
    sorted.sort_by(|left, right| order(left, right));
    keys.iter()
        .map(|key| sorted.partition_point(|it| order(it, key).is_lt()) as f64 / keys.len() as f64)
        .collect()
}
