//! The graphs that are consistent with a set of examples, and a learner that finds one.

pub(crate) mod domination;
mod flips;
pub(crate) mod incidence;

use vsets_graph_core::search::{Budget, Formula, SearchError};
use vsets_graph_core::{Concept, Control, Graph, VertexSet, random};

use self::domination::UnknownGraph;
use self::incidence::{Companions, holders};
use crate::set_list::members;
use crate::{Error, Examples, scope};

/// A local search that succeeds mostly does so within this many flips.
const FIRST_FLIPS: u64 = 16_000;
const SOLVER_STEPS_PER_FLIP: u64 = 200;

/// Builds a graph that gives every example its label: the paper's competent learner.
///
/// If the examples teach a graph, the result is equivalent to it. This takes polynomial time for
/// covers and independent sets, and for dominating sets calls a SAT solver and a local search.
///
/// # Errors
/// [`Error::Inconsistent`] if there is no such graph.
pub fn learn(examples: &Examples, control: &Control) -> Result<Graph, Error> {
    scope::check(examples.family)?;
    let examples = &*examples.normalized()?;
    if let Some(index) = examples.positive.iter().position(|set| !examples.has_family_size(set)) {
        let cause = format!("positive example {} has the wrong size", index + 1);
        return Err(Error::Inconsistent(cause));
    }
    if examples.family.concept != Concept::DominatingSet {
        return learn_independence(examples, control);
    }
    learn_domination(examples, control)
}

/// At a fixed size, the SAT solver and the local search take ever longer turns. Only the solver can
/// show that there is no graph.
fn learn_domination(examples: &Examples, control: &Control) -> Result<Graph, Error> {
    let mut random = random::stream(0, &[]);
    let mut flips = FIRST_FLIPS;
    control.report("fitting a graph", None);
    loop {
        let steps = examples.family.size.map_or(u64::MAX, |_| flips * SOLVER_STEPS_PER_FLIP);
        let mut formula = Formula::new(Budget::new(steps, control));
        match UnknownGraph::new(&mut formula, examples, None)?.solve(&mut formula) {
            Err(SearchError::OverBudget { .. }) => {}
            solved => {
                let cause =
                    "whichever edges make the positives dominate make a negative dominate too";
                return solved?.ok_or_else(|| Error::Inconsistent(cause.into()));
            }
        }
        if let Some(graph) = flips::fit(examples, flips, &mut random, control)? {
            return Ok(graph);
        }
        flips += flips / 4;
    }
}

/// Any pair that shares no positive may be an edge, and each negative needs one such pair.
fn learn_independence(examples: &Examples, control: &Control) -> Result<Graph, Error> {
    let Examples { vertices: n, positive, negative, .. } = examples;
    let companions = Companions::new(*n, positive);
    let mut is_explained: Vec<_> =
        negative.iter().map(|set| !examples.has_family_size(set)).collect();
    let mut edges = Vec::new();
    let mut row = VertexSet::empty(*n);
    for (u, mut waiting) in holders(*n, negative).into_iter().enumerate() {
        control.check()?;
        waiting.retain(|&index| !is_explained[index]);
        if !waiting.is_empty() {
            companions.write_row(u, &mut row);
        }
        for index in waiting {
            if let Some(v) = members(negative.get(index)).find(|&v| !row.contains(v)) {
                edges.push((u, v));
                is_explained[index] = true;
            }
        }
    }
    match is_explained.iter().position(|&is_explained| !is_explained) {
        None => Ok(Graph::from_edges(*n, edges)),
        Some(index) => Err(Error::Inconsistent(format!(
            "the positives rule out every edge that could make negative example {} fail",
            index + 1
        ))),
    }
}
