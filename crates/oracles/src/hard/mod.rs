//! The sequences behind the lower bounds on regret.

mod euclidean_trap;
mod preconditioner;
mod random_signs;
mod rectangle;

pub use euclidean_trap::EuclideanTrap;
pub use preconditioner::Preconditioner;
pub use random_signs::RandomSigns;
pub use rectangle::RectangleSigns;
