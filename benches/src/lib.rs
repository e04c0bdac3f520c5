//! What the comparison tables in `src/bin/` share. `cargo xtask bench` builds and runs them.
//!
//! A table takes [`Options`], asks them for the [`Instance`]s of its suites, [`run`]s
//! [`vsets`] on each, and prints a row of a [`Table`].

mod baseline;
mod generated;
mod options;
mod process;
mod suite;
mod table;

pub use baseline::BaselineRun;
pub use options::Options;
pub use process::{Run, fastest_of, peer_command, run, scratch_folder, vsets, vsets_path};
pub use suite::{Instance, write_graph};
pub use table::{Table, geometric_mean, megabytes, seconds, verdict};
