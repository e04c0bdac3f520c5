//! The ticks of the sweep's steps, and the prediction of a whole sweep.

use super::order::{Load, Tree};
use crate::tuning::*;

fn successor_ticks(value_bytes: usize) -> usize {
    8 + value_bytes / 10
}

pub(super) fn of_decision(successors: usize, value_bytes: usize) -> u64 {
    (OP_TICKS + successors * successor_ticks(value_bytes)) as u64
}

/// The ticks of going back through a decision, whose keys are already known.
pub(super) fn of_return(states: usize, value_bytes: usize) -> u64 {
    (states * (1 + value_bytes / 6)) as u64
}

/// The ticks of working out a recipe.
pub(super) fn of_recipe(decisions: usize, moves: usize) -> u64 {
    (600 * decisions + 40 * moves) as u64
}

/// The ticks of taking states through their recipes.
pub(super) fn of_rows(states: usize, moves: usize, value_bytes: usize) -> u64 {
    (2 * states * successor_ticks(value_bytes)) as u64 + of_moves(moves, value_bytes)
}

/// The ticks of running recipes on states that are already arranged.
pub(super) fn of_moves(moves: usize, value_bytes: usize) -> u64 {
    (moves * (1 + value_bytes / 12)) as u64
}

/// The predicted ticks and bytes of a sweep whose values take `value_bytes` each. If it is
/// recorded, each addition leaves a gate, which costs more than the lookups that rows save.
pub(crate) fn cost(
    tree: &Tree,
    load: &Load,
    value_bytes: usize,
    bytes_per_tick: f64,
) -> (f64, f64) {
    let one_by_one = successor_ticks(value_bytes) as f64;
    let mut ticks = load.states * one_by_one;
    if value_bytes <= MAX_SHORT_BYTES && bytes_per_tick == 0.0 {
        let by_rows = lookup_ticks_by_rows(load) + value_bytes as f64 / 20.0;
        ticks -= load.unbranched * (one_by_one - by_rows).max(0.0);
    }
    let ticks = SUCCESSORS_PER_STATE * ticks + (tree.vertices.len() * OP_TICKS) as f64;
    (
        ticks,
        1.5 * load.peak * (value_bytes + 8) as f64 + 12.0 * load.stored + ticks * bytes_per_tick,
    )
}

/// Like [`cost`], for a count with its marginals.
pub(crate) fn cost_with_marginals(tree: &Tree, load: &Load, value_bytes: usize) -> (f64, f64) {
    let (ticks, bytes) = cost(tree, load, value_bytes, 0.0);
    (MARGINALS_SLOWDOWN * ticks, bytes + TRAIL_BYTES_PER_TICK * ticks)
}

/// Runs get shorter as degrees grow and as layers shrink. This is fitted to lattices and random
/// graphs of degree 3 to 6, whose keys nearly always have the one word that rows need.
fn lookup_ticks_by_rows(load: &Load) -> f64 {
    // On a lattice, successive vertices share most of their neighbours.
    let most = if load.is_flat() { 4.0 } else { f64::INFINITY };
    1.7f64.powf(load.degree_of_neighbor.clamp(3.0, most) - 2.0).max(350.0 / load.peak.sqrt())
}
