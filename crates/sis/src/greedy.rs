//! Greedy searches for heavy independent sets. They give a lower bound, and show where the
//! samplers should be able to go.

use multiversion::multiversion;
use rand::seq::SliceRandom;
use vsets_graph_core::bits;
use vsets_graph_core::random::Random;
use vsets_graph_core::{Control, Graph};

use crate::anneal::lanes::{LANES, Lanes};
use crate::bounds::ln_upper_bound;
use crate::log_space::ln_add;
use crate::population::Rows;
use crate::problem::Problem;
use crate::verdict::{Sighting, Terms};
use crate::{Bounds, Estimator};

/// The steps that each kind of search may take, once it has made its least number of starts.
const STEPS: usize = 5_000_000;
const FEWEST_STARTS: usize = 8;
/// The most lanes that go to the best sets of the adaptive search.
const ADAPTIVE_LANES: usize = 64;

/// Maximal independent sets from many starts.
pub struct Probes {
    /// One set in each lane, in falling order of weight.
    pub states: Vec<Lanes>,
    pub bounds: Bounds,
    /// The size of the heaviest set.
    pub size: usize,
    pub sighting: Sighting,
}

impl Probes {
    pub fn new(
        problem: &Problem,
        rows: Option<&Rows>,
        random: &mut Random,
        control: &Control,
    ) -> Self {
        let heights = problem.heights();
        let weigh = |set: Vec<usize>| (set.iter().map(|&v| heights[v]).sum::<f64>(), set);
        let heaviest_first = |a: &(f64, _), b: &(f64, _)| b.0.total_cmp(&a.0);
        let cost = |v: usize| (problem.graph.degree(v) + 1) as f64 / heights[v];
        let mut cheapest: Vec<_> = problem.graph.vertices().collect();
        // Positive floats are in the order of their bits.
        cheapest.sort_by_cached_key(|&v| cost(v).to_bits());
        let mut shuffled = cheapest.clone();
        shuffled.shuffle(random);
        // A phase may hide among the cheap vertices, among the costly ones, or anywhere.
        let starts = (0..cheapest.len()).flat_map(|i| {
            [
                cheapest[i],
                shuffled[i],
                cheapest[cheapest.len() - 1 - i],
                shuffled[cheapest.len() - 1 - i],
            ]
        });

        let mut sets = Vec::new();
        if let Some(rows) = rows {
            let mut seen = vec![false; cheapest.len()];
            let mut steps = 0;
            for start in starts.clone().filter(|&v| !std::mem::replace(&mut seen[v], true)) {
                if (steps < STEPS || sets.len() < FEWEST_STARTS) && control.check().is_ok() {
                    sets.push(weigh(adaptive(rows, &heights, start, &mut steps)));
                }
            }
            sets.sort_by(heaviest_first);
            sets.truncate(ADAPTIVE_LANES);
        }
        let mut steps = 0;
        for (attempt, start) in starts.take(LANES - sets.len()).enumerate() {
            if steps >= STEPS && attempt >= FEWEST_STARTS || attempt > 0 && control.check().is_err()
            {
                break;
            }
            let (before, after) = shuffled.split_at(start);
            sets.push(weigh(match attempt % 3 {
                0 => in_order(&problem.graph, &heights, start, cheapest.iter(), &mut steps),
                1 => in_order(&problem.graph, &heights, start, cheapest.iter().rev(), &mut steps),
                _ => in_order(
                    &problem.graph,
                    &heights,
                    start,
                    after.iter().chain(before),
                    &mut steps,
                ),
            }));
        }
        sets.sort_by(heaviest_first);

        let mut states = vec![Lanes::NONE; cheapest.len()];
        for (index, (_, set)) in sets.iter().enumerate() {
            let lanes: Lanes =
                (0..LANES).filter(|lane| lane * sets.len() / LANES == index).collect();
            set.iter().for_each(|&v| states[v] = states[v] | lanes);
        }
        let (subsets, size) = sets.first().map_or((0.0, 0), |(weight, set)| (*weight, set.len()));
        let singles = problem.ln_weights.iter().fold(0.0, |sum, &ln_weight| ln_add(sum, ln_weight));
        let ln_upper = ln_upper_bound(&problem.graph, &problem.ln_weights);
        Self {
            states,
            bounds: Bounds { ln_lower: subsets.max(singles).min(ln_upper), ln_upper },
            size,
            sighting: Sighting {
                largest: sets.iter().map(|(_, set)| set.len()).max().unwrap_or(0),
                ln_weight: sets.first().map_or(0.0, |(_, set)| {
                    set.iter().map(|&v| problem.ln_weights[v]).sum::<f64>() / set.len() as f64
                }),
                only_size: None,
            },
        }
    }

    /// The terms on which an estimate of the total is judged.
    pub fn terms(&self, estimator: Estimator) -> Terms {
        Terms { sighting: Some(self.sighting), ..Terms::new(estimator, self.bounds) }
    }
}

/// Takes `start`, and then each vertex of `order` that is still free. Further passes let a vertex
/// put out its neighbours if it outweighs them.
fn in_order<'a>(
    graph: &Graph,
    heights: &[f64],
    start: usize,
    order: impl Iterator<Item = &'a usize> + Clone,
    steps: &mut usize,
) -> Vec<usize> {
    const PASSES: usize = 4;
    // For each vertex, the weight of its neighbours in the set, or infinity if it is in itself.
    let mut against = vec![0.0; graph.vertex_count()];
    for pass in 0..PASSES {
        let mut changed = false;
        for v in std::iter::once(start).chain(order.clone().copied()) {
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
