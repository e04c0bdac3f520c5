//! An outside sampler to compare with.

use std::process::Command;
use std::time::Duration;

use anyhow::Result;
use serde::Deserialize;

use crate::{Instance, Options};

/// The relative variance of one weight of the slides' Algorithm 1 in file order, from long runs.
/// A baseline's own short run would understate it.
const VARIANCES: [(&str, f64); 4] =
    [("model2", 0.200), ("model3", 0.204), ("model4", 0.028), ("hypercube7", 9.2)];
const SECONDS: &str = "1";
/// Room for a slow baseline to finish the sample that it has begun.
const TIME_CAP: Duration = Duration::from_secs(600);

/// What counts in the line of JSON that `PROGRAM GRAPH.gr SECONDS` prints.
#[derive(Clone, Copy, Debug, Deserialize)]
pub struct BaselineRun {
    seconds_per_sample: f64,
}

impl BaselineRun {
    /// The number of graphs on which a baseline can be timed.
    pub const GRAPHS: usize = VARIANCES.len();

    /// The seconds that `--baseline` needs for a relative error of 1%, if it is given and the
    /// variance on this graph is known.
    pub fn time_on(options: &Options, instance: &Instance) -> Result<Option<f64>> {
        let variance = VARIANCES.iter().find(|&&(name, _)| name == instance.name);
        let (Some(program), Some(&(_, variance))) = (&options.baseline, variance) else {
            return Ok(None);
        };
        let run = crate::run(Command::new(program).arg(instance.path()?).arg(SECONDS), TIME_CAP)?;
        let Self { seconds_per_sample } = serde_json::from_value(run.json()?)?;
        Ok(Some(seconds_per_sample * variance / (0.01 * 0.01)))
    }
}
