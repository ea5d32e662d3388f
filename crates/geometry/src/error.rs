//! The error of every numerical operation.

/// The result of a numerical operation.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a numerical operation was refused or could not finish.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A number broke the rule for its role.
    #[error("{name} must be {rule}, but is {value:?}")]
    #[non_exhaustive]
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
    #[non_exhaustive]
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
    #[non_exhaustive]
    LengthMismatch {
        /// The role of the vector.
        name: &'static str,
        /// The length it must have.
        expected: usize,
        /// The length it has.
        actual: usize,
    },
    /// The arguments are valid one by one, but not together.
    #[error("{0}")]
    Incompatible(&'static str),
    /// A matrix that must be positive definite is not.
    #[error("the matrix is not positive definite")]
    NotPositiveDefinite,
    /// The objective falls for ever, or its minimizer is too large to represent.
    #[error("the problem has no finite minimizer")]
    Unbounded,
    /// An iterative solver ran out of iterations.
    #[error("{solver} did not converge: its residual is {residual:e}")]
    #[non_exhaustive]
    NotConverged {
        /// What was being solved.
        solver: &'static str,
        /// How far its optimality condition was from holding.
        residual: f64,
    },
}

impl Error {
    /// An [`Error::InvalidNumber`], which reads "`name` must be `rule`, but is `value`".
    pub fn invalid_number(name: &'static str, rule: &'static str, value: f64) -> Self {
        Self::InvalidNumber { name, rule, value }
    }

    /// An [`Error::InvalidEntry`].
    pub fn invalid_entry(name: &'static str, index: u64, rule: &'static str, value: f64) -> Self {
        Self::InvalidEntry { name, index, rule, value }
    }

    /// An [`Error::LengthMismatch`].
    pub fn length_mismatch(name: &'static str, expected: usize, actual: usize) -> Self {
        Self::LengthMismatch { name, expected, actual }
    }

    /// An [`Error::NotConverged`].
    pub fn not_converged(solver: &'static str, residual: f64) -> Self {
        Self::NotConverged { solver, residual }
    }
}

impl From<regretless_numerics::Error> for Error {
    #[cold]
    fn from(error: regretless_numerics::Error) -> Self {
        use regretless_numerics::Error as Kernel;
        match error {
            Kernel::InvalidNumber { name, rule, value } => {
                Self::InvalidNumber { name, rule, value }
            }
            Kernel::InvalidEntry { name, index, rule, value } => {
                Self::InvalidEntry { name, index, rule, value }
            }
            Kernel::LengthMismatch { name, expected, actual } => {
                Self::LengthMismatch { name, expected, actual }
            }
            Kernel::NotConverged { solver, residual } => Self::NotConverged { solver, residual },
            Kernel::OutOfMemory => {
                Self::Incompatible("there is not enough memory for the features")
            }
        }
    }
}
