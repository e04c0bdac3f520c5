//! The search for planted sets that are too faint for the spectrum and too large for plateau walks.
//!
//! Belief propagation finds such a set, or chains that are held at a moderate fugacity fall into it.
//! Each set that is taken out makes its siblings plainer, so the search goes on in what is left.

use rayon::prelude::*;
use vsets_graph_core::random::Random;
use vsets_graph_core::search::{Budget, HeavySetSearch};
use vsets_graph_core::{Control, Graph, Stopped, VertexSet};

use crate::anneal::chains::Chains;
use crate::anneal::layout::{Guidance, Layout};
use crate::anneal::seeds::heaviest_set;
use crate::batches::Streams;
use crate::belief::{belief_work, believed_sets};
use crate::problem::Problem;

/// Below these a planted set does not hold a chain, and above them chains hardly move.
const FUGACITIES: [f64; 2] = [7.0, 12.0];
/// The sweeps between two looks at the chains.
const SWEEPS: usize = 32;
/// The most work that finds nothing new, in about nanoseconds, for each method and thread.
const DEEPEST: f64 = 1e9;
/// No more sweeps than this are worth it, however small the graph.
const MOST_SWEEPS: f64 = 10_000.0;
/// It takes that long if a set of this many times the size of a greedy one would matter.
const RISKIEST: f64 = 2.3;
/// Beyond that size, the work falls with this power of it.
const POWER: i32 = 24;
/// Up to this mean degree, as on lattices, the annealer's own chains find what there is.
const SPARSE_DEGREE: f64 = 32.0;
/// The spectrum shows a set of k in n vertices if mean degree × (k / (n - k))² is above 1, and
/// surely so above this.
const PLAIN_SIGNAL: f64 = 1.5;
/// The patience for the siblings of a set that chains have come to, at the least.
pub const SIBLING_PATIENCE: u64 = 500_000_000;

/// The work that the risk calls for, if a set matters from `ln_share` of the count on.
pub fn patience(problem: &Problem, search: &HeavySetSearch<'_>, ln_share: f64) -> u64 {
    let n = problem.graph.vertex_count() as f64;
    let degree = 2.0 * problem.graph.edge_count() as f64 / n.max(1.0);
    if degree <= SPARSE_DEGREE {
        return 0;
    }
    let best = &search.sets()[0];
    let height = best.weight / best.members.len() as f64;
    let ln_count = (n * ln_bethe(degree, mean_ln_weight(problem).exp())).max(best.weight);
    let size = ((ln_count + ln_share) / height).max(best.members.len() as f64).min(n);
    if degree * (size / (n - size)).powi(2) > PLAIN_SIGNAL {
        return 0;
    }
    let work = DEEPEST * (RISKIEST * search.greedy_size() as f64 / size).min(1.0).powi(POWER);
    // Less than one try is not worth setting up.
    if work < belief_work(&problem.graph) as f64 { 0 } else { work as u64 }
}

fn mean_ln_weight(problem: &Problem) -> f64 {
    problem.ln_weights.iter().sum::<f64>() / problem.ln_weights.len() as f64
}

/// The logarithm of the count for each vertex of a regular graph with no short cycles or order.
fn ln_bethe(degree: f64, fugacity: f64) -> f64 {
    // The chance of a vertex to be in the set, if one of its neighbours is taken away.
    let (mut low, mut high) = (0.0, 1.0);
    for _ in 0..40 {
        let chance = f64::midpoint(low, high);
        let is_low = chance < fugacity * (1.0 - chance).powf(degree);
        *(if is_low { &mut low } else { &mut high }) = chance;
    }
    low.ln_1p() - degree / 2.0 * (-low * low).ln_1p()
}

/// Searches away from the landmarks, until `patience` has passed since the last new one.
pub fn prospect(
    problem: &Problem,
    search: &mut HeavySetSearch<'_>,
    patience: u64,
    streams: &Streams,
) -> Result<(), Stopped> {
    for round in 0.. {
        if !strike(problem, search, patience, &streams.child(round))? {
            break;
        }
        explore_rest(search, streams.control)?;
    }
    Ok(())
}

/// Looks at the spectrum of what the landmarks leave.
pub fn explore_rest(search: &mut HeavySetSearch<'_>, control: &Control) -> Result<(), Stopped> {
    search.explore_rest(&mut Budget::unlimited(control)).or_else(|_| control.check())
}

/// Searches the vertices that are in no landmark. Tells whether it found one more.
fn strike(
    problem: &Problem,
    search: &mut HeavySetSearch<'_>,
    patience: u64,
    streams: &Streams,
) -> Result<bool, Stopped> {
    let vertices = search.rest();
    let rest = problem.part(&vertices);
    let mut offer = |set: Vec<usize>| {
        let members = set.iter().map(|&v| vertices[v]);
        search.offer(&VertexSet::from_vertices(problem.ln_weights.len(), members))
    };
    Ok(rest.graph.edge_count() > 0
        && (by_beliefs(&rest.graph, patience, &streams.child(0), &mut offer)?
            || by_chains(&rest, patience, &streams.child(1), &mut offer)?))
}

/// Goes on until `offer` takes a set, and tells whether it did.
fn by_beliefs(
    graph: &Graph,
    patience: u64,
    streams: &Streams,
    offer: &mut impl FnMut(Vec<usize>) -> bool,
) -> Result<bool, Stopped> {
    // By then most vertices have been guessed.
    let most = graph.vertex_count() as u64 / 8;
    for pair in 0..(patience / belief_work(graph)).min(most) {
        let believe = |random: &mut Random| believed_sets(graph, random, streams.control);
        let sets = streams.collect(2 * pair..2 * pair + 2, believe)?;
        if sets.into_iter().flatten().filter(|set| !set.is_empty()).any(&mut *offer) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// As [`by_beliefs`], but it heeds the weights and assumes nothing of the degrees.
fn by_chains(
    problem: &Problem,
    patience: u64,
    streams: &Streams,
    offer: &mut impl FnMut(Vec<usize>) -> bool,
) -> Result<bool, Stopped> {
    let (heights, mean) = (problem.heights(), mean_ln_weight(problem));
    let layouts = FUGACITIES.map(|fugacity| {
        let mut tilted = problem.clone();
        tilted.ln_weights.iter_mut().for_each(|ln_weight| *ln_weight += fugacity.ln() - mean);
        Layout::new(&tilted, &Guidance::default())
    });
    let mut batches = [0, 1].map(|at| (Chains::new(&layouts[at]), streams.random(at as u64)));
    let sweeps = (patience as f64 / layouts[0].sweep_work()).min(MOST_SWEEPS) as usize;
    for _ in 0..sweeps / SWEEPS {
        batches
            .par_iter_mut()
            .try_for_each(|(chains, random)| chains.hold(SWEEPS, random, streams.control))?;
        let heaviest = batches.iter().map(|(chains, _)| heaviest_set(&chains.states(), &heights));
        if heaviest.map(|set| set.iter().collect()).any(&mut *offer) {
            return Ok(true);
        }
    }
    Ok(false)
}
