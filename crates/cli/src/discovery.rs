//! Joins the search for conflicts to the teaching sets of its last pass, since neither library
//! knows of the other.

use vsets_graph_core::{Control, Graph};
use vsets_learning::Error;
use vsets_learning::discover::Options;

/// The last pass wants few sets, but not at the price of a long search for them.
const TEACHING_EFFORT: f64 = 0.01;

pub fn default_options() -> Options {
    let mut options = Options::default();
    options.positives = Some(positives);
    options
}

fn positives(graph: &Graph, seed: u64, control: &Control) -> Result<Vec<Vec<usize>>, Error> {
    match vsets_teaching::covering_independent_sets(graph, seed, TEACHING_EFFORT, control) {
        Err(vsets_teaching::Error::Stopped(stopped)) => Err(stopped.into()),
        // A graph too large to teach is left to the learner's own greedy cover.
        sets => Ok(sets.unwrap_or_default()),
    }
}
