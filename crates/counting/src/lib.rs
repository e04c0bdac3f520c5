//! Counts and samples the vertex covers, independent sets and cliques of a graph: exactly where
//! that is within reach, and otherwise with checked error bars.
//!
//! A [`Question`] names a graph, a kind of set and the weights. [`Options`] say whether the
//! answer must be exact, and a [`Control`](vsets_graph_core::Control) limits, cancels and watches
//! the call. The [`Answer`] is either exact or estimated.
//!
//! | Call | Gives |
//! | --- | --- |
//! | [`count`] | The total |
//! | [`count_by_size`], [`count_of_size`] | The count of each size, or of one |
//! | [`marginals()`] | Each vertex's chance to be in a random set |
//! | [`Sampler`] | Random sets |
//! | [`count_shard`], [`merge`] | The total in parts, for a cluster |
//!
//! ```
//! use vsets_counting::{Answer, Options, Question, Sets, count};
//! use vsets_graph_core::{Control, generators};
//!
//! let graph = generators::king(8, 8);
//! match count(&Question::new(&graph, Sets::Covers), &Options::default(), &Control::default())? {
//!     Answer::Exact(count, _) => println!("exactly {count}"),
//!     Answer::Estimated(report) => println!("ln(count) is in {:?}", report.estimate?.ln_interval),
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Calls run on the current rayon pool, and their answers do not depend on its size. They stop
//! within moments when told to, but not in the middle of one product of very long polynomials.

mod algebra;
mod bounds;
mod branching;
mod budget;
mod cliques;
mod instance;
mod marginals;
mod meter;
mod order;
mod periphery;
mod plan;
mod precision;
mod question;
mod reduce;
mod remainder;
mod sample;
mod scale;
mod shard;
mod sizes;
mod slice;
mod solver;
mod sweep;
#[cfg(test)]
mod tests;
mod total;

pub use algebra::fraction::{ln_of, sum_of};
pub use bounds::bounds;
pub use marginals::marginals;
pub use question::{Answer, Error, Method, Options, Question, Rational, Sets, Weights};
pub use sample::Sampler;
pub use shard::{MergeError, Piece, Shard, count_shard, merge};
pub use sizes::{count_by_size, count_of_size};
pub use slice::Share;
pub use solver::Engines;
pub use total::count;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
