//! Optimal sets, with proofs. Weights are whole numbers, and add.
//!
//! - [`rounds`] lets local search and the branch and reduce of [`tree`] take turns on each component.
//! - [`independent`] is that search for independent sets. It reduces by [`folding`],
//!   [`confinement`] and [`relaxation`], and leaves dense pieces to [`dense`]. [`clique`] builds on it.
//! - [`hitting`] is that search for hitting sets. It reduces by [`family`], and improves by [`weighting`].
//! - [`dual`] gives both their Lagrangian bounds.
//! - [`matching`] is Edmonds' algorithm.

mod clique;
mod confinement;
mod dense;
mod dual;
mod family;
mod folding;
mod hitting;
mod independent;
mod matching;
mod relaxation;
mod rounds;
mod rows;
mod shrinking;
mod tree;
mod weighting;

pub use clique::heaviest_clique;
pub use confinement::never_heaviest;
pub use hitting::lightest_hitting_set;
pub use independent::heaviest_independent_set;
pub use matching::largest_matching;
pub use rounds::Optimum;
