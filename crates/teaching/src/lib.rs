//! Teaches a graph by examples, in the sense of Evans, Fellows, Clark and Wallis.
//!
//! [`Examples`] are sets labelled as in or out of a [`Family`](vsets_graph_core::Family), such as
//! the vertex covers. They *teach* a graph if every graph that gives them those labels has the same
//! family.
//!
//! - [`teach`] builds a small teaching set with a proven lower bound, or the smallest one.
//!   [`covering_independent_sets`] gives just its positives, which are a pairwise test suite.
//! - [`PaperExamples`] streams the paper's sets, and [`complete_graph_rival`] is its lower bound.
//! - [`verify`] decides whether any examples teach, and shows a [`Rival`] if they do not.
//! - [`learn`] rebuilds a graph from examples alone.
//!
//! ```
//! use vsets_graph_core::{Concept, Control, Family, generators};
//! use vsets_teaching::{Options, Verdict, learn, teach, verify};
//!
//! let (graph, control) = (generators::cycle(12), Control::default());
//! let family = Family::all(Concept::IndependentSet);
//! let examples = teach(&graph, family, &Options::default(), &control)?.examples;
//! assert_eq!(examples.negative.len(), 12);
//! assert!(examples.positive.len() < 10); // The paper's set has 54.
//!
//! assert_eq!(verify(&graph, &examples, &control)?, Verdict::Teaches);
//! assert_eq!(learn(&examples, &control)?, graph);
//! # Ok::<(), vsets_teaching::Error>(())
//! ```

mod consistent;
mod construct;
mod error;
mod examples;
pub mod limits;
#[cfg(feature = "serde")]
pub mod report;
mod scope;
mod set_list;
mod verify;

pub use consistent::learn;
pub use construct::{
    Options, PaperExamples, TeachingSet, complete_graph_rival, covering_independent_sets, teach,
};
pub use error::Error;
pub use examples::{Examples, Label};
pub use scope::CONCEPTS;
pub use set_list::SetList;
pub use verify::{Rival, Verdict, verify};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
