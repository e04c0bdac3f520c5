//! A first cover: each set grows by the vertices that cover the most weight of open pairs.
//!
//! A vertex of high degree fits in few sets, so its pairs weigh more and are covered early. A graph
//! with too many open pairs to list is covered in passes, each guided by a fresh sample of them.

use rand::RngExt;
use vsets_graph_core::bits::ones;
use vsets_graph_core::random::Random;
use vsets_graph_core::{Control, Graph, VertexSet};

use super::{Problem, non_edge_count};
use crate::Error;

/// About how many open pairs are listed at once, at 8 bytes each.
const MAX_LISTED_PAIRS: u64 = 6_000_000;
/// The most bits that the sets may take: 1 GiB.
const MAX_SET_BITS: u64 = 1 << 33;
/// The pace quickens as the number of sets times the size of the graph nears this.
const BATCH_WORK: usize = 1_000_000_000;
/// A hub has more than this many times the mean degree.
const HUB_RATIO: usize = 8;
/// The worth of an open pair whose other end may yet join the set, against 1 if it has.
const PROSPECT: f32 = 0.01;
/// The share of their scores that a candidate pays for the candidates that it shuts out.
const EXCLUSION_PRICE: f32 = 0.1;
const WORD: usize = usize::BITS as usize;

/// Fails if this many sets would not fit in memory.
pub fn check_room(graph: &Graph, sets: usize) -> Result<(), Error> {
    let fits = (sets as u64).saturating_mul(graph.vertex_count() as u64) <= MAX_SET_BITS;
    fits.then_some(())
        .ok_or_else(|| Error::TooLarge("the positives would take more than 1 GiB".into()))
}

/// How much care goes into one set.
#[derive(Clone, Copy)]
struct Pace {
    /// A large set is picked in about this many batches, with a fresh look at the scores for each.
    batches: usize,
    /// A batch takes at most one in this many candidates.
    sparing: usize,
    /// Exclusion is priced once the candidates have at most this many neighbours per vertex.
    exclusion_work: Option<usize>,
}

impl Pace {
    /// For a cover that is known to come to at least this many `sets`.
    fn new(graph: &Graph, has_hubs: bool, sets: usize) -> Self {
        let work = sets.saturating_mul(graph.vertex_count() + 2 * graph.edge_count());
        match BATCH_WORK / work.max(1) {
            // Social networks need thousands of sets. There the price of exclusion takes two
            // thirds of the time and saves none of them.
            ..32 if has_hubs => Self { batches: 8, sparing: 4, exclusion_work: None },
            batches => {
                Self { batches: batches.clamp(16, 128), sparing: 16, exclusion_work: Some(32) }
            }
        }
    }
}

fn has_hubs(graph: &Graph) -> bool {
    let degrees = 2 * graph.edge_count();
    graph.vertices().any(|v| graph.degree(v) * graph.vertex_count() > HUB_RATIO * degrees)
}

pub fn cover(
    problem: Problem<'_>,
    lower_bound: usize,
    random: &mut Random,
    control: &Control,
) -> Result<Vec<VertexSet>, Error> {
    cover_listing(problem, lower_bound, MAX_LISTED_PAIRS, random, control)
}

fn cover_listing(
    problem: Problem<'_>,
    lower_bound: usize,
    max_listed: u64,
    random: &mut Random,
    control: &Control,
) -> Result<Vec<VertexSet>, Error> {
    let graph = problem.graph;
    let (all, has_hubs) = (non_edge_count(graph), has_hubs(graph));
    // Other graphs start with care, which pays where their sets are small.
    let known = if has_hubs { lower_bound } else { 0 };
    let mut sets = Vec::new();
    let mut estimate = all;
    loop {
        let stride = estimate.div_ceil(max_listed).max(1);
        let mut open = OpenPairs::sample(graph, &sets, stride as usize, random, control)?;
        // The sets fit a sample better than they fit the rest, so it is not used up.
        let enough = if stride == 1 { 0 } else { open.count / 4 };
        estimate = open.count * stride / 3;
        while open.count > enough {
            control.check()?;
            // The open pairs fall geometrically on sparse graphs, which take longest.
            let left = ((open.count * stride) as f64).ln() / (all as f64).ln_1p();
            control.report("covering pairs", Some((1.0 - left).max(0.0)));
            check_room(graph, sets.len())?;
            let pace = Pace::new(graph, has_hubs, known.max(sets.len() + 1));
            let likely_size = sets.last().map_or(graph.vertex_count(), VertexSet::len);
            let max_size = problem.size().unwrap_or(usize::MAX);
            let picks = open.pick_set(graph, max_size, pace, likely_size, control)?;
            let set = problem.complete(&picks, control)?;
            open.close(&set);
            sets.push(set);
        }
        if stride == 1 {
            return Ok(sets);
        }
    }
}

/// Non-edges that lie in no set yet.
struct OpenPairs {
    partners: Vec<Vec<u32>>,
    /// A pair weighs the product of the weights of its ends.
    weights: Vec<f32>,
    /// The sum of the weights of the partners of each vertex.
    pending: Vec<f32>,
    count: u64,
}

