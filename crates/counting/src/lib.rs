//! Counts the vertex covers, independent sets and cliques of a graph.

mod algebra;
mod branching;
mod cliques;
mod instance;
mod marginals;
mod meter;
mod order;
mod plan;
mod precision;
mod question;
mod reduce;
mod sample;
mod shard;
mod sizes;
mod slice;
mod solver;
mod sweep;
#[cfg(test)]
mod tests;
mod total;

pub use instance::ln_of;
pub use marginals::marginals;
pub use question::{Answer, Error, Method, Options, Question, Rational, Sets, Weights};
pub use sample::Sampler;
pub use shard::{MergeError, Piece, Shard, count_shard, merge};
pub use sizes::{count_by_size, count_of_size};
pub use slice::Share;
pub use solver::Engines;
pub use total::{bounds, count};
