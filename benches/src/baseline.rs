//! An outside sampler to compare with.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::Result;
use serde::Deserialize;

/// Room for a slow baseline to finish the sample that it has begun.
const GRACE: Duration = Duration::from_secs(600);

/// The line of JSON that `PROGRAM GRAPH.gr SECONDS` prints.
#[derive(Clone, Copy, Debug, Deserialize)]
pub struct BaselineRun {
    /// The mean weight.
    pub estimate: f64,
    /// The number of weights.
    pub samples: f64,
    /// Their variance over their squared mean. Short runs understate it.
    pub relative_variance: f64,
    /// The time for one weight.
    pub seconds_per_sample: f64,
}

impl BaselineRun {
    /// Runs `program` on a PACE file for about `duration`.
    pub fn measure(program: &Path, graph: &Path, duration: Duration) -> Result<Self> {
        let mut command = Command::new(program);
        command.arg(graph).arg(duration.as_secs_f64().to_string());
        Ok(serde_json::from_value(crate::run(&mut command, duration + GRACE)?.json()?)?)
    }

    /// The time that it needs for a relative error of 1%, given the true relative variance.
    pub fn seconds_to_one_percent(&self, relative_variance: f64) -> f64 {
        self.seconds_per_sample * relative_variance / (0.01 * 0.01)
    }
}
