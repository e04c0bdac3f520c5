//! The heaviest independent set: i(G) = max(i(G - v), w(v) + i(G - N[v])), reduced at every node.

use super::dense::Dense;
use super::dual::Dual;
use super::folding::{Choices, Folding};
use super::rounds::{Optimum, settle};
use super::rows::Rows;
use super::shrinking::Part;
use super::tree::{Found, Problem, Reduced, Step};
use crate::search::{Budget, HeavySetSearch, SearchError};
use crate::{Control, Graph, VertexSet};

/// A part goes to the bitsets if it is this small, or if one in so many of its pairs are edges.
const SMALL_VERTICES: usize = 50;
const DENSE_ONE_IN: usize = 12;
/// Branches of smaller parts skip the linear relaxation, which seldom pays there.
const RELAXED_VERTICES: usize = 300;
/// The local search looks for planted sets and crystals once it has this many steps.
const EXPLORING_STEPS: u64 = 1 << 22;

/// A heaviest independent set or, if `control` stops the search, the best one found and a bound.
///
/// It has no vertex with a loop. It need not be maximal. Takes O(n + m) memory.
///
/// ```
/// use vsets_graph_core::{Control, generators, search};
///
/// let kings = generators::king(9, 9);
/// let best = search::heaviest_independent_set(&kings, &[1; 81], 1, &Control::default());
/// assert_eq!((best.value, best.bound), (25, 25));
/// ```
///
/// # Panics
/// Unless each vertex has a weight.
pub fn heaviest_independent_set(
    graph: &Graph,
    weights: &[u64],
    seed: u64,
    control: &Control,
) -> Optimum {
    assert_eq!(weights.len(), graph.vertex_count(), "each vertex needs a weight");
    let mut folding = Folding::new(graph, weights);
    let parts = folding.reduce_fully(&mut Budget::unlimited(control)).ok();
    let mut best = settle(reduced(folding, parts), seed, control);
    // A set that is not optimal can gain by being lifted.
    let value = best.set.iter().map(|v| u128::from(weights[v])).sum();
    (best.value, best.stopped) = (value, best.stopped.filter(|_| value < best.bound));
    best
}

fn reduced(folding: Folding, crownless: Option<Vec<Part>>) -> Reduced<Piece> {
    let is_crownless = crownless.is_some();
    let parts = crownless.unwrap_or_else(|| folding.graph.parts());
    Reduced {
        value: folding.value,
        set: VertexSet::empty(folding.graph.weights.len()),
        lift: folding.choices,
        parts: parts.into_iter().rev().map(|part| Piece::new(part, is_crownless)).collect(),
    }
}

struct Piece {
    part: Part,
    bound: i128,
    stage: Stage,
    /// Cliques that cover the edges, and their prices, once the bound is being improved.
    cliques: Option<(Rows, Vec<f64>)>,
}

enum Stage {
    Fresh,
    Dense(Box<Dense>),
    ToTake(usize),
    Done,
}

impl Piece {
    fn new(part: Part, is_crownless: bool) -> Self {
        let mut bound = clique_bound(&part.graph, &part.weights);
        if is_crownless {
            bound = bound.min(total(&part.weights) / 2);
        }
        Self { part, bound, stage: Stage::Fresh, cliques: None }
    }

    /// Whether bounds on bitsets do more than reductions. The rows then take O(m) memory.
    fn is_dense(&self) -> bool {
        let (n, m) = (self.part.names.len(), self.part.graph.edge_count());
        n <= SMALL_VERTICES || 2 * m * DENSE_ONE_IN >= n * n
    }

    fn found(&self, set: impl Iterator<Item = usize>) -> Found {
        let set = Vec::from_iter(set);
        Found { value: set.iter().map(|&v| i128::from(self.part.weights[v])).sum(), set }
    }

