//! Exact learning of the vertex sets of a hidden graph, by asking a teacher.
//!
//! The model and the theorems are those of Evans, Fellows, Clark and Wallis, "Algorithms for
//! Learning and Teaching Sets of Vertices in Graphs".
//!
//! - A [`Family`](vsets_graph_core::Family) says which sets are taught: covers, independent sets,
//!   dominating sets or feedback vertex sets, of any size or of one.
//! - The traits in [`oracle`] are the queries. Implement them to be the teacher yourself, and wrap
//!   an oracle to count, cache, limit or record what is asked.
//! - A [`Teacher`] answers for a graph, exactly, by one of three [`Strategy`]s.
//! - The [`learners`] are functions of an oracle. [`Algorithm`] names them and knows their bounds.
//! - A [`Game`] plays one of them against a teacher, within limits, and counts the queries.
//! - What they propose is a graph, as a [`Hypothesis`], or a [`Circuit`].
//!
//! ```
//! use vsets_graph_core::{Concept, Control, Family, generators};
//! use vsets_learning::oracle::Counted;
//! use vsets_learning::{Strategy, Teacher, learners};
//!
//! let hidden = generators::planted_cover(500, 3, 0.5, 1);
//! let family = Family::of_size(Concept::Cover, 3);
//! let mut oracle = Counted::new(Teacher::new(&hidden, family, Strategy::Adversarial, 1)?);
//! let learned = learners::elimination(family, &mut oracle, &Control::default())?;
//! assert!(hidden.edges().all(|(u, v)| learned.has_edge(u, v)));
//! assert!(oracle.counts().equivalence <= 11);
//! # Ok::<(), vsets_learning::Error>(())
//! ```

mod algorithm;
mod circuit;
pub mod discover;
mod error;
mod game;
mod hypothesis;
pub mod learners;
pub mod oracle;
#[cfg(feature = "serde")]
pub mod report;
mod scope;
mod teacher;

pub use algorithm::{Algorithm, Bound, Bounds, Learned};
pub use circuit::{Circuit, Gate};
pub use error::{Contradiction, Error};
pub use game::{Game, Played};
pub use hypothesis::Hypothesis;
pub use scope::CONCEPTS;
pub use teacher::{Adversary, Strategy, Teacher};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
