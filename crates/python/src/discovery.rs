//! The search for conflicts, with the caller's function as the test.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Instant;

use pyo3::prelude::*;
use vsets_learning::discover::{self as search, Goal};
use vsets_learning::report::DiscoveryReport;

use crate::counting::{Fields, fields};
use crate::errors::{choose, guarded};
use crate::learning::Asking;
use crate::options::Running;
use crate::structure::Structure;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Choices {
    find: String,
    pin: Vec<usize>,
    requires: Vec<(usize, usize)>,
    jobs: NonZeroUsize,
    spot_checks: Option<u16>,
    max_larger: Option<usize>,
    seed: Option<u64>,
}

/// The findings among so many `items`, and their graph.
#[pyfunction]
pub fn discover<'py>(
    py: Python<'py>,
    items: usize,
    oracle: Py<PyAny>,
    choices: Choices,
    running: Running<'py>,
) -> PyResult<(Fields<'py>, Structure)> {
    guarded(|| {
        let (started, mut options) = (Instant::now(), vsets::discovery::default_options());
        let goal = choose("find", &choices.find, &Goal::ALL, Goal::name)?;
        options.goal = goal;
        options.pinned = choices.pin;
        options.requirements = choices.requires;
        options.jobs = choices.jobs;
        options.seed = choices.seed.unwrap_or(options.seed);
        options.spot_checks = choices.spot_checks.map_or(options.spot_checks, usize::from);
        options.max_larger = choices.max_larger.unwrap_or(options.max_larger);
        let report = running.runner(None)?.run(py, move |caller| {
            let mut asking = Asking { caller, oracle: Arc::new(oracle), vertices: items };
            search::run(&mut asking, &options, &caller.control)
        })?;
        let fields = fields(py, &DiscoveryReport::new(&report, goal, items, |item| item))?;
        fields.set_item("failure", report.doubt.map(|doubt| doubt.to_string()))?;
        fields.set_item("seconds", started.elapsed().as_secs_f64())?;
        Ok((fields, report.graph.into()))
    })
}