    /// A maximal set, of the vertices that fit when their turn comes.
    fn first_fit(&self, order: impl IntoIterator<Item = usize>) -> Found {
        let mut blocked = VertexSet::empty(self.part.names.len());
        self.found(order.into_iter().filter(|&v| {
            let fits = blocked.insert(v);
            if fits {
                blocked.extend(self.part.graph.neighbors(v));
            }
            fits
        }))
    }

    /// The vertices with which a set can hold only one neighbour of `v`, and no heavier one. Such
    /// a set could hold `v` instead (Fomin, Grandoni and Kratsch 2009).
    fn mirrors(&self, v: usize) -> Vec<usize> {
        let Part { graph, weights, .. } = &self.part;
        let mut near = Vec::from_iter(graph.neighbors(v).flat_map(|u| graph.neighbors(u)));
        near.sort_unstable();
        near.dedup();
        near.retain(|&u| {
            let apart = graph.neighbors(v).filter(|&x| !graph.has_edge(u, x));
            let fits = |x: usize| {
                weights[x] <= weights[v] && apart.clone().all(|y| x == y || graph.has_edge(x, y))
            };
            u != v && !graph.has_edge(u, v) && apart.clone().all(fits)
        });
        near
    }

    /// Lowers the bound towards `best` by the relaxation in which each clique has one vertex.
    fn tighten(&mut self, best: i128, budget: &mut Budget) -> Result<(), SearchError> {
        let Part { graph, weights, .. } = &self.part;
        let (cliques, prices) = match &mut self.cliques {
            Some(known) => known,
            none => none.insert((covering_cliques(graph, budget)?, Vec::new())),
        };
        prices.resize(cliques.len(), 0.0);
        let mut dual = Dual::new(cliques, weights, |len| len as f64 - 1.0, std::mem::take(prices));
        let outcome = dual.ascend(total(weights) - best, 300, budget);
        self.bound = self.bound.min(total(weights) - dual.bound());
        *prices = dual.prices;
        outcome
    }
}

impl Problem for Piece {
    type Lift = Choices;

    fn names(&self) -> &[usize] {
        &self.part.names
    }

    fn size(&self) -> usize {
        6 * self.part.names.len() + 2 * self.part.graph.edge_count()
    }

    fn bound(&self) -> i128 {
        self.bound
    }

    fn next(&mut self, floor: i128, budget: &mut Budget) -> Result<Step<Self>, SearchError> {
        let Part { graph, weights, .. } = &self.part;
        if matches!(self.stage, Stage::Fresh) && self.is_dense() {
            budget.spend(self.size() + weights.len().pow(2))?;
            self.stage = Stage::Dense(Box::new(Dense::new(graph, weights)));
        }
        let to_take = match &mut self.stage {
            Stage::Dense(dense) => {
                return Ok(dense.next(floor, budget)?.map_or(Step::Exhausted, Step::Found));
            }
            Stage::Done => return Ok(Step::Exhausted),
            Stage::Fresh => None,
            Stage::ToTake(v) => Some(*v),
        };
        budget.spend(10 * self.size())?;
        let mut folding = Folding::new(graph, weights);
        let stage = if let Some(v) = to_take {
            folding.take(v);
            Stage::Done
        } else {
            let most = graph.vertices().map(|v| graph.degree(v)).max();
            let busiest = graph.vertices().filter(|&v| Some(graph.degree(v)) == most);
            let reach = |&v: &usize| graph.neighbors(v).map(|u| graph.degree(u)).sum::<usize>();
            let v = busiest.max_by_key(reach).expect("a part has a vertex");
            self.mirrors(v).into_iter().chain([v]).for_each(|u| folding.graph.remove(u));
            Stage::ToTake(v)
        };
        let crownless = match weights.len() >= RELAXED_VERTICES {
            true => Some(folding.reduce_fully(budget)?),
            false => folding.reduce(budget).map(|()| None)?,
        };
        self.stage = stage;
        Ok(Step::Branch(reduced(folding, crownless)))
    }

    fn lift(choices: &Choices, set: &mut VertexSet) {
        choices.lift(set);
    }

