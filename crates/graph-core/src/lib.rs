//! Graphs and vertex sets, shared by every layer of `vsets`.
//!
//! - [`Graph`] is an immutable undirected graph in O(n + m) memory. Vertices are `0..n`.
//! - [`BitGraph`] holds the same adjacency as bitset rows, for small or dense pieces.
//! - [`VertexSet`] is a subset of the vertices, and [`Concept`] names a kind of set and tests
//!   membership in it. A [`Family`] is a concept at every size or at one.
//! - [`Labels`] maps vertices to the names that they have in a file.
//! - [`generators`] builds named families and seeded random graphs.
//! - [`search`] has the exact searches that several layers need. The feature `sat` adds a SAT solver.
//! - [`bounds`] encloses the count of independent sets, in the logarithms of [`log_space`].
//! - [`Control`] carries the time limit, cancellation and progress of a long call.
//! - The feature `io` adds the module `io`, which reads and writes graph files, and the feature
//!   `petgraph` adds conversions to and from that crate.
//!
//! ```
//! use vsets_graph_core::{Concept, VertexSet, generators};
//!
//! let square = generators::cycle(4);
//! let diagonal = VertexSet::from_vertices(4, [0, 2]);
//! assert!(Concept::Cover.holds(&square, &diagonal));
//! assert!(Concept::IndependentSet.holds(&square, &diagonal.complement()));
//! ```

mod bit_graph;
pub mod bits;
pub mod bounds;
mod concept;
mod control;
mod family;
pub mod generators;
mod graph;
#[cfg(feature = "petgraph")]
mod interop;
#[cfg(feature = "io")]
pub mod io;
mod labels;
pub mod log_space;
pub mod random;
pub mod search;
mod vertex_set;

pub use bit_graph::BitGraph;
pub use concept::Concept;
pub use control::{Control, Progress, Stopped};
pub use family::Family;
pub use graph::{Graph, GraphError};
pub use labels::Labels;
pub use vertex_set::VertexSet;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
