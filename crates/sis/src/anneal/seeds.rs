//! The ground states that have cells of their own, and the sets that are pieced together from them.
//!
//! A patchwork follows one seed here and another there, with domain walls between. Whether the sets
//! outside the seeded cells count at all depends on what such walls cost.

use std::collections::VecDeque;

use rand::RngExt;
use vsets_graph_core::random::Random;
use vsets_graph_core::search::HeavySet;
use vsets_graph_core::{Graph, VertexSet};

use super::lanes::{LANES, Lanes, members};

/// The different patchworks in one batch.
const PATCHWORKS: usize = 8;
/// A patchwork is poor if its subsets weigh less than its seed's by e to this power.
const POOR: f64 = 14.0;

/// One set in all lanes.
pub fn everywhere(set: &VertexSet) -> Vec<Lanes> {
    (0..set.universe()).map(|v| if set.contains(v) { Lanes::ALL } else { Lanes::NONE }).collect()
}

/// The set of the lane whose `heights` have the highest sum.
pub fn heaviest_set(states: &[Lanes], heights: &[f64]) -> VertexSet {
    let mut weights = [0.0; LANES];
    states.iter().zip(heights).for_each(|(state, &height)| state.add_to(&mut weights, height));
    let lane = (0..LANES).max_by(|&a, &b| weights[a].total_cmp(&weights[b])).unwrap_or(0);
    VertexSet::from_vertices(states.len(), members(states, lane))
}

/// Sets with little wall: one seed within a ball that holds one part in `parts` of it, and the next
/// seed outside.
pub fn patchworks(
    graph: &Graph,
    seeds: &[HeavySet],
    parts: usize,
    random: &mut Random,
) -> Vec<Lanes> {
    let mut states = vec![Lanes::NONE; graph.vertex_count()];
    for index in 0..PATCHWORKS {
        let [inner, outer] = [index, index + 1].map(|at| &seeds[at % seeds.len()].members);
        let mut set = outer.clone();
        let centre = random.random_range(graph.vertices());
        let (mut seen, mut queue) = (VertexSet::empty(states.len()), VecDeque::from([centre]));
        let mut missing = inner.len() / parts;
        while let Some(v) = queue.pop_front().filter(|_| missing > 0) {
            queue.extend(graph.neighbors(v).filter(|&u| seen.insert(u)));
            if inner.contains(v) {
                graph.neighbors(v).for_each(|u| set.remove(u));
                set.insert(v);
                missing -= 1;
            }
        }
        let lanes: Lanes = (index..LANES).step_by(PATCHWORKS).collect();
        set.iter().for_each(|v| states[v] = states[v] | lanes);
    }
    states
}

/// Puts its cell's seed in place of each probe that is a poor patchwork. `cells` has the lanes that
/// lie in each seed's cell.
///
/// The walls of such a probe outlast the check, which would take it for a phase. But where even
/// patchworks hold next to nothing, so do these.
pub fn without_patchworks(
    probes: &[Lanes],
    seeds: &[HeavySet],
    cells: &[Lanes],
    heights: &[f64],
) -> Vec<Lanes> {
    let mut seeded = VertexSet::empty(probes.len());
    seeds.iter().for_each(|seed| seeded.union_with(&seed.members));
    let mut mended = probes.to_vec();
    for (seed, within) in seeds.iter().zip(cells) {
        let is_poor = |&lane: &usize| {
            let set = members(probes, lane);
            set.iter().all(|&v| seeded.contains(v))
                && set.iter().map(|&v| heights[v]).sum::<f64>() < seed.weight - POOR
        };
        let lanes: Lanes = (0..LANES).filter(|&lane| within.has(lane)).filter(is_poor).collect();
        for (state, seed) in mended.iter_mut().zip(everywhere(&seed.members)) {
            *state = (*state & !lanes) | (seed & lanes);
        }
    }
    mended
}
