//! One file for each thing that a [`Solver`](crate::Solver) can be asked.

mod descent;
mod marginals;
mod optimal;
mod pendants;
mod polynomial;
pub(crate) mod recordings;
mod sample;
mod shard;
mod sizes;
mod subsets;
mod total;

pub use sample::Sampler;
pub use shard::{Piece, Share};
