//! One file for each question.

mod bounds;
mod find;
mod list;
mod marginals;
mod merge;
mod optimal;
mod sample;
mod shard;
mod size_estimates;
mod sizes;
mod total;

pub use bounds::bounds;
pub use find::{BestSet, FindError, find};
pub use list::Lister;
pub use marginals::{marginals, marginals_of_size};
pub use merge::{MergeError, merge, merge_by_size};
pub use optimal::{Optimal, count_optimal};
pub use sample::Sampler;
pub use shard::{Piece, Shard, SizeSamples, count_shard};
pub use sizes::{count_by_size, count_of_size};
pub use total::count;
