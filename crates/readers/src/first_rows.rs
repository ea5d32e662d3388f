//! The first rows of a table, whatever its format.

use crate::{
    Cells, Conventions, Progress, Result, Source,
    cells::{CellRules, Edition},
    csv::Head,
    input::{Content, Opening},
    jsonl,
};

impl Cells {
    /// The first rows of `source`: about a thousand, or fewer if they are long.
    pub fn first_of(source: Source, conventions: &Conventions) -> Result<Self> {
        let (progress, edition, wanted) =
            (&Progress::default(), Edition::LATEST, &|names: &[String]| vec![true; names.len()]);
        let content = source.into_parts()?.0.remove(0).open(Opening {
            threads: 1,
            progress,
            conventions,
            edition,
            wanted,
        })?;
        content.first_rows(conventions, edition)
    }
}

impl Content {
    /// As [`Cells::first_of`].
    pub fn first_rows(self, conventions: &Conventions, edition: Edition) -> Result<Cells> {
        let (conventions, rules) =
            (self.written_as(conventions), CellRules::new(conventions, edition));
        match self {
            Self::Text { mut text, is_sheet } => {
                if !is_sheet && jsonl::starts(&mut text)? {
                    return Ok(jsonl::Lines::new(text, false, &rules)?.1);
                }
                let head = Head::take(&mut text, &conventions)?;
                head.map_or(Ok(Cells::default()), |head| {
                    head.sample(conventions.header != Some(false), &rules)
                })
            }
            #[cfg(feature = "arrow-60")]
            Self::Batches(mut slices) => Ok(slices.sample(&rules)),
        }
    }
}
