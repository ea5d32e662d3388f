//! Settling a source's columns, once for all its parts.

use std::collections::VecDeque;

use regretless_readers::{
    Cells, Excerpt, Names, Progress, Storage, Totals,
    cells::CellRules,
    csv::Dialect,
    input::{Chunker, Content, Opening, Part, Partition},
    jsonl::Lines,
};

use super::{Binding, Typing, places, roles};
use crate::{
    Layout, Message, Result, Value,
    columns::{Column, Role, declared_role, news_of},
    fault,
    job::Job,
    limits, notices,
};

/// What the parts so far have settled.
pub(crate) struct Binder<'a> {
    pub(crate) job: &'a Job,
    /// The job's, as the current part is written.
    pub(crate) layout: Layout,
    /// Empty until a table has been read.
    pub(crate) columns: Vec<Column>,
    pub(crate) dialect: Option<Dialect>,
    /// What the folders of the current part say of it.
    partition: Vec<Partition>,
    /// The parts after the current one.
    later: VecDeque<Part>,
    /// Whether the current part is not the first that has rows.
    has_bound: bool,
    pub(crate) warnings: Vec<Message>,
}

impl<'a> Binder<'a> {
    pub(crate) fn new(job: &'a Job, parts: Vec<Part>) -> Self {
        let (layout, columns, dialect) = (job.layout.clone(), job.columns.clone(), job.dialect);
        Self {
            job,
            layout,
            columns,
            dialect,
            partition: Vec::new(),
            later: parts.into(),
            has_bound: false,
            warnings: Vec::new(),
        }
    }

    pub(crate) fn next_part(&mut self) -> Option<Part> {
        let part = self.later.pop_front()?;
        self.partition.clone_from(&part.partition);
        Some(part)
    }

    /// Opens the current part.
    pub(crate) fn open(&mut self, part: Part) -> Result<Content> {
        let content = self.open_with(part, &self.job.progress)?;
        self.layout.conventions = content.written_as(&self.job.layout.conventions);
        Ok(content)
    }

    /// Whether rows should flow at once, as those of a pipe should if the columns are known.
    pub(crate) fn is_live(&self) -> bool {
        !self.columns.is_empty() && self.job.progress.total_bytes().is_none()
    }

    /// Whether a new column is learned from. Only the first part may bring one, since a later pass must
    /// find it in all.
    fn takes_columns(&self) -> bool {
        self.job.mode.is_training() && !self.has_bound && self.layout.header() != Some(false)
    }

    pub(crate) fn threads(&self) -> usize {
        self.job.options.thread_count()
    }

    pub(crate) fn cell_rules(&self) -> CellRules {
        CellRules::new(&self.layout.conventions, self.job.rules.edition)
    }

    /// The columns of a model's first table. If `sample` is short, later parts fill it up.
    pub(crate) fn choose_columns(&mut self, mut sample: Cells) -> Result<Vec<Column>> {
        for part in self.later.iter().map_while(Part::again) {
            if sample.is_complete() {
                break;
            }
            // A part that cannot be read is reported when its turn comes.
            if let Some(mut later) = self.sample_of(part) {
                Totals::take_from(&mut later, self.threads());
                sample.extend(&later);
            }
        }
        roles::choose(&sample, &self.partitions(&sample.names), self.job, &mut self.warnings)
    }

    /// The known columns and any new ones, for a table that starts with `sample`; and what to say of those.
    pub(crate) fn known_columns(&self, sample: &Cells) -> Result<(Vec<Column>, Vec<Message>)> {
        let (names, layout) = (&sample.names, &self.job.layout);
        let mut columns = places::with_targets(&self.columns, names, layout, self.job.mode)?;
        let (index, known, mut typing) =
            (Names::new(names), columns.len(), Typing::new(sample, None, layout));
        for name in places::unknown_names(&columns, names).iter().filter(|_| self.takes_columns()) {
            let role =
                declared_role(name, layout, &columns, |own| names.iter().any(|it| it == own));
            columns.extend(index.find(name)?.map(|position| typing.column(position, role)));
        }
        let news = news_of(&columns[known..]);
        Ok((columns, news.into_iter().chain(typing.warnings()).collect()))
    }

    /// The binding of `columns` to a table that has these `names`.
    pub(crate) fn by_name(&self, columns: Vec<Column>, names: &[String]) -> Result<Binding> {
        Binding::by_name(columns, names, &self.partition_beside(names), self.job, self.cell_rules())
    }

    /// Reads the first rows of JSON Lines, and gives the reader for all of them with its binding, if there are any.
    pub(crate) fn open_lines(&mut self, text: Chunker) -> Result<Option<(Lines, Binding)>> {
        let (mut lines, mut sample) = Lines::new(text, self.is_live(), &self.cell_rules())?;
        if sample.rows() == 0 {
            return Ok(None);
        }
        // A row may leave out what is null, so a key that these rows lack is no fault.
        let absent = self.absent_columns(&sample.names);
        self.warnings.extend(self.misnaming(&absent, &sample.names)?);
        for name in absent {
            lines.expect_key(name.clone());
            sample.insert_blank_column(sample.names.len(), name, Storage::Values);
        }
        if self.job.mode.is_training() {
            lines.take_new_keys();
        }
        Ok(Some((lines, self.bind(sample)?)))
    }

