//! The command line that every table has.

use std::path::PathBuf;

use anyhow::Result;

use crate::{Instance, generated, suite};

/// Prints a comparison table in Markdown.
///
/// `cargo xtask bench` passes the same options to every table.
#[derive(Clone, Debug, Default, clap::Parser)]
pub struct Options {
    /// A tab-separated table of graphs, with NAME.gr files beside it [default: generated graphs]
    ///
    /// Columns: name and suite, and where known log10, log10_error, count, fastest_peer and
    /// peer_seconds.
    #[arg(long, value_name = "FILE")]
    pub suite: Option<PathBuf>,
    /// Run only these graphs or suites
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    pub only: Vec<String>,
    /// A sampler to compare with
    ///
    /// It is run as `PATH GRAPH.gr SECONDS`, and prints JSON with seconds_per_sample.
    #[arg(long, value_name = "PATH")]
    pub baseline: Option<PathBuf>,
}

impl Options {
    /// The graphs that have one of `names` as their own name or as that of their suite, and that
    /// `--only` allows. The suites are quick, exact, reach, estimate, trap, large and huge.
    pub fn instances(&self, names: &[&str]) -> Result<Vec<Instance>> {
        let mut instances = match &self.suite {
            Some(table) => suite::read(table)?,
            None => generated::instances(),
        };
        instances.retain(|instance| {
            let keys = [instance.name.as_str(), instance.suite.as_str()];
            keys.iter().any(|key| names.contains(key)) && keys.iter().any(|key| self.wants(key))
        });
        Ok(instances)
    }

    /// Whether `--only` allows the row with this name.
    pub fn wants(&self, name: &str) -> bool {
        self.only.is_empty() || self.only.iter().any(|only| only == name)
    }
}
