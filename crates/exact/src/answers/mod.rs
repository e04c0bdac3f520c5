//! One file for each thing that a [`Solver`](crate::Solver) can be asked.

mod descent;
mod marginals;
mod pendants;
mod polynomial;
mod sample;
mod shard;
mod sizes;
mod subsets;
mod total;

pub use sample::Sampler;
pub use shard::{Piece, Share};
