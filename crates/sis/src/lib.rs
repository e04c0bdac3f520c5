//! Estimates the number of independent sets, and so of vertex covers, of a graph.
//!
//! [`estimate`] picks an estimator, runs it on all cores, and checks the result. Its [`Report`]
//! has bounds that hold for sure, and either an estimate with an interval or the [`Doubt`] that
//! made it refuse. Counts are natural logarithms throughout, so that none overflows.
//!
//! ```
//! use vsets_graph_core::{Control, generators};
//! use vsets_sis::{Options, estimate};
//!
//! let graph = generators::hypercube(7);
//! let unweighted = vec![0.0; graph.vertex_count()];
//! let report = estimate(&graph, &unweighted, &Options::default(), &Control::default())?;
//! let [low, high] = report.estimate?.ln_interval.map(f64::exp);
//! assert!(low < 78685477899897082403.0 && 78685477899897082403.0 < high);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! - [`estimate_by_size`], [`estimate_size`], [`estimate_marginals`] and [`sample`] answer other
//!   questions from the same chains.
//! - [`estimate_shard`] and [`merge`] split an estimate among processes.
//! - A [`Family`] answers the same questions for matchings, dominating sets and the like.
//! - [`bounds`] gives the sure bounds alone.
//! - [`slides`] has Vaisman's relaxation and sequential sampler, and [`estimate_with`] runs that
//!   sampler with a guide or a vertex order of your own.

mod anneal;
mod batches;
mod belief;
mod driver;
mod family;
mod greedy;
mod groups;
mod options;
mod pace;
mod planner;
mod population;
mod problem;
mod prospect;
mod questions;
mod report;
mod shard;
pub mod slides;
mod survey;
mod tally;
mod total;
mod verdict;

pub use family::{Family, Rule};
pub use options::{Error, Method, Options};
pub use questions::{
    BySize, Marginals, Samples, SizeEstimate, estimate_by_size, estimate_marginals, estimate_size,
    sample,
};
pub use report::{Bounds, Check, Doubt, Estimate, Estimator, Report, SetSizes, UpperEnd};
pub use shard::{Shard, estimate_shard, merge};
pub use tally::ln_lower_bound;
pub use total::{bounds, estimate, estimate_with};
pub use vsets_graph_core::bounds::ln_upper_bound;
pub use vsets_graph_core::log_space;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
