//! Results with the fields that every front end shows, and the stored form of a shard.

mod count;
mod count_fields;
mod digits;
mod find;
mod marginals;
mod stored;

pub use count::{CountReport, Finding, Minimum, SizeRow};
pub use digits::{earned_digits, in_full, scientific};
pub use find::FindReport;
pub use marginals::MarginalsReport;
pub use stored::{SHARD_VERSION, StoredShard};
