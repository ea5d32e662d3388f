//! The kinds of column. To add one, write its file, and name it in the list at the end of this one.

use serde::{Deserialize, Serialize};

use super::{Column, Fields, Sink};
use crate::fault::Fault;

/// A way to turn a column into features. A value of the type is one column's plan, such as the
/// knots of a curve. It is saved with the model, and no row changes it.
pub(crate) trait ColumnKind {
    /// Adds the features of the column at `position`. It may read any column of the row, and should
    /// not allocate.
    fn encode(&self, position: usize, row: &impl Fields, sink: &mut impl Sink)
    -> Result<(), Fault>;

    /// Whether [`Self::encode`] can give this part. A saved feature that it cannot is refused.
    fn has_part(&self, part: &str) -> bool;

    /// The name that users see for a part.
    fn name(&self, column: &str, part: &str) -> String {
        plain_name(column, part)
    }

    /// Whether the cells are numbers, and so show a file's decimal mark.
    fn reads_numbers(&self) -> bool;

    /// Whether a saved plan can be followed in a table of these columns.
    fn is_valid(&self, _columns: &[Column]) -> bool {
        true
    }
}

fn plain_name(column: &str, part: &str) -> String {
    if part.is_empty() { column.to_owned() } else { format!("{column}={part}") }
}

macro_rules! kinds {
    ($($module:ident::$kind:ident,)*) => {
        $(pub(crate) mod $module;)*

        /// A kind with its plan, saved under its name in lower case.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(rename_all = "lowercase")]
        pub(crate) enum AnyKind {
            $($kind($module::$kind),)*
        }

        impl ColumnKind for AnyKind {
            #[inline(always)]
            fn encode(
                &self,
                position: usize,
                row: &impl Fields,
                sink: &mut impl Sink,
            ) -> Result<(), Fault> {
                match self { $(Self::$kind(kind) => kind.encode(position, row, sink),)* }
            }

            fn has_part(&self, part: &str) -> bool {
                match self { $(Self::$kind(kind) => kind.has_part(part),)* }
            }

            fn name(&self, column: &str, part: &str) -> String {
                match self { $(Self::$kind(kind) => kind.name(column, part),)* }
            }

            fn reads_numbers(&self) -> bool {
                match self { $(Self::$kind(kind) => kind.reads_numbers(),)* }
            }

            fn is_valid(&self, columns: &[Column]) -> bool {
                match self { $(Self::$kind(kind) => kind.is_valid(columns),)* }
            }
        }
    };
}

kinds! {
    categorical::Categorical,
    curve::Curve,
    date::Date,
    numeric::Numeric,
    revised::Revised,
    text::Text,
}