    /// Binds a table that has typed cells, and whose first rows are `sample`.
    pub(crate) fn bind(&mut self, mut sample: Cells) -> Result<Binding> {
        let (totals, names) =
            (Totals::take_from(&mut sample, self.threads()), sample.names.clone());
        if names.len() > limits::COLUMNS {
            return Err(fault::many_columns());
        }
        let mut cells = self.cell_rules();
        let is_first = self.columns.is_empty();
        if self.layout.decimal_comma().is_none() {
            cells.decimal =
                Dialect::among_strings(self.dialect.filter(|_| !is_first), &sample, cells.edition);
        }
        let (columns, news) = if is_first {
            (self.choose_columns(sample)?, Vec::new())
        } else {
            self.known_columns(&sample)?
        };
        self.warnings.extend(news);
        if is_first {
            self.dialect = Some(Dialect::of_strings(cells.decimal));
        }
        let mut binding = self.by_name(columns, &names)?;
        binding.cells = cells;
        binding.skip_totals(totals);
        self.settle(&binding.columns, &names);
        Ok(binding)
    }

    /// Adopts `columns`, which a table that has these `names` is read by.
    pub(crate) fn settle(&mut self, columns: &[Column], names: &[String]) {
        let partition = self.partition.iter().filter(|it| it.is_column).map(|it| it.name.clone());
        let new = places::unknown_names(columns, &[names, &partition.collect::<Vec<_>>()].concat());
        if self.job.mode.is_training() && !new.is_empty() {
            let new = Excerpt::list(&new);
            self.warnings
                .push(format!("columns that the model lacks are not learned from: {new}").into());
        }
        (self.columns, self.has_bound) = (columns.to_vec(), true);
    }

    /// The names of the known columns that are read, and are neither among `names` nor in a folder's.
    fn absent_columns(&self, names: &[String]) -> Vec<String> {
        let all: Vec<_> =
            names.iter().chain(self.partition.iter().map(|it| &it.name)).cloned().collect();
        let (index, read) = (Names::new(&all), self.columns.iter().filter(|it| it.role.is_read()));
        read.filter(|it| matches!(index.find(&it.name), Ok(None)))
            .map(|it| it.name.clone())
            .collect()
    }

    /// A warning if rows lack `absent` columns while they have unknown `names`, as after a typo.
    ///
    /// It is an error if they have none of the model's features.
    fn misnaming(&self, absent: &[String], names: &[String]) -> Result<Option<Message>> {
        let features = self.columns.iter().filter(|it| it.role.is_read() && !it.role.is_target());
        let (lacking, given): (Vec<_>, Vec<_>) =
            features.map(|it| it.name.clone()).partition(|it| absent.contains(it));
        let unknown = places::unknown_names(&self.columns, names);
        match lacking.first().filter(|_| !unknown.is_empty()) {
            Some(name) if given.is_empty() => {
                Err(fault::missing_column(Excerpt::of(name), Excerpt::list(names)))
            }
            first => Ok(first.map(|_| notices::misnaming(&lacking, &unknown))),
        }
    }

    /// What the current part's folders say of the columns that its own `names` lack.
    fn partition_beside(&self, names: &[String]) -> Vec<&Partition> {
        let names = Names::new(names);
        self.partition.iter().filter(|it| matches!(names.find(&it.name), Ok(None))).collect()
    }

    /// The columns that the names of folders give, with a row for each part.
    fn partitions(&self, names: &[String]) -> Cells {
        let has_header = self.layout.header() != Some(false);
        let mut own = self.partition_beside(names);
        own.retain(|it| it.is_column && has_header);
        let mut sample = Cells::new(own.iter().map(|it| (it.name.clone(), Storage::Values)));
        let rules = self.cell_rules();
        for partition in
            [&self.partition].into_iter().chain(self.later.iter().map(|it| &it.partition))
        {
            let value =
                |at: usize| partition.iter().find(|it| it.name == own[at].name).map(|it| &it.value);
            sample.push_values(0, |at| rules.value(Value::from(value(at))));
        }
        sample
    }

    fn open_with(&self, part: Part, progress: &Progress) -> Result<Content> {
        let (conventions, wanted) =
            (&self.job.layout.conventions, &|names: &[String]| self.wanted(names));
        part.open(Opening {
            progress,
            conventions,
            edition: self.job.rules.edition,
            wanted,
            threads: self.threads(),
        })
    }

    /// Which of a table's columns may be read, and so are worth decoding.
    fn wanted(&self, names: &[String]) -> Vec<bool> {
        let (layout, is_first) = (&self.job.layout, self.columns.is_empty());
        let takes_all =
            is_first || self.takes_columns() || Role::Label.position_in(&self.columns).is_none();
        let (index, mut wanted) = (Names::new(names), vec![takes_all; names.len()]);
        let read = self.columns.iter().filter(|it| it.role.is_read()).map(|it| it.name.as_str());
        let read = read.chain(layout.weight_column()).chain(self.job.options.id_column.as_deref());
        let ignored = layout.ignored().iter().map(|name| (name.as_str(), false));
        let unread =
            self.columns.iter().filter(|it| !it.role.is_read()).map(|it| (it.name.as_str(), false));
        for (name, is_wanted) in ignored.chain(unread).chain(read.map(|name| (name, true))) {
            if let Ok(Some(position)) = index.find(name) {
                wanted[position] = is_wanted;
            }
        }
        wanted
    }

    fn sample_of(&self, part: Part) -> Option<Cells> {
        let content = self.open_with(part, &Progress::default()).ok()?;
        content.first_rows(&self.job.layout.conventions, self.job.rules.edition).ok()
    }
}
