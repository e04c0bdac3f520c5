//! Counts, samples and lists the covers, independent sets, cliques, dominating sets and matchings
//! of a graph: exactly where that is within reach, and otherwise with checked error bars.
//!
//! A [`Question`] names a graph, a kind of set and the weights. [`Options`] say whether the
//! answer must be exact, and a [`Control`] limits, cancels and watches the call. The [`Answer`] is
//! either exact or estimated.
//!
//! | Call | Gives |
//! | --- | --- |
//! | [`count`] | The total |
//! | [`count_by_size`], [`count_of_size`] | The count of each size, or of one |
//! | [`count_optimal`] | The optimum, and the number of sets that reach it |
//! | [`marginals()`], [`marginals_of_size`] | Each vertex's chance to be in a random set |
//! | [`Sampler`] | Random sets |
//! | [`Lister`] | Every set |
//! | [`find()`] | One optimal set |
//! | [`count_shard`], [`Shard::new`], [`merge`] | A count in parts, for a cluster |
//!
//! ```
//! use vsets_counting::{Answer, Control, Options, Question, Sets, count, generators};
//!
//! let graph = generators::king(8, 8);
//! match count(&Question::new(&graph, Sets::Covers), &Options::default(), &Control::default())? {
//!     Answer::Exact(count, _) => println!("exactly {count}"),
//!     Answer::Estimated(report) => println!("ln(count) is in {:?}", report.estimate?.ln_interval),
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Calls run on the current rayon pool, and their answers do not depend on its size. The exception
//! is a count so near its memory limit that the threads' tables decide whether it is sliced: that
//! changes no exact value, but may change whether it fits the budget, and which sets a seed draws.

mod answer;
mod heaviest_matching;
mod kinds;
#[cfg(feature = "machine")]
mod machine;
mod objective;
mod options;
mod policy;
mod question;
mod questions;
#[cfg(feature = "serde")]
pub mod report;
mod sampled;

pub use answer::{Answer, Error};
pub use kinds::Sets;
#[cfg(feature = "machine")]
pub use machine::available_memory;
pub use options::{Method, Options, Precision};
pub use question::{Question, Scope, Subject};
pub use questions::*;
pub use vsets_exact::{
    BigInt, Engine, Engines, Rational, Share, WeightError, Weights, ln_of, parse_weight, sum_of,
    weight_from_f64,
};
pub use vsets_graph_core::{self as graph_core, Control, Graph, Stopped, VertexSet, generators};
pub use vsets_sis::{
    self as sis, Bounds, BySize, Doubt, Estimate, Marginals, Report, SizeEstimate,
};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