    /// The breadth-first order fills one side of a bipartite part, which is optimal without a crown.
    fn greedy(&self) -> Found {
        let Part { graph, weights, .. } = &self.part;
        let mut order = Vec::from_iter(graph.vertices());
        // Positive floats are in the order of their bits.
        order.sort_by_cached_key(|&v| ((graph.degree(v) + 1) as f64 / weights[v] as f64).to_bits());
        std::cmp::max_by_key(self.first_fit(order), self.first_fit(graph.vertices()), |it| it.value)
    }

    fn improve(&mut self, best: &mut Found, steps: u64, seed: u64, budget: &Budget) {
        if steps < 20 * self.size() as u64 {
            return;
        }
        // Whatever ends these searches, what they have found holds.
        let allowance = |steps| Budget::new(steps, budget.control());
        let weights = Vec::from_iter(self.part.weights.iter().map(|&weight| weight as f64));
        let mut search = HeavySetSearch::new(&self.part.graph, &weights, seed);
        search.suggest(&VertexSet::from_vertices(weights.len(), best.set.iter().copied()));
        if steps >= EXPLORING_STEPS {
            let _ = search.explore(0, &mut allowance(steps / 4));
        }
        let _ = search.dig(None, steps / 2, &mut allowance(steps));
        let found = self.found(search.sets()[0].members.iter());
        if found.value > best.value {
            *best = found;
        }
        if !self.is_dense() {
            let _ = self.tighten(best.value, &mut allowance(steps / 2));
        }
    }
}

fn total(weights: &[u64]) -> i128 {
    weights.iter().map(|&weight| i128::from(weight)).sum()
}

/// Grows a clique from `v` and some of its neighbours, preferring the earlier ones.
fn grow_clique(
    graph: &Graph,
    v: usize,
    from: impl Iterator<Item = usize>,
    clique: &mut Vec<usize>,
) {
    clique.clear();
    for u in from {
        if clique.iter().all(|&x| graph.has_edge(u, x)) {
            clique.push(u);
        }
    }
    clique.push(v);
}

/// The weight of greedy cliques that cover each vertex as often as it weighs.
fn clique_bound(graph: &Graph, weights: &[u64]) -> i128 {
    let (mut residues, mut clique, mut bound) = (weights.to_vec(), Vec::new(), 0);
    let mut order = Vec::from_iter(graph.vertices());
    order.sort_by_key(|&v| graph.degree(v));
    for v in order {
        while residues[v] > 0 {
            grow_clique(graph, v, graph.neighbors(v).filter(|&u| residues[u] > 0), &mut clique);
            // One clique a vertex keeps the time linear in a dense graph.
            let least = clique.iter().map(|&u| residues[u]).min().filter(|_| graph.degree(v) <= 32);
            let amount = least.unwrap_or(residues[v]);
            clique.iter().for_each(|&u| residues[u] = residues[u].saturating_sub(amount));
            bound += i128::from(amount);
        }
    }
    bound
}

/// Distinct maximal cliques, one grown from each edge. They stop at a few entries an edge.
fn covering_cliques(graph: &Graph, budget: &mut Budget) -> Result<Rows, SearchError> {
    let (mut cliques, mut clique) = (Rows::new(), Vec::new());
    let mut seen = rustc_hash::FxHashSet::default();
    for (u, v) in graph.edges() {
        let (u, v) = if graph.degree(u) < graph.degree(v) { (v, u) } else { (u, v) };
        budget.spend(4 * graph.degree(v))?;
        grow_clique(graph, v, std::iter::once(u).chain(graph.neighbors(v)), &mut clique);
        clique.sort_unstable();
        if seen.insert(std::hash::BuildHasher::hash_one(&rustc_hash::FxBuildHasher, &clique)) {
            cliques.push(clique.iter().copied());
        }
        if cliques.size() > 8 * graph.edge_count() {
            break;
        }
    }
    Ok(cliques)
}
