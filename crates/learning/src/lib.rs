//! Exact learning of the vertex sets of a hidden graph, by asking a teacher.

mod circuit;
mod error;
mod hypothesis;
pub mod oracle;

pub use circuit::{Circuit, Gate};
pub use error::{Contradiction, Error};
pub use hypothesis::Hypothesis;
