//! Questions beyond the total. Each first has the annealer earn trust on the total, and then reads
//! the weighted sets that fresh chains end in.

mod by_size;
mod ladder;
mod marginals;
mod sample;
mod watch;

pub use by_size::{BySize, estimate_by_size, estimate_size};
pub use ladder::SizeEstimate;
pub use marginals::{Marginals, estimate_marginals};
pub use sample::{Samples, sample};