impl OpenPairs {
    /// The open pairs in every `stride`-th word of each row of the pair matrix.
    fn sample(
        graph: &Graph,
        sets: &[VertexSet],
        stride: usize,
        random: &mut Random,
        control: &Control,
    ) -> Result<Self, Error> {
        let n = graph.vertex_count();
        let mut holders = vec![Vec::new(); n];
        for set in sets {
            set.iter().for_each(|v| holders[v].push(set.words()));
        }
        let mut partners = vec![Vec::new(); n];
        let mut adjacent = VertexSet::empty(n);
        let mut count = 0;
        for u in graph.vertices() {
            control.check()?;
            adjacent.extend(graph.neighbors(u));
            let first = u / WORD + random.random_range(0..stride);
            for at in (first..n.div_ceil(WORD)).step_by(stride) {
                let narrow = |open: usize, set: &&[usize]| (open != 0).then(|| open & !set[at]);
                let open = holders[u].iter().try_fold(!adjacent.words()[at], narrow).unwrap_or(0);
                for v in ones(open as u64).map(|bit| at * WORD + bit) {
                    if u < v && v < n {
                        partners[u].push(v as u32);
                        partners[v].push(u as u32);
                        count += 1;
                    }
                }
            }
            graph.neighbors(u).for_each(|v| adjacent.remove(v));
        }
        let weights: Vec<_> = graph.vertices().map(|v| graph.degree(v) as f32 + 1.0).collect();
        let pending = partners.iter().map(|list| weight_of(list, &weights)).collect();
        Ok(Self { partners, weights, pending, count })
    }

    /// An independent set that is maximal or has `max_size` vertices, in the order of choice.
    /// Its first two vertices are an open pair.
    fn pick_set(
        &self,
        graph: &Graph,
        max_size: usize,
        pace: Pace,
        likely_size: usize,
        control: &Control,
    ) -> Result<Vec<usize>, Error> {
        let n = graph.vertex_count();
        let mut picks = Vec::new();
        let mut is_taken = vec![false; n];
        let (mut gains, mut worths) = (vec![0.0; n], vec![0.0; n]);
        let is_active = |&v: &usize| !self.partners[v].is_empty();
        let mut candidates: Vec<_> = graph.vertices().filter(is_active).map(|v| (0.0, v)).collect();
        while !candidates.is_empty() && picks.len() < max_size {
            control.check()?;
            let prospect = if picks.len() == 1 { 0.0 } else { PROSPECT };
            let mut degrees = 0;
            for (score, v) in &mut candidates {
                *score = self.weights[*v] * (gains[*v] + prospect * self.pending[*v]);
                worths[*v] = *score;
                degrees += graph.degree(*v);
            }
            let is_opening = picks.len() < 2;
            let is_priced = pace.exclusion_work.is_some_and(|work| degrees <= work * n);
            if !is_opening && max_size >= n && is_priced {
                for (score, v) in &mut candidates {
                    *score -= EXCLUSION_PRICE * weight_of(graph.neighbor_slice(*v), &worths);
                }
            }
            let room = candidates.len().min(max_size - picks.len());
            let batch = (likely_size / pace.batches).min(room / pace.sparing);
            let last = if is_opening { 0 } else { batch };
            let by_score =
                |a: &(f32, usize), b: &(f32, usize)| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1));
            candidates.select_nth_unstable_by(last, by_score);
            candidates[..last].sort_unstable_by(by_score);
            for &(_, v) in &candidates[..=last] {
                if !is_taken[v] {
                    picks.push(v);
                    graph
                        .neighbors(v)
                        .chain([v])
                        .for_each(|u| (is_taken[u], worths[u]) = (true, 0.0));
                    self.partners[v].iter().for_each(|&u| gains[u as usize] += self.weights[v]);
                }
            }
            candidates.retain(|&(_, v)| !is_taken[v]);
        }
        for v in graph.vertices() {
            if !is_taken[v] && picks.len() < max_size {
                picks.push(v);
                graph.neighbors(v).for_each(|u| is_taken[u] = true);
            }
        }
        Ok(picks)
    }

    fn close(&mut self, set: &VertexSet) {
        let mut ends = 0;
        for v in set.iter() {
            let partners = &mut self.partners[v];
            let before = partners.len();
            partners.retain(|&u| !set.contains(u as usize));
            ends += (before - partners.len()) as u64;
            self.pending[v] = weight_of(partners, &self.weights);
        }
        self.count -= ends / 2;
    }
}

fn weight_of(vertices: &[u32], weights: &[f32]) -> f32 {
    vertices.iter().map(|&v| weights[v as usize]).sum()
}

#[cfg(test)]
mod tests {
    use vsets_graph_core::{Concept, generators, random};

    use super::*;

    #[test]
    fn sampled_passes_end_in_a_cover() {
        let hubs = generators::planted_cover(300, 5, 0.3, 1);
        assert!(has_hubs(&hubs));
        // A high bound sets the quickest pace where there are hubs.
        for graph in [generators::gnm(300, 700, 1), generators::gnp(130, 0.5, 2), hubs] {
            let (problem, mut random) = (Problem::any_size(&graph), random::stream(1, &[]));
            let sets = cover_listing(problem, BATCH_WORK, 500, &mut random, &Control::default());
            let sets = sets.unwrap();
            assert!(sets.iter().all(|set| Concept::IndependentSet.holds(&graph, set)));
            for (u, v) in graph.complement().edges() {
                assert!(sets.iter().any(|set| set.contains(u) && set.contains(v)));
            }
        }
    }
}
