//! The learners. Each asks for just the kinds of query that it uses.
//!
//! Theorems are those of Evans, Fellows, Clark and Wallis, "Algorithms for Learning and Teaching
//! Sets of Vertices in Graphs". Every learner ends on a "finished", and returns a hypothesis that
//! agrees with every answer that it was given, or else an [`Error::Contradiction`](crate::Error).

mod elimination;
mod fitting;
mod monotone;
mod tree;

pub use elimination::elimination;
pub use fitting::{brute_force, fitting};
pub use monotone::{neighborhoods, splitting};
pub use tree::{Order, Tree, TreeStatistics};
