//! Many quick maximal sets. Unlike the search for heavy sets, they also show the phases that owe
//! their weight to many light sets.

use multiversion::multiversion;
use rand::seq::SliceRandom;
use vsets_graph_core::bits;
use vsets_graph_core::random::Random;
use vsets_graph_core::{Control, Graph};

use crate::anneal::lanes::LANES;
use crate::population::Rows;
use crate::problem::Problem;

/// The steps that each kind of search may take, once it has made its least number of starts.
const STEPS: usize = 5_000_000;
const FEWEST_STARTS: usize = 8;
/// The most lanes that go to the best sets of the adaptive search.
const ADAPTIVE_LANES: usize = 64;

/// At most one for each lane, from varied starts. Those that are most worth a lane come first.
pub fn greedy_sets(
    problem: &Problem,
    heights: &[f64],
    rows: Option<&Rows>,
    random: &mut Random,
    control: &Control,
) -> Vec<Vec<usize>> {
    let (graph, rivals) = (&problem.graph, problem.rivals());
    // Where large groups bind, each of them counts.
    let cost = |v: usize| (rivals[v].max(problem.links().degree(v) as f64) + 1.0) / heights[v];
    let mut cheapest: Vec<_> = graph.vertices().collect();
    // Positive floats are in the order of their bits.
    cheapest.sort_by_cached_key(|&v| cost(v).to_bits());
    let mut shuffled = cheapest.clone();
    shuffled.shuffle(random);
    // A phase may hide among the cheap vertices, among the costly ones, or anywhere.
    let last = |i: usize| cheapest.len() - 1 - i;
    let starts = (0..cheapest.len())
        .flat_map(|i| [cheapest[i], shuffled[i], cheapest[last(i)], shuffled[last(i)]]);

    let mut sets = Vec::new();
    if let Some(rows) = rows {
        let mut seen = vec![false; cheapest.len()];
        let mut steps = 0;
        for start in starts.clone().filter(|&v| !std::mem::replace(&mut seen[v], true)) {
            if (steps < STEPS || sets.len() < FEWEST_STARTS) && control.check().is_ok() {
                sets.push(adaptive(rows, heights, start, &mut steps));
            }
        }
        let weight = |set: &[usize]| set.iter().map(|&v| heights[v]).sum::<f64>();
        sets.sort_by_cached_key(|set| std::cmp::Reverse(weight(set).to_bits()));
        sets.truncate(ADAPTIVE_LANES);
    }
    let mut steps = 0;
    for (attempt, start) in starts.take(LANES - sets.len()).enumerate() {
        if steps >= STEPS && attempt >= FEWEST_STARTS || attempt > 0 && control.check().is_err() {
            break;
        }
        let (before, after) = shuffled.split_at(start);
        let order: Vec<_> = match attempt % 3 {
            0 => cheapest.clone(),
            1 => cheapest.iter().rev().copied().collect(),
            _ => [after, before].concat(),
        };
        sets.push(match &problem.groups {
            None => in_order(graph, heights, start, &order, &mut steps),
            Some(groups) => {
                steps += order.len() + groups.incidence.edge_count();
                groups.fill(std::iter::once(start).chain(order))
            }
        });
    }
    sets
}

/// Takes `start`, and then each vertex of `order` that is still free. Further passes let a vertex
/// put out its neighbours if it outweighs them.
fn in_order(
    graph: &Graph,
    heights: &[f64],
    start: usize,
    order: &[usize],
    steps: &mut usize,
) -> Vec<usize> {
    const PASSES: usize = 4;
    // For each vertex, the weight of its neighbours in the set, or infinity if it is in itself.
    let mut against = vec![0.0; graph.vertex_count()];
    for pass in 0..PASSES {
        let mut changed = false;
        for v in std::iter::once(start).chain(order.iter().copied()) {
            // The margin keeps rounding from trading equal weights.
            if against[v] > if pass == 0 { 0.0 } else { 0.999 * heights[v] } {
                continue;
            }
            for u in graph.neighbors(v) {
                if against[u] == f64::INFINITY {
                    against[u] = 0.0;
                    graph.neighbors(u).for_each(|w| against[w] -= heights[u]);
                }
                against[u] += heights[v];
            }
            (against[v], changed) = (f64::INFINITY, true);
            *steps += graph.degree(v);
        }
        *steps += 4 * against.len();
        if !changed {
            break;
        }
    }
    graph.vertices().filter(|&v| against[v] == f64::INFINITY).collect()
}

/// Takes `start`, and then always the free vertex that blocks the fewest for its weight.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn adaptive(rows: &Rows, heights: &[f64], start: usize, steps: &mut usize) -> Vec<usize> {
    let mut free = rows.row(start).to_vec();
    let mut set = vec![start];
    loop {
        let mut best = None;
        for v in bits::members(&free) {
            let mut blocked = 0;
            for (free, row) in free.iter().zip(rows.row(v)) {
                blocked += u64::from((free & !row).count_ones());
            }
            let merit = heights[v] / blocked as f64;
            if best.is_none_or(|(most, _)| merit > most) {
                best = Some((merit, v));
            }
            *steps += rows.words + 16;
        }
        let Some((_, v)) = best else { return set };
        free.iter_mut().zip(rows.row(v)).for_each(|(free, row)| *free &= row);
        set.push(v);
    }
}
