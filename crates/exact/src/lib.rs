//! Solves a model of variables, conflicts and clauses exactly, in any algebra.
//!
//! A [`Model`] has [`Rules`] that say which variables may be taken together, and [`Weights`]. A
//! [`Solver`] reduces it, splits it into components, plans each, and runs the best engine, in
//! slices if the memory requires. The engines only add and multiply, so the [`Algebra`] decides
//! the question.
//!
//! | Call | Algebra |
//! | --- | --- |
//! | [`Solver::total`] | Integers |
//! | [`Solver::by_size`], [`Solver::of_size`] | Polynomials |
//! | [`Solver::optimum`], [`Solver::of_size_or_extreme`] | The highest gain, with its count |
//! | [`Solver::marginals`] | Floats that remember their terms |
//! | [`Sampler`] | A recording of the operations |
//! | [`Lister`] | The same, or a search |
//! | [`Solver::share`], [`Piece::merge`] | Polynomials or integers, for a part of the slices |
//! | [`Solver::solve`] | Your own |
//!
//! Calls run on the current rayon pool. They stop within moments when told to, but not in the
//! middle of one product of very long polynomials.

mod algebra;
mod answers;
mod branching;
mod driver;
mod job;
mod listing;
mod meter;
mod model;
mod parts;
mod pivoting;
mod plan;
mod reduce;
mod rules;
mod scale;
mod sweep;
#[cfg(test)]
mod tests;
mod tuning;
mod weights;

pub use algebra::fraction::{Rational, common_denominator, ln_of, sum_of};
pub use algebra::{Semiring, Weight};
pub use answers::{Piece, Sampler, Share};
pub use driver::{Cost, Engines, Limits, Solver};
pub use job::Algebra;
pub use listing::Lister;
pub use meter::{Halt, rough_duration};
pub use model::{Members, Model};
pub use num_bigint::BigInt;
pub use plan::Engine;
pub use reduce::{Reduced, reduce_in_logarithms};
pub use rules::{Case, Cases, Group, Rules, Takes};
pub use scale::Sizing;
pub use vsets_graph_core as graph_core;
pub use weights::{WeightError, Weights, parse_weight, weight_from_f64};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
