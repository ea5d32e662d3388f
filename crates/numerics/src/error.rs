//! The error of a check or a kernel.

/// The result of a check or a kernel.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a check refused its argument, or a kernel could not finish.
///
/// It is exhaustive, so that a conversion from it cannot forget a case.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    /// A number broke the rule for its role.
    #[error("{name} must be {rule}, but is {value:?}")]
    InvalidNumber {
        /// The role of the number.
        name: &'static str,
        /// What it must be.
        rule: &'static str,
        /// What it is.
        value: f64,
    },
    /// One entry of a vector broke the rule for its role.
    #[error("entry {index} of {name} must be {rule}, but is {value:?}")]
    InvalidEntry {
        /// The role of the vector.
        name: &'static str,
        /// The position of the first bad entry.
        index: u64,
        /// What it must be.
        rule: &'static str,
        /// What it is.
        value: f64,
    },
    /// A vector has the wrong number of entries.
    #[error("{name} has {actual} entries where {expected} are needed")]
    LengthMismatch {
        /// The role of the vector.
        name: &'static str,
        /// The length it must have.
        expected: usize,
        /// The length it has.
        actual: usize,
    },
    /// An iterative solver ran out of iterations.
    #[error("{solver} did not converge: its residual is {residual:e}")]
    NotConverged {
        /// What was being solved.
        solver: &'static str,
        /// How far its optimality condition was from holding.
        residual: f64,
    },
    /// A table could not grow.
    #[error("there is not enough memory for the features")]
    OutOfMemory,
}
